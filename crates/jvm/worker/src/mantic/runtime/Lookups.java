package mantic.runtime;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Notes what the JDK's tables and patterns would accept in the place of a value of the input, and
 * the resources that it loads. No branch of the code under test leads a search there.
 */
public final class Lookups {
  private static final int MOST_GIVEN = 32;
  private static final int MOST_OF_A_RUN = 24;
  private static final int MOST_KEYS = 600;
  private static final int MOST_PATTERNS = 3_000;
  private static final int LONGEST_KEY = 64;
  private static final int LONGEST_PATTERN = 2_000;

  /** A place whose table had nothing new so often is left alone. */
  private static final int MOST_FAILURES = 8;

  /** Pairs from this run: what was looked up, and another key, the pattern, or null for a file. */
  public static final List<Object> found = new ArrayList<>();

  private static final List<Object> given = new ArrayList<>();
  private static final Set<Object> keys = new HashSet<>();
  private static final Set<String> patterns = new HashSet<>();
  private static final Set<String> resources = new HashSet<>();
  private static final byte[] failures = new byte[Probe.SLOTS];

  private Lookups() {}

  static void forget() {
    keys.clear();
    patterns.clear();
    resources.clear();
    Arrays.fill(failures, (byte) 0);
  }

  public static void startInput() {
    given.clear();
    found.clear();
  }

  /** Takes a literal of the input. */
  public static void give(Object value) {
    if (Probe.isLearning() && isPlain(value) && given.size() < MOST_GIVEN) {
      given.add(value);
    }
  }

  private static boolean isPlain(Object value) {
    return value instanceof String || value instanceof Integer || value instanceof Long;
  }

  /** A guess at whether the value came from the input. */
  private static boolean isGiven(Object value) {
    String text = value.toString();
    for (Object literal : given) {
      if (literal instanceof String whole
          ? !text.isEmpty() && (whole.contains(text) || whole.equalsIgnoreCase(text))
          : literal.toString().equals(text)) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasRoom() {
    return found.size() < 2 * MOST_OF_A_RUN;
  }

  /** A call of {@code get}, {@code containsKey} or {@code contains}. */
  public static void key(Object table, Object key, int site) {
    int slot = site & (Probe.SLOTS - 1);
    if (!Probe.isLearning()
        || failures[slot] == MOST_FAILURES
        || keys.size() >= MOST_KEYS
        || !isPlain(key)
        || table == null
        || table.getClass().getClassLoader() != null
        || !hasRoom()
        || !isGiven(key)) {
      return;
    }
    int before = found.size();
    // Neither way makes a view, which the table would keep as state.
    if (table instanceof Map<?, ?> map) {
      map.forEach(new Offer(key));
    } else if (table instanceof Set<?> set) {
      set.spliterator().forEachRemaining(new Offer(key));
    }
    failures[slot] += (byte) (found.size() == before ? 1 : 0);
  }

  /** A call of {@code matcher}. */
  public static void pattern(Object pattern, Object text, int site) {
    if (Probe.isLearning()
        && pattern instanceof Pattern compiled
        && (text instanceof String || text instanceof StringBuilder)
        && compiled.pattern().length() <= LONGEST_PATTERN
        && patterns.size() < MOST_PATTERNS
        && !patterns.contains(compiled.pattern())
        && hasRoom()
        && isGiven(text)) {
      patterns.add(compiled.pattern());
      add(text.toString(), compiled);
    }
  }

  public static void resource(String name) {
    if (Probe.isLearning() && hasRoom() && !name.endsWith(".class") && resources.add(name)) {
      add(name, null);
    }
  }

  /** After a run that teaches the search nothing, so that a later one tells the same again. */
  public static void takeBack() {
    for (int i = 0; i < found.size(); i += 2) {
      resources.remove(found.get(i));
    }
  }

  private static void add(Object seen, Object wanted) {
    found.add(seen);
    found.add(wanted);
    Probe.cameCloser = true;
  }

  private static final class Offer implements Consumer<Object>, BiConsumer<Object, Object> {
    private final Object seen;

    Offer(Object seen) {
      this.seen = seen;
    }

    @Override
    public void accept(Object key, Object value) {
      accept(key);
    }

    @Override
    public void accept(Object key) {
      boolean isAlike = key != null && key.getClass() == seen.getClass();
      // A table that the input filled has nothing to teach.
      if (isAlike
          && hasRoom()
          && !keys.contains(key)
          && key.toString().length() <= LONGEST_KEY
          && !given.contains(key)) {
        keys.add(key);
        add(seen, key);
      }
    }
  }
}
