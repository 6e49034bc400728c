package mantic.sources;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.io.PrintStream;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Wraps the calls in test sources. It writes the files that it changed or added, and prints a line
 * for each call, and one for each error that the sources had before.
 */
public final class Wrapper {
  private static final List<String> OPTIONS =
      List.of("-proc:none", "-nowarn", "-Xmaxerrs", "100000", "-XDshould-stop.ifError=FLOW");

  private final PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
  private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
  private final StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null);
  private final List<Source> sources = new ArrayList<>();
  private final List<Site> sites = new ArrayList<>();
  private final Set<String> knownErrors = new HashSet<>();

  /** The arguments are the folder of the tests, that of the request, and that for the result. */
  public static void main(String[] args) throws IOException {
    new Wrapper().run(Path.of(args[0]), Path.of(args[1]), Path.of(args[2]));
  }

  private void run(Path tests, Path request, Path result) throws IOException {
    List<String> classPath = Files.readAllLines(request.resolve("class-path"));
    files.setLocationFromPaths(
        StandardLocation.CLASS_PATH, classPath.stream().map(Path::of).toList());
    files.setLocation(StandardLocation.SOURCE_PATH, List.of());
    for (String name : Files.readAllLines(request.resolve("sources"))) {
      sources.add(Source.read(tests, name));
    }
    List<String> watched = Files.readAllLines(request.resolve("watched"));
    Proxies proxies = findSites(watched.get(0), watched.subList(1, watched.size()));

    List<Source> written;
    do {
      written = new ArrayList<>(proxies.sources(sites));
      for (Source source : sources) {
        written.add(source.wrapped(sitesOf(source), proxies.prefix));
      }
    } while (sites.stream().anyMatch(Site::isWrapped) && unwrapFailing(written));
    for (Source source : written) {
      if (!sources.contains(source)) {
        source.write(result);
      }
    }
    for (Site site : sites) {
      say("call", site.source.name, site.line, site.member, site.isWrapped() ? "" : site.obstacle);
    }
  }

  private Proxies findSites(String prefix, List<String> members) throws IOException {
    DiagnosticCollector<JavaFileObject> said = new DiagnosticCollector<>();
    JavacTask task = task(sources, said);
    Iterable<? extends CompilationUnitTree> units = task.parse();
    task.analyze();
    for (Diagnostic<? extends JavaFileObject> error : errors(said)) {
      String name = error.getSource() instanceof Source source ? source.name : "";
      knownErrors.add(name + ":" + error.getLineNumber());
      say("error", name, error.getLineNumber(), "", firstLine(error));
    }
    Proxies proxies = new Proxies(task, prefix);
    CallFinder finder = new CallFinder(task, members, proxies);
    int at = 0;
    for (CompilationUnitTree unit : units) {
      sites.addAll(finder.sites(unit, sources.get(at++)));
    }
    return proxies;
  }

  /** Whether javac rejects anything. A wrapped call keeps its line, so an error can be traced. */
  private boolean unwrapFailing(List<Source> written) throws IOException {
    DiagnosticCollector<JavaFileObject> said = new DiagnosticCollector<>();
    task(written, said).analyze();
    boolean hasFailed = false;
    List<Site> wrapped = sites.stream().filter(Site::isWrapped).toList();
    for (Diagnostic<? extends JavaFileObject> error : errors(said)) {
      long line = error.getLineNumber();
      if (error.getSource() instanceof Source source
          && !knownErrors.contains(source.name + ":" + line)) {
        List<Site> near = wrapped.stream().filter(site -> site.touches(source.name)).toList();
        List<Site> guilty = near.stream().filter(site -> site.spans(source, line)).toList();
        for (Site site : guilty.isEmpty() ? near : guilty) {
          site.obstacle = "javac rejects the wrapped call (" + firstLine(error) + ")";
          hasFailed = true;
        }
      }
    }
    return hasFailed;
  }

  private List<Site> sitesOf(Source source) {
    return sites.stream().filter(site -> site.source == source && site.isWrapped()).toList();
  }

  private JavacTask task(Collection<Source> units, DiagnosticCollector<JavaFileObject> said) {
    return (JavacTask) compiler.getTask(Writer.nullWriter(), files, said, OPTIONS, null, units);
  }

  private static List<Diagnostic<? extends JavaFileObject>> errors(
      DiagnosticCollector<JavaFileObject> said) {
    return said.getDiagnostics().stream()
        .filter(it -> it.getKind() == Diagnostic.Kind.ERROR)
        .toList();
  }

  private static String firstLine(Diagnostic<?> error) {
    return error.getMessage(Locale.ROOT).lines().findFirst().orElse("");
  }

  private void say(String kind, String file, long line, String member, String text) {
    out.println(String.join("\t", kind, file + ":" + line, member, text));
  }
}
