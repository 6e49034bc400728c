package mantic.runtime;

import java.util.Locale;
import java.util.TimeZone;

/** The default locale and time zone: which of them the code reads, and unusual ones to try then. */
public final class Settings {
  /** As in {@code jvm::Setting}. */
  public static final int USUAL = 0;

  private static final int LOCALE = 1;
  private static final int ZONE = 2;

  private static int setting;
  private static int readInCalls;
  private static int readInInitialisers;

  private Settings() {}

  public static void use(int wanted) {
    if (setting != wanted) {
      setting = wanted;
      apply();
    }
  }

  static void apply() {
    // Turkish has a decimal comma, and its own capital of i.
    Locale.setDefault(setting == LOCALE ? Locale.forLanguageTag("tr-TR") : Locale.US);
    // Newfoundland is behind UTC by an odd half hour, and has daylight saving.
    TimeZone.setDefault(setting == ZONE ? TimeZone.getTimeZone("America/St_Johns") : null);
  }

  public static void readLocale() {
    note(LOCALE);
  }

  public static void readZone() {
    note(ZONE);
  }

  private static void note(int read) {
    if (!Guard.isOwnCode()) {
      readInCalls |= read;
      readInInitialisers |= Guard.isInitialising() ? read : 0;
    }
  }

  /** A bit for each. What an initialiser read may count for every later call. */
  public static int read() {
    return readInCalls | readInInitialisers;
  }

  public static void forgetCalls() {
    readInCalls = 0;
  }

  public static void forgetInitialisers() {
    readInInitialisers = 0;
  }
}
