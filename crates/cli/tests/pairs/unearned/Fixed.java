package unearned;

import java.nio.charset.StandardCharsets;
import java.text.SimpleDateFormat;
import java.util.Date;
import java.util.Locale;
import java.util.TimeZone;

/** Changes that rest on something outside the call. */
public class Fixed {
    private int count;

    //: Fixed.shout unexplored
    //:   `Fixed.shout("i")` seems to differ under the locale tr-TR
    public static String shout(String word) {
-       return word.toUpperCase(Locale.US);
+       return word.toUpperCase();
    }

    //: Fixed.day unexplored
    //:   seems to differ under the time zone
    public static String day(int days) {
        SimpleDateFormat format = new SimpleDateFormat("yyyy-MM-dd", Locale.US);
-       format.setTimeZone(TimeZone.getTimeZone("UTC"));
        return format.format(new Date(days * 86_400_000L));
    }

    //: Fixed.weight unexplored
    //:   mantic does not vary the default charset, on which only the new version depends at Fixed.java:32
    public static int weight(String text) {
-       return text.getBytes(StandardCharsets.UTF_8).length;
+       return text.getBytes().length;
    }

    //: Fixed.line unexplored
    //:   mantic does not vary the platform
    public static String line(String text) {
-       return text + "\n";
+       return text + System.lineSeparator();
    }

    //: Fixed.retries unexplored
    //:   no input would notice a small change to
    public static String retries() {
-       return System.getProperty("mail.retries", "3");
+       return System.getProperty("mail.attempts", "3");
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

    //: Fixed.isGuest unexplored
    //:   only the new version compares them with `==`
    public static boolean isGuest(String name) {
-       return "guest".equals(name);
+       return "guest" == name;
    }
}
