package dev.mantic.maven;

import org.apache.maven.plugins.annotations.Mojo;

/** Says what behaves differently between two versions: by default HEAD and the work tree. */
@Mojo(name = "diff", aggregator = true, threadSafe = true)
public final class DiffMojo extends ManticMojo {
  public DiffMojo() {
    super("diff");
  }
}
