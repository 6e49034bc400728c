import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import java.io.File;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Objects;

/** Jazzer's target: calls one method in two versions of Commons Lang, and compares the outcomes. */
public final class BothVersions {
  private static final String METHOD = System.getProperty("method");
  private static final Version OLD = Version.load("old");
  private static final Version NEW = Version.load("new");

  private BothVersions() {}

  public static void fuzzerTestOneInput(FuzzedDataProvider data) throws Throwable {
    int[] numbers = new int[METHOD.equals("add") ? 4 : METHOD.equals("countMatches") ? 1 : 0];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = data.consumeInt();
    }
    String text = data.consumeRemainingAsString();
    if (!Objects.equals(OLD.outcome(text, numbers), NEW.outcome(text, numbers))) {
      throw new AssertionError("the versions differ");
    }
  }

  /** A record, since the JIT then takes its handles for constants. */
  private record Version(
      MethodHandle capitalize, MethodHandle countMatches, MethodHandle fraction, MethodHandle add) {
    static Version load(String property) {
      try {
        URL jar = new File(System.getProperty(property)).toURI().toURL();
        ClassLoader loader = new URLClassLoader(new URL[] {jar});
        Class<?> strings = loader.loadClass("org.apache.commons.lang3.StringUtils");
        Class<?> fraction = loader.loadClass("org.apache.commons.lang3.math.Fraction");
        return new Version(
            handle(strings, "capitalize", String.class),
            handle(strings, "countMatches", CharSequence.class, char.class),
            handle(fraction, "getFraction", int.class, int.class),
            handle(fraction, "add", fraction));
      } catch (MalformedURLException | ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }

    private static MethodHandle handle(Class<?> owner, String name, Class<?>... parameters)
        throws ReflectiveOperationException {
      MethodHandle handle = MethodHandles.lookup().unreflect(owner.getMethod(name, parameters));
      MethodType erased = handle.type().erase().changeReturnType(Object.class);
      return handle.asType(erased);
    }

    Object outcome(Object text, int[] numbers) throws Throwable {
      try {
        return switch (numbers.length) {
          case 0 -> (Object) capitalize.invokeExact(text);
          case 1 -> (Object) countMatches.invokeExact(text, (char) numbers[0]);
          default -> {
            Object left = fraction.invokeExact(numbers[0], numbers[1]);
            Object right = fraction.invokeExact(numbers[2], numbers[3]);
            yield ((Object) add.invokeExact(left, right)).toString();
          }
        };
      } catch (RuntimeException thrown) {
        return thrown.getClass().getName();
      }
    }
  }
}
