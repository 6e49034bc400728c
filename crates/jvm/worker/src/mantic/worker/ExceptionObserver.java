package mantic.worker;

import java.lang.reflect.Modifier;
import java.util.List;

/** Compares exceptions of one class: their causes, the types that catch them, and their getters. */
final class ExceptionObserver implements Observer {
  @Override
  public Difference compare(Run older, Run newer) {
    return between(older, older.outcome, newer, newer.outcome);
  }

  static Difference between(Run older, Outcome ended, Run newer, Outcome ends) {
    Throwable was = ended.isObserved() ? ended.thrown() : null;
    Throwable is = ends.isObserved() ? ends.thrown() : null;
    // A class that failed to load has a cause only the first time.
    if (was == null || is == null || was instanceof LinkageError || is instanceof LinkageError) {
      return null;
    }
    Class<?> wasCause = causeOf(older, was);
    Class<?> isCause = causeOf(newer, is);
    if (!nameOf(Outcome.catchable(wasCause)).equals(nameOf(Outcome.catchable(isCause)))) {
      return Difference.inCall("exception", nameOf(wasCause), nameOf(isCause), "cause");
    } else if (isPlain(was) && isPlain(is)) {
      return null;
    }
    String lost = typeOfOnly(was, is, newer);
    String gained = typeOfOnly(is, was, older);
    if (lost != null || gained != null) {
      String type = lost == null ? gained : lost;
      return Difference.inCall("exception", lost != null, lost == null, "type", type);
    }
    Getters.Path path =
        older.digestOf(was) == newer.digestOf(is) ? null : new Getters(older, newer).find(was, is);
    return path == null ? null : path.asDifference("exception", "getter");
  }

  /** Most exceptions are of the JDK's classes that have no getters of their own. */
  private static boolean isPlain(Throwable thrown) {
    return thrown.getClass().getName().startsWith("java.lang.");
  }

  private static Class<?> causeOf(Run run, Throwable thrown) {
    Object cause =
        isPlain(thrown) ? thrown.getCause() : run.guarded(it -> thrown.getCause()).value();
    return cause == null ? null : cause.getClass();
  }

  private static String nameOf(Class<?> type) {
    return type == null ? "null" : type.getName();
  }

  /** A type that both versions can name, and that catches {@code thrown} but not {@code other}. */
  private static String typeOfOnly(Throwable thrown, Throwable other, Run ofOther) {
    for (Class<?> type = thrown.getClass(); type != null; type = type.getSuperclass()) {
      try {
        Class<?> twin = Class.forName(type.getName(), false, ofOther.side.loader);
        if (Getters.isNameable(type) && Getters.isNameable(twin) && !twin.isInstance(other)) {
          return type.getCanonicalName();
        }
      } catch (ClassNotFoundException | LinkageError inOneVersionOnly) {
        // No caller of both versions can catch it.
      }
    }
    return null;
  }

  /** Whether both threw, with messages that the code chose and that differ. */
  static boolean isReworded(Run older, Run newer) {
    Throwable was = older.outcome.thrown();
    Throwable is = newer.outcome.thrown();
    List<Class<?>> wordedByJvm =
        List.of(
            NullPointerException.class,
            ClassCastException.class,
            ArrayIndexOutOfBoundsException.class,
            StringIndexOutOfBoundsException.class);
    return was != null
        && is != null
        && !wordedByJvm.contains(was.getClass())
        && Observation.of(older, older.guarded(it -> was.getMessage()))
            .visiblyDiffersFrom(Observation.of(newer, newer.guarded(it -> is.getMessage())));
  }

  @Override
  public long hash(Run run) {
    Throwable thrown = run.outcome.isObserved() ? run.outcome.thrown() : null;
    if (thrown == null) {
      return 0;
    }
    long hash = nameOf(Outcome.catchable(causeOf(run, thrown))).hashCode();
    for (Class<?> type = thrown.getClass(); type != null; type = type.getSuperclass()) {
      hash += Modifier.isPublic(type.getModifiers()) ? type.getName().hashCode() : 0;
    }
    return isPlain(thrown) ? hash : hash * 31 + run.digestOf(thrown);
  }
}
