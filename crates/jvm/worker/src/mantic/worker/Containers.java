package mantic.worker;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Tells whether a collection or a map keeps the contract of its JDK interface. A decorator whose
 * parts disagree would otherwise break whatever is said of the code that it is passed to.
 */
final class Containers {
  /** A bag can claim billions of elements, for which the JDK would allocate uncounted. */
  private static final int LARGEST = 10_000;

  /** Keys that hardly any input holds, of the types that sorted maps mostly take. */
  private static final List<Object> STRANGE_KEYS = List.of("\uffff absent", -1_234_567_891);

  private Containers() {}

  /**
   * It compares with a plain copy, and never gets a key that is there: that could reorder a cache.
   */
  static boolean keepsContract(Object value) {
    if (value instanceof Map<?, ?> map) {
      return isModest(map.size()) && agreesWithCopy(map) && !inventsValues(map);
    } else if (value instanceof Collection<?> items) {
      return isModest(items.size()) && agreesWithCopy(items);
    }
    return true;
  }

  /**
   * Whether a caller could write into it. Wrappers and immutable collections are nested classes.
   */
  static boolean isChangeable(Object container) {
    Class<?> type = container.getClass();
    if (type.isArray()) {
      return Array.getLength(container) > 0;
    }
    return type.getName().startsWith("java.util.") && !type.getName().contains("$");
  }

  private static boolean isModest(int size) {
    return size >= 0 && size <= LARGEST;
  }

  private static boolean agreesWithCopy(Collection<?> items) {
    List<Object> copy = new ArrayList<>();
    for (Object item : items) {
      copy.add(item);
    }
    if (copy.size() != items.size() || !copy.stream().allMatch(items::contains)) {
      return false;
    } else if (items instanceof Set) {
      return agree(items, new HashSet<>(copy));
    }
    return !(items instanceof List) || agree(items, copy);
  }

  private static boolean agreesWithCopy(Map<?, ?> map) {
    Map<Object, Object> copy = new HashMap<>();
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      copy.put(entry.getKey(), entry.getValue());
    }
    return agree(map, copy) && copy.keySet().stream().allMatch(map::containsKey);
  }

  private static boolean inventsValues(Map<?, ?> map) {
    for (Object key : STRANGE_KEYS) {
      try {
        if (!map.containsKey(key) && map.get(key) != null) {
          return true;
        }
      } catch (ClassCastException e) {
        // A map may refuse a key of another type.
      }
    }
    return false;
  }

  private static boolean agree(Object value, Object copy) {
    return value.equals(copy) && value.hashCode() == copy.hashCode();
  }
}
