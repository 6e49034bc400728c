package mantic.runtime;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import java.util.concurrent.TimeUnit;

/**
 * The clock, the chance and the JVM-wide settings that the code under test sees. Both versions run
 * in the same world, so chance alone never makes them differ; a result that changes with the world
 * is flaky.
 */
public final class World {
  /** The world whose clock is the machine's. */
  public static final int REAL = -1;

  private static final long FIRST_CLOCK_MILLIS = 1_750_000_000_123L;

  /** Changes the year, month, weekday and time of day from one world to the next. */
  private static final long MILLIS_BETWEEN_WORLDS = 12_345_678_901L;

  private static final int MICROS_OF_QUICK_LOOK = 20;

  /** After these the clock moves, or a loop that waits for it would not end. */
  private static final int LOOKS_AT_STILL_CLOCK = 64;

  private static final int SLEEP_STEPS = 100;
  private static final long LONGEST_SLEEP_MILLIS = 10_000;

  /** A searching JVM records none, which makes exceptions cheap. */
  private static final boolean RECORDS_STACKS = new Throwable().getStackTrace().length > 0;

  private static final int MOST_FRAMES = 8;
  private static final int STEPS_OF_STACK_WALK = 5_000;

  /** Grows whenever a {@code Set.of} or {@code Map.of} is iterated. */
  public static int saltReads;

  private static int number;
  private static boolean isClockSet;
  private static long startMillis;
  private static int looks;
  private static long elapsedMillis;
  private static long micros;
  private static long sleptMillis;
  private static long entropy;
  private static boolean consulted;
  private static boolean drawnOn;
  private static boolean disturbed;
  private static Properties properties;

  private World() {}

  /**
   * Loggers, frameworks and Kotlin's checks look up their callers in it, and fail if there are
   * none. Where nothing was recorded, they get those of this call, without their lines.
   */
  public static StackTraceElement[] stackTrace(StackTraceElement[] recorded) {
    if (RECORDS_STACKS || recorded.length > 0) {
      return recorded.clone();
    }
    Guard.addWork(STEPS_OF_STACK_WALK);
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .skip(2)
                    .limit(MOST_FRAMES)
                    .map(
                        it ->
                            new StackTraceElement(it.getClassName(), it.getMethodName(), null, -1))
                    .toArray(StackTraceElement[]::new));
  }

  /** Takes the JVM's present settings as those that every call starts with. */
  public static void settle() {
    properties = (Properties) System.getProperties().clone();
    reset(true);
  }

  /** {@code clock} is an instant at which the clock stands, or null to let it differ by world. */
  public static void enter(int world, String clock) {
    number = world;
    isClockSet = clock != null;
    startMillis =
        isClockSet ? Long.parseLong(clock) : FIRST_CLOCK_MILLIS + world * MILLIS_BETWEEN_WORLDS;
    looks = 0;
    elapsedMillis = 0;
    micros = 0;
    sleptMillis = 0;
    entropy = world * 0x2545F4914F6CDD1DL;
    consulted = false;
    drawnOn = false;
  }

  /** Whether anything since {@link #enter} could have gone another way in another world or JVM. */
  public static boolean wasConsulted() {
    return consulted;
  }

  public static void consulted() {
    consulted = true;
  }

  public static void disturb() {
    disturbed |= !Guard.isOwnCode();
  }

  static void restore() {
    if (disturbed) {
      reset(true);
    }
  }

  /** Copying the properties takes as long as several calls, so it is done only if need be. */
  static void reset(boolean hadProperty) {
    if (disturbed || hadProperty) {
      System.setProperties((Properties) properties.clone());
    }
    Settings.apply();
    Output.silence();
    disturbed = false;
  }

  /** Whether the clock or a random number was read since {@link #enter}, outside initialisers. */
  public static boolean wasDrawnOn() {
    return drawnOn;
  }

  private static void draw() {
    consulted = true;
    drawnOn |= !Guard.isInitialising();
  }

  public static long currentTimeMillis() {
    Settings.note(Settings.CLOCK);
    if (!isClockSet) {
      draw();
    }
    if ((number == REAL && !isClockSet) || Guard.isOwnCode()) {
      return System.currentTimeMillis() + elapsedMillis;
    }
    // Where the versions are first compared, it must not matter how often each looks.
    if ((number != 0 && !isClockSet) || ++looks > LOOKS_AT_STILL_CLOCK) {
      // A look takes more time in some worlds, so that durations are unsteady too.
      boolean isQuick = number % 4 == 2 && !isClockSet;
      micros += isQuick ? MICROS_OF_QUICK_LOOK : 1_000 + (isClockSet ? 0 : number * 7_000L);
      elapsedMillis += micros / 1_000;
      micros %= 1_000;
    }
    return startMillis + elapsedMillis;
  }

  public static long nanoTime() {
    // Its origin is arbitrary, whatever the clock says.
    return (currentTimeMillis() - FIRST_CLOCK_MILLIS / (number + 3)) * 1_000_000 + micros * 1_000;
  }

  public static void pass(long millis) {
    elapsedMillis += millis;
  }

  public static Instant instant() {
    return Instant.ofEpochMilli(currentTimeMillis());
  }

  public static void sleep(long millis) {
    if (millis < 0) {
      throw new IllegalArgumentException("timeout value is negative");
    }
    // No time passes here, but it would for whoever replays the witness.
    sleptMillis += isClockSet ? 0 : Math.min(millis, LONGEST_SLEEP_MILLIS + 1);
    Guard.charge(sleptMillis > LONGEST_SLEEP_MILLIS ? Integer.MAX_VALUE : SLEEP_STEPS, Stop.STEPS);
    elapsedMillis += millis;
  }

  public static void sleep(long millis, int nanos) {
    sleep(millis);
  }

  public static void sleep(TimeUnit unit, long duration) {
    sleep(Math.max(0, unit.toMillis(duration)));
  }

  public static long nextLong() {
    draw();
    long mixed = entropy += 0x9E3779B97F4A7C15L;
    mixed = (mixed ^ (mixed >>> 30)) * 0xBF58476D1CE4E5B9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
    return mixed ^ (mixed >>> 31);
  }

  public static double random() {
    return (nextLong() >>> 11) * 0x1.0p-53;
  }

  public static void fill(byte[] bytes) {
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) nextLong();
    }
  }

  public static void shuffle(List<?> list) {
    Collections.shuffle(list, new Random(nextLong()));
  }

  /** Stands for the number that gives {@code Set.of} and {@code Map.of} a new order in each JVM. */
  public static long salt() {
    consulted = true;
    saltReads++;
    return (number * 0x9E3779B9L) & 0xFFFF_FFFFL;
  }

  public static boolean reverse() {
    consulted = true;
    saltReads++;
    return number % 2 != 0;
  }
}
