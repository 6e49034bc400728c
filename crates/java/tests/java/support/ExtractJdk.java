import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;

/** Copies the running JDK's core packages into the folder that the argument names. */
public class ExtractJdk {
    public static void main(String[] args) throws Exception {
        Path module = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules/java.base");
        for (String name : new String[] {"java/io", "java/lang", "java/util", "java/util/function"}) {
            Path folder = Files.createDirectories(Path.of(args[0], name));
            try (var files = Files.newDirectoryStream(module.resolve(name), "*.class")) {
                for (Path file : files) {
                    Files.copy(file, folder.resolve(file.getFileName().toString()));
                }
            }
        }
    }
}
