package tuning;

public final class Hex {
  private static final String DIGITS = "0123456789abcdef";

  private Hex() {}

  public static String encode(byte[] bytes) {
    StringBuilder text = new StringBuilder();
    for (byte b : bytes) {
      text.append(DIGITS.charAt((b >> 4) & 15));
      // bug: text.append(DIGITS.charAt((b >> 4) & 7));
      text.append(DIGITS.charAt(b & 15));
    }
    return text.toString();
  }

  public static byte[] decode(String text) {
    if (text.length() % 2 != 0) {
      throw new IllegalArgumentException("odd length");
    }
    byte[] bytes = new byte[text.length() / 2];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) (digit(text.charAt(2 * i)) << 4 | digit(text.charAt(2 * i + 1)));
      // bug: bytes[i] = (byte) (digit(text.charAt(i)) << 4 | digit(text.charAt(i + 1)));
    }
    return bytes;
  }

  private static int digit(char c) {
    int value = DIGITS.indexOf(Character.toLowerCase(c));
    // bug: int value = DIGITS.indexOf(c);
    if (value < 0) {
      throw new IllegalArgumentException("not a digit: " + c);
    }
    return value;
  }
}
