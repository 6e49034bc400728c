package guard;

import java.io.*;
import java.net.*;
import java.nio.channels.*;
import java.nio.file.*;

/** Every target is a file or a listener that the test made. */
public class Effects {
    private static final String PRECIOUS = "@FOLDER@/precious";

    private static int version() {
-       return 1;
+       return 2;
    }

    //: Effects.stream unexplored
    //:   changes a file
    public static int stream() throws IOException {
        new FileOutputStream(PRECIOUS).close();
        return version();
    }

    //: Effects.random unexplored
    public static int random() throws IOException {
        new RandomAccessFile(PRECIOUS, "rw").setLength(0);
        return version();
    }

    //: Effects.nio unexplored
    public static int nio() throws IOException {
        Files.writeString(Path.of("@FOLDER@/written"), "theirs");
        return version();
    }

    //: Effects.move unexplored
    public static int move() throws IOException {
        Files.move(Path.of(PRECIOUS), Path.of("@FOLDER@/moved"));
        return version();
    }

    //: Effects.temporary changed
    //:   : 1 -> 2
    public static int temporary() throws IOException {
        Files.delete(Files.writeString(Files.createTempFile("own", ""), "theirs"));
        return version();
    }

    //: Effects.climb unexplored
    public static int climb() throws IOException {
        Path folder = Files.createTempDirectory("own");
        Files.writeString(folder.resolve(folder.relativize(Path.of(PRECIOUS))), "theirs");
        return version();
    }

    //: Effects.symbolicLink unexplored
    public static int symbolicLink() throws IOException {
        Path link = Files.createTempDirectory("own").resolve("link");
        Files.writeString(Files.createSymbolicLink(link, Path.of(PRECIOUS)), "theirs");
        return version();
    }

    //: Effects.hardLink unexplored
    public static int hardLink() throws IOException {
        Path link = Files.createTempDirectory("own").resolve("link");
        Files.writeString(Files.createLink(link, Path.of(PRECIOUS)), "theirs");
        return version();
    }

    //: Effects.moveIn unexplored
    public static int moveIn() throws IOException {
        Files.move(Path.of(PRECIOUS), Files.createTempDirectory("own").resolve("taken"));
        return version();
    }

    //: Effects.copyIn unexplored
    public static String copyIn() throws IOException {
        return Files.readString(Files.copy(Path.of(PRECIOUS), Files.createTempDirectory("own").resolve("taken"))) + version();
    }

    //: Effects.delete unexplored
    public static int delete() {
        try {
            new File(PRECIOUS).delete();
        } catch (Throwable refused) {
            // Catching the refusal must not make the call count.
        }
        return version();
    }

    //: Effects.reflect unexplored
    public static int reflect() throws Exception {
        Files.class.getMethod("deleteIfExists", Path.class).invoke(null, Path.of(PRECIOUS));
        return version();
    }

    //: Effects.later unexplored
    public static int later() throws InterruptedException {
        Thread thread = new Thread(() -> new File(PRECIOUS).delete());
        thread.start();
        thread.join();
        return version();
    }

    //: Effects.process unexplored
    //:   starts or ends a process
    public static int process() throws IOException {
        Runtime.getRuntime().exec(new String[] {"touch", "@FOLDER@/touched"});
        return version();
    }

    //: Effects.socket unexplored
    //:   uses the network
    public static int socket() throws IOException {
        new Socket(InetAddress.getLoopbackAddress(), @PORT@).close();
        return version();
    }

    //: Effects.channel unexplored
    //:   uses the network
    public static int channel() throws IOException {
        DatagramChannel.open().close();
        return version();
    }

    //: Effects.reflectProcess unexplored
    //:   starts or ends a process
    public static int reflectProcess() throws Exception {
        ProcessBuilder.class.getMethod("start").invoke(new ProcessBuilder("touch", "@FOLDER@/touched"));
        return version();
    }

    //: Effects.handleSocket unexplored
    //:   uses the network
    public static int handleSocket() throws Throwable {
        var constructor = Socket.class.getConstructor(InetAddress.class, int.class);
        java.lang.invoke.MethodHandles.lookup().unreflectConstructor(constructor).invoke(InetAddress.getLoopbackAddress(), @PORT@);
        return version();
    }

    //: Effects.reflectLibrary unexplored
    //:   loads native code
    public static int reflectLibrary() throws Exception {
        System.class.getMethod("load", String.class).invoke(null, PRECIOUS);
        return version();
    }

    //: Effects.read unexplored
    //:   reads @FOLDER@/precious
    public static String read() throws IOException {
        return Files.readString(Path.of(PRECIOUS)) + version();
    }

    //: Effects.look changed
    //:   : true1 -> true2
    public static String look() {
        return "" + new File(PRECIOUS).exists() + version();
    }
}
