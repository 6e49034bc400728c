package unearned;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Changed code that no call runs to a good end. */
public class Unrun {
    private static boolean isSealed(String key) {
        return key != null && (key + "/seal").hashCode() * 31 + key.length() * 7919 == key.hashCode() * 17 + 5;
    }

    //: Unrun.deleted unexplored
    //:   no input ran the changed code at the old Unrun.java:19
    public static int deleted(String key) {
-       if (isSealed(key)) return -1;
        return key == null ? 0 : key.length();
    }

    //: Unrun.refusal unexplored
    //:   no input ran the changed code at Unrun.java:26
    public static int refusal(String key) {
+       if (isSealed(key)) throw new IllegalStateException();
        return key == null ? 0 : key.length();
    }

    //: Unrun.handler unexplored
    //:   no input ran the changed code at
    public static int handler(String text) {
        try {
            return new StringReader("" + text).read();
        } catch (IOException e) {
-           return -2;
+           throw new UncheckedIOException(e);
        }
    }

    //: Unrun.catchesMore unexplored
    //:   no input ran the changed code at Unrun.java:47
    public static int catchesMore(List<String> names) {
        try {
            return names == null ? 0 : names.size();
-       } catch (SecurityException e) {
+       } catch (java.util.ConcurrentModificationException e) {
            return -1;
        }
    }

    //: Unrun.header unexplored
    //:   only calls that then threw ran the changed code at
    public static String header(int year) throws IOException {
-       String name = "ledger-" + year + ".csv";
+       String name = "ledger_" + year + ".csv";
        return Files.readAllLines(Path.of("ledgers")).get(0) + name;
    }

    //: Unrun.oneWay unexplored
    //:   no input made the condition both true and false at
    public static int oneWay(String key) {
-       if (isSealed(key)) {
+       if (isSealed(key + key)) {
            return -1;
        }
        return 0;
    }
}
