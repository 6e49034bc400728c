package flaky;

import java.time.*;
import java.util.*;

public class Chance {
    private static int counter;
    private static final Random SHARED = new Random();

    private enum Colour { RED, GREEN, BLUE }

    //: Chance.clock changed
    //:   Chance.clock(): 1750248000000 -> 1750248000001
    public static long clock() {
-       return System.currentTimeMillis();
+       return System.currentTimeMillis() + 1;
    }

    //: Chance.today changed
    public static String today() {
-       return LocalDate.now().toString();
+       return LocalDate.now().plusDays(1).toString();
    }

    //: Chance.sameClock same
    public static long sameClock() {
-       return new Date().getTime();
+       return Instant.now().toEpochMilli();
    }

    //: Chance.coin flaky
    public static boolean coin() {
-       return Math.random() < 0.5;
+       return Math.random() >= 0.5;
    }

    //: Chance.die changed
    //:   0 to 5 -> 1 to 6
    public static int die() {
-       return SHARED.nextInt(6);
+       return SHARED.nextInt(6) + 1;
    }

    //: Chance.id flaky
    public static String id() {
-       return UUID.randomUUID().toString();
+       return "id-" + UUID.randomUUID();
    }

    //: Chance.identity flaky
    public static int identity() {
-       return new Object().hashCode();
+       return new Object().hashCode() + 1;
    }

    //: Chance.label flaky
    public static String label() {
-       return "a " + new Object();
+       return "a ".concat(new Object().toString());
    }

    //: Chance.next changed
    //:   Chance.next(): 0 -> 1
    public static int next() {
-       return counter++;
+       return ++counter;
    }

    //: Chance.anyOf flaky
    public static String anyOf() {
-       return Set.of("a", "b", "c").iterator().next();
+       return Set.of("a", "b", "c").iterator().next() + "!";
    }

    //: Chance.anyColour flaky
    public static String anyColour() {
-       return new HashSet<>(List.of(Colour.values())).toString();
+       return new HashSet<>(List.of(Colour.values())) + "!";
    }

    //: Chance.logged changed
    //:   flaky.Chance.logged(0): 0 -> 1
    public static int logged(int n) {
        System.out.println(System.nanoTime() + " " + Math.random());
-       return n;
+       return n + 1;
    }

    // No call finds what the one before it has set, and so none can tell the two locales apart.
    //: Chance.meddle unexplored
    //:   no input would notice a fault
    public static String meddle() {
        String before = Locale.getDefault() + System.getProperty("flaky.meddled");
-       Locale.setDefault(Locale.GERMANY);
+       Locale.setDefault(Locale.GERMAN);
        System.setProperty("flaky.meddled", "yes");
        return before;
    }
}
