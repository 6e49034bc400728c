package tuning;

public record Rect(int x, int y, int width, int height) {
  public Rect {
    if (width < 0 || height < 0) {
      throw new IllegalArgumentException("negative size");
    }
  }

  public long area() {
    return (long) width * height;
    // bug: return width * height;
  }

  public boolean contains(int px, int py) {
    return px >= x && px < x + width && py >= y && py < y + height;
    // bug: return px >= x && px < x + width && py >= y && py < y + width;
  }

  public Rect translate(int dx, int dy) {
    return new Rect(x + dx, y + dy, width, height);
  }

  public Rect union(Rect other) {
    int left = Math.min(x, other.x);
    int top = Math.min(y, other.y);
    // bug: int top = Math.min(y, other.x);
    int right = Math.max(x + width, other.x + other.width);
    int bottom = Math.max(y + height, other.y + other.height);
    return new Rect(left, top, right - left, bottom - top);
  }
}
