package tuning;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

public class Inventory {
  private final Map<String, Integer> stock = new TreeMap<>();

  public void receive(String sku, int count) {
    if (count <= 0) {
      throw new IllegalArgumentException("count");
    }
    stock.merge(sku, count, Integer::sum);
    // bug: stock.put(sku, count);
  }

  public boolean ship(String sku, int count) {
    int left = countOf(sku) - count;
    if (count <= 0 || left < 0) {
      return false;
    }
    if (left == 0) {
      stock.remove(sku);
      // bug: stock.put(sku, 0);
    } else {
      stock.put(sku, left);
    }
    return true;
  }

  public int countOf(String sku) {
    return stock.getOrDefault(sku, 0);
  }

  public int distinctItems() {
    return stock.size();
  }

  public List<String> runningLow(int threshold) {
    List<String> low = new ArrayList<>();
    for (Map.Entry<String, Integer> entry : stock.entrySet()) {
      if (entry.getValue() < threshold) {
        // bug: if (entry.getValue() <= threshold) {
        low.add(entry.getKey());
      }
    }
    return low;
  }
}
