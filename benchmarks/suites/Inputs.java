import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * Runs generated inputs. Each is a static method that makes one call, and gives its receiver, its
 * arguments and its result.
 */
public final class Inputs {
  private static final String ENDING = "ending";

  /** A fact that depends on the clock or on another thread often changes once the code is warm. */
  private static final int REPEATS = 20;

  /** For each input, as {@code class#method}, what it gave every time on the original code. */
  private static final Map<String, Map<String, String>> RECORDED = new HashMap<>();

  private static final Map<String, Method[]> METHODS = new HashMap<>();

  private Inputs() {}

  /** Prints the steady facts of the inputs of these classes, one a line. */
  public static void main(String[] classes) throws Exception {
    for (String name : classes) {
      for (Method input : methods(name)) {
        Map<String, String> steady = facts(input, true);
        for (int run = 0; run < REPEATS; run++) {
          steady.entrySet().retainAll(facts(input, true).entrySet());
        }
        steady.forEach(
            (key, value) ->
                System.out.printf("%s#%s\t%s\t%s%n", name, input.getName(), key, value));
      }
    }
    System.exit(0);
  }

  /**
   * A test of the inputs whose names start with the prefix. With no assertion, an input fails only
   * by an exception that it did not throw before. Regression assertions ask for all its facts.
   */
  public static void test(String name, String prefix, boolean asserts) throws Exception {
    if (RECORDED.isEmpty()) {
      for (String line : Files.readAllLines(Path.of(System.getProperty("recorded")))) {
        String[] fields = line.split("\t");
        RECORDED.computeIfAbsent(fields[0], it -> new HashMap<>()).put(fields[1], fields[2]);
      }
    }
    for (Method input : methods(name)) {
      Map<String, String> recorded = RECORDED.get(name + "#" + input.getName());
      if (input.getName().startsWith(prefix) && recorded != null) {
        Map<String, String> facts = facts(input, asserts);
        String ending = facts.get(ENDING);
        if (asserts
            ? !facts.entrySet().containsAll(recorded.entrySet())
            : !ending.equals("returns") && !ending.equals(recorded.get(ENDING))) {
          throw new AssertionError(input.getName());
        }
      }
    }
  }

  private static Method[] methods(String name) throws ClassNotFoundException {
    if (!METHODS.containsKey(name)) {
      METHODS.put(name, sorted(Class.forName(name).getMethods(), true));
    }
    return METHODS.get(name);
  }

  private static Method[] sorted(Method[] methods, boolean areStatic) {
    return Arrays.stream(methods)
        .filter(it -> Modifier.isStatic(it.getModifiers()) == areStatic)
        .filter(it -> it.getParameterCount() == 0 && it.getDeclaringClass() != Object.class)
        .sorted(Comparator.comparing(Method::getName))
        .toArray(Method[]::new);
  }

  private static Map<String, String> facts(Method input, boolean inspects) throws Exception {
    Map<String, String> facts = new TreeMap<>(Map.of(ENDING, "returns"));
    try {
      Object[] roots = (Object[]) input.invoke(null);
      for (int at = 0; inspects && at < roots.length; at++) {
        inspect("root " + at, roots[at], facts);
      }
    } catch (InvocationTargetException e) {
      facts.put(ENDING, e.getCause().getClass().getName());
    }
    return facts;
  }

  /** As EvoSuite's assertions do: plain values, and what the inspectors of an object give. */
  private static void inspect(String key, Object value, Map<String, String> facts) {
    if (value == null || value.getClass().isArray() || isPlain(value.getClass())) {
      facts.put(key, digest(value));
      return;
    }
    facts.put(key, "an object");
    for (Method method : sorted(value.getClass().getMethods(), false)) {
      boolean isInspector = method.getName().matches("(get|is|has)[A-Z].*|size|length|toString");
      if (isInspector && isPlain(method.getReturnType()) && method.trySetAccessible()) {
        try {
          facts.put(key + "." + method.getName(), digest(method.invoke(value)));
        } catch (ReflectiveOperationException undefined) {
          // No assertion would have been written.
        }
      }
    }
  }

  private static boolean isPlain(Class<?> type) {
    return type.isPrimitive() && type != void.class
        || type.isEnum()
        || Number.class.isAssignableFrom(type)
        || type == String.class
        || type == Boolean.class
        || type == Character.class;
  }

  private static String digest(Object value) {
    try {
      String text = Arrays.deepToString(new Object[] {value}).replaceAll("@[0-9a-f]+", "");
      return Integer.toString(text.hashCode());
    } catch (RuntimeException unprintable) {
      return "unprintable";
    }
  }
}
