package test;

import java.util.ArrayList;
import java.util.List;

public class Cart {
  private record Line(String name, int cents, int quantity) {}

  private final List<Line> lines = new ArrayList<>();
  private int percentOff;

  public void add(String name, int cents, int quantity) {
    if (name == null || cents < 0 || quantity < 1) {
      throw new IllegalArgumentException("bad line");
    }
    lines.add(new Line(name, cents, quantity));
  }

  public void applyDiscount(int percent) {
    if (percent < 0 || percent > 100) {
      throw new IllegalArgumentException("percent");
    }
    percentOff = percent;
    // bug: percentOff += percent;
  }

  public void clear() {
    lines.clear();
    percentOff = 0;
    // bug: ;
  }

  public long subtotal() {
    long sum = 0;
    for (Line line : lines) {
      sum += (long) line.cents() * line.quantity();
    }
    return sum;
  }

  public long total() {
    long discounted = subtotal() - subtotal() * percentOff / 100;
    long shipping = lines.isEmpty() || discounted >= 5000 ? 0 : 495;
    // bug: long shipping = lines.isEmpty() || subtotal() >= 5000 ? 0 : 495;
    return discounted + shipping;
  }

  public int lineCount() {
    return lines.size();
  }
}
