package dev.loopspec.explore;

import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.reference.search.Frontier;
import dev.loopspec.internal.reference.world.Branch;
import dev.loopspec.internal.reference.world.Callers;
import dev.loopspec.internal.reference.world.ChosenWorld;
import dev.loopspec.internal.reference.world.ClockReadings;
import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.rules.Phase;
import dev.loopspec.scenario.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run of a program, along one branch of its choices. */
final class ProgramRun<T extends @Nullable Object> extends ChosenWorld {
  private static final int MOST_CALLBACKS = 100_000;

  /**
   * After so many turns with no wait, each takes a millisecond, so that a chain of immediates
   * reaches its timers.
   */
  private static final int FREE_TURNS = 200;

  /** A clock that the program reads is tried at each of so many milliseconds, and then in leaps. */
  private static final int TIMES_ONE_BY_ONE = 6;

  /** A sampled run takes one in so many of the other ways. */
  private static final int SAMPLED_ONE_IN = 3;

  /** What a run is for. */
  enum Purpose {
    SEARCH,
    SAMPLE,
    TELL
  }

  /** The program has done something else under the same choices. */
  boolean strayed;

  /** Whether the program has read the clock where not every time was tried. */
  boolean leapt;

  /** Its departures, those by chance included. */
  Branch taken;

  @Nullable T result;
  @Nullable Throwable failure;
  final List<ScheduleFailure.Moment> timeline = new ArrayList<>();

  private final Purpose purpose;
  private final SplittableRandom chance;
  private final Thread thread = Thread.currentThread();
  private final List<Call> calls = new ArrayList<>();
  private final Set<Completion> awaited = new LinkedHashSet<>();
  private final List<Integer> readingsOfTimeline = new ArrayList<>();
  private Phase phase = Phase.MAIN;
  private int turn;
  private int history;
  private int callbacks;
  private int turnsWithNoWait;
  private int lastReading;
  private long nanosBlocked;
  private long shownNanos;
  private boolean hasReadTheClock;
  private boolean closed;

  private final class Call {
    final Runnable work;
    final String place = place();

    Call(Runnable work) {
      this.work = work;
    }

    void execute() {
      if (calls.remove(this)) {
        note(Kind.IO, "blocking call runs", place);
        work.run();
      }
    }
  }

  private final class Completion implements Runnable {
    final Runnable callback;
    final String place = place();

    Completion(Runnable callback) {
      this.callback = queued(Kind.READY, callback);
    }

    @Override
    public void run() {
      // One from another thread would come at no moment that a schedule could name.
      if (thread.equals(Thread.currentThread()) && awaited.remove(this)) {
        addIo(Kind.READY, callback);
      }
    }
  }

  ProgramRun(Frontier<Branch> branches, Branch branch, Purpose purpose, SplittableRandom chance) {
    super(branches, branch);
    this.taken = branch;
    this.purpose = purpose;
    this.chance = chance;
  }

  ProgramRun<T> run(LoopProgram<T> program) {
    ReferenceLoop loop = new ReferenceLoop(this);
    List<Callable<T>> ending = new ArrayList<>(1);
    try {
      loop.run(
          () -> {
            note(Kind.MAIN, "main callback", "");
            try {
              ending.add(requireNonNull(program.start(loop), "the program returned null"));
            } catch (RuntimeException error) {
              throw error;
            } catch (Exception checked) {
              throw new CompletionException(checked);
            }
          });
      if (failure == null && !ending.isEmpty()) {
        result = ending.get(0).call();
      }
    } catch (CompletionException error) {
      Throwable cause = error;
      while (cause instanceof CompletionException && cause.getCause() != null) {
        cause = cause.getCause();
      }
      failure = cause;
    } catch (Exception | AssertionError error) {
      failure = error;
    }
    strayed |= !isPastItsBranch();
    // Only now is it known when each reading was.
    long[] times = purpose == Purpose.TELL ? readings.values() : new long[0];
    for (int index = 0; index < timeline.size(); index++) {
      ScheduleFailure.Moment one = timeline.get(index);
      timeline.set(
          index,
          new ScheduleFailure.Moment(
              one.turn(),
              one.phase(),
              one.kind(),
              one.what(),
              one.place(),
              times[readingsOfTimeline.get(index)]));
    }
    return this;
  }

  /** Finding a place takes longer than a whole run, so it is done only for one that is told. */
  private String place() {
    return purpose == Purpose.TELL ? Callers.place() : "";
  }

  private void note(Kind kind, String what, String place) {
    history = 31 * history + what.hashCode();
    if (purpose == Purpose.TELL) {
      timeline.add(new ScheduleFailure.Moment(turn, phase, kind, what, place, 0));
      readingsOfTimeline.add(lastReading);
    }
  }

  /** A fingerprint of all that has happened. */
  @Override
  public int mark() {
    return history;
  }

