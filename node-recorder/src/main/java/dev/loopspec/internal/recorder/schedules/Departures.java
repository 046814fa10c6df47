package dev.loopspec.internal.recorder.schedules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loopspec.internal.reference.search.Schedule;
import dev.loopspec.internal.reference.world.ClockReadings;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * Derives new schedules to try from the log of one run. A schedule lists the choices and timings of
 * a run, including any pauses, in which the thread does not run.
 *
 * <p>A pause matters where it changes the result of a comparison of two times, such as whether a
 * timer is due. The log lists those comparisons, and {@link ClockReadings} works out which pauses
 * would reverse each one. Only those pauses get a new schedule, so we need not try a pause
 * everywhere.
 */
final class Departures {
  /**
   * For each read of the clock by the script, this many consecutive values are tried, 1 ms apart.
   * After that, the steps between the values grow exponentially.
   */
  private static final int TIMES_ONE_BY_ONE = 6;

  private static final int MOST_TIMES = TIMES_ONE_BY_ONE + 24;

  private final Departure parent;
  private final long mostPause;
  private final ClockReadings readings = new ClockReadings();

  final List<Departure> found = new ArrayList<>();

  /** The reasons why the schedules derived from this run may not cover everything. */
  final Set<Gap> gaps = new LinkedHashSet<>();

  private Schedule sofar;
  private int choices;

  /**
   * Whether the rest of this run repeats another run. If so, no schedules are derived from the
   * rest, because the other run already leads to them.
   */
  private boolean isRepetition;

  Departures(Departure parent, JsonNode log, long mostPause, BooleanSupplier hasTime) {
    this.parent = parent;
    this.mostPause = mostPause;
    this.sofar = parent.schedule().only(Keys::holdsForAWholeRun);
    if (parent.entry() >= 0 && !parent.expected().test(log.path(parent.entry()))) {
      gaps.add(Gap.NOT_REPEATABLE);
      return;
    }
    for (int index = 0; index < log.size(); index++) {
      follow(
          log.get(index), index, index > parent.entry() && !isRepetition && hasTime.getAsBoolean());
    }
  }

  /** Returns the total milliseconds for which the thread must be paused in the whole run. */
  long pause() {
    return readings.pauseOfARealRun();
  }

  private static long moment(JsonNode pair) {
    return ClockReadings.moment(pair.path(0).asInt(), pair.path(1).asLong());
  }

  private void follow(JsonNode entry, int index, boolean isNew) {
    long moment = moment(entry.path("moment"));
    switch (entry.path("is").asText()) {
      case "reading" -> readings.read();
      case "wait" -> readings.waitFor(moment, entry.path("toTheEnd").asBoolean());
      case "block" -> {
        readings.block(entry.path("ms").asLong());
        if (entry.has("stretch")) {
          sofar = sofar.with(Keys.work(entry.path("stretch").asInt()), entry.path("ms").asLong());
        }
      }
      case "repetition" -> isRepetition = true;
      case "choice" -> {
        // Up to parent.entry(), this run repeats an earlier run, so the other options of those
        // choices are already queued. But look again at each choice of when a request executes.
        // That choice is varied only if another request races with this one, and the other request
        // may appear for the first time in this run.
        boolean mayBeNew = isNew || (entry.has("isOfRequest") && !isRepetition);
        choice(entry, index, mayBeNew && !entry.path("isFixed").asBoolean());
      }
      case "shown" -> shown(entry, index, moment, isNew || index == parent.entry());
      default -> {
        long other = moment(entry.path("other"));
        boolean before = entry.path("before").asBoolean();
        if (isNew) {
          readings
              .ifDecided(
                  moment,
                  other,
                  !before,
                  () ->
                      here(
                          sofar,
                          entry,
                          index,
                          next -> next.path("before").asBoolean(before) != before,
                          0))
              .ifPresent(this::offer);
        }
        readings.decide(moment, other, before);
      }
    }
  }

  private void choice(JsonNode entry, int index, boolean isOpen) {
    String key = Schedule.choice(++choices);
    int options = entry.path("options").asInt();
    int taken = entry.path("option").asInt();
    for (int option = 1; isOpen && taken == 0 && option < options; option++) {
      offer(
          here(
              sofar.with(key, option),
              entry,
              index,
              next -> next.path("options").asInt() == options,
              0));
    }
    sofar = taken == 0 ? sofar : sofar.with(key, taken);
  }

  /**
   * Handles a log entry in which the script read the clock. We cannot see what the script does with
   * the value, so any other value could change the rest of the run. The schedules that branch off
   * after this entry therefore keep exactly this value. One new schedule makes the read return a
   * later value.
   */
  private void shown(JsonNode entry, int index, long moment, boolean isOpen) {
    long value = entry.path("value").asLong();
    if (entry.has("isFixed") || value > Integer.MAX_VALUE) {
      return;
    }
    readings.decide(moment, ClockReadings.moment(0, value), false);
    int tried = index == parent.entry() ? parent.timesTried() : 0;
    if (isOpen && tried < MOST_TIMES) {
      Optional<Departure> next = later(entry, index, moment, value + 1, tried);
      if (tried >= TIMES_ONE_BY_ONE && next.isPresent()) {
        gaps.add(
            new Gap(
                "reads the clock at a point where the time has too many possible values to try them all"));
        next = later(entry, index, moment, value + (1L << (tried - TIMES_ONE_BY_ONE + 2)), tried);
      }
      next.ifPresent(this::offer);
    }
    readings.decide(moment, ClockReadings.moment(0, value + 1), true);
  }

  private Optional<Departure> later(JsonNode entry, int index, long moment, long time, int tried) {
    return readings
        .ifDecided(
            moment,
            ClockReadings.moment(0, time),
            false,
            () -> here(sofar, entry, index, next -> next.has("value"), tried + 1))
        .filter(one -> one.pause() <= mostPause);
  }

  private Departure here(
      Schedule chosen, JsonNode entry, int index, Predicate<JsonNode> expected, int timesTried) {
    SortedMap<String, Long> items = new TreeMap<>(chosen.items());
    readings.late().forEach((reading, ms) -> items.put(Keys.lateness(reading), ms));
    items.put(Keys.MEASURES_FROM, (long) index);
    return new Departure(
        new Schedule(items),
        index,
        expected,
        parent.count() + 1,
        readings.pause(),
        entry.path("race").asText(),
        entry.path("run").asInt(),
        timesTried);
  }

  private void offer(Departure departure) {
    if (departure.pause() <= mostPause) {
      found.add(departure);
    }
  }
}
