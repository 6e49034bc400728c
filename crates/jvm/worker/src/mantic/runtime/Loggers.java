package mantic.runtime;

import java.util.List;

/** What is logged is no part of behaviour, so neither is what a logger prints or reads. */
public final class Loggers {
  private static final List<String> PACKAGES =
      List.of(
          "ch.qos.logback.",
          "org.apache.log4j.",
          "org.apache.logging.",
          "org.jboss.log",
          "org.slf4j.",
          "org.tinylog.");

  private Loggers() {}

  public static boolean has(String className) {
    for (String start : PACKAGES) {
      if (className.startsWith(start)) {
        return true;
      }
    }
    return false;
  }
}
