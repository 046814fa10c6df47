package dev.loopspec.explore;

import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.reference.world.ClockReadings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The simulated thread pool for one run of a program. It holds the waiting tasks of all the run's
 * executors, and the loop's blocking calls.
 *
 * <p>Each task runs from start to end without interruption, and any waiting task may run next. The
 * exception is scheduled tasks, which run in the order of their deadlines. Two of those can swap
 * only if their deadlines differ by no more than the longest stall of a thread that the search
 * allows.
 */
final class TaskPool {
  /**
   * Only this many runs of a periodic task are tried in every order. Without a limit the task could
   * overtake other work any number of times, and the search would never end.
   */
  static final int EXPLORED_REPETITIONS = 3;

  /** A periodic task is stopped once it has run this often with nothing else left to do. */
  private static final int MOST_LONE_REPETITIONS = 100;

  final class Task {
    final Object owner;
    final Runnable body;
    private final String what;
    private RunLog.Origin origin;
    private Step step;
    private @Nullable Time deadline;
    private boolean isPeriodic;
    private int repetitions;
    private int loneRepetitions;

    private Task(Object owner, String what, Runnable body, Time since) {
      this.owner = owner;
      this.what = what + " " + ++submitted;
      this.body = body;
      this.origin = log.originOf(body, since);
      this.step = choices.stepIn(choices.chainForNewWork(), false, this::run);
    }

    /** When a scheduled task is due. */
    Time deadline() {
      return requireNonNull(deadline);
    }

    /** Queues a periodic task for its next run. */
    void repeatAt(Time next) {
      repetitions++;
      loneRepetitions += isLoopIdle.getAsBoolean() && wasAlone ? 1 : 0;
      if (loneRepetitions > MOST_LONE_REPETITIONS) {
        choices.omissions.add(Omission.PERIODIC);
        log.note("the explorer stops the periodic task, because no other work is left", origin);
        return;
      }
      deadline = next;
      origin = origin.repeatedAt(next);
      step = choices.stepIn(step.chain(), repetitions >= EXPLORED_REPETITIONS, this::run);
      tasks.add(this);
    }

    private void run() {
      if (deadline != null) {
        turnOf(this).forEach(clock::require);
        clock.require(deadline.noLaterThan(clock.present()));
      }
      wasAlone = isPeriodic && tasks.stream().allMatch(task -> task.isPeriodic);
      tasks.remove(this);
      running = this;
      try {
        log.runTask(what, origin, () -> offTheLoop.accept(body));
      } catch (Throwable error) {
        log.fail(error);
      } finally {
        running = null;
        // Clear the interrupt flag, as a real pool does, so that an interrupt for this task does
        // not affect the next one.
        Thread.interrupted();
      }
    }
  }

  /** Runs a task as if on another thread, so that the loop refuses any calls from the task. */
  Consumer<Runnable> offTheLoop = Runnable::run;

  private final Choices choices;
  private final RunClock clock;
  private final RunLog log;
  private final BooleanSupplier isLoopIdle;
  private final List<Task> tasks = new ArrayList<>();
  private @Nullable Task running;
  private boolean wasAlone;
  private int submitted;

  TaskPool(Choices choices, RunClock clock, RunLog log, BooleanSupplier isLoopIdle) {
    this.choices = choices;
    this.clock = clock;
    this.log = log;
    this.isLoopIdle = isLoopIdle;
  }

  /** Adds a task that may run at any time. */
  void add(Object owner, String what, Runnable body) {
    tasks.add(new Task(owner, what, body, clock.earliest()));
  }

  /** Adds a task that may run once a delay has passed. */
  Task schedule(Object owner, Runnable body, long delayMs, boolean isPeriodic) {
    Time deadline = clock.present().plus(delayMs);
    Task task = new Task(owner, isPeriodic ? "periodic task" : "scheduled task", body, deadline);
    task.deadline = deadline;
    task.isPeriodic = isPeriodic;
    tasks.add(task);
    return task;
  }

