package mantic.worker;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a call does besides its result and the state that it leaves. No witness shows these, so a
 * difference in them does not make a member changed, but it keeps the member from being the same.
 */
final class SideEffects {
  /** In the order of {@code jvm::Unshown}. */
  enum Kind {
    EXCEPTION,
    OUTPUT,
    INTERRUPT,
    CALLBACKS,
    SUPPLIERS,
    SHARING,
    MASKED
  }

  /** Hashes of what was printed, and of the calls of void lambdas in their order. */
  long output;

  long callbacks;

  /** How often lambdas without parameters were asked for a value. */
  int supplies;

  boolean isInterrupted;

  /** The first way in which the calls differ, or null. Both ended alike. */
  static Kind between(Run older, Run newer) {
    SideEffects was = older.effects;
    SideEffects is = newer.effects;
    if (throwOtherwise(older, older.outcome, newer, newer.outcome)) {
      return Kind.EXCEPTION;
    } else if (was.output != is.output) {
      return Kind.OUTPUT;
    } else if (was.isInterrupted != is.isInterrupted) {
      return Kind.INTERRUPT;
    } else if (was.callbacks != is.callbacks) {
      return Kind.CALLBACKS;
    }
    // To ask less often is a cache, which callers are not meant to see.
    return is.supplies > was.supplies ? Kind.SUPPLIERS : null;
  }

  static long hashOf(Run run) {
    SideEffects effects = run.effects;
    long hash = effects.output * 31 + effects.callbacks;
    hash = hash * 31 + (effects.isInterrupted ? 1 : 0);
    return hash * 31
        + (run.outcome.thrown() == null ? 0 : detailsOf(run, run.outcome.thrown()).hashCode());
  }

  /** Whether both threw, and the exceptions differ in more than their messages. */
  static boolean throwOtherwise(Run older, Outcome was, Run newer, Outcome is) {
    Throwable first = was.isObserved() ? was.thrown() : null;
    Throwable second = is.isObserved() ? is.thrown() : null;
    if (first == null || second == null) {
      return false;
    }
    // Only a class of the JDK is the same in both versions, and most exceptions are of those.
    boolean isPlain =
        first.getClass() == second.getClass()
            && first.getCause() == null
            && second.getCause() == null;
    return !isPlain && differ(detailsOf(older, first), detailsOf(newer, second));
  }

  private static boolean differ(Map<String, Long> was, Map<String, Long> is) {
    return was.keySet().stream()
        .anyMatch(it -> !was.get(it).equals(is.getOrDefault(it, was.get(it))));
  }

  /** The types by which the exception can be caught, its cause's class, and its plain fields. */
  private static Map<String, Long> detailsOf(Run run, Throwable thrown) {
    Map<String, Long> details = new TreeMap<>();
    // A class that failed to load has a cause only the first time.
    if (thrown instanceof LinkageError) {
      return details;
    }
    Object cause = run.guarded(same -> thrown.getCause()).value();
    Class<?> causeType = Outcome.catchable(cause == null ? null : cause.getClass());
    details.put("a cause", StateDigest.hashOf(causeType));
    long types = 0;
    for (Class<?> type = thrown.getClass(); type != null; type = type.getSuperclass()) {
      types += Modifier.isPublic(type.getModifiers()) ? StateDigest.hashOf(type) : 0;
    }
    details.put("its types", types);
    if (Version.isUnderTest(thrown.getClass())) {
      Object message = run.guarded(same -> thrown.getMessage()).value();
      for (Field field : run.side.layouts.of(thrown.getClass()).common()) {
        Object value = Version.isUnderTest(field.getDeclaringClass()) ? read(field, thrown) : field;
        if (StateDigest.isImmutable(value) && (message == null || !message.equals(value))) {
          details.put(field.getName(), StateDigest.hashOf(value));
        }
      }
    }
    return details;
  }

  private static Object read(Field field, Object holder) {
    try {
      return field.get(holder);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("a layout has only fields that can be read", e);
    }
  }

  /** A bit for each argument with which the result shares something that can be changed. */
  static int sharedWithResult(Run run) {
    Object result = run.roots[0];
    if (StateDigest.isImmutable(result)) {
      return 0;
    }
    List<Object> parts = changeableParts(run, result);
    int shared = 0;
    for (int root = 1; root < Math.min(run.roots.length, Scenario.STATICS); root++) {
      boolean shares = run.roots[root] == result && hasSetField(run, result);
      for (Object part : changeableParts(run, run.roots[root])) {
        shares |= parts.stream().anyMatch(it -> it == part);
      }
      shared |= shares ? 1 << root : 0;
    }
    return shared;
  }

  private static List<Object> changeableParts(Run run, Object root) {
    List<Object> parts = new ArrayList<>();
    run.side.digest.forEachContainer(root, parts::add);
    parts.removeIf(part -> !Containers.isChangeable(part));
    return parts;
  }

  private static boolean hasSetField(Run run, Object object) {
    if (!Version.isUnderTest(object.getClass())) {
      return false;
    }
    for (Field field : run.side.layouts.of(object.getClass()).common()) {
      if ((field.getModifiers() & (Modifier.FINAL | Modifier.TRANSIENT)) == 0) {
        return true;
      }
    }
    return false;
  }
}
