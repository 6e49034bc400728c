package dev.mantic.launch;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One run of the mantic program, as either plugin starts it. */
public final class Launch {
  private static final Pattern WORD = Pattern.compile("(?:\"[^\"]*\"|'[^']*'|[^\\s\"'])+|[\"']");
  private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"|'([^']*)'");

  private final List<String> command = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();

  /**
   * Starts a command line.
   *
   * @param program as a repository has it, without the right to run
   * @param name such as {@code diff}
   * @param project the folder that relative paths count from
   * @param jdk the build's, which one in {@code mantic.toml} overrides
   * @throws IOException if the program cannot be made executable
   */
  public Launch(File program, String name, File project, File jdk) throws IOException {
    if (!program.canExecute() && !program.setExecutable(true)) {
      throw new IOException("cannot run " + program + ". Check that it exists, and its rights.");
    }
    command.addAll(List.of(program.getPath(), name, "-C", project.getPath()));
    environment.put("JAVA_HOME", jdk.getPath());
  }

  /** The program in the plugin's own release, as {@code group:artifact:version}. */
  public static String release() {
    return "dev.mantic:mantic:" + Launch.class.getPackage().getImplementationVersion();
  }

  /** The classifier of the program for this machine, such as {@code linux-x86_64}. */
  public static String platform() {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT).split(" ")[0];
    String processor = System.getProperty("os.arch").replace("amd64", "x86_64");
    return system.replace("mac", "osx") + "-" + processor.replace("aarch64", "aarch_64");
  }

  /** Adds an option, unless its value is null or empty. */
  public void option(String name, Object value) {
    if (value != null && !value.toString().isEmpty()) {
      command.add("--" + name + "=" + value);
    }
  }

  public void flag(String name, boolean isSet) {
    if (isSet) {
      command.add("--" + name);
    }
  }

  /** Adds the user's own words, split as a shell does but with nothing expanded. */
  public void words(String line) throws IOException {
    for (Matcher word = WORD.matcher(line == null ? "" : line); word.find(); ) {
      if (word.group().matches("[\"']")) {
        throw new IOException("a quote is not closed in mantic's arguments: " + line);
      }
      command.add(QUOTED.matcher(word.group()).replaceAll("$1$2"));
    }
  }

  public void variable(String name, File folder) {
    environment.put(name, folder.getPath());
  }

  /** Has mantic use the Maven or the Gradle that is installed in this folder. */
  public void prefer(File home) {
    String path = System.getenv().getOrDefault("PATH", "");
    environment.put("PATH", new File(home, "bin") + File.pathSeparator + path);
  }

  public List<String> command() {
    return command;
  }

  /** The variables to add to the build's own. */
  public Map<String, String> environment() {
    return environment;
  }

  /** Why the build fails after an exit status other than 0. */
  public static String failure(int status) {
    return status == 1
        ? "mantic gave a verdict that fails the build. Its report is above."
        : "mantic could not do the job (exit status " + status + "). Its error is above.";
  }
}
