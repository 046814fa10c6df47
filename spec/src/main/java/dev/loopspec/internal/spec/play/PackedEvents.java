package dev.loopspec.internal.spec.play;

import dev.loopspec.internal.spec.lists.FixedList;
import dev.loopspec.scenario.Event;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * A list of events that is stored in one array of longs. For a run of 100,000 callbacks, Event
 * objects would cost more in garbage collection than the run itself takes.
 */
public final class PackedEvents extends FixedList<Event> {
  private static final int WORDS = 3;
  private static final Event.Type[] TYPES = Event.Type.values();

  private final long[] words;
  private final int size;

  private PackedEvents(long[] words, int size) {
    this.words = words;
    this.size = size;
  }

  @Override
  public Event get(int index) {
    int at = WORDS * Objects.checkIndex(index, size);
    return new Event(
        TYPES[(int) (words[at] >> Integer.SIZE)], (int) words[at], words[at + 1], words[at + 2]);
  }

  @Override
  public int size() {
    return size;
  }

  /** Collects events as they happen. */
  public static final class Builder {
    private long[] words;
    private int size;

    /** Reserves room for the given number of callbacks that each run once. */
    public Builder(int callbacks) {
      words = new long[WORDS * 3 * callbacks];
    }

    /** Adds an event, and returns its index. */
    @SuppressWarnings("EnumOrdinal") // Never stored, and read back by the same class.
    public int add(Event.Type type, int callback, long from, long to) {
      int at = WORDS * size;
      if (at == words.length) {
        words = Arrays.copyOf(words, at + WORDS * (1 + size / 2));
      }
      words[at] = (long) type.ordinal() << Integer.SIZE | callback;
      words[at + 1] = from;
      words[at + 2] = to;
      return size++;
    }

    /** Sets the end time of an event, which is the time at which the recorded call returned. */
    public void end(int index, long to) {
      words[WORDS * index + 2] = to;
    }

    /** The number of events so far. */
    public int size() {
      return size;
    }

    /** The events so far. */
    public List<Event> build() {
      return new PackedEvents(Arrays.copyOf(words, WORDS * size), size);
    }
  }
}
