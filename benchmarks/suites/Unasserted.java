package bare;

import java.util.ArrayList;
import java.util.List;

/** Stands in for JUnit's assertions. It checks nothing, and keeps what the test looked at. */
public class Unasserted {
  private static final List<Object> KEPT = new ArrayList<>();

  /** A call that is expected to throw. */
  protected interface Call {
    void run() throws Throwable;
  }

  protected static void start() {
    KEPT.clear();
  }

  protected static void keep(Object value) {
    KEPT.add(value);
  }

  protected static Object[] kept() {
    return KEPT.toArray();
  }

  protected static void assertTrue(boolean actual) {
    keep(actual);
  }

  protected static void assertFalse(boolean actual) {
    keep(actual);
  }

  protected static void assertNull(Object actual) {
    keep(actual);
  }

  protected static void assertEquals(Object expected, Object actual, double... tolerance) {
    keep(actual);
  }

  protected static void assertArrayEquals(Object expected, Object actual, double... tolerance) {
    keep(actual);
  }

  protected static void assertThrows(Class<?> expected, Call call) throws Throwable {
    call.run();
  }
}
