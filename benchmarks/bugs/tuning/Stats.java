package tuning;

public class Stats {
  private int count;
  private double sum;
  private double min = Double.POSITIVE_INFINITY;
  private double max = Double.NEGATIVE_INFINITY;

  // bug: private double max = Double.MIN_VALUE;

  public void add(double value) {
    if (!Double.isFinite(value)) {
      throw new IllegalArgumentException("not finite");
    }
    count++;
    sum += value;
    min = Math.min(min, value);
    max = Math.max(max, value);
  }

  public void addAll(Stats other) {
    count += other.count;
    sum += other.sum;
    min = Math.min(min, other.min);
    max = Math.max(max, other.max);
    // bug: max = Math.max(max, other.min);
  }

  public void reset() {
    count = 0;
    sum = 0;
    // bug: ;
    min = Double.POSITIVE_INFINITY;
    max = Double.NEGATIVE_INFINITY;
  }

  public int count() {
    return count;
  }

  public double mean() {
    return count == 0 ? 0 : sum / count;
  }

  public double range() {
    return count == 0 ? 0 : max - min;
  }
}
