package test;

public final class Roman {
  private static final int[] VALUES = {1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1};
  private static final String[] SIGNS = {
    "M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I"
    // bug: "M", "CM", "D", "CD", "C", "XC", "L", "LX", "X", "IX", "V", "IV", "I"
  };

  private Roman() {}

  public static String toRoman(int number) {
    if (number < 1 || number > 3999) {
      // bug: if (number < 0 || number > 3999) {
      throw new IllegalArgumentException("out of range: " + number);
    }
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < VALUES.length; i++) {
      while (number >= VALUES[i]) {
        text.append(SIGNS[i]);
        number -= VALUES[i];
      }
    }
    return text.toString();
  }

  public static int fromRoman(String text) {
    int number = 0;
    int at = 0;
    for (int i = 0; i < VALUES.length; i++) {
      while (text.startsWith(SIGNS[i], at)) {
        // bug: if (text.startsWith(SIGNS[i], at)) {
        number += VALUES[i];
        at += SIGNS[i].length();
      }
    }
    if (at == 0 || at < text.length()) {
      throw new IllegalArgumentException("not a numeral: " + text);
    }
    return number;
  }
}
