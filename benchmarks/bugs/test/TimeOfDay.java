package test;

import java.util.Locale;

public final class TimeOfDay {
  private final int minutes;

  private TimeOfDay(int minutes) {
    this.minutes = minutes;
  }

  public static TimeOfDay of(int hour, int minute) {
    if (hour < 0 || hour > 23 || minute < 0 || minute > 59) {
      throw new IllegalArgumentException("no such time");
    }
    return new TimeOfDay(hour * 60 + minute);
  }

  public int getHour() {
    return minutes / 60;
  }

  public int getMinute() {
    return minutes % 60;
  }

  public TimeOfDay plusMinutes(int amount) {
    return new TimeOfDay(Math.floorMod(minutes + (long) amount, 1440));
    // bug: return new TimeOfDay((int) ((minutes + (long) amount) % 1440));
  }

  public boolean isBetween(TimeOfDay start, TimeOfDay end) {
    if (start.minutes <= end.minutes) {
      return minutes >= start.minutes && minutes < end.minutes;
    }
    return minutes >= start.minutes || minutes < end.minutes;
    // bug: return minutes >= start.minutes && minutes < end.minutes;
  }

  public String toTwelveHour() {
    int hour = getHour() % 12 == 0 ? 12 : getHour() % 12;
    String half = getHour() < 12 ? "am" : "pm";
    // bug: String half = getHour() <= 12 ? "am" : "pm";
    return String.format(Locale.ROOT, "%d:%02d %s", hour, getMinute(), half);
  }
}
