package effects;

public class Statics {
    private static int ticket;

    //: Statics.reset changed
    //:   reset(); return effects.Statics.next();: 1 -> 2
    public static void reset() {
-       ticket = 0;
+       ticket = 1;
    }

    //: Statics.next changed
    //:   indirectly, by ["effects.Statics.reset()"]
    public static int next() {
-       return ++ticket;
+       ticket += 1;
+       return ticket;
    }
}
