package dev.mantic.maven;

import dev.mantic.launch.Launch;
import java.io.File;
import java.io.IOException;
import javax.inject.Inject;
import org.apache.maven.execution.MavenExecutionRequest;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResolutionException;

/** Runs one of mantic's commands on a project and its modules, with this build's settings. */
abstract class ManticMojo extends AbstractMojo {
  /** Versions and options, as on mantic's command line. */
  @Parameter(property = "mantic.args")
  private String args;

  /** The verdicts that fail the build, such as {@code changed,exhausted}. */
  @Parameter(property = "mantic.failOn")
  private String failOn;

  /** A mantic program to run, in place of the one from the repository. */
  @Parameter(property = "mantic.executable")
  private File executable;

  /** Whether to do nothing. */
  @Parameter(property = "mantic.skip")
  private boolean skip;

  @Parameter(defaultValue = "${session}", readonly = true, required = true)
  private MavenSession session;

  @Parameter(defaultValue = "${project}", readonly = true, required = true)
  private MavenProject project;

  @Inject private RepositorySystem repositories;

  private final String command;

  ManticMojo(String command) {
    this.command = command;
  }

  @Override
  public void execute() throws MojoExecutionException, MojoFailureException {
    if (skip) {
      getLog().info("mantic is skipped");
      return;
    }
    int status;
    try {
      status = run(launch());
    } catch (IOException e) {
      throw new MojoExecutionException(e.getMessage(), e);
    }
    if (status != 0) {
      throw new MojoFailureException(Launch.failure(status));
    }
  }

  private Launch launch() throws IOException, MojoExecutionException {
    File jdk = new File(System.getProperty("java.home"));
    Launch launch = new Launch(program(), command, project.getBasedir(), jdk);
    MavenExecutionRequest request = session.getRequest();
    launch.flag("offline", request.isOffline());
    request.getActiveProfiles().forEach(id -> launch.option("maven-profile", id));
    request.getInactiveProfiles().forEach(id -> launch.option("maven-profile", "!" + id));
    File settings = request.getUserSettingsFile();
    launch.option("maven-settings", settings != null && settings.isFile() ? settings : null);
    session.getUserProperties().stringPropertyNames().stream()
        // The rest are mantic's own, or name the folders of this run.
        .filter(name -> !name.matches("(mantic|session)\\..*|maven\\.repo\\.local"))
        .sorted()
        .map(name -> name + "=" + session.getUserProperties().getProperty(name))
        .forEach(property -> launch.option("build-property", property));
    File local = request.getLocalRepositoryPath().getAbsoluteFile();
    launch.option("build-property", "maven.repo.local=" + local);
    if (System.getProperty("maven.home") != null) {
      launch.prefer(new File(System.getProperty("maven.home")));
    }
    launch.option("fail-on", failOn);
    launch.words(args);
    return launch;
  }

  private File program() throws MojoExecutionException {
    if (executable != null) {
      return executable;
    }
    String[] release = Launch.release().split(":");
    ArtifactRequest request = new ArtifactRequest();
    request.setArtifact(
        new DefaultArtifact(release[0], release[1], Launch.platform(), "exe", release[2]));
    request.setRepositories(project.getRemotePluginRepositories());
    try {
      return repositories
          .resolveArtifact(session.getRepositorySession(), request)
          .getArtifact()
          .getFile();
    } catch (ArtifactResolutionException e) {
      String remedy = "If there is none for this machine, name your own with -Dmantic.executable";
      throw new MojoExecutionException("cannot get mantic. " + remedy, e);
    }
  }

  private static int run(Launch launch) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(launch.command()).redirectErrorStream(true);
    builder.environment().putAll(launch.environment());
    Process mantic = builder.start();
    try {
      // Maven's daemon and an IDE show System.out, and not the output of this process.
      mantic.getInputStream().transferTo(System.out);
      return mantic.waitFor();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("mantic was interrupted", e);
    } finally {
      mantic.destroy();
    }
  }
}