  boolean isEmpty() {
    tasks.removeIf(task -> task.body instanceof FutureTask<?> future && future.isCancelled());
    return tasks.isEmpty();
  }

  /** Whether an executor has a task that waits or is running. */
  boolean hasTaskOf(Object owner) {
    return (running != null && running.owner == owner)
        || (!isEmpty() && tasks.stream().anyMatch(task -> task.owner == owner));
  }

  /** Removes the waiting tasks that match the predicate, and returns their Runnables. */
  List<Runnable> remove(Predicate<Task> test) {
    List<Runnable> removed =
        isEmpty() ? List.of() : tasks.stream().filter(test).map(task -> task.body).toList();
    tasks.removeIf(test);
    return removed;
  }

  /** The earliest deadline of a scheduled task. */
  Optional<Time> nextDeadline() {
    return scheduled().stream().findFirst().map(Task::deadline);
  }

  /** Runs the remaining tasks after the loop has ended. Periodic tasks are dropped. */
  void runTheRest() {
    tasks.removeIf(task -> task.isPeriodic);
    while (!isEmpty() && log.failure() == null) {
      clock.beginWait(Time.NEVER);
      List<Step> steps = new ArrayList<>();
      addAll(steps);
      Step step = choices.pick(steps);
      clock.wake();
      choices.perform(step);
      tasks.removeIf(task -> task.isPeriodic);
    }
  }

  /** Adds to {@code steps} every task that could run next. */
  void addAll(List<Step> steps) {
    addDue(steps);
    addNotYetDue(steps);
  }

  /** Adds to {@code steps} the scheduled tasks that could run next if some time passed first. */
  void addNotYetDue(List<Step> steps) {
    addScheduled(clock.valueOf(clock.earliest()), Long.MAX_VALUE, steps);
  }

  /** Adds to {@code steps} the tasks that could run now, without any time passing. */
  void addDue(List<Step> steps) {
    if (isEmpty()) {
      return;
    }
    for (Task task : tasks) {
      if (task.deadline == null) {
        steps.add(task.step);
      }
    }
    addScheduled(Long.MIN_VALUE, clock.valueOf(clock.earliest()), steps);
  }

  /**
   * Adds to {@code steps} the scheduled tasks that could run next, and whose deadline is after
   * {@code afterMs} and no later than {@code byMs}.
   */
  void addScheduled(long afterMs, long byMs, List<Step> steps) {
    List<Task> scheduled = scheduled();
    for (Task task : scheduled) {
      long dueMs = clock.valueOf(task.deadline());
      // Comparing with the earliest task alone is cheap, and rules out most tasks.
      if (dueMs > afterMs
          && dueMs <= byMs
          && clock.allows(List.of(mayPrecede(task, scheduled.get(0))))
          && canBeNext(task)) {
        steps.add(task.step);
      }
    }
  }

  private List<Task> scheduled() {
    List<Task> scheduled = new ArrayList<>(0);
    for (Task task : tasks) {
      if (task.deadline != null) {
        scheduled.add(task);
      }
    }
    scheduled.sort(Comparator.comparingLong(task -> clock.valueOf(task.deadline())));
    return scheduled;
  }

  private boolean canBeNext(Task task) {
    List<ClockReadings.Gap> conditions = turnOf(task);
    conditions.addAll(clock.toReach(task.deadline()));
    return clock.allows(conditions);
  }

  /** The conditions for a scheduled task to go before all the other scheduled tasks. */
  private List<ClockReadings.Gap> turnOf(Task task) {
    List<ClockReadings.Gap> conditions = new ArrayList<>();
    for (Task other : tasks) {
      if (other.deadline != null && other != task) {
        conditions.add(mayPrecede(task, other));
      }
    }
    return conditions;
  }

  private ClockReadings.Gap mayPrecede(Task task, Task other) {
    return task.deadline().noLaterThan(other.deadline().plus(clock.mostPauseMs));
  }
}
