package test;

public final class Fraction implements Comparable<Fraction> {
  private final long numerator;
  private final long denominator;

  private Fraction(long numerator, long denominator) {
    long divisor = gcd(Math.abs(numerator), Math.abs(denominator));
    long sign = denominator < 0 ? -1 : 1;
    // bug: long sign = 1;
    this.numerator = sign * numerator / divisor;
    this.denominator = sign * denominator / divisor;
  }

  public static Fraction of(int numerator, int denominator) {
    if (denominator == 0) {
      throw new ArithmeticException("zero denominator");
    }
    return new Fraction(numerator, denominator);
  }

  public long numerator() {
    return numerator;
  }

  public long denominator() {
    return denominator;
  }

  public Fraction plus(Fraction other) {
    long top = numerator * other.denominator + other.numerator * denominator;
    // bug: long top = numerator * other.denominator + other.numerator * other.denominator;
    return new Fraction(top, Math.multiplyExact(denominator, other.denominator));
  }

  public Fraction negate() {
    return new Fraction(-numerator, denominator);
  }

  @Override
  public int compareTo(Fraction other) {
    return Long.compare(numerator * other.denominator, other.numerator * denominator);
  }

  @Override
  public boolean equals(Object other) {
    if (!(other instanceof Fraction that)) {
      return false;
    }
    return numerator == that.numerator && denominator == that.denominator;
    // bug: return numerator == that.numerator;
  }

  @Override
  public int hashCode() {
    return 31 * Long.hashCode(numerator) + Long.hashCode(denominator);
  }

  @Override
  public String toString() {
    return denominator == 1 ? Long.toString(numerator) : numerator + "/" + denominator;
  }

  private static long gcd(long a, long b) {
    return b == 0 ? a : gcd(b, a % b);
  }
}
