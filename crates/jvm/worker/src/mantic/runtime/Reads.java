package mantic.runtime;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * Stops a call that reads a file outside the places that mantic has opened, since what it holds
 * could end up in a report.
 *
 * <p>An initialiser that carried on without its file would leave a class that behaves as it does
 * nowhere else. So the class fails for good, and each later call that needs it is stopped too.
 */
public final class Reads {
  private static final String FAILED_CLASS = "Could not initialize class ";
  private static final Set<File> open = new HashSet<>();
  private static final Map<Class<?>, String> refusedByClass = new WeakHashMap<>();
  private static volatile String refused = "";

  private Reads() {}

  public static void allow(String path) throws IOException {
    open.add(new File(path).getCanonicalFile());
  }

  /** The path that last stopped a call. */
  public static String refused() {
    return refused;
  }

  public static void file(String name) {
    check(new File(name), false);
  }

  public static void file(Path path) {
    if (path != null) {
      file(path.toString());
    }
  }

  public static void folder(File folder) {
    check(folder, true);
  }

  public static void folder(Path path) {
    if (path != null) {
      check(new File(path.toString().isEmpty() ? "." : path.toString()), true);
    }
  }

  /** What is not there fails as it would anywhere, so that code may look for optional files. */
  private static void check(File file, boolean isListed) {
    if (!Guard.isOwnCode() && file.exists() && file.isDirectory() == isListed && !isOpen(file)) {
      refuse(file.getPath());
    }
  }

  private static boolean isOpen(File file) {
    try {
      // What the working directory holds is mantic's, and no witness would find it again.
      if (file.getCanonicalFile().equals(Scratch.ROOT.getParentFile())) {
        return false;
      }
      for (File part = file.getCanonicalFile(); part != null; part = part.getParentFile()) {
        if (open.contains(part)) {
          return true;
        }
      }
      return false;
    } catch (IOException unresolved) {
      return false;
    }
  }

  /** Gets the message of each {@link NoClassDefFoundError}. */
  public static void classIsMissing(String message) {
    if (message == null || !message.startsWith(FAILED_CLASS) || Guard.isOwnCode()) {
      return;
    }
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    try {
      Class<?> type = Class.forName(message.substring(FAILED_CLASS.length()), false, loader);
      String path = refusedFor(type);
      if (path != null) {
        refuse(path);
      }
    } catch (ClassNotFoundException ofAnotherLoader) {
      // The error stands as it is.
    }
  }

  /** A class also fails when one of its supertypes does. */
  private static synchronized String refusedFor(Class<?> type) {
    if (type == null || refusedByClass.containsKey(type)) {
      return refusedByClass.get(type);
    }
    String path = refusedFor(type.getSuperclass());
    for (Class<?> implemented : type.getInterfaces()) {
      path = path == null ? refusedFor(implemented) : path;
    }
    return path;
  }

  /** For one that has caught the refusal, or whose thread was refused. */
  static void failInitialiser() {
    refuse(refused);
  }

  private static void refuse(String path) {
    List<StackWalker.StackFrame> initialisers =
        StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
            .walk(frames -> frames.filter(it -> it.getMethodName().equals("<clinit>")).toList());
    synchronized (Reads.class) {
      for (StackWalker.StackFrame frame : initialisers) {
        refusedByClass.put(frame.getDeclaringClass(), path);
      }
    }
    refused = path;
    throw Guard.abort(Stop.READ);
  }
}
