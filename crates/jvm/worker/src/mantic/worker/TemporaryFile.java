package mantic.worker;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import mantic.runtime.Scratch;

/** A path in the scenario's folder: of a file, of a folder with files in it, or of nothing. */
record TemporaryFile(String name, int kind, boolean isLatin1, List<String> inside, Node content)
    implements Node {
  private static final int FILE = 1;
  private static final int FOLDER = 2;
  private static final int MOST_FILES = 100;
  private static final int MOST_BYTES = 1 << 16;
  private static final Path ROOT = Scratch.ROOT.toPath().resolve("scenario");

  static TemporaryFile read(Request in, List<Symbol> symbols) {
    return new TemporaryFile(
        in.getText(), in.getByte(), in.getFlag(), in.getTexts(), Node.read(in, symbols));
  }

  @Override
  public Object evaluate(Run run) throws Throwable {
    String text = (String) content.evaluate(run);
    if (!run.hasFolder) {
      run.hasFolder = true;
      Files.createDirectory(ROOT);
    }
    Path path = ROOT.resolve(name);
    if (kind == FILE && isLatin1) {
      Files.write(path, text.getBytes(StandardCharsets.ISO_8859_1));
    } else if (kind == FILE) {
      Files.writeString(path, text);
    } else if (kind == FOLDER) {
      Files.createDirectories(path);
      for (String file : inside) {
        Files.createDirectories(path.resolve(file).getParent());
        Files.writeString(path.resolve(file), text);
      }
    }
    return path;
  }

  /** The start of each file by its relative path, and null for each folder. */
  static Map<String, byte[]> contents() {
    Map<String, byte[]> contents = new TreeMap<>();
    gather(ROOT.toFile(), "", contents);
    return contents;
  }

  private static void gather(File folder, String prefix, Map<String, byte[]> contents) {
    String[] names = folder.list();
    if (names == null) {
      return;
    }
    Arrays.sort(names);
    // Of very many files, the first ones and the last one stand for all.
    for (int at = 0;
        at < names.length;
        at = at == MOST_FILES ? Math.max(at + 1, names.length - 1) : at + 1) {
      String name = names[at];
      File file = new File(folder, name);
      contents.put(prefix + name, null);
      if (file.isDirectory()) {
        gather(file, prefix + name + "/", contents);
        continue;
      }
      try (InputStream in = Files.newInputStream(file.toPath())) {
        contents.put(prefix + name, in.readNBytes(MOST_BYTES));
      } catch (IOException unreadable) {
        // It counts as there, without content.
      }
    }
  }
}
