package mantic.worker;

import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mantic.runtime.Loggers;
import mantic.runtime.Settings;

/**
 * Compares how two versions of a configuration set up a library's object, such as a registry or a
 * client. Its private fields are what the framework will act on. The values of a field are taken as
 * a set over all the objects that have it, so registrations may be reordered, merged or repeated.
 */
final class Configuration {
  private static final int DEEPEST = 9;
  private static final int MOST_PLACES = 300;
  private static final int MOST_VALUES = 200;
  private static final int MOST_SHOWN_IN_COMMON = 4;
  private static final Set<String> CONFIGURING =
      Set.of("AutoConfiguration", "Bean", "Configuration", "Produces");

  /** To state one of these mostly says what held anyway. */
  private static final Set<String> USUAL_DEFAULTS = Set.of("", "-1", "/**", "0", "false", "UTF-8");

  private static final Pattern INCIDENTAL =
      Pattern.compile("(?i).*(\\$|cache|hash|count$|size$|index$).*");
  private static final Pattern JDK_VALUE =
      Pattern.compile(
          "java\\.(time\\.\\w+|math\\.\\w+|net\\.UR[IL]|util\\.(Locale|regex\\.Pattern))");

  /** What both versions have at the end of a path of fields. */
  private record Place(List<String> path, List<Object> olds, List<Object> news) {}

  private Configuration() {}

  /** Whether it is a method whose job is to set objects up for a framework. */
  static boolean configures(Object member) {
    if (!(member instanceof Method method)) {
      return false;
    }
    try {
      return Stream.of(method.getAnnotations(), method.getDeclaringClass().getAnnotations())
          .flatMap(Arrays::stream)
          .map(Annotation::annotationType)
          .filter(it -> !it.getName().contains(".ws.rs."))
          .anyMatch(it -> CONFIGURING.contains(it.getSimpleName()));
    } catch (LinkageError | RuntimeException unreadable) {
      return false;
    }
  }

  /** The nearest setting that differs, or null. */
  static Difference between(Run older, Object was, Run newer, Object is) {
    if (!isOfLibrary(was) || !isOfLibrary(is) || !isOfSameJar(was.getClass(), is.getClass())) {
      return null;
    }
    // A library's collection runs its own code when it is read.
    Outcome found = newer.guarded(run -> search(older, was, newer, is));
    return found.returned() ? (Difference) found.value() : null;
  }

  private static Difference search(Run older, Object was, Run newer, Object is)
      throws IllegalAccessException {
    Deque<Place> places = new ArrayDeque<>();
    places.add(new Place(List.of(), List.of(was), List.of(is)));
    for (int left = MOST_PLACES; left > 0 && !places.isEmpty(); ) {
      Place place = places.remove();
      Set<String> olds = texts(place.olds);
      Set<String> news = texts(place.news);
      if (olds == null || news == null || isSettled(older, newer, place)) {
        continue;
      } else if (!olds.equals(news)) {
        if (!statesDefault(olds, news) && Observation.isShowable(olds + " " + news)) {
          return difference(place.path, olds, news);
        }
      } else if (place.path.size() < DEEPEST && haveSameLayout(place)) {
        left--;
        for (String name : namesIn(place.news)) {
          List<String> path = Stream.concat(place.path.stream(), Stream.of(name)).toList();
          places.add(new Place(path, read(place.olds, name), read(place.news, name)));
        }
      }
    }
    return null;
  }

  /** Its details are the path, an empty text, and the values that a reader can do without. */
  private static Difference difference(List<String> path, Set<String> olds, Set<String> news) {
    List<String> common = olds.stream().filter(news::contains).toList();
    List<String> leftOut = common.size() > MOST_SHOWN_IN_COMMON ? common : List.of();
    olds.removeAll(leftOut);
    news.removeAll(leftOut);
    Object[] details = Stream.of(path, List.of(""), leftOut).flatMap(List::stream).toArray();
    return Difference.inCall("setup", olds, news, details);
  }

  private static boolean isSettled(Run older, Run newer, Place place) {
    older.side.digest.steps = 0;
    StateDigest.State was = older.side.digest.of(place.olds.toArray(), new Object[0]);
    newer.steps += 2 * older.side.digest.steps;
    return !was.isPartial()
        && was.matches(newer.side.digest.of(place.news.toArray(), new Object[0]));
  }

