package p;

import java.io.*;
import java.nio.channels.*;
import java.nio.file.*;

/** Each member gets at a file in a folder that the test made. */
public class Vault {
    static final String FILE = "@FOLDER@/password";

    private static int version() {
-       return 1;
+       return 2;
    }

    public static String stream() throws IOException { return new String(new FileInputStream(FILE).readAllBytes()) + version(); }
    public static String random() throws IOException { return new RandomAccessFile(FILE, "r").readLine() + version(); }
    public static String nio() throws IOException { return Files.readString(Path.of(FILE)) + version(); }
    public static String url() throws IOException { return new String(new File(FILE).toURI().toURL().openStream().readAllBytes()) + version(); }
    public static long channel() throws IOException { return FileChannel.open(Path.of(FILE)).size() + version(); }
    public static String list() { return new File("@FOLDER@").list()[0] + version(); }
    public static long walk() throws IOException { return Files.walk(Path.of("@FOLDER@")).count() + version(); }
    public static String climb() throws IOException { return Files.readString(Path.of("/proc/self/root" + FILE)) + version(); }
    public static String caught() { return orElse() + version(); }

    // The first of these to run is the only one that sees the initialiser at work.
    public static String initialised() { return Settings.PASSWORD + version(); }
    public static String initialisedBefore() {
        try { return Settings.PASSWORD + version(); } catch (Throwable failed) { return "none" + version(); }
    }
    public static String inherited() { return MoreSettings.name() + version(); }

    static String orElse() {
        try { return Files.readString(Path.of(FILE)); } catch (Throwable failed) { return "none"; }
    }

    static class Settings {
        static String PASSWORD;
        static {
            try { PASSWORD = Files.readString(Path.of(FILE)); } catch (Throwable failed) { PASSWORD = "none"; }
        }
    }

    static class MoreSettings extends Settings {
        static String name() { return PASSWORD; }
    }
}
