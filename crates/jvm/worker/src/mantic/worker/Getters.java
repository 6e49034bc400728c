package mantic.worker;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Finds a chain of getters that shows two objects to differ, by the classes that they have. */
final class Getters {
  private static final int DEEPEST = 4;
  private static final int STEPS_OF_LINK = 200;
  private static final Pattern GETTER = Pattern.compile("(get|is|has)(?!And|Or[A-Z])[A-Z].*");
  private static final Pattern WORDING =
      Pattern.compile(
          "(?i).*(message|reason|detail|description|title|stacktrace|suppressed|cause\\b).*");

  /** {@code steps} has a class to cast to and a member, such as "size()", for each link. */
  record Path(List<String> steps, Observation older, Observation newer) {
    Difference asDifference(String observer, Object... details) {
      List<String> all = new ArrayList<>(Arrays.stream(details).map(String::valueOf).toList());
      all.addAll(steps);
      return new Difference(false, 0, observer, all, older, newer);
    }
  }

  private interface Reader {
    Object read(Object holder) throws Throwable;
  }

  private record Link(String type, Reader reader) {}

  /** To find the getters of a class by reflection takes far longer than to call them. */
  private static final ClassValue<Map<String, Link>> MEMBERS =
      new ClassValue<>() {
        @Override
        protected Map<String, Link> computeValue(Class<?> type) {
          Map<String, Link> links = new TreeMap<>();
          addMembers(type, type, links);
          return links;
        }
      };

  private final Run older;
  private final Run newer;
  private int budget = 200;
  private boolean isInException;

  Getters(Run older, Run newer) {
    this.older = older;
    this.newer = newer;
  }

  /**
   * The difference in the first argument that shows one. Its index follows the details. Null if the
   * arguments differ only in their private layout.
   */
  static Difference inArguments(
      Interaction was, Interaction is, String observer, Object... details) {
    Run older = was.target.run;
    Run newer = is.target.run;
    // What has changed since it was passed can no longer be looked at.
    boolean lookAlike =
        was.digest == older.digestOf(was.arguments) && is.digest == newer.digestOf(is.arguments);
    for (int i = 0; i < Math.min(was.arguments.length, is.arguments.length); i++) {
      Path path = new Getters(older, newer).find(was.arguments[i], is.arguments[i]);
      if (path != null) {
        Object[] all = Arrays.copyOf(details, details.length + 1);
        all[details.length] = i;
        return path.asDifference(observer, all);
      }
      lookAlike &=
          older.digestOf(was.arguments[i]) == newer.digestOf(is.arguments[i])
              || Observation.ofValue(older, was.arguments[i]).kind() == Observation.VALUE;
    }
    return lookAlike && was.arguments.length == is.arguments.length
        ? null
        : Difference.note("unshown", "what it passes to " + was.name());
  }

  static boolean hasAny(Class<?> type) {
    return !MEMBERS.get(type).isEmpty();
  }

  static boolean isNameable(Class<?> type) {
    return Modifier.isPublic(type.getModifiers())
        && type.getCanonicalName() != null
        && type.getModule().isExported(type.getPackageName())
        && (type.getEnclosingClass() == null || isNameable(type.getEnclosingClass()));
  }

  /** Null if none does. */
  Path find(Object was, Object is) {
    isInException = was instanceof Throwable;
    return find(was, is, List.of());
  }

