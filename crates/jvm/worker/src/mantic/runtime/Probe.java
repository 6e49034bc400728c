package mantic.runtime;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What instrumented code reports: the branches taken, the operands of comparisons, and the changed
 * blocks that ran. A site has its method's hash in the upper half and its own in the lower.
 */
public final class Probe {
  public static final int SLOTS = 1 << 16;

  private static final int MASK = SLOTS - 1;
  private static final int MOST_OPERANDS = 48;
  private static final int SHORTEST_TABLE = 24;
  private static final int MOST_ENTRIES = 600;

  private static final boolean[] isTable = new boolean[SLOTS];
  private static final Set<String> entries = new HashSet<>();

  /** The methods on the way to changed code, whose comparisons are followed closely. */
  public static final boolean[] focus = new boolean[SLOTS];

  /** By their hashes, the methods that any thread has run since mantic last asked. */
  public static final boolean[] entered = new boolean[SLOTS];

  /** How often each outcome of each site occurred in this run, and which slots those are. */
  public static final byte[] hits = new byte[SLOTS];

  public static final int[] hitSlots = new int[SLOTS];
  public static int hitCount;

  /** Set when the operands of a comparison came closer to each other than ever before. */
  public static boolean cameCloser;

  /** Pairs that were compared in this run: numbers or strings. */
  public static final Object[] operands = new Object[2 * MOST_OPERANDS];

  public static int operandCount;

  /** For each changed block, the last run that reached it. */
  public static int[] markRuns = new int[0];

  /** The changed blocks that this run reached, outside initialisers. */
  public static int[] marksOfRun = new int[0];

  public static int markCount;

  /** For each changed block, whether an initialiser ran it since the classes were loaded. */
  public static boolean[] ranInInitialiser = new boolean[0];

  /**
   * For each changed block, whether callers can name its class; and which kinds this run reached.
   */
  public static boolean[] isMarkPublic = new boolean[0];

  public static boolean ranPublicMark;
  public static boolean ranHiddenMark;

  /** A hash of the set of changed blocks that this run reached. */
  public static int markPath;

  private static final byte[] closest = new byte[SLOTS];
  private static int run;
  private static boolean recording;

  private Probe() {}

  public static void forget() {
    Arrays.fill(isTable, false);
    entries.clear();
    Lookups.forget();
    Arrays.fill(focus, false);
    Arrays.fill(closest, Byte.MAX_VALUE);
    Arrays.fill(markRuns, 0);
  }

  /** Starts a run. It is {@code recorded} if the search learns from it. */
  public static void start(boolean recorded) {
    for (int i = 0; i < hitCount; i++) {
      hits[hitSlots[i]] = 0;
    }
    hitCount = 0;
    markPath = 0;
    markCount = 0;
    ranPublicMark = false;
    ranHiddenMark = false;
    run++;
    recording = recorded;
  }

  static boolean isLearning() {
    return recording && Thread.currentThread() == Guard.runner && !Guard.isInitialising();
  }

  public static void mark(int id) {
    if (Thread.currentThread() == Guard.runner && markRuns[id] != run) {
      markRuns[id] = run;
      if (Guard.isInitialising()) {
        ranInInitialiser[id] = true;
      } else if (markCount < marksOfRun.length) {
        marksOfRun[markCount++] = id;
      }
      ranPublicMark |= isMarkPublic[id];
      ranHiddenMark |= !isMarkPublic[id];
      markPath += (id + 1) * (id + 0x9E3779B9);
    }
  }

  /** Counts an outcome, and tells whether it is an early one at a site in focus. */
  private static boolean hit(int site, int outcome) {
    if (!Guard.step() || !recording || Guard.isInitialising()) {
      return false;
    }
    int slot = (site + outcome * 0x3C6F) & MASK;
    int before = hits[slot];
    if (before == 0) {
      hitSlots[hitCount++] = slot;
    }
    if (before != Byte.MAX_VALUE) {
      hits[slot]++;
    }
    return before < 4 && focus[site >>> 16];
  }

  private static void approach(int site, int distance) {
    if (distance < closest[site & MASK]) {
      closest[site & MASK] = (byte) distance;
      cameCloser = true;
    }
  }

  private static void keep(Object left, Object right) {
    if (operandCount < operands.length) {
      operands[operandCount++] = left;
      operands[operandCount++] = right;
    }
  }

  public static void enter(int site) {
    entered[site >>> 16] = true;
    hit(site, 0);
  }

  public static void test(int value, int site) {
    compare(value, 0, site);
  }

  public static void test(Object value, int site) {
    hit(site, value == null ? 0 : 1);
  }

  public static void compare(Object left, Object right, int site) {
    hit(site, left == right ? 0 : 1);
  }

  public static void compare(int left, int right, int site) {
    // Code in focus does something new if it meets another small length or depth.
    boolean meetsSmall = left == right && left > 1 && left < 4 && focus[site >>> 16];
    if (hit(site, meetsSmall ? left : Integer.compare(left, right)) && left != right) {
      near(left, right, site);
    }
  }

  public static int compare(long left, long right, int site) {
    int order = Long.compare(left, right);
    if (hit(site, order) && left != right) {
      near(left, right, site);
    }
    return order;
  }

  private static void near(long left, long right, int site) {
    long gap = left > right ? left - right : right - left;
    approach(site, Long.SIZE - Long.numberOfLeadingZeros(gap));
    keep(left, right);
  }

  public static int compare(float left, float right, int unordered, int site) {
    return compare((double) left, (double) right, unordered, site);
  }

  public static int compare(double left, double right, int unordered, int site) {
    int order = left < right ? -1 : left == right ? 0 : left > right ? 1 : 2;
    if (hit(site, order) && Math.abs(order) == 1) {
      approach(site, Math.max(0, Math.min(126, 40 + Math.getExponent(left - right) / 2)));
      keep(left, right);
    }
    return order == 2 ? unordered : order;
  }

  /** A switch over keys from {@code low} to {@code high}. */
  public static void select(int key, int low, int high, int site) {
    boolean inRange = key >= low && key <= high;
    if (hit(site, inRange ? 1 + ((key - low) & 0xFF) : 0)) {
      keep((long) key, (long) (inRange ? high : low));
    }
  }

  /** A call such as {@code equals} or {@code startsWith}, whose loop inside the JDK is unseen. */
  public static void match(Object left, Object right, int site) {
    if (hit(site, 0) && left instanceof String text && right instanceof String pattern) {
      int shared = 0;
      int most = Math.min(text.length(), pattern.length());
      while (shared < most && text.charAt(shared) == pattern.charAt(shared)) {
        shared++;
      }
      approach(site, Math.max(0, 32 - shared));
      keep(text, pattern);
    } else if (recording && left instanceof String text && right instanceof String entry) {
      scan(text, entry, site);
    }
  }

  /** A long loop of comparisons goes through a table, and each entry is worth an input. */
  private static void scan(String text, String entry, int site) {
    isTable[site & MASK] |= hits[site & MASK] > SHORTEST_TABLE && focus[site >>> 16];
    boolean hasRoom = operandCount < operands.length && entries.size() < MOST_ENTRIES;
    if (isTable[site & MASK] && hasRoom && entries.add(entry)) {
      cameCloser = true;
      keep(text, entry);
    }
  }

  /** A pattern that was put together at run time is not among the code's constants. */
  public static void pattern(Pattern constant, int site) {
    if (hit(site, 0) && constant != null) {
      keep(constant.pattern(), constant.pattern());
    }
  }
}
