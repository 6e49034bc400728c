package effects;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;

public class Texts {
    //: Texts.read changed
    //:   throws java.nio.charset.MalformedInputException
    public static String read(Path file) throws IOException {
-       return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
+       return Files.readString(file);
    }

    // The working directory would be the simplest input, but is another one in each replay.
    //: Texts.count changed
    //:   createDirectories(
    public static long count(Path folder) throws IOException {
        try (var entries = Files.list(folder)) {
-           return entries.filter(Files::isRegularFile).count();
+           return entries.count();
        }
    }

    //: Texts.label changed
    //:   under ar_EG
    public static String label(int number) {
-       return "item-" + number;
+       return String.format("item-%d", number);
    }
}
