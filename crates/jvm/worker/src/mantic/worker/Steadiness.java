package mantic.worker;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Tells whether one version gives the same answer to the same call again. */
final class Steadiness {
  private static final int RUNS = 4;
  private static final int MOST_ITEMS = 100;

  private Steadiness() {}

  /** With {@code variesChance}, each run has another clock and other random numbers. */
  static boolean isSteady(
      Sides sides, int index, Scenario input, long stepLimit, boolean variesChance) {
    String first = null;
    for (int world = 0; world < RUNS; world++) {
      Run run = new Run(sides.of(input)[index], input, stepLimit, variesChance ? world : 0);
      if (!run.build()) {
        continue;
      }
      run.call();
      if (!run.outcome.isObserved()) {
        continue;
      }
      Outcome data = run.guarded(same -> dataOf(run.outcome.value(), 3));
      String answer = run.outcome.thrownClass() + " " + data.value();
      if (first != null && !first.equals(answer)) {
        return false;
      }
      first = answer;
    }
    return true;
  }

  /** The plain data in a value. Objects are left out: a seed inside one is not yet an answer. */
  private static String dataOf(Object value, int depth) {
    if (value instanceof Object[] items) {
      return dataOfAll(Arrays.asList(items), depth);
    } else if (value != null && Version.isUnderTest(value.getClass()) && !(value instanceof Enum)) {
      return "";
    } else if (value instanceof Collection<?> items) {
      return dataOfAll(items, depth);
    } else if (value instanceof Map<?, ?> map) {
      return dataOfAll(map.keySet(), depth) + dataOfAll(map.values(), depth);
    } else if (value instanceof Date date) {
      return Long.toString(date.getTime());
    }
    boolean isData =
        StateDigest.isImmutable(value)
            || value.getClass().isArray()
            || value instanceof Number
            || value instanceof CharSequence
            || value instanceof UUID
            || value.getClass().getPackageName().equals("java.time");
    return isData ? Observation.print(value) : "";
  }

  /**
   * Sorted unless it is a list: the order of a set or a map may change from run to run, and is
   * seldom meant.
   */
  private static String dataOfAll(Collection<?> items, int depth) {
    List<String> data = new ArrayList<>();
    if (depth > 0 && items.size() <= MOST_ITEMS) {
      for (Object item : items) {
        data.add(dataOf(item, depth - 1));
      }
    }
    if (!(items instanceof List)) {
      data.sort(null);
    }
    return data.toString();
  }
}
