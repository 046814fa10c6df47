package dev.loopspec.internal.spec.check;

import static java.util.Objects.requireNonNull;

import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Trace;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The loop's next step in the trace, such as starting a callback. The rules are asked to judge each
 * step, and a rule that objects to the step "refuses" it.
 *
 * <p>This object also holds the details of the current refusal, which decide whether the refusal is
 * overruled. It is overruled if another rule permits the step. It is also overruled by a "waiver":
 * the refusal follows from a rule that is already assumed to be broken.
 */
final class Move {
  /**
   * The maximum number of waiting callbacks that a rule compares with the starting callback. This
   * limit can make the checker miss a violation in one trace, but never makes it report a false
   * violation.
   */
  static final int MOST_RIVALS = 32;

  static final String OVERTOOK = "%1$s ran while %2$s was waiting";

  final History past;

  /** The callback that begins, or {@link Work#NONE} at the end of the trace. */
  Work work = Work.NONE;

  long time;
  boolean onOtherThread;
  boolean withOtherObject;

  /** Whether the loop falls idle or ends with this move. */
  boolean toEnd;

  Position at = Position.ANYWHERE;

  /** The stage that the loop is moving to. */
  Stage next = Stage.START;

  /** For the current refusal, the callback that should have run first, or {@link Work#NONE}. */
  Work rival = Work.NONE;

  /** The rule that is judging the step right now. */
  private RuleDefinition asked;

  private RuleDefinition.Moment moment = RuleDefinition.Moment.ANY_START;

  private final Waivers waivers;
  private @Nullable RuleDefinition refusedBy;
  private int refusedFor;
  private String wording = "";

  Move(History past, Waivers waivers, RuleDefinition first) {
    this.past = past;
    this.waivers = waivers;
    this.asked = first;
  }

  void start(Work callback, long when, Event.Type how) {
    work = callback;
    time = when;
    onOtherThread = how == Event.Type.BEGIN_ELSEWHERE;
    withOtherObject = how == Event.Type.BEGIN_WITH_OTHER_OBJECT;
    toEnd =
        callback == Work.NONE || callback.kind == Kind.BEFORE_EXIT || callback.kind == Kind.EXIT;
    at = Position.ANYWHERE;
    refusedBy = null;
  }

  /** Whether any of the clauses refuses this move. */
  boolean isRefusedBy(RuleDefinition.Clause[] clauses) {
    for (RuleDefinition.Clause clause : clauses) {
      asked = clause.owner();
      moment = clause.moment();
      if (clause.test().test(this)) {
        return true;
      }
    }
    return false;
  }

  RuleDefinition asked() {
    return asked;
  }

  /** Whether the current refusal was made at this kind of moment. */
  boolean isAt(RuleDefinition.Moment other) {
    return moment == other;
  }

  /** Whether the current refusal was made by this rule. */
  boolean isBy(RuleId rule) {
    return asked.id == rule;
  }

  boolean isBy(RuleId.Group group) {
    return asked.id.group() == group;
  }

  boolean isBy(Set<RuleId> rules) {
    return rules.contains(asked.id);
  }

  /**
   * Whether the test is true for a callback that the current refusal is about. The callback that
   * should have run first is always tested. The starting callback is tested too, but only if the
   * refusal was made at the moment {@link RuleDefinition.Moment#START_AT}.
   */
  boolean involves(Predicate<Work> test) {
    return (rival != Work.NONE && test.test(rival))
        || (moment == RuleDefinition.Moment.START_AT && test.test(work));
  }

  /**
   * Refuses this step. Returns true if the refusal stands, which it does unless another rule
   * permits the step or a waiver covers it.
   */
  boolean refuse(String why, Work other) {
    rival = other;
    if (!waivers.upholds(this)) {
      return false;
    }
    refusedBy = asked;
    refusedFor = other.id;
    wording = why;
    return true;
  }

  boolean refuse(String why) {
    return refuse(why, Work.NONE);
  }

  boolean refuseFor(Work waiting) {
    return refuse(OVERTOOK, waiting);
  }

  /**
   * Like {@link #refuse}, but if this step has already been refused once, the failure message keeps
   * the earlier reason. The checker tries the step in each phase that the loop could be in. The
   * earlier reason is the more useful one, because it says why the loop cannot have moved on to a
   * later phase and run the callback there.
   */
  boolean refuseUnlessExplained(String why) {
    rival = Work.NONE;
    return refusedBy == null ? refuse(why) : waivers.upholds(this);
  }

  /** Refuses this step if any callback is waiting in the queue. */
  boolean refuseFor(WorkQueue queue) {
    return refuseFor(queue, Integer.MAX_VALUE);
  }

  /**
   * Refuses this step if the queue has a callback that was queued before the event with the index
   * {@code before}.
   */
  boolean refuseFor(WorkQueue queue, int before) {
    Work waiting = queue.first;
    for (int left = MOST_RIVALS; left > 0 && waiting != null && waiting.queued < before; left--) {
      if (refuseFor(waiting)) {
        return true;
      }
      waiting = waiting.newer;
    }
    return false;
  }

  /** Refuses this step if the starting callback is not the oldest in its queue. */
  boolean refuseOutOfOrder() {
    return work.older != null && refuseFor(requireNonNull(work.queue), work.queued);
  }

  /** Refuses this step if the starting callback was queued after the current phase began. */
  boolean refuseIfNew() {
    return work.queued >= at.admitsBefore
        && refuseUnlessExplained("%1$s ran in the same phase in which it was queued");
  }

  /** Whether a callback of another phase was certainly ready to run instead of the starting one. */
  boolean beatsAnotherPhase() {
    Stage own = Stage.of(work.kind);
    return (own != Stage.PENDING && !past.pending.isEmpty())
        || (own != Stage.POLL && !past.ready.isEmpty())
        || (own != Stage.CHECK && !past.immediates.isEmpty())
        || (own != Stage.CLOSE && !past.closes.isEmpty())
        || (own != Stage.TIMERS && past.timers.heap.hasOwedBy(past.lastEnd - Deadline.SLACK));
  }

  boolean endsAs(Trace.Ending ending) {
    return work == Work.NONE && past.trace.ending() == ending;
  }

  /** Whether the loop hung although it only had to move on to its next phase. */
  boolean stallsInATurn() {
    return endsAs(Trace.Ending.STALLED)
        && past.running() == Work.NONE
        && past.rank > 0
        && !past.isEnding()
        && !past.hasJobs()
        && past.rejections.isEmpty();
  }

  /**
   * Refuses the end of the trace if the loop hung while a waiting callback was ready to run. {@code
   * isDue} says whether a waiting callback was ready.
   */
  boolean refuseStall(Predicate<Work> isDue) {
    return stallsInATurn()
        && past.any(
            waiting ->
                waiting.waiting
                    && isDue.test(waiting)
                    && refuse("the loop hung while %2$s was ready to run", waiting));
  }

  /** Describes the latest refusal that was not overruled. */
  Violation violation() {
    String why =
        work == Work.NONE && wording.equals(OVERTOOK)
            ? "the loop ended while %2$s was waiting"
            : wording;
    return new Violation(requireNonNull(refusedBy).rule, past.rank, work.id, refusedFor, why);
  }
}
