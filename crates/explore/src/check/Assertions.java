package org.junit.jupiter.api;

/** Stands in for JUnit's class of this name while exported tests are tried out. */
public final class Assertions {
  public interface Executable {
    void execute() throws Throwable;
  }

  private Assertions() {}

  public static void assertTrue(boolean condition, String message) {
    if (!condition) {
      throw new AssertionError(message);
    }
  }

  public static void assertEquals(Object expected, Object actual) {
    assertTrue(expected.equals(actual), "they differ");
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
