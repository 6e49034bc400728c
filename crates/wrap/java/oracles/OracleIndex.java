package mantic.oracles;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Knows which oracles speak of a call. The generated {@code OracleTable} fills it. */
final class OracleIndex {
  /** The oracles that one class has for a member. */
  static final class Entry {
    final String member;
    final boolean isConstructor;
    final Constructor<? extends OracleWatch> watch;

    /** Null if the class has none. */
    final Constructor<? extends OracleWatch> invariants;

    private Entry(String member, String watch, String invariants)
        throws ReflectiveOperationException {
      this.member = member;
      this.isConstructor = member.contains("<init>");
      this.watch = maker(watch);
      this.invariants = invariants == null ? null : maker(invariants);
    }

    private static Constructor<? extends OracleWatch> maker(String name)
        throws ReflectiveOperationException {
      Class<?> type = Formulas.type(OracleIndex.class.getName().replace("OracleIndex", name));
      return type.asSubclass(OracleWatch.class).getDeclaredConstructor(Object[].class);
    }
  }

  /** Names alone, so that no class is loaded before a test needs it. */
  private static final Map<String, List<String[]>> ROWS = new HashMap<>();

  private static final Map<Class<?>, Map<String, List<Entry>>> KNOWN = new ConcurrentHashMap<>();
  private static final Method IS_MOCK = mockitoTest();

  static {
    OracleTable.fill();
  }

  private OracleIndex() {}

  static void add(String member, String owner, String watch, String invariants) {
    ROWS.computeIfAbsent(member, unused -> new ArrayList<>())
        .add(new String[] {owner, watch, invariants});
  }

  /** The receiver is null for a static method or a constructor. */
  static List<Entry> find(String member, Object receiver) {
    Class<?> actual = receiver == null ? void.class : receiver.getClass();
    Map<String, List<Entry>> known = KNOWN.computeIfAbsent(actual, it -> new ConcurrentHashMap<>());
    List<Entry> entries = known.get(member);
    if (entries == null) {
      entries = entries(member, actual);
      known.put(member, entries);
    }
    return entries.isEmpty() || isMock(receiver) ? Collections.emptyList() : entries;
  }

  private static List<Entry> entries(String member, Class<?> actual) {
    List<Entry> entries = new ArrayList<>();
    for (String[] row : ROWS.getOrDefault(member, Collections.emptyList())) {
      try {
        if (actual == void.class || speaksOf(Formulas.type(row[0]), member, actual)) {
          entries.add(new Entry(member, row[1], row[2]));
        }
      } catch (ClassNotFoundException ofAnotherModule) {
        // These tests cannot have an object of that class.
      } catch (ReflectiveOperationException | LinkageError failure) {
        OracleFindings.warn(member, failure);
      }
    }
    return entries;
  }

  /** Oracles do not speak of a subclass that replaces the code which they were tried on. */
  private static boolean speaksOf(Class<?> owner, String member, Class<?> actual)
      throws NoSuchMethodException {
    if (owner == actual || !owner.isAssignableFrom(actual)) {
      return owner == actual;
    }
    Method promised = method(owner, member);
    return Modifier.isAbstract(promised.getModifiers()) || promised.equals(method(actual, member));
  }

  private static Method method(Class<?> type, String member) throws NoSuchMethodException {
    for (Method method : type.getMethods()) {
      String params =
          Arrays.stream(method.getParameterTypes())
              .map(Class::getTypeName)
              .collect(Collectors.joining(",", "(", ")"));
      if (member.equals(method.getName() + params)) {
        return type.getMethod(method.getName(), method.getParameterTypes());
      }
    }
    throw new NoSuchMethodException(type.getName() + "." + member);
  }

  /** A mock keeps no promise, and would record the calls that oracles make. */
  private static boolean isMock(Object receiver) {
    try {
      return receiver != null && IS_MOCK != null && (Boolean) IS_MOCK.invoke(null, receiver);
    } catch (ReflectiveOperationException unknown) {
      return false;
    }
  }

  private static Method mockitoTest() {
    try {
      return Formulas.type("org.mockito.internal.util.MockUtil").getMethod("isMock", Object.class);
    } catch (ReflectiveOperationException absent) {
      return null;
    }
  }
}
