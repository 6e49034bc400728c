import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import mantic.runtime.Guard;
import mantic.runtime.World;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/**
 * Has jqwik run the properties that standard input names, as {@code class#method}, under the guard.
 * It prints {@code true} or {@code false} for each, and halts on one that does not end.
 *
 * <p>It is compiled with the properties, for the project's Java, so it keeps to Java 8.
 */
public final class PropertyRun {
  private static final int SEEDS = 3;
  private static final long MOST_MILLIS = 20_000;

  private static volatile int runs;

  public static void main(String[] args) throws Exception {
    List<String> properties =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
            .lines()
            .collect(Collectors.toList());
    PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), true);
    Launcher launcher = LauncherFactory.create();
    World.settle();
    Thread watchdog = new Thread(PropertyRun::watch);
    watchdog.setDaemon(true);
    watchdog.start();
    Guard.trust(Thread.currentThread(), watchdog);
    for (String property : properties) {
      boolean passes = true;
      for (int seed = 1; passes && seed <= SEEDS; seed++) {
        passes = passes(launcher, property.split("#"), seed);
      }
      out.println(passes);
    }
    Runtime.getRuntime().halt(0);
  }

  private static boolean passes(Launcher launcher, String[] property, int seed) throws Exception {
    Class<?> type = Class.forName(property[0], false, PropertyRun.class.getClassLoader());
    Method method =
        Arrays.stream(type.getMethods())
            .filter(it -> it.getName().equals(property[1]))
            .findFirst()
            .orElseThrow(NoSuchMethodException::new);
    LauncherDiscoveryRequest request =
        LauncherDiscoveryRequestBuilder.request()
            .selectors(DiscoverySelectors.selectMethod(type, method))
            .configurationParameter("jqwik.database", "")
            .configurationParameter("jqwik.shrinking.default", "OFF")
            .build();
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    runs++;
    World.enter(seed, null);
    Guard.begin(Long.MAX_VALUE);
    try {
      launcher.execute(request, listener);
    } finally {
      Guard.end();
    }
    return Guard.stopOf(null) == null && listener.getSummary().getTestsSucceededCount() == 1;
  }

  private static void watch() {
    for (int seen = -1; seen != runs; ) {
      seen = runs;
      try {
        Thread.sleep(MOST_MILLIS);
      } catch (InterruptedException byTheCodeUnderTest) {
        seen = -1;
      }
    }
    Runtime.getRuntime().halt(1);
  }
}
