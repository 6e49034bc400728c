import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;

/** The forms that the oracle language adds to Java. */
class Formulas {
  interface Evaluation {
    Object value() throws Throwable;
  }

  interface AtIndex<T> {
    T at(int index) throws Throwable;
  }

  interface ElementTest<T> {
    boolean holdsFor(T element) throws Throwable;
  }

  static boolean forall(int low, int high, AtIndex<Boolean> body) throws Throwable {
    return !exists(low, high, index -> !body.at(index));
  }

  static boolean exists(int low, int high, AtIndex<Boolean> body) throws Throwable {
    for (int index = low; index < high; index++) {
      if (body.at(index)) {
        return true;
      }
    }
    return false;
  }

  static Number sum(int low, int high, AtIndex<Number> body) throws Throwable {
    return fold(0, low, high, body, Long::sum, Double::sum);
  }

  static Number max(int low, int high, AtIndex<Number> body) throws Throwable {
    return fold(first(low, high, body), low + 1, high, body, Math::max, Math::max);
  }

  static Number min(int low, int high, AtIndex<Number> body) throws Throwable {
    return fold(first(low, high, body), low + 1, high, body, Math::min, Math::min);
  }

  private static Number first(int low, int high, AtIndex<Number> body) throws Throwable {
    if (low >= high) {
      throw new NoSuchElementException("the range is empty");
    }
    return body.at(low);
  }

  /** An int is summed as a long, and wraps when the caller narrows it. */
  private static Number fold(
      Number start,
      int low,
      int high,
      AtIndex<Number> body,
      LongBinaryOperator integral,
      DoubleBinaryOperator floating)
      throws Throwable {
    Number folded = start;
    for (int index = low; index < high; index++) {
      Number next = body.at(index);
      if (next instanceof Double) {
        folded = floating.applyAsDouble(folded.doubleValue(), next.doubleValue());
      } else if (next instanceof Float) {
        folded = (float) floating.applyAsDouble(folded.doubleValue(), next.doubleValue());
      } else {
        folded = integral.applyAsLong(folded.longValue(), next.longValue());
      }
    }
    return folded;
  }

  /** The items are a collection or an array. */
  @SuppressWarnings("unchecked")
  static <T> boolean anyMatch(Object items, ElementTest<T> test) throws Throwable {
    if (!(items instanceof Collection)) {
      return exists(0, Array.getLength(items), index -> test.holdsFor((T) Array.get(items, index)));
    }
    for (T item : (Collection<T>) items) {
      if (test.holdsFor(item)) {
        return true;
      }
    }
    return false;
  }

  static <T> boolean allMatch(Object items, ElementTest<T> test) throws Throwable {
    return !anyMatch(items, (T item) -> !test.holdsFor(item));
  }

  static <T> boolean noneMatch(Object items, ElementTest<T> test) throws Throwable {
    return !anyMatch(items, test);
  }

  static boolean near(double a, double b, double tolerance) {
    if (a == b || !Double.isFinite(a) || !Double.isFinite(b)) {
      return a == b || Double.isNaN(a) && Double.isNaN(b);
    }
    return Math.abs(a - b) <= tolerance * Math.max(1, Math.max(Math.abs(a), Math.abs(b)));
  }

  /** As {@code ==}, but two boxes compare as their primitives do. */
  static boolean same(Object left, Object right) {
    Number a = asNumber(left);
    Number b = asNumber(right);
    if (left == right || a == null || b == null) {
      return left == right || left instanceof Boolean && left.equals(right);
    } else if (a instanceof Double || b instanceof Double) {
      return a.doubleValue() == b.doubleValue();
    } else if (a instanceof Float || b instanceof Float) {
      return a.floatValue() == b.floatValue();
    }
    return a.longValue() == b.longValue();
  }

  private static Number asNumber(Object value) {
    if (value instanceof Character) {
      return (int) (Character) value;
    }
    boolean isBox = value instanceof Number && value.getClass().getName().startsWith("java.lang.");
    return isBox ? (Number) value : null;
  }

  static Class<?> type(String name) throws ClassNotFoundException {
    return Class.forName(name, false, Formulas.class.getClassLoader());
  }

  static Object field(Object object, String owner, String name)
      throws ReflectiveOperationException {
    return read(type(owner).getDeclaredField(name), object);
  }

