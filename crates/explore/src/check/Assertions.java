package org.junit.jupiter.api;

import java.util.Objects;

/**
 * Stands in for JUnit's class of this name while exported tests are tried out. It has only what
 * JUnit 4 has too.
 */
public final class Assertions {
  public interface Executable {
    void execute() throws Throwable;
  }

  private Assertions() {}

  public static void assertTrue(boolean condition) {
    if (!condition) {
      throw new AssertionError();
    }
  }

  public static void assertFalse(boolean condition) {
    assertTrue(!condition);
  }

  public static void assertNull(Object actual) {
    assertTrue(actual == null);
  }

  public static void assertEquals(Object expected, Object actual) {
    assertTrue(Objects.equals(expected, actual));
  }

  public static void assertEquals(long expected, long actual) {
    assertTrue(expected == actual);
  }

  public static void assertEquals(double expected, double actual, double delta) {
    assertTrue(Double.compare(expected, actual) == 0 || Math.abs(expected - actual) <= delta);
  }

  public static void assertArrayEquals(Object expected, Object actual) {
    assertTrue(Objects.deepEquals(expected, actual));
  }

  public static void assertArrayEquals(Object expected, Object actual, float delta) {
    assertArrayEquals(expected, actual);
  }

  public static <T extends Throwable> T assertThrows(Class<T> expected, Executable executable) {
    try {
      executable.execute();
    } catch (Throwable thrown) {
      return expected.cast(thrown);
    }
    throw new AssertionError("nothing was thrown");
  }
}
