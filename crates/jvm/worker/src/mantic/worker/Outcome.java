package mantic.worker;

import java.lang.reflect.Modifier;
import mantic.runtime.Guard;
import mantic.runtime.Stop;

/** How a piece of the code under test ended. */
record Outcome(Object value, Throwable thrown, Stop stop) {
  static Outcome returning(Object value) {
    return new Outcome(value, null, Guard.stopOf(null));
  }

  static Outcome throwing(Throwable thrown) {
    return new Outcome(null, thrown, Guard.stopOf(thrown));
  }

  boolean returned() {
    return thrown == null && stop == null;
  }

  /** Whether it says something about the code: it returned, or threw of its own accord. */
  boolean isObserved() {
    return stop == null && !(thrown instanceof Symbol.Misfit);
  }

  /** As {@link #thrownClass}, but the nearest class that a caller could name in a catch clause. */
  Class<?> catchableClass() {
    return catchable(thrownClass());
  }

  static Class<?> catchable(Class<?> thrownClass) {
    Class<?> type = thrownClass;
    while (type != null && !Modifier.isPublic(type.getModifiers())) {
      type = type.getSuperclass();
    }
    return type;
  }

  /** The class of the exception, or null. A class that failed once fails the same way later. */
  Class<?> thrownClass() {
    if (thrown instanceof NoClassDefFoundError
        && String.valueOf(thrown.getMessage()).startsWith("Could not initialize class")) {
      return ExceptionInInitializerError.class;
    }
    return thrown == null ? null : thrown.getClass();
  }
}
