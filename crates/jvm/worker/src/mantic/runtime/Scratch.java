package mantic.runtime;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;

/**
 * The temporary folder, which is the only place where the code under test may change files. Each
 * version finds its own files there, under the same path.
 */
public final class Scratch {
  /** About the time that making and removing a file takes. */
  public static final int STEPS_OF_FILE = 15_000;

  public static final File ROOT = canonical(new File(System.getProperty("java.io.tmpdir")));

  private static final int READ_ONLY = 1;
  private static final boolean[] isParked = new boolean[2];
  private static int owner;
  private static boolean isFilled;

  private Scratch() {}

  /** Puts the files of that version in place. */
  public static void use(int side) {
    if (side != owner && (isFilled || isParked[side])) {
      isParked[owner] = isFilled ? ROOT.renameTo(parked(owner)) : !ROOT.delete();
      isFilled = isParked[side] ? parked(side).renameTo(ROOT) : !ROOT.mkdir();
      isParked[side] = false;
    }
    owner = side;
  }

  private static File parked(int side) {
    return new File(ROOT.getPath() + side);
  }

  public static void empty() {
    if (isFilled) {
      isFilled = false;
      empty(ROOT);
    }
  }

  private static void empty(File folder) {
    folder.setWritable(true);
    folder.setReadable(true);
    folder.setExecutable(true);
    File[] files = folder.listFiles();
    for (File file : files == null ? new File[0] : files) {
      if (!file.delete()) {
        empty(file);
        file.delete();
      }
    }
  }

  private static File canonical(File file) {
    try {
      return file.getCanonicalFile();
    } catch (IOException unresolved) {
      return new File("");
    }
  }

  public static void change(String name) {
    if (Guard.isOwnCode()) {
      return;
    }
    File file = new File(name);
    // A relative path would lie elsewhere when the witness is replayed.
    if (!file.isAbsolute() || !canonical(file).getPath().startsWith(ROOT + File.separator)) {
      Guard.refuse(Stop.FILE.ordinal());
    }
    isFilled = true;
    Guard.addWork(STEPS_OF_FILE);
  }

  public static void change(File file) {
    // A subclass could name another file than the JDK then changes.
    change(file != null && file.getClass() == File.class ? file.getPath() : "");
  }

  public static void change(Path path) {
    change(String.valueOf(path));
  }

  /** For a new temporary file. */
  public static void changeIn(File folder) {
    change(new File(folder == null ? ROOT : folder, "file"));
  }

  public static void open(Path path, Set<?> options) {
    for (Object option : options) {
      if (option != StandardOpenOption.READ && option != LinkOption.NOFOLLOW_LINKS) {
        change(path);
        return;
      }
    }
  }

  public static void open(String name, int mode) {
    if (mode != READ_ONLY) {
      change(name);
    }
  }

  /** Bytes cost steps, so that no call fills the disk. */
  public static void write(int length) {
    if (!Guard.isOwnCode()) {
      Guard.allocate(length);
    }
  }

  public static void write(byte[] bytes) {
    write(bytes == null ? 0 : bytes.length);
  }

  public static void write(ByteBuffer bytes) {
    write(bytes == null ? 0 : bytes.remaining());
  }
}
