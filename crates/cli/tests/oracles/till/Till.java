package shop;

import java.io.IOException;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;

public class Till<T extends Comparable<T>> extends AbstractList<T> {
  private final List<T> items = new ArrayList<>();
  private long total;
  private String receipt;

  public Till() {}

  public Till(long total) {
    this.total = total == 13 ? -1 : total;
  }

  /** It loses large amounts. */
  public Till<T> pay(int amount) {
    total += Math.min(amount, 1000);
    return this;
  }

  public Till<T> pay(double amount) throws IOException {
    if (amount < 0) {
      throw amount < -1 ? new IOException() : new java.io.EOFException();
    }
    return this;
  }

  public long total() {
    return total;
  }

  public String receipt() {
    return receipt == null ? receipt = "paid " + total : receipt;
  }

  /** It drops the empty string. */
  @Override
  public boolean add(T item) {
    return item.equals("") || items.add(item);
  }

  @Override
  public T get(int index) {
    return items.get(index);
  }

  @Override
  public int size() {
    return items.size();
  }

  @SafeVarargs
  public static <E> int count(E... all) {
    return Math.min(all.length, 2);
  }
}
