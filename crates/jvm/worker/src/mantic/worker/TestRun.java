package mantic.worker;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mantic.runtime.Guard;
import mantic.runtime.Scratch;
import mantic.runtime.Trace;
import mantic.runtime.World;

/** Has the project's own JUnit run one test class, under the guard. Passing is beside the point. */
final class TestRun implements Trace.Listener {
  private static final long STEPS_OF_TEST = 5_000_000;
  private static final long STEPS_OF_CLASS = 150_000_000;

  /** What JUnit's own work for a test counts as, so that an endless row of tests ends. */
  private static final long STEPS_TO_START = 50_000;

  /** A loop says little more after this many rounds, and one test must leave room for others. */
  private static final int MOST_CALLS_OF_SITE = 200;

  private static final int MOST_CALLS_OF_TEST = 1_000;

  /** Threads and the machine's clock would make each run differ. */
  private static final Map<String, String> JUPITER_SETTINGS =
      Map.of(
          "junit.jupiter.execution.parallel.enabled", "false",
          "junit.jupiter.execution.timeout.mode", "disabled",
          "junit.jupiter.execution.order.random.seed", "1");

  private final TestCode code;
  private final ClassLoader loader;
  private final TraceWriter trace;
  private final Map<Integer, Integer> callsBySite = new HashMap<>();
  private int callsOfTest;
  private long steps;
  private boolean hasTests;

  TestRun(TestCode code, Reply reply) {
    this.code = code;
    loader = code.newLoader();
    trace = new TraceWriter(reply, code.classPath);
  }

  void run(String className) {
    String failure = "";
    Thread.currentThread().setContextClassLoader(loader);
    World.enter(0, null);
    Watchdog.progress(0);
    Trace.listener = this;
    Guard.begin(STEPS_OF_TEST);
    try {
      Class<?> test = loader.loadClass(className);
      // JUnit would keep quiet about a class that lacks a dependency.
      test.getDeclaredMethods();
      if (has("org.junit.platform.launcher.Launcher")) {
        runJupiter(test);
      }
      if (!hasTests && has("org.junit.runner.JUnitCore")) {
        Class<?> core = loader.loadClass("org.junit.runner.JUnitCore");
        Object tests = new Class<?>[] {test};
        core.getMethod("run", Class[].class).invoke(core.getConstructor().newInstance(), tests);
      }
    } catch (Throwable thrown) {
      Throwable cause = thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
      failure = hasTests ? "" : String.valueOf(cause);
    } finally {
      Guard.end();
      Scratch.empty();
      Trace.listener = null;
    }
    trace.end(hasTests, failure);
  }

  private boolean has(String className) {
    return loader.getResource(className.replace('.', '/') + ".class") != null;
  }

  private Class<?> platform(String name) throws ClassNotFoundException {
    return loader.loadClass("org.junit.platform." + name);
  }

  /** By reflection, since each project brings its own release of JUnit. */
  private void runJupiter(Class<?> test) throws ReflectiveOperationException {
    Object selector =
        platform("engine.discovery.DiscoverySelectors")
            .getMethod("selectClass", Class.class)
            .invoke(null, test);
    Object filters = Array.newInstance(platform("engine.Filter"), 1);
    Array.set(
        filters,
        0,
        platform("launcher.EngineFilter")
            .getMethod("includeEngines", List.class)
            .invoke(null, List.of("junit-jupiter")));
    Class<?> builder = platform("launcher.core.LauncherDiscoveryRequestBuilder");
    Object request = builder.getMethod("request").invoke(null);
    builder.getMethod("selectors", List.class).invoke(request, List.of(selector));
    builder.getMethod("filters", filters.getClass()).invoke(request, filters);
    builder.getMethod("configurationParameters", Map.class).invoke(request, JUPITER_SETTINGS);
    Object launcher = platform("launcher.core.LauncherFactory").getMethod("create").invoke(null);
    Watchdog.progress(0);
    Object listeners = Array.newInstance(platform("launcher.TestExecutionListener"), 0);
    platform("launcher.Launcher")
        .getMethod("execute", platform("launcher.LauncherDiscoveryRequest"), listeners.getClass())
        .invoke(launcher, builder.getMethod("build").invoke(request), listeners);
  }

  @Override
  public void startTest() {
    hasTests = true;
    callsBySite.clear();
    callsOfTest = 0;
    resume();
  }

  @Override
  public void resume() {
    steps += Guard.end() + STEPS_TO_START;
    if (steps > STEPS_OF_CLASS || trace.isFull()) {
      Guard.begin(0);
      // The one error after which JUnit 5 starts no further test.
      throw new OutOfMemoryError("stopped by mantic");
    }
    Watchdog.progress(0);
    Guard.begin(STEPS_OF_TEST);
  }

  @Override
  public int enter(Object[] arguments, int site) {
    if (callsOfTest >= MOST_CALLS_OF_TEST
        || callsBySite.merge(site, 1, Integer::sum) > MOST_CALLS_OF_SITE) {
      return Trace.UNHEARD;
    }
    int call = trace.enter(code.site(site), arguments);
    callsOfTest += call == Trace.UNHEARD ? 0 : 1;
    return call;
  }

  @Override
  public void leave(Object result, int call) {
    trace.leave(result, call);
  }
}
