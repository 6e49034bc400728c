package mantic.agent;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;

/** Starts the rewriting of tests. ASM gets a loader of its own, as the tests may have another. */
public final class Agent {
  private Agent() {}

  public static void premain(String folders, Instrumentation instrumentation) throws Exception {
    URL jar = Agent.class.getProtectionDomain().getCodeSource().getLocation();
    URL[] hidden = {URI.create("jar:" + jar + "!/hidden/").toURL()};
    ClassLoader loader = new URLClassLoader(hidden, ClassLoader.getPlatformClassLoader());
    Class<?> transformer = loader.loadClass("mantic.bridging.TestTransformer");
    instrumentation.addTransformer(
        (ClassFileTransformer) transformer.getConstructor(String.class).newInstance(folders));
  }
}
