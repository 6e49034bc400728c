package effects;

import java.io.IOException;
import java.nio.file.*;

public class Disk {
    //: Disk.note changed
    //:   leaves something else in a.txt
    public static void note(Path file) throws IOException {
-       Files.writeString(file, "n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
+       Files.writeString(file, "n");
    }

    //: Disk.rows changed
    //:   Files.writeString
    public static int rows(Path file) throws IOException {
-       return Files.readAllLines(file).size();
+       return Files.readAllLines(file).size() - 1;
    }

    //: Disk.main changed
    //:   has another exit status
    public static void main(String[] args) {
-       System.exit(0);
+       System.exit(2);
    }
}
