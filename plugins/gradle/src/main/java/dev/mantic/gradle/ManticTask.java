package dev.mantic.gradle;

import dev.mantic.launch.Launch;
import java.io.File;
import java.io.IOException;
import java.util.TreeMap;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.GradleException;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.provider.MapProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.options.Option;
import org.gradle.process.ExecOperations;
import org.gradle.process.ExecResult;

/** Runs one of mantic's commands with this build's settings. */
@UntrackedTask(because = "mantic reads git's history, and has a cache of its own")
public abstract class ManticTask extends DefaultTask {
  @Internal
  @Option(option = "args", description = "Versions and options, as on mantic's command line.")
  public abstract Property<String> getArgs();

  @Internal
  @Option(option = "fail-on", description = "The verdicts that fail the build, such as changed.")
  public abstract Property<String> getFailOn();

  /** Such as {@code diff}. */
  @Internal
  public abstract Property<String> getCommand();

  @InputFiles
  public abstract ConfigurableFileCollection getProgram();

  @Internal
  public abstract Property<File> getJdk();

  @Internal
  protected abstract Property<File> getFolder();

  @Internal
  protected abstract Property<Boolean> getOffline();

  @Internal
  protected abstract MapProperty<String, String> getBuildProperties();

  @Internal
  protected abstract Property<File> getGradleHome();

  @Internal
  protected abstract Property<File> getGradleUserHome();

  @Inject
  protected abstract ExecOperations getProcesses();

  @TaskAction
  public void run() throws IOException {
    File program = getProgram().getSingleFile();
    Launch launch = new Launch(program, getCommand().get(), getFolder().get(), getJdk().get());
    launch.flag("offline", getOffline().get());
    new TreeMap<>(getBuildProperties().get())
        .forEach((name, value) -> launch.option("build-property", name + "=" + value));
    launch.variable("GRADLE_USER_HOME", getGradleUserHome().get());
    if (getGradleHome().isPresent()) {
      launch.prefer(getGradleHome().get());
    }
    launch.option("fail-on", getFailOn().getOrNull());
    launch.words(getArgs().getOrNull());
    ExecResult result =
        getProcesses()
            .exec(
                process -> {
                  process.commandLine(launch.command());
                  process.environment(launch.environment());
                  process.setIgnoreExitValue(true);
                });
    if (result.getExitValue() != 0) {
      throw new GradleException(Launch.failure(result.getExitValue()));
    }
  }
}
