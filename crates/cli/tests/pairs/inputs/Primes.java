package inputs;

/** Its first object takes more steps than a call gets, and a table that is half filled breaks all later ones. */
public class Primes {
    private static boolean[] composite;
    private static int[] counts;
    private final int below;

    public Primes(byte limit) {
        if (composite == null) {
            composite = new boolean[100_000];
            for (int i = 2; i < composite.length; i++) for (int j = 2 * i; j < composite.length; j += i) composite[j] = true;
            counts = new int[256];
            for (int i = 2; i < counts.length; i++) counts[i] = counts[i - 1] + (composite[i] ? 0 : 1);
        }
        below = counts[limit & 255];
    }

    //: Primes.hasAtLeast changed
    public boolean hasAtLeast(int count) {
-       return below >= count;
+       return below > count;
    }
}