  @Override
  protected boolean wantsOtherWays() {
    return purpose != Purpose.TELL && !closed;
  }

  @Override
  protected boolean offer(Branch other) {
    if (purpose == Purpose.SEARCH) {
      return super.offer(other);
    }
    // Later choices are taken less often, or a long run would never stay on any course.
    boolean takes = chance.nextInt(SAMPLED_ONE_IN + taken.count() / 2) == 0;
    taken = takes ? taken.then(other.choice(), other.option(), other.pause(), other.mark()) : taken;
    return takes;
  }

  @Override
  protected void departs(Branch departure) {
    strayed |= purpose == Purpose.SEARCH && departure.mark() != history;
  }

  @Override
  public Runnable queued(Kind kind, Runnable callback) {
    return watched(kind, kind.noun(), callback, null);
  }

  private Runnable watched(Kind kind, String what, Runnable callback, @Nullable Call own) {
    String place = place();
    history = 31 * history + what.hashCode();
    return () -> {
      if (++callbacks > MOST_CALLBACKS) {
        stop("the program did not end within " + MOST_CALLBACKS + " callbacks");
        return;
      }
      callbackBegins();
      hasReadTheClock = false;
      if (kind != Kind.TICK && kind != Kind.MICROTASK) {
        mayExecuteCalls(own);
      }
      if (own != null) {
        own.execute();
      }
      note(kind, what, place);
      callback.run();
    };
  }

  /** A blocking call runs just before its callback, or by choice before any other. */
  private void mayExecuteCalls(@Nullable Call own) {
    while (calls.size() > (calls.contains(own) ? 1 : 0)) {
      int option = choose(calls.size() + 1);
      if (option == 0) {
        return;
      }
      calls.get(option - 1).execute();
    }
  }

  @Override
  public void startWork(Runnable work, Runnable callback) {
    Call call = new Call(work);
    calls.add(call);
    addIo(Kind.IO, watched(Kind.IO, "its callback", callback, call));
    if (choose(2) == 1) {
      call.execute();
    }
  }

  @Override
  public Runnable startIo(Runnable callback) {
    Completion completion = new Completion(callback);
    awaited.add(completion);
    return completion;
  }

  @Override
  public boolean hasIo() {
    return super.hasIo() || !awaited.isEmpty();
  }

  @Override
  public void poll(long until, Consumer<Runnable> run) {
    if (until == FOR_EVER && ioCount() == 0) {
      stop(
          "the program was left waiting for I/O that nothing on the loop completes: "
              + awaited.stream().map(one -> one.place).toList()
              + ". Another thread cannot be explored; do its work in runBlocking");
      return;
    }
    turnsWithNoWait = until == NO_WAIT ? turnsWithNoWait + 1 : 0;
    readings.block(turnsWithNoWait > FREE_TURNS ? 1 : 0);
    super.poll(until, run);
  }

  private void stop(String why) {
    failure = failure == null ? new IllegalStateException(why) : failure;
    closed = true;
  }

  @Override
  public void enter(Phase next) {
    turn += next == Phase.PENDING && phase == Phase.TIMERS ? 1 : 0;
    phase = next;
  }

  @Override
  public long now() {
    long moment = super.now();
    lastReading = ClockReadings.numberOf(moment);
    return moment;
  }

  /**
   * The program may do anything with a time, so each is a choice; within one callback it moves only
   * by blocking.
   */
  @Override
  public long nanoTime() {
    if (!hasReadTheClock) {
      hasReadTheClock = true;
      long moment = now();
      long step = 1;
      for (int tried = 1;
          !isBefore(
                  moment,
                  ClockReadings.moment(
                      0, Math.min(readings.valueOf(moment) + step, Integer.MAX_VALUE)))
              && readings.valueOf(moment) < Integer.MAX_VALUE;
          tried++) {
        step *= tried < TIMES_ONE_BY_ONE ? 1 : 2;
        leapt |= step > 1;
      }
      readings.decide(moment, ClockReadings.moment(0, readings.valueOf(moment) + 1), true);
      shownNanos = TimeUnit.MILLISECONDS.toNanos(readings.valueOf(moment)) + nanosBlocked;
    }
    return shownNanos;
  }

  @Override
  public void block(Duration time) {
    long nanos =
        Math.max(0, Math.min(TimeUnit.NANOSECONDS.convert(time), TimeUnit.DAYS.toNanos(1)));
    shownNanos += nanos;
    nanosBlocked += nanos;
    readings.block(TimeUnit.NANOSECONDS.toMillis(nanosBlocked));
    nanosBlocked %= TimeUnit.MILLISECONDS.toNanos(1);
  }

  @Override
  public void close() {
    closed = true;
  }

  @Override
  public boolean isClosed() {
    return closed;
  }
}
