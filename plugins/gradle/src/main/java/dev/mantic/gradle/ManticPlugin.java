package dev.mantic.gradle;

import dev.mantic.launch.Launch;
import java.io.File;
import org.gradle.StartParameter;
import org.gradle.api.JavaVersion;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.plugins.JavaPluginExtension;
import org.gradle.jvm.toolchain.JavaLanguageVersion;
import org.gradle.jvm.toolchain.JavaToolchainService;

/** Adds the tasks {@code manticDiff} and {@code manticCheck}, for a project and those below it. */
public final class ManticPlugin implements Plugin<Project> {
  @Override
  public void apply(Project project) {
    Configuration program = project.getConfigurations().create("mantic");
    program.setCanBeConsumed(false);
    String coordinates = Launch.release() + ":" + Launch.platform() + "@exe";
    program.defaultDependencies(none -> none.add(project.getDependencies().create(coordinates)));

    project.getTasks().withType(ManticTask.class).configureEach(it -> fill(it, project, program));
    register(project, "manticDiff", "diff", "Says what behaves differently between two versions.");
    register(project, "manticCheck", "check", "Tests the accepted oracles on generated calls.");
  }

  private static void register(Project project, String name, String command, String description) {
    project
        .getTasks()
        .register(
            name,
            ManticTask.class,
            task -> {
              task.setGroup("verification");
              task.setDescription(description);
              task.getCommand().set(command);
            });
  }

  private static void fill(ManticTask task, Project project, Configuration program) {
    StartParameter start = project.getGradle().getStartParameter();
    task.getProgram().from(program);
    task.getFolder().set(project.getProjectDir());
    task.getJdk().convention(project.provider(() -> jdk(project)));
    task.getOffline().set(start.isOffline());
    task.getBuildProperties().set(start.getProjectProperties());
    task.getGradleHome().set(project.getGradle().getGradleHomeDir());
    task.getGradleUserHome().set(start.getGradleUserHomeDir());
  }

  /** Gradle's own, unless the project is written in a later Java. */
  private static File jdk(Project project) {
    JavaPluginExtension java = project.getExtensions().findByType(JavaPluginExtension.class);
    JavaLanguageVersion own = JavaLanguageVersion.of(JavaVersion.current().getMajorVersion());
    if (java == null
        || own.canCompileOrRun(java.getToolchain().getLanguageVersion().getOrElse(own))) {
      return new File(System.getProperty("java.home"));
    }
    JavaToolchainService toolchains = project.getExtensions().getByType(JavaToolchainService.class);
    return toolchains
        .compilerFor(java.getToolchain())
        .get()
        .getMetadata()
        .getInstallationPath()
        .getAsFile();
  }
}
