package fresh;

import java.util.Optional;

public final class Interval {
  private final int low;
  private final int high;

  private Interval(int low, int high) {
    this.low = low;
    this.high = high;
  }

  public static Interval closed(int low, int high) {
    if (low > high) {
      throw new IllegalArgumentException(low + " > " + high);
    }
    return new Interval(low, high);
  }

  public int low() {
    return low;
  }

  public int high() {
    return high;
  }

  public boolean encloses(Interval other) {
    return low <= other.low && other.high <= high;
    // bug: return low <= other.low && other.low <= high;
  }

  public Optional<Interval> intersection(Interval other) {
    int from = Math.max(low, other.low);
    int to = Math.min(high, other.high);
    return from > to ? Optional.empty() : Optional.of(new Interval(from, to));
    // bug: return from >= to ? Optional.empty() : Optional.of(new Interval(from, to));
  }

  public int midpoint() {
    return (int) (((long) low + high) / 2);
    // bug: return (low + high) / 2;
  }

  @Override
  public String toString() {
    return "[" + low + ".." + high + "]";
  }
}
