package test;

import java.util.ArrayDeque;
import java.util.Deque;

public final class UrlPaths {
  private UrlPaths() {}

  public static String normalize(String path) {
    Deque<String> parts = new ArrayDeque<>();
    for (String part : path.split("/")) {
      if (part.equals("..")) {
        parts.pollLast();
        // bug: parts.pollFirst();
      } else if (!part.isEmpty() && !part.equals(".")) {
        parts.addLast(part);
      }
    }
    return "/" + String.join("/", parts);
  }

  public static String extension(String path) {
    String name = path.substring(path.lastIndexOf('/') + 1);
    int dot = name.lastIndexOf('.');
    // bug: int dot = name.indexOf('.');
    return dot <= 0 ? "" : name.substring(dot + 1);
  }

  public static boolean isInside(String folder, String path) {
    String base = normalize(folder);
    String prefix = base.endsWith("/") ? base : base + "/";
    // bug: String prefix = base;
    return normalize(path).startsWith(prefix);
  }
}
