package test;

public record Color(int red, int green, int blue) {
  public Color {
    if ((red | green | blue) >>> 8 != 0) {
      throw new IllegalArgumentException("a channel is out of range");
    }
  }

  public static Color fromRgb(int rgb) {
    return new Color(rgb >> 16 & 255, rgb >> 8 & 255, rgb & 255);
    // bug: return new Color(rgb & 255, rgb >> 8 & 255, rgb >> 16 & 255);
  }

  public int toRgb() {
    return red << 16 | green << 8 | blue;
  }

  public String toHex() {
    return String.format("#%02x%02x%02x", red, green, blue);
    // bug: return String.format("#%x%x%x", red, green, blue);
  }

  public Color invert() {
    return new Color(255 - red, 255 - green, 255 - blue);
  }

  public Color gray() {
    int level = (299 * red + 587 * green + 114 * blue) / 1000;
    // bug: int level = (299 * red + 587 * blue + 114 * green) / 1000;
    return new Color(level, level, level);
  }
}
