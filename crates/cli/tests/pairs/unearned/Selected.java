package unearned;

/** A near miss of either number is noticed, and yet the two hardly ever give different answers. */
public class Selected {
    //: Selected.isSameBucket unexplored
    //:   only passes another number to `part`
    public static boolean isSameBucket(long a, long b) {
-       return part(a, 10) == part(b, 10);
+       return part(a, 20) == part(b, 20);
    }

    private static long part(long value, int kind) {
        if (kind == 10) return value;
        if (kind == 20) return Long.toString(value * 0x9E3779B97F4A7C15L).hashCode() * 31L + Long.hashCode(value * 77);
        throw new IllegalArgumentException();
    }
}
