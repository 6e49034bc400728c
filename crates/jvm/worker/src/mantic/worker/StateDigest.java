package mantic.worker;

import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Collection;
import java.util.Date;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import mantic.runtime.Overriding;

/**
 * Hashes the fields that an object reaches, without running its code. Equal state in both versions
 * clears a call: whatever differs later is the doing of a later call. Unequal state proves nothing,
 * since private layout does not count, and only asks for a look through public methods.
 */
final class StateDigest {
  private static final int MOST_OBJECTS = 200;

  /**
   * @param common a hash of what both versions have
   * @param own a hash of the fields that only this version has; 0 if there are none
   * @param isPartial some of the state is in neither hash, or cannot be compared
   * @param hidesChange it holds an object whose code changed and whose class callers cannot name
   * @param heldRoots a bit for each of the call's other roots that is a container and lies within
   */
  record State(
      long common,
      long own,
      boolean isPartial,
      boolean hidesChange,
      int heldRoots,
      boolean holdsLambda) {
    /** Whether equal hashes leave it open that the behaviour differs. */
    boolean isOpaque() {
      return isPartial || hidesChange;
    }

    boolean matches(State other) {
      return other != null && common == other.common && own == other.own;
    }
  }

  /** About what reading one value costs, next to a counted step of the code under test. */
  private static final int STEPS_PER_VALUE = 3;

  /** The work done so far, in steps. */
  long steps;

  private final Layouts layouts;

  // An array, since every identity hash is the same in a searching worker.
  private final Object[] visited = new Object[MOST_OBJECTS];
  private int visitedCount;
  private Object[] roots;
  private Consumer<Object> containers;
  private int heldRoots;
  private long hash;
  private long own;
  private boolean isPartial;
  private boolean hidesChange;
  private boolean holdsLambda;

  StateDigest(Layouts layouts) {
    this.layouts = layouts;
  }

  static boolean isImmutable(Object value) {
    if (value instanceof Number) {
      return value instanceof Integer
          || value instanceof Double
          || value instanceof Long
          || value instanceof Float
          || value instanceof Short
          || value instanceof Byte;
    }
    return value == null
        || value instanceof String
        || value instanceof Boolean
        || value instanceof Character
        || value instanceof Enum
        || value instanceof Class;
  }

  /** Whether a caller that kept the object could change it behind its holder's back. */
  private static boolean isContainer(Object value) {
    return value.getClass().isArray()
        || value instanceof Collection
        || value instanceof Map
        || value instanceof Date;
  }

  /** A hash of an immutable value that is the same in both versions and in every JVM. */
  static long hashOf(Object value) {
    if (value instanceof Integer number) {
      return 4L << 60 ^ number;
    } else if (value instanceof Enum<?> constant) {
      return constant.name().hashCode();
    } else if (value instanceof Class<?> type) {
      return type.getName().hashCode();
    } else if (value instanceof Double number) {
      return Double.doubleToLongBits(number) * 31 + (Double.doubleToLongBits(number) >>> 40) + 1;
    } else if (value instanceof Long number) {
      return number * 31 + 2;
    } else if (value instanceof String text) {
      return (long) text.length() << 32 ^ text.hashCode() ^ 3L << 60;
    }
    return value == null
        ? -1
        : (long) value.getClass().getName().hashCode() << 32 ^ value.hashCode();
  }

  State of(Object root, Object[] callRoots) {
    roots = callRoots;
    heldRoots = 0;
    hash = 0;
    own = 0;
    isPartial = false;
    hidesChange = false;
    holdsLambda = false;
    try {
      add(root);
    } catch (IllegalAccessException | RuntimeException unreadable) {
      isPartial = true;
    }
    Arrays.fill(visited, 0, visitedCount, null);
    visitedCount = 0;
    roots = null;
    return new State(hash, own, isPartial, hidesChange, heldRoots, holdsLambda);
  }

  /** Shows each array, collection and date that the root is or holds. */
  void forEachContainer(Object root, Consumer<Object> action) {
    containers = action;
    of(root, new Object[0]);
    containers = null;
  }

  private void mix(long value) {
    steps += STEPS_PER_VALUE;
    hash = Long.rotateLeft(hash ^ value, 29) * 0x9E3779B97F4A7C15L + 1;
  }

  private void add(Object value) throws IllegalAccessException {
    if (isImmutable(value)) {
      mix(hashOf(value));
      return;
    }
    for (int i = 0; i < Math.min(roots.length, Scenario.STATICS) && visitedCount > 0; i++) {
      if (roots[i] == value && value != visited[0] && isContainer(value)) {
        heldRoots |= 1 << i;
      }
    }
    if (containers != null && isContainer(value)) {
      containers.accept(value);
    }
    if (addPrimitives(value)) {
      return;
    }
    for (int i = 0; i < visitedCount; i++) {
      if (visited[i] == value) {
        mix(i);
        return;
      }
    }
    if (visitedCount == MOST_OBJECTS) {
      isPartial = true;
      return;
    }
    visited[visitedCount++] = value;
    ProxyHandler handler = ProxyHandler.behind(value);
    if (handler != null && !(handler instanceof Subclass && value instanceof Overriding)) {
      mix(handler.id);
    } else if (value instanceof Object[] items) {
      mix(items.length);
      for (Object item : items) {
        add(item);
      }
    } else if (!WatchedStream.isOne(value)) {
      addFields(value);
    }
  }

  private void addFields(Object object) throws IllegalAccessException {
    Layouts.Layout layout = layouts.of(object.getClass());
    isPartial |= layout.isReshaped();
    hidesChange |= layout.hidesChange();
    holdsLambda |= layout.nameHash() == 0;
    mix(layout.nameHash());
    if (layout.isShown()) {
      mix(object.toString().hashCode());
      mix(object instanceof Pattern pattern ? pattern.flags() : 0);
    }
    for (Field field : layout.common()) {
      add(field.get(object));
    }
    if (layout.own().length > 0) {
      long common = hash;
      int known = visitedCount;
      for (Field field : layout.own()) {
        add(field.get(object));
      }
      own = own * 31 + hash | 1;
      hash = common;
      Arrays.fill(visited, known, visitedCount, null);
      visitedCount = known;
    }
  }

  private boolean addPrimitives(Object value) {
    if (value instanceof double[] items) {
      mix(items.length);
      for (double item : items) {
        mix(Double.doubleToLongBits(item));
      }
    } else if (value instanceof long[] items) {
      mix(items.length);
      for (long item : items) {
        mix(item);
      }
    } else if (value instanceof int[] items) {
      mix(items.length);
      for (int item : items) {
        mix(item);
      }
    } else if (value instanceof char[] items) {
      mix((long) items.length << 32 ^ Arrays.hashCode(items));
    } else if (value instanceof byte[] items) {
      mix((long) items.length << 32 ^ Arrays.hashCode(items));
    } else if (value instanceof short[] items) {
      mix((long) items.length << 32 ^ Arrays.hashCode(items));
    } else if (value instanceof float[] items) {
      long bits = items.length;
      for (float item : items) {
        bits = bits * 0x9E3779B97F4A7C15L + Float.floatToIntBits(item);
      }
      mix(bits);
    } else if (value instanceof boolean[] items) {
      mix((long) items.length << 32 ^ Arrays.hashCode(items));
    } else {
      return false;
    }
    return true;
  }
}
