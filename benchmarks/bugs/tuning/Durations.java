package tuning;

public final class Durations {
  private Durations() {}

  public static String format(long seconds) {
    if (seconds < 0) {
      throw new IllegalArgumentException("negative duration");
    }
    StringBuilder text = new StringBuilder();
    long hours = seconds / 3600;
    long minutes = seconds % 3600 / 60;
    // bug: long minutes = seconds / 60;
    if (hours > 0) {
      text.append(hours).append("h ");
    }
    if (minutes > 0) {
      text.append(minutes).append("m ");
    }
    return text.append(seconds % 60).append('s').toString();
  }

  public static long parse(String text) {
    long total = 0;
    for (String part : text.split(" ")) {
      if (part.length() < 2) {
        throw new IllegalArgumentException("not a duration: " + text);
      }
      long amount = Long.parseLong(part.substring(0, part.length() - 1));
      switch (part.charAt(part.length() - 1)) {
        case 'h' -> total += amount * 3600;
        // bug: case 'h' -> total += amount * 360;
        case 'm' -> total += amount * 60;
        case 's' -> total += amount;
        // bug: case 's' -> total = amount;
        default -> throw new IllegalArgumentException("unknown unit in " + part);
      }
    }
    return total;
  }
}
