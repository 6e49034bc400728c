package mantic.runtime;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;

/** What a project's rewritten tests call. Only the runner's thread is heard. */
public final class Trace {
  /** The number of a call that is not recorded. */
  public static final int UNHEARD = -1;

  public interface Listener {
    void startTest();

    /** Other code of the tests starts, such as the next test's constructor, after a stop. */
    void resume();

    /** Gives the call a number. A receiver comes first among the {@code arguments}. */
    int enter(Object[] arguments, int site);

    void leave(Object result, int call);
  }

  public static Listener listener;

  private Trace() {}

  private static boolean isHeard() {
    return Thread.currentThread() == Guard.runner && listener != null;
  }

  public static void startTest() {
    if (isHeard()) {
      listener.startTest();
    }
  }

  public static void resume() {
    if (isHeard() && Guard.stopOf(null) != null) {
      listener.resume();
    }
  }

  public static int enter(Object[] arguments, int site) {
    return isHeard() ? listener.enter(arguments, site) : UNHEARD;
  }

  public static void leave(Object result, int call) {
    if (call != UNHEARD && isHeard()) {
      listener.leave(result, call);
    }
  }

  /** A witness cannot name a resource of the tests, but it can hold its content. */
  public static InputStream inMemory(InputStream resource) throws IOException {
    try (resource) {
      return resource == null ? null : new ByteArrayInputStream(resource.readAllBytes());
    }
  }
}