  private static Object read(Field field, Object object) throws IllegalAccessException {
    field.setAccessible(true);
    return field.get(object);
  }

  static Set<Object> reach(Object start, String... fields) throws IllegalAccessException {
    List<String> names = Arrays.asList(fields);
    Set<Object> reached = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Object> open = new ArrayDeque<>();
    if (start != null) {
      reached.add(start);
      open.add(start);
    }
    while (!open.isEmpty()) {
      Object object = open.remove();
      for (Class<?> type = object.getClass(); type != null; type = type.getSuperclass()) {
        for (Field field : type.getDeclaredFields()) {
          boolean leadsOn =
              names.contains(field.getName()) && !Modifier.isStatic(field.getModifiers());
          Object next = leadsOn ? read(field, object) : null;
          if (next != null && reached.add(next)) {
            open.add(next);
          }
        }
      }
    }
    return reached;
  }

  /** Evaluates it as far as it goes. */
  static void attempt(Evaluation evaluation) {
    try {
      evaluation.value();
    } catch (Throwable undefined) {
      // What was not kept is undefined when it is asked for.
    }
  }

  /** What expressions gave before one call. */
  static final class OldValues {
    private final Map<String, Evaluation> kept = new HashMap<>();
    private final Map<Object, Object> originals = new IdentityHashMap<>(2);

    /** If the expression throws, so does {@link #get}: a guard may well keep it from being used. */
    boolean keep(Evaluation evaluation, int... key) {
      Evaluation outcome;
      try {
        Object value = evaluation.value();
        outcome = () -> value;
      } catch (Throwable thrown) {
        outcome =
            () -> {
              throw thrown;
            };
      }
      kept.put(Arrays.toString(key), outcome);
      return true;
    }

    Object get(int... key) throws Throwable {
      Evaluation outcome = kept.get(Arrays.toString(key));
      if (outcome == null) {
        throw new IndexOutOfBoundsException("outside the range as it was before the call");
      }
      return outcome.value();
    }

    /** The object that this is a copy of, or else itself. */
    Object original(Object value) {
      return originals.getOrDefault(value, value);
    }

    /** A copy of a text, an array, a collection or a map, and of its parts down to that depth. */
    Object copy(Object value, int depth) {
      if (value == null || depth == 0) {
        return value;
      }
      Object copy;
      if (value instanceof Collection) {
        copy = copyItems((Collection<?>) value, depth - 1);
      } else if (value instanceof Map) {
        copy = copyEntries((Map<?, ?>) value, depth - 1);
      } else if (value instanceof CharSequence) {
        copy = copyText((CharSequence) value);
      } else {
        copy = copyArray(value, depth - 1);
      }
      originals.put(copy, value);
      return copy;
    }

    private static CharSequence copyText(CharSequence text) {
      if (text instanceof StringBuffer) {
        return new StringBuffer(text);
      }
      return text instanceof StringBuilder ? new StringBuilder(text) : text.toString();
    }

    private Object copyArray(Object array, int depth) {
      int length = Array.getLength(array);
      Object copy = Array.newInstance(array.getClass().getComponentType(), length);
      System.arraycopy(array, 0, copy, 0, length);
      for (int index = 0; depth > 0 && index < length; index++) {
        Array.set(copy, index, copy(Array.get(array, index), depth));
      }
      return copy;
    }

    @SuppressWarnings("unchecked")
    private Collection<Object> copyItems(Collection<?> items, int depth) {
      Collection<Object> copy = new ArrayList<>();
      if (items instanceof SortedSet) {
        copy = new TreeSet<>(((SortedSet<Object>) items).comparator());
      } else if (items instanceof Set && !(items instanceof List)) {
        copy = new LinkedHashSet<>();
      }
      for (Object item : items) {
        copy.add(copy(item, depth));
      }
      return copy;
    }

    @SuppressWarnings("unchecked")
    private Map<Object, Object> copyEntries(Map<?, ?> map, int depth) {
      Map<Object, Object> copy =
          map instanceof SortedMap
              ? new TreeMap<>(((SortedMap<Object, ?>) map).comparator())
              : new LinkedHashMap<>();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        copy.put(entry.getKey(), copy(entry.getValue(), depth));
      }
      return copy;
    }
  }
}