  private static boolean statesDefault(Set<String> olds, Set<String> news) {
    Set<String> fewer = olds.size() < news.size() ? olds : news;
    Set<String> more = fewer == olds ? news : olds;
    return more.containsAll(fewer)
        && more.stream().allMatch(it -> fewer.contains(it) || USUAL_DEFAULTS.contains(it));
  }

  /** Null if one is the project's or a lambda, whose names say nothing of what they do. */
  private static Set<String> texts(List<Object> values) {
    Set<String> texts = new TreeSet<>();
    for (Object value : values) {
      if (value instanceof Map) {
        texts.add("a map");
      } else if (isPlain(value)) {
        texts.add(value.toString());
      } else if (isOfLibrary(value)) {
        texts.add(value.getClass().getName());
      } else {
        return null;
      }
    }
    return values.size() > MOST_VALUES ? null : texts;
  }

  private static boolean isPlain(Object value) {
    return (StateDigest.isImmutable(value) && !(value instanceof Class))
        || value instanceof java.nio.charset.Charset
        || JDK_VALUE.matcher(value.getClass().getName()).matches();
  }

  private static boolean isOfLibrary(Object value) {
    Class<?> type = value == null ? Object.class : value.getClass();
    return Version.isUnderTest(type)
        && !type.isHidden()
        && !Settings.ownPackages.contains(type.getPackageName())
        && !Declared.CLASSES.containsKey(type.getName())
        && !Loggers.has(type.getName())
        && ProxyHandler.behind(value) == null;
  }

  /** Another release of the library may keep the same settings in other fields. */
  private static boolean haveSameLayout(Place place) {
    return place.olds.stream()
        .filter(Configuration::isOfLibrary)
        .allMatch(
            was -> place.news.stream().anyMatch(is -> isOfSameJar(was.getClass(), is.getClass())));
  }

  private static boolean isOfSameJar(Class<?> was, Class<?> is) {
    return JARS.get(was).equals(JARS.get(is));
  }

  private static final ClassValue<String> JARS =
      new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> type) {
          URL url = type.getResource("/" + type.getName().replace('.', '/') + ".class");
          return String.valueOf(url).replaceAll(".*/([^/]*)!/.*", "$1");
        }
      };

  private static Set<String> namesIn(List<Object> holders) {
    Set<String> names = new TreeSet<>();
    for (Object holder : holders) {
      if (holder instanceof Map) {
        names.addAll(List.of("keySet()", "values()"));
      } else if (!isPlain(holder)) {
        fieldsOf(holder).forEach(field -> names.add(field.getName()));
      }
    }
    names.removeIf(name -> INCIDENTAL.matcher(name).matches() && !name.startsWith("max"));
    return names;
  }

  private static List<Field> fieldsOf(Object holder) {
    List<Field> fields = new ArrayList<>();
    for (Class<?> at = holder.getClass(); Version.isUnderTest(at); at = at.getSuperclass()) {
      fields.addAll(List.of(at.getDeclaredFields()));
    }
    fields.removeIf(it -> (it.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) != 0);
    return fields;
  }

  /** As the witness does, in {@code observers/set_up.rs}. */
  private static List<Object> read(List<Object> holders, String name)
      throws IllegalAccessException {
    List<Object> values = new ArrayList<>();
    for (Object holder : holders) {
      if (holder instanceof Map<?, ?> map) {
        if (name.endsWith("()")) {
          spread(name.equals("keySet()") ? map.keySet() : map.values(), values);
        }
        continue;
      }
      for (Field field : fieldsOf(holder)) {
        if (field.getName().equals(name) && field.trySetAccessible()) {
          spread(field.get(holder), values);
        }
      }
    }
    return values;
  }

  private static void spread(Object value, List<Object> values) {
    if (value instanceof Object[] items) {
      spread(Arrays.asList(items), values);
    } else if (value instanceof Collection<?> items) {
      items.forEach(item -> spread(item, values));
    } else if (value != null) {
      values.add(value);
    }
  }
}
