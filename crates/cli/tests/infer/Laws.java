package shop;

public final class Laws implements Comparable<Laws> {
  private int low;
  private int high;
  private boolean isOpen;
  private final java.util.Map<String, Integer> counts = new java.util.HashMap<>();

  public Laws(int low, int high) {
    this.low = low;
    this.high = high;
  }

  public int getLow() {
    return low;
  }

  public int getHigh() {
    return high;
  }

  public boolean isOpen() {
    return isOpen;
  }

  public void open() {
    //: this.isOpen()
    //: this.getLow() == old(this.getLow())
    //: this.getHigh() == old(this.getHigh())
    isOpen = true;
  }

  public void tally(String key, int count) {
    //: this.countOf(key) == old(this.countOf(key)) + count
    counts.merge(key, count, Integer::sum);
  }

  public int countOf(String key) {
    return counts.getOrDefault(key, 0);
  }

  public Laws next() {
    //: result.getLow() == this.getLow() + 1
    //: result.getHigh() == this.getHigh()
    return new Laws(low + 1, high);
  }

  public static String encode(int number) {
    //: Laws.decode(result) == number
    return new StringBuilder(Integer.toHexString(number)).reverse().toString();
  }

  public static int decode(String text) {
    // Leading zeros and capitals are lost.
    //! Laws.encode(result)
    return Integer.parseUnsignedInt(new StringBuilder(text).reverse().toString(), 16);
  }

  public static String squeeze(String text) {
    //: Laws.squeeze(result).equals(result)
    StringBuilder kept = new StringBuilder();
    text.chars().distinct().forEach(c -> kept.append((char) c));
    return kept.toString();
  }

  public int compareTo(Laws other) {
    //: Integer.signum(result) == -Integer.signum(other.compareTo(this))
    //! (result == 0) == this.equals(other)
    return Integer.compare(high, other.high);
  }

  public boolean equals(Object other) {
    //: other != null ==> result == other.equals(this)
    //: result ==> this.hashCode() == other.hashCode()
    return other instanceof Laws && low == ((Laws) other).low;
  }

  public int hashCode() {
    return low;
  }
}
