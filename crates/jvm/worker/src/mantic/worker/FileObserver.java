package mantic.worker;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeSet;

/** Compares the files that the calls left in the scenario's folder. */
final class FileObserver implements Observer {
  @Override
  public Difference compare(Run older, Run newer) {
    if (!older.hasFolder) {
      return null;
    }
    TreeSet<String> paths = new TreeSet<>(older.files.keySet());
    paths.addAll(newer.files.keySet());
    for (String path : paths) {
      byte[] was = older.files.get(path);
      byte[] is = newer.files.get(path);
      boolean existed = older.files.containsKey(path);
      if (existed != newer.files.containsKey(path)) {
        return Difference.inCall("file", existed, !existed, path, "exists");
      } else if ((was == null) != (is == null)) {
        return Difference.inCall("file", was == null, is == null, path, "isDirectory");
      } else if (!Arrays.equals(was, is)) {
        return inContent(path, was, is);
      }
    }
    return null;
  }

  private static Difference inContent(String path, byte[] was, byte[] is) {
    String older = new String(was, StandardCharsets.UTF_8);
    String newer = new String(is, StandardCharsets.UTF_8);
    if (!Observation.isShowable(older) || !Observation.isShowable(newer)) {
      return was.length == is.length
          ? Difference.note("unshown", "what it writes to " + path)
          : Difference.inCall("file", was.length, is.length, path, "size");
    }
    return (older + newer).contains("\ufffd")
        ? Difference.inCall("file", Arrays.toString(was), Arrays.toString(is), path, "readAllBytes")
        : Difference.inCall("file", older, newer, path, "readString");
  }

  @Override
  public boolean looksAtState() {
    return true;
  }

  @Override
  public long hash(Run run) {
    long hash = 0;
    for (Map.Entry<String, byte[]> file : run.files.entrySet()) {
      hash = (hash * 31 + file.getKey().hashCode()) * 31 + Arrays.hashCode(file.getValue());
    }
    return hash;
  }
}
