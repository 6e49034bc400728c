package mantic.worker;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mantic.runtime.Overriding;

/** Which fields hold the state of a class, and which of them the other version has too. */
final class Layouts {
  /** Caches and counters of the JDK's classes, which reading alone may change, and messages. */
  private static final Set<String> INCIDENTAL =
      Set.of(
          "modCount",
          "keySet",
          "values",
          "entrySet",
          "toStringCache",
          "backtrace",
          "depth",
          "detailMessage");

  /** JDK classes whose fields lead to the whole JVM, or are caches: their text stands for them. */
  private static final List<Class<?>> SHOWN =
      List.of(
          Number.class,
          java.util.Locale.class,
          java.util.regex.Pattern.class,
          java.nio.charset.Charset.class,
          java.lang.reflect.Member.class,
          java.io.File.class,
          java.nio.file.Path.class,
          java.time.ZoneId.class);

  private static final List<Class<?>> IGNORED =
      List.of(ClassLoader.class, Thread.class, ThreadGroup.class, Module.class, Package.class);

  /**
   * @param common the fields that both versions have
   * @param own the fields that only this version has
   * @param isReshaped the versions have too little in common to be compared by their fields
   * @param hidesChange its code changed, and callers cannot name it
   */
  record Layout(
      int nameHash,
      Field[] common,
      Field[] own,
      boolean isReshaped,
      boolean hidesChange,
      boolean isShown) {}

  private final ClassLoader otherVersion;
  private final Set<String> hiddenChanged;
  private final Instrumenter instrumenter;

  // By name, since every identity hash is the same in a searching worker.
  private final Map<String, Layout> layouts = new HashMap<>();

  Layouts(ClassLoader otherVersion, Set<String> hiddenChanged, Instrumenter instrumenter) {
    this.instrumenter = instrumenter;
    this.otherVersion = otherVersion;
    this.hiddenChanged = hiddenChanged;
  }

  Layout of(Class<?> type) {
    Layout layout = layouts.get(type.getName());
    if (layout == null) {
      try {
        layout = compute(type);
      } catch (LinkageError | RuntimeException unreadable) {
        layout = new Layout(0, new Field[0], new Field[0], true, false, false);
      }
      layouts.put(type.getName(), layout);
    }
    return layout;
  }

  private Layout compute(Class<?> type) {
    // The name of a lambda's class holds a counter and an address.
    int nameHash = type.isHidden() ? 0 : type.getName().hashCode();
    boolean isUnderTest = Version.isUnderTest(type);
    boolean isShown = !isUnderTest && isAny(SHOWN, type);
    if (isShown || isAny(IGNORED, type)) {
      return new Layout(nameHash, new Field[0], new Field[0], false, false, isShown);
    }
    Map<String, Field> mine = fieldsOf(type);
    Map<String, Field> theirs = isUnderTest && !type.isHidden() ? counterpartFields(type) : mine;
    List<Field> common = new ArrayList<>();
    List<Field> own = new ArrayList<>();
    for (String key : mine.keySet().stream().sorted().toList()) {
      (theirs != null && theirs.containsKey(key) ? common : own).add(mine.get(key));
    }
    // What a lambda holds says nothing of its code, which may have changed.
    boolean isReshaped =
        theirs == null
            || (!own.isEmpty() && theirs.size() > common.size())
            || (type.isHidden() && instrumenter.hasChangedCode(type.getName().split("\\$\\$")[0]));
    return new Layout(
        nameHash,
        common.toArray(new Field[0]),
        own.toArray(new Field[0]),
        isReshaped,
        hasHiddenChange(type),
        false);
  }

  private boolean hasHiddenChange(Class<?> type) {
    return type != null
        && (hiddenChanged.contains(type.getName())
            || (!Modifier.isPublic(type.getModifiers()) && hasHiddenChange(type.getSuperclass())));
  }

  private static boolean isAny(List<Class<?>> kinds, Class<?> type) {
    return kinds.stream().anyMatch(kind -> kind.isAssignableFrom(type));
  }

  private Map<String, Field> counterpartFields(Class<?> type) {
    try {
      Class<?> named = Overriding.class.isAssignableFrom(type) ? type.getSuperclass() : type;
      return fieldsOf(Class.forName(named.getName(), false, otherVersion));
    } catch (ClassNotFoundException | LinkageError none) {
      return null;
    }
  }

  /** By name and type, so that a field that moved to a superclass is still the same field. */
  private static Map<String, Field> fieldsOf(Class<?> type) {
    Map<String, Field> fields = new HashMap<>();
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      boolean isJdk = owner.getModule().isNamed();
      if (isJdk) {
        Agent.open(owner);
      }
      Field[] declared = owner.getDeclaredFields();
      Arrays.sort(declared, Comparator.comparing(Field::getName));
      for (Field field : declared) {
        boolean isState =
            !Modifier.isStatic(field.getModifiers())
                && !field.getName().startsWith("mantic$")
                && !(isJdk && INCIDENTAL.contains(field.getName()));
        if (isState && field.trySetAccessible()) {
          String key = field.getName() + " " + field.getType().getName();
          while (fields.putIfAbsent(key, field) != null) {
            key += "'";
          }
        }
      }
    }
    return fields;
  }
}
