package effects;

import java.time.*;

public class Moments {
    //: Moments.isStale changed
    //:   Instant.now().plusMillis(
    public static boolean isStale(long seenAt) {
-       return System.currentTimeMillis() - seenAt > 1_800_000;
+       return System.currentTimeMillis() - seenAt > 7_200_000;
    }

    //: Moments.due changed
    //:   gives another time, in days from now
    //:   14 -> 30
    public static LocalDate due() {
-       return LocalDate.now().plusDays(14);
+       return LocalDate.now().plusDays(30);
    }

    //: Moments.isFast changed
    //:   with -Dmoments.mode=
    public static boolean isFast() {
-       return "fast".equalsIgnoreCase(System.getProperty("moments.mode"));
+       return "fast".equals(System.getProperty("moments.mode"));
    }
}
