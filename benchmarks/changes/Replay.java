import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.tools.ToolProvider;

/**
 * Usage: Replay CLASSPATH FOLDER... Runs each folder's Witness.java and writes what it gave to
 * `gave`.
 */
public class Replay {
  public static void main(String[] args) throws Exception {
    System.setOut(new PrintStream(OutputStream.nullOutputStream()));
    for (String folder : Arrays.copyOfRange(args, 1, args.length)) {
      FutureTask<String> task = new FutureTask<>(() -> run(args[0], Path.of(folder)));
      new Thread(task).start();
      String gave;
      try {
        gave = task.get(30, TimeUnit.SECONDS);
      } catch (ExecutionException | TimeoutException e) {
        gave = "<no answer>";
      }
      // Char by char, so that lone surrogates survive.
      Files.writeString(Path.of(folder, "gave"), Arrays.toString(gave.chars().toArray()));
    }
    Runtime.getRuntime().halt(0);
  }

  static String run(String classPath, Path folder) throws Exception {
    String source = folder.resolve("Witness.java").toString();
    OutputStream errors = new ByteArrayOutputStream();
    String[] options = {"-proc:none", "-cp", classPath, "-d", folder.toString(), source};
    if (ToolProvider.getSystemJavaCompiler().run(null, errors, errors, options) != 0) {
      return "<does not compile>";
    }
    List<URL> urls = new ArrayList<>(List.of(folder.toUri().toURL()));
    for (String entry : classPath.split(File.pathSeparator)) {
      urls.add(Path.of(entry).toUri().toURL());
    }
    try (URLClassLoader loader =
        new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Class<?> witness = loader.loadClass(Files.readString(folder.resolve("name")));
      String shown = Arrays.deepToString(new Object[] {witness.getMethod("run").invoke(null)});
      return shown.substring(1, shown.length() - 1);
    } catch (InvocationTargetException e) {
      return "throws " + e.getCause().getClass().getName().replace('$', '.');
    }
  }
}
