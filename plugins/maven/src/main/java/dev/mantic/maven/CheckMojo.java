package dev.mantic.maven;

import org.apache.maven.plugins.annotations.Mojo;

/** Tests the accepted oracles on generated calls. */
@Mojo(name = "check", aggregator = true, threadSafe = true)
public final class CheckMojo extends ManticMojo {
  public CheckMojo() {
    super("check");
  }
}
