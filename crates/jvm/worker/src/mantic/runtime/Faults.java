package mantic.runtime;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What code with planted faults calls. Each method gives back its value, unless one of the faults
 * whose numbers it is given is the active mutant. A wrong value is a near miss: any test would
 * notice a null or a zero.
 */
public final class Faults {
  private Faults() {}

  private static boolean applies(int fault, boolean infects) {
    return Mutants.matters(fault) && Mutants.applies(fault, infects) && infects;
  }

  /** 1, -1, or 0 if neither fault applies. */
  private static int direction(int more, int less, boolean infects) {
    return (applies(more, infects) ? 1 : 0) - (applies(less, infects) ? 1 : 0);
  }

  public static boolean jumps(boolean jumps, int always, int never) {
    return jumps != (applies(always, !jumps) | applies(never, jumps));
  }

  public static int vary(int value, int more, int less) {
    return value + direction(more, less, true);
  }

  public static long vary(long value, int more, int less) {
    return value + direction(more, less, true);
  }

  public static float vary(float value, int more, int less) {
    return (float) vary((double) value, more, less);
  }

  public static double vary(double value, int more, int less) {
    return nudged(value, direction(more, less, true));
  }

  public static Object vary(Object value, int more, int less) {
    if (!Mutants.matters(more) && !Mutants.matters(less)) {
      return value;
    }
    int direction = direction(more, less, nudged(value, 1) != value);
    return direction == 0 ? value : nudged(value, direction);
  }

  private static double nudged(double value, int by) {
    if (by == 0) {
      return value;
    }
    return value == 0 || !Double.isFinite(value) ? by : Math.scalb(value, by);
  }

  /** Another value of the same type, or the very same one if there is no way to make another. */
  private static Object nudged(Object value, int by) {
    if (value instanceof String text) {
      return by > 0 || text.isEmpty() ? text + "x" : text.substring(0, text.length() - 1);
    } else if (value instanceof Boolean flag) {
      return !flag;
    } else if (value instanceof Character letter) {
      return (char) (letter + by);
    } else if (value instanceof Number number) {
      return nudged(number, by);
    } else if (value instanceof Enum<?> constant) {
      Object[] all = constant.getDeclaringClass().getEnumConstants();
      return all == null ? value : all[Math.floorMod(constant.ordinal() + by, all.length)];
    } else if (value instanceof Optional) {
      return Optional.empty();
    }
    return value;
  }

  private static Object nudged(Number value, int by) {
    if (value instanceof Integer) {
      return value.intValue() + by;
    } else if (value instanceof Long) {
      return value.longValue() + by;
    } else if (value instanceof Double) {
      return nudged(value.doubleValue(), by);
    } else if (value instanceof Float) {
      return (float) nudged(value.doubleValue(), by);
    } else if (value instanceof BigInteger number) {
      return number.add(BigInteger.valueOf(by));
    } else if (value instanceof BigDecimal number) {
      return number.add(BigDecimal.valueOf(by, number.scale()));
    }
    return value;
  }

  /** For a value that is declared as one of the JDK's collection interfaces, or as a stream. */
  public static Object empty(Object value, int more, int less) {
    if (direction(more, less, value != null) == 0) {
      return value;
    } else if (value instanceof Stream) {
      return Stream.empty();
    }
    return value instanceof Map
        ? Collections.emptyMap()
        : value instanceof Set ? Collections.emptySet() : Collections.emptyList();
  }
}
