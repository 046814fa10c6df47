package dev.loopspec.oracle;

import dev.loopspec.internal.reference.world.Branch;
import dev.loopspec.internal.reference.world.ChosenWorld;
import dev.loopspec.internal.reference.world.ClockReadings;
import dev.loopspec.internal.reference.world.StateKey;
import dev.loopspec.internal.spec.play.Player;
import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.rules.Phase;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One simulated run of a scenario (a small program) on the reference loop. A {@link Branch} says at
 * which choices the run takes a non-default option.
 */
final class Replay extends ChosenWorld implements Player.Listener {
  /** How a replay ended. */
  enum Outcome {
    FINISHED,
    SEEN_BEFORE,
    PRINTED_OTHER_TEXT,
    UNKNOWN_RUN
  }

  /**
   * The spec lets the loop's clock lag behind real time. To simulate that, each time a callback
   * blocks, the clock advances by this much less.
   */
  private static final int SLACK_MS = 2;

  private static final class Abandoned extends RuntimeException {
    Abandoned() {
      super(null, null, false, false);
    }
  }

  private final Search search;
  private final Scenario scenario;

  private final @Nullable RunRecorder recorder;
  private final Progress progress;

  private Supplier<long[]> moments = () -> new long[0];

  private boolean wokeEarly;

  final StringBuilder text = new StringBuilder();
  Outcome outcome = Outcome.FINISHED;
  int lastBegun;
  List<Event> events = List.of();

  /**
   * Prepares a run. If a recorder is given, the run repeats a branch that the search has already
   * tried, in order to record it. Such a run adds no new branches to the search.
   */
  Replay(Search search, Branch branch, @Nullable RunRecorder recorder) {
    super(search.branches, branch);
    this.search = search;
    this.scenario = search.scenario;

    this.recorder = recorder;
    this.progress = new Progress(search);
  }

  Replay run() {
    Player player =
        new Player(scenario, Player.Style.PLAIN, new ReferenceLoop(this).withoutWarnings(), this);
    try {
      player.play();
    } catch (Abandoned abandoned) {
      // The run was stopped early. The field {@code outcome} has the reason.
    }
    events = recorder == null ? events : player.events();
    return this;
  }

  @Override
  protected boolean wantsOtherWays() {
    return recorder == null && outcome == Outcome.FINISHED;
  }

  /** How many characters have been printed. */
  @Override
  protected int mark() {
    return text.length();
  }

  @Override
  public long now() {
    long moment = super.now();
    if (recorder != null) {
      recorder.readsClock(ClockReadings.numberOf(moment));
    }
    return moment;
  }

  @Override
  public long nanoTime() {
    return recorder == null ? 0 : recorder.nanoTime();
  }

  @Override
  public void block(Duration time) {
    long ms = Math.max(0, time.toMillis() - (search.withSlack ? SLACK_MS : 0));
    readings.block(ms);
    if (recorder != null) {
      recorder.blocks(ms);
    }
  }

  @Override
  public Runnable startIo(Runnable callback) {
    addIo(Kind.READY, callback);
    return () -> {};
  }

  @Override
  public void startBackgroundIo(Kind kind, int callback, Runnable body) {
    addIo(kind, body);
  }

  @Override
  public void poll(long until, Consumer<Runnable> run) {
    abandonIfSeenBefore();
    search.work += (long) ioCount() * ioCount();
    super.poll(until, run);
  }

  /** An event outside the scenario may wake the poll phase, which lets an unref'd immediate run. */
  @Override
  protected boolean wakesEarly() {
    boolean wakes = search.withSlack && search.unrefsImmediates && !wokeEarly && choose(2) == 1;
    wokeEarly |= wakes;
    return wakes;
  }

  private void abandonIfSeenBefore() {
    if (isExploring()) {
      StateKey state = progress.key().add(wokeEarly ? 1 : 0);

      readings.addTo(moments.get(), search.countsPause(), state);
      if (!search.isNew(state, readings.pause())) {
        outcome = Outcome.SEEN_BEFORE;
        throw new Abandoned();
      }
    }
  }

  @Override
  protected boolean departsFromNode24(Choice choice) {
    return search.onOneVersion == null
        ? super.departsFromNode24(choice)
        : search.onOneVersion.contains(choice);
  }

  @Override
  public boolean may(Choice choice, boolean onNode24) {
    boolean chosen = super.may(choice, onNode24);
    progress.errors.add(choice == Choice.EXTEND_CHECK && chosen ? 1 : 0);

    return chosen;
  }

  @Override
  public void enter(Phase phase) {
    if (outcome != Outcome.FINISHED) {
      throw new Abandoned();
    }
    if (phase == Phase.CHECK) {
      progress.errors = new StateKey();
    }
    if (recorder != null) {
      recorder.enters(phase);
    }
  }

  @Override
  public void attach(Supplier<long[]> held, BooleanSupplier timersHoldLoop) {
    moments = held;
  }

  @Override
  public boolean begins(int callback, int run) {
    if (outcome != Outcome.FINISHED) {
      return false;
    }
    search.work += 50;
    lastBegun = callback;
    callbackBegins();
    wokeEarly = false;
    if (run >= scenario.callback(callback).runs().size()) {
      outcome = Outcome.UNKNOWN_RUN;
      return false;
    }
    progress.began(callback, run);
    if (recorder != null) {
      recorder.begins(callback, run);
    }
    return true;
  }

  @Override
  public void reaches(int index, Step step) {
    progress.did(step);

    String printed = step.printed();
    if (outcome == Outcome.FINISHED && !printed.isEmpty()) {
      outcome = search.allows(text.length(), printed) ? outcome : Outcome.PRINTED_OTHER_TEXT;
      text.append(printed);
    }
  }

  @Override
  public void ends(int callback) {
    progress.ended(callback);
  }

  @Override
  public void fails(Throwable error) {
    throw new IllegalStateException("the reference loop failed", error);
  }
}
