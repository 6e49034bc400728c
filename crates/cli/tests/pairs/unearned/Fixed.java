package unearned;

import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** Changes that rest on something outside the call. */
public class Fixed {
    private int count;

    //: Fixed.weight unexplored
    //:   under the charset ISO-8859-1 seems to differ, but no witness shows it
    public static int weight(String text) {
-       return text.getBytes(StandardCharsets.UTF_8).length;
+       return text.getBytes().length;
    }

    //: Fixed.line unexplored
    //:   only the new version depends on the platform
    public static String line(String text) {
-       return text + "\n";
+       return text + System.lineSeparator();
    }

    //: Fixed.next unexplored
    //:   only the old version takes a lock
    public int next() {
-       synchronized (this) {
            return ++count;
-       }
    }

    //: Fixed.localise unexplored
    //:   no input would notice a fault
    public static void localise() {
-       Locale.setDefault(Locale.FRANCE);
+       Locale.setDefault(Locale.CANADA_FRENCH);
    }
}
