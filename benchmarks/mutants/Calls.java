import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Draws calls of the static methods of a class, and checks them again as tests. A line of their
 * file has, between tabs: the method, its parameter types, the hash of its outcome, and each
 * argument.
 */
public final class Calls {
  private static final Set<Class<?>> DRAWN =
      Set.of(boolean.class, int.class, long.class, double.class, String.class, CharSequence.class);
  private static final String[] PIECES =
      "0|1|7|42|-|+|.|e|E|0x|#|L|f|d|a|A|word|Two| | ".split("\\|");

  private static List<String> lines;

  private Calls() {}

  /** Prints the calls. The arguments are the class and how many each method gets. */
  public static void main(String[] args) throws ReflectiveOperationException {
    Method[] methods = Class.forName(args[0]).getDeclaredMethods();
    Arrays.sort(methods, Comparator.comparing(Method::toString));
    Random random = new Random(1);
    for (Method method : methods) {
      List<Class<?>> types = List.of(method.getParameterTypes());
      boolean isCallable =
          Modifier.isPublic(method.getModifiers()) && Modifier.isStatic(method.getModifiers());
      if (!isCallable || types.isEmpty() || !DRAWN.containsAll(types)) {
        continue;
      }
      for (int left = Integer.parseInt(args[1]); left > 0; left--) {
        List<String> arguments = types.stream().map(type -> draw(type, random)).toList();
        String call =
            String.join("\t", method.getName(), names(method), outcome(method, arguments));
        System.out.println(call + "\t" + String.join("\t", arguments));
      }
    }
  }

  /** Fails on the first of these lines, which share a method, that has another outcome now. */
  public static void check(Class<?> owner, String file, int start, int end)
      throws IOException, ReflectiveOperationException {
    lines = lines == null ? Files.readAllLines(Path.of(file)) : lines;
    Method method = null;
    for (String line : lines.subList(start, end)) {
      List<String> fields = List.of(line.split("\t", -1));
      method = method == null ? find(owner, fields.get(0), fields.get(1)) : method;
      if (!outcome(method, fields.subList(3, fields.size())).equals(fields.get(2))) {
        throw new AssertionError(line);
      }
    }
  }

  private static Method find(Class<?> owner, String name, String types) {
    return Arrays.stream(owner.getDeclaredMethods())
        .filter(method -> method.getName().equals(name) && names(method).equals(types))
        .findFirst()
        .orElseThrow();
  }

  private static String names(Method method) {
    return Arrays.stream(method.getParameterTypes())
        .map(Class::getName)
        .collect(Collectors.joining(","));
  }

  private static String draw(Class<?> type, Random random) {
    if (type == boolean.class) {
      return Boolean.toString(random.nextBoolean());
    } else if (type == double.class) {
      return Double.toString(random.nextInt(-40, 40) / 4.0);
    } else if (type.isPrimitive()) {
      return Integer.toString(random.nextInt(-2, random.nextBoolean() ? 6 : 80));
    } else if (random.nextInt(12) == 0) {
      return "null";
    }
    StringBuilder text = new StringBuilder();
    for (int left = random.nextInt(6); left > 0; left--) {
      text.append(PIECES[random.nextInt(PIECES.length)]);
    }
    return text.toString();
  }

  private static Object parse(Class<?> type, String text) {
    return switch (type.getName()) {
      case "boolean" -> Boolean.valueOf(text);
      case "int" -> Integer.valueOf(text);
      case "long" -> Long.valueOf(text);
      case "double" -> Double.valueOf(text);
      default -> text.equals("null") ? null : text;
    };
  }

  private static String outcome(Method method, List<String> texts) throws IllegalAccessException {
    List<Object> arguments = new ArrayList<>();
    for (Class<?> type : method.getParameterTypes()) {
      arguments.add(parse(type, texts.get(arguments.size())));
    }
    Object[] seen;
    try {
      Object result = method.invoke(null, arguments.toArray());
      seen = new Object[] {result, result == null ? null : result.getClass()};
    } catch (InvocationTargetException thrown) {
      seen = new Object[] {thrown.getCause().getClass()};
    }
    return Integer.toHexString(Arrays.deepToString(seen).hashCode());
  }
}
