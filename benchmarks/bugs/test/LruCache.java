package test;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

public class LruCache {
  private final Map<String, String> entries = new LinkedHashMap<>();
  private final int capacity;
  private int hits;
  private int misses;

  public LruCache(int capacity) {
    if (capacity < 1) {
      throw new IllegalArgumentException("capacity");
    }
    this.capacity = capacity;
  }

  public void put(String key, String value) {
    entries.remove(key);
    // bug: ;
    entries.put(key, value);
    if (entries.size() > capacity) {
      // bug: if (entries.size() >= capacity) {
      entries.remove(entries.keySet().iterator().next());
    }
  }

  public String lookUp(String key) {
    if (!entries.containsKey(key)) {
      misses++;
      // bug: hits++;
      return null;
    }
    hits++;
    String value = entries.remove(key);
    entries.put(key, value);
    return value;
  }

  public List<String> keys() {
    return new ArrayList<>(entries.keySet());
  }

  public double hitRate() {
    return hits + misses == 0 ? 0 : (double) hits / (hits + misses);
  }
}
