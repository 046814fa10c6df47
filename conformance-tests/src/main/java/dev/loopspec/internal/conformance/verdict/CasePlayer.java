package dev.loopspec.internal.conformance.verdict;

import dev.loopspec.internal.harness.Conditions;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.internal.spec.check.Blame;
import dev.loopspec.internal.spec.check.Checker;
import dev.loopspec.internal.spec.check.RuleId;
import dev.loopspec.internal.spec.check.Rulebook;
import dev.loopspec.internal.spec.check.Violation;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Trace;
import dev.loopspec.spi.Capability;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Plays cases side by side, and stops playing a kind that keeps hanging. */
final class CasePlayer implements AutoCloseable {
  private static final int HANGS_PER_KIND = 3;
  private static final int PLAIN_TWINS = 3;

  /** Hangs that no capability accounts for are given this many rounds of the watchdog. */
  private static final int ROUNDS_OF_HANGS = 2;

  private final ExecutorService workers;
  private final int parallelism;
  private final Runnable onPlayed;
  private final AtomicInteger played = new AtomicInteger();
  private final Map<Capability, Integer> hangsByKind = new EnumMap<>(Capability.class);
  private final Set<Capability> abandoned = EnumSet.noneOf(Capability.class);
  private int hangs;
  private boolean waitsOutLongDelays;
  private final Subject original;
  private volatile Subject subject;

  CasePlayer(Subject subject, int parallelism, Runnable onPlayed) {
    this.original = subject;
    this.subject = subject;
    this.parallelism = parallelism;
    this.workers = Executors.newFixedThreadPool(parallelism, JvmGuard::daemon);
    this.onPlayed = onPlayed;
  }

  int played() {
    return played.get();
  }

  int parallelism() {
    return parallelism;
  }

  synchronized boolean gaveUpOn(Scenario scenario) {
    return hangs >= ROUNDS_OF_HANGS * Math.max(parallelism, HANGS_PER_KIND)
        || !Collections.disjoint(abandoned, scenario.needs())
        || (waitsOutLongDelays && hasTooLongDelay(scenario));
  }

  /** Plays each case that is still worth playing, and returns the runs that pass a filter. */
  List<CaseRun> playAll(List<Case> cases, Predicate<CaseRun> keep) {
    return playAll(cases.iterator(), keep);
  }

  /** The same for cases that are made as they are needed, so that their number costs no memory. */
  List<CaseRun> playAll(Iterator<Case> cases, Predicate<CaseRun> keep) {
    return playAll(cases, this::play, keep);
  }

  /**
   * The same, but a case is played properly only if a run of the subject's cheaper way is suspect.
   */
  List<CaseRun> screenAll(
      Iterator<Case> cases, Predicate<CaseRun> isSuspect, Predicate<CaseRun> keep) {
    Function<Scenario, Trace> cheaper = original.cheaper().orElse(null);
    return playAll(
        cases,
        one ->
            cheaper == null
                    || !one.conditions().equals(Conditions.PLAIN)
                    || gaveUpOn(one.scenario())
                ? play(one)
                : Optional.of(judge(one, counted(cheaper.apply(one.scenario()))))
                    .filter(isSuspect)
                    .flatMap(suspect -> play(one)),
        isSuspect.and(keep));
  }

  /**
   * The same for the simpler forms of a failure, which are played even if their kind keeps hanging
   * when that is the failure.
   */
  List<CaseRun> playAgain(List<Case> cases, boolean toHang, Predicate<CaseRun> keep) {
    return playAll(
        cases.iterator(), one -> toHang ? Optional.of(playOn(original, one)) : play(one), keep);
  }

  private List<CaseRun> playAll(
      Iterator<Case> cases, Function<Case, Optional<CaseRun>> play, Predicate<CaseRun> keep) {
    SortedMap<Integer, CaseRun> kept = new ConcurrentSkipListMap<>();
    CompletionService<Boolean> lanes = new ExecutorCompletionService<>(workers);
    AtomicInteger taken = new AtomicInteger();
    Callable<Boolean> lane =
        () -> {
          while (!Thread.interrupted()) {
            Case next;
            int number;
            synchronized (taken) {
              if (!cases.hasNext()) {
                break;
              }
              next = cases.next();
              number = taken.getAndIncrement();
            }
            play.apply(next).filter(keep).ifPresent(run -> kept.put(number, run));
          }
          return true;
        };
    for (int count = 0; count < parallelism; count++) {
      var unused = lanes.submit(lane);
    }
    try {
      for (int count = 0; count < parallelism; count++) {
        await(lanes.take());
      }
    } catch (InterruptedException interrupted) {
      throw new CancellationException("stopped");
    }
    return List.copyOf(kept.values());
  }

