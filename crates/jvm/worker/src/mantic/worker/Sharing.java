package mantic.worker;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/** Finds what a result has in common with the receiver and the arguments. */
final class Sharing {
  private Sharing() {}

  /** A bit for each root with which the result shares something that can be changed. */
  static int withResult(Run run) {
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
      return object instanceof StringBuilder;
    }
    for (Field field : run.side.layouts.of(object.getClass()).common()) {
      if ((field.getModifiers() & (Modifier.FINAL | Modifier.TRANSIENT)) == 0) {
        return true;
      }
    }
    return false;
  }
}
