public class Purse {
    //: take broken amount < 0
    /** @throws IllegalArgumentException if the amount is negative */
    public static int take(int amount) {
-       if (amount < 0) throw new IllegalArgumentException();
+       if (amount < 0) throw new IllegalStateException();
        return amount;
    }

    //: label held result != null
    /** @return the label, never null */
    public static String label(int coins) {
-       return coins == 0 ? null : "coins";
+       return coins == 0 ? "none" : "coins";
    }

    /** @return the name, never null */
    public static String name(int coins) {
-       return "purse";
+       return "wallet";
    }

    /** @return the owner, never null */
    public static String owner(int coins) {
-       return coins > 5 ? null : "me";
+       return coins > 5 ? null : "you";
    }

-   /** @throws IllegalArgumentException if the count is negative */
+   /** @return the count */
    public static int add(int count) {
-       if (count < 0) throw new IllegalArgumentException();
        return count;
    }

    /**
     * @param parts must be positive
     * @return the share, never negative
     */
    public static int share(int parts) {
-       return parts > 0 ? 100 / parts : 0;
+       return parts > 0 ? 100 / parts : -1;
    }

    public interface Sized {
        /** @return the size, never negative */
        int size();
    }

    //: size broken result >= 0
    public static class Pocket implements Sized {
-       public int size() { return 0; }
+       public int size() { return -1; }
    }
}
