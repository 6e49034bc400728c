package mantic.runtime;

import java.lang.ref.Reference;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * What one input puts into a weak map stays until the next input starts, and is then gone. Left to
 * the collector, a registry of the objects in use would make each search take another course.
 */
public final class WeakKeys {
  private static final int MOST = 10_000;
  private static final List<WeakHashMap<?, ?>> maps = new ArrayList<>();
  private static final List<Object> keys = new ArrayList<>();

  private WeakKeys() {}

  public static void put(WeakHashMap<?, ?> map, Object key) {
    // These outlive the input anyway, and are the keys of caches that are costly to fill.
    boolean isLasting = key instanceof Type || key instanceof ClassLoader || key instanceof Thread;
    boolean isOfCall =
        Guard.isActive() && Thread.currentThread() == Guard.runner && !Guard.isInitialising();
    if (isOfCall && !isLasting && keys.size() < MOST && map.getClass() == WeakHashMap.class) {
      keys.add(key);
      if (!hasItself(maps, map)) {
        maps.add(map);
      }
    }
  }

  /** Does as the collector does, which runs no code of the keys. */
  public static void forget() {
    if (maps.isEmpty()) {
      return;
    }
    for (WeakHashMap<?, ?> map : maps) {
      try {
        for (Map.Entry<?, ?> entry : map.entrySet()) {
          if (hasItself(keys, entry.getKey())) {
            ((Reference<?>) entry).enqueue();
          }
        }
      } catch (RuntimeException changedByStrayThread) {
        // The collector is left to it.
      }
    }
    maps.clear();
    keys.clear();
  }

  private static boolean hasItself(List<?> objects, Object wanted) {
    for (int i = 0; i < objects.size(); i++) {
      if (objects.get(i) == wanted) {
        return true;
      }
    }
    return false;
  }
}