  private Path find(Object was, Object is, List<String> steps) {
    if (budget-- <= 0 || older.digestOf(was) == newer.digestOf(is)) {
      return null;
    }
    Observation wasSeen = Observation.ofValue(older, was);
    Observation isSeen = Observation.ofValue(newer, is);
    Path here = wasSeen.visiblyDiffersFrom(isSeen) ? new Path(steps, wasSeen, isSeen) : null;
    boolean isLeaf =
        StateDigest.isImmutable(was) || StateDigest.isImmutable(is) || steps.size() == 2 * DEEPEST;
    if (isLeaf || (here != null && !Version.isUnderTest(was.getClass()))) {
      return here;
    }
    Map<String, Link> links = linksOf(is);
    for (Map.Entry<String, Link> link : linksOf(was).entrySet()) {
      Link twin = links.get(link.getKey());
      if (twin == null || !twin.type.equals(link.getValue().type)) {
        continue;
      }
      newer.steps += STEPS_OF_LINK;
      Outcome wasPart = older.guarded(it -> link.getValue().reader.read(was));
      Outcome isPart = newer.guarded(it -> twin.reader.read(is));
      List<String> further = new ArrayList<>(steps);
      further.addAll(List.of(twin.type, link.getKey()));
      boolean hasParts = wasPart.returned() && isPart.returned();
      Path path = hasParts ? find(wasPart.value(), isPart.value(), further) : null;
      if (path != null) {
        return path;
      }
    }
    return isInException && here != null && here.older.text().contains(" ") ? null : here;
  }

  /** By the Java that follows a dot, or an array. */
  private Map<String, Link> linksOf(Object holder) {
    Map<String, Link> links = new TreeMap<>();
    Class<?> type = holder.getClass();
    if (ProxyHandler.behind(holder) instanceof TestDouble) {
      return links;
    } else if (holder instanceof String) {
      links.put("length()", new Link("java.lang.String", it -> ((String) it).length()));
    } else if (holder instanceof Optional) {
      links.put("get()", new Link("java.util.Optional", it -> ((Optional<?>) it).get()));
    } else if (type.isArray()) {
      String name = type.componentType().isPrimitive() ? type.getTypeName() : "java.lang.Object[]";
      links.put("length", new Link(name, Array::getLength));
      for (int i = 0; i < Math.min(Array.getLength(holder), 10); i++) {
        int index = i;
        links.put("[" + i + "]", new Link(name, it -> Array.get(it, index)));
      }
    } else if (holder instanceof List) {
      for (int i = 0; i < 10; i++) {
        int index = i;
        links.put("get(" + i + ")", new Link("java.util.List", it -> ((List<?>) it).get(index)));
      }
      links.put("size()", new Link("java.util.List", it -> ((List<?>) it).size()));
    } else if (Version.isUnderTest(type) || holder instanceof Throwable) {
      links.putAll(MEMBERS.get(type));
      // What an exception says in words is no part of behaviour.
      links.keySet().removeIf(member -> isInException && WORDING.matcher(member).matches());
    }
    return links;
  }

  private static void addMembers(Class<?> concrete, Class<?> type, Map<String, Link> links) {
    if (type == null || type == Object.class || type == Throwable.class) {
      return;
    }
    try {
      for (Method method : isNameable(type) ? type.getDeclaredMethods() : new Method[0]) {
        if (isGetter(concrete, method)) {
          links.putIfAbsent(
              method.getName() + "()", new Link(type.getCanonicalName(), it -> call(method, it)));
        }
      }
      for (Field field : isNameable(type) ? type.getDeclaredFields() : new Field[0]) {
        if (isShown(field.getModifiers(), field.getName())) {
          links.putIfAbsent(field.getName(), new Link(type.getCanonicalName(), field::get));
        }
      }
    } catch (LinkageError needsMissingClass) {
      // Its supertypes may still have getters.
    }
    addMembers(concrete, type.getSuperclass(), links);
    for (Class<?> implemented : type.getInterfaces()) {
      addMembers(concrete, implemented, links);
    }
  }

  private static boolean isShown(int modifiers, String name) {
    return Modifier.isPublic(modifiers) && !Modifier.isStatic(modifiers) && !name.contains("$");
  }

  private static boolean isGetter(Class<?> concrete, Method method) {
    String name = method.getName();
    return isShown(method.getModifiers(), name)
        && method.getParameterCount() == 0
        && method.getReturnType() != void.class
        && (GETTER.matcher(name).matches() || hasField(concrete, name));
  }

  private static boolean hasField(Class<?> type, String name) {
    return type != null
        && (Arrays.stream(type.getDeclaredFields()).anyMatch(it -> it.getName().equals(name))
            || hasField(type.getSuperclass(), name));
  }

  private static Object call(Method method, Object holder) throws Throwable {
    try {
      return method.invoke(holder);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}