  /** Takes up one of the lanes. */
  <T> Future<T> inBackground(Callable<T> task) {
    return workers.submit(task);
  }

  static <T> T await(Future<T> task) {
    try {
      return task.get();
    } catch (ExecutionException failed) {
      throw JvmGuard.unchecked(failed);
    } catch (InterruptedException interrupted) {
      throw new CancellationException("stopped");
    }
  }

  /** Plays one case on this thread. */
  Optional<CaseRun> play(Case one) {
    return gaveUpOn(one.scenario()) ? Optional.empty() : Optional.of(playOn(subject, one));
  }

  private CaseRun playOn(Subject loop, Case one) {
    CaseRun run = judge(one, counted(loop.play(one.scenario(), one.conditions())));
    if (run.conforms() || !one.conditions().sharesBodies()) {
      return run;
    }
    // Which callback a shared body stands for is known only on a loop that keeps their order.
    Set<Rule> shoulds = Rulebook.withEveryShould(Set.of());
    return Stream.generate(() -> playOn(loop, one.under(Conditions.PLAIN)))
        .limit(run.passes(shoulds) ? 0 : PLAIN_TWINS)
        .filter(twin -> !twin.passes(shoulds))
        .findFirst()
        .orElse(run);
  }

  /** Plays a scenario on this thread, and judges nothing. */
  Trace trace(Scenario scenario, Conditions conditions) {
    return counted(subject.play(scenario, conditions));
  }

  private Trace counted(Trace trace) {
    played.incrementAndGet();
    onPlayed.run();
    return trace;
  }

  private CaseRun judge(Case one, Trace trace) {
    Optional<Violation> violation = Checker.check(trace);
    if (trace.ending() == Trace.Ending.STALLED && !one.conditions().hasty()) {
      hung(trace, violation);
    }
    return new CaseRun(one, trace, violation.isEmpty());
  }

  private synchronized void hung(Trace trace, Optional<Violation> violation) {
    // This is no fault of timers as a whole, so only such scenarios are given up.
    if (hasTooLongDelay(trace.scenario())
        && Blame.of(trace).contains(RuleId.TIMERS_DELAY_LIMITS.rule())) {
      waitsOutLongDelays = true;
      return;
    }
    hangs++;
    Optional<Capability> suspect =
        suspect(
            trace,
            violation
                .filter(found -> found.event() == trace.events().size())
                .map(Violation::other)
                .orElse(-1));
    if (suspect.isPresent()
        && hangsByKind.merge(suspect.get(), 1, Integer::sum) == HANGS_PER_KIND) {
      abandoned.add(suspect.get());
      subject = suspect.get() == Capability.ENDS_WHEN_IDLE ? subject.neverEnding() : subject;
    }
  }

  private static boolean hasTooLongDelay(Scenario scenario) {
    return scenario.callbacks().stream()
        .anyMatch(callback -> callback.delayMs() > Integer.MAX_VALUE);
  }

  /** The capability that a hang most likely comes from: the rarest one that had a part in it. */
  private static Optional<Capability> suspect(Trace trace, int due) {
    Scenario scenario = trace.scenario();
    if (trace.events().isEmpty()) {
      return Optional.empty();
    }
    Event last = trace.events().get(trace.events().size() - 1);
    if (last.type() == Event.Type.SCHEDULE) {
      return scenario.kind(last.callback()).capability();
    }
    if (due > 0) {
      return scenario.kind(due).capability();
    }
    Set<Capability> needs = scenario.needs();
    return Stream.of(
            Capability.EXIT,
            Capability.BEFORE_EXIT,
            Capability.UNREF_IMMEDIATE,
            Capability.UNREF_TIMER,
            Capability.ERRORS,
            Capability.CANCEL_IMMEDIATE,
            Capability.CANCEL_TIMER)
        .filter(needs::contains)
        .findFirst()
        .or(() -> Optional.of(Capability.ENDS_WHEN_IDLE));
  }

  @Override
  public void close() {
    workers.shutdownNow();
  }
}
