package values;

public class Numbers {
    //: Numbers.LIMIT changed
    //:   values.Numbers.LIMIT: 10 -> 20
-   public static final int LIMIT = 10;
+   public static final int LIMIT = 20;

-   private static final int[] DAYS = {31, 28, 31};
+   private static final int[] DAYS = {31, 29, 31};

    //: Numbers.days changed
    //:   values.Numbers.days(1): 28 -> 29
    public static int days(int month) {
        return DAYS[month];
    }

    //: Numbers.isAdult changed
    //:   values.Numbers.isAdult(18): false -> true
    public static boolean isAdult(int age) {
-       return age > 18;
+       return age >= 18;
    }

    //: Numbers.computed changed
    //:   values.Numbers.computed(271828): 0 -> 1
    public static int computed(int x) {
+       if (x + 100000 == 371828) return 1;
        return 0;
    }

    //: Numbers.middle changed
    public static int middle(int low, int high) {
        if (low < 0 || high < low) throw new IllegalArgumentException();
-       return (low + high) / 2;
+       return low + (high - low) / 2;
    }

    //: Numbers.larger changed
    public static double larger(double a, double b) {
-       return a > b ? a : b;
+       return Math.max(a, b);
    }

    //: Numbers.rounded changed
    //:   values.Numbers.rounded(0.5): 1.0 -> 0.0
    //:   values.Numbers.rounded(-0.0): 0.0 -> -0.0
    public static double rounded(double amount) {
        if (!(amount >= 0 && amount < 1000)) throw new IllegalArgumentException();
-       return Math.round(amount);
+       return Math.rint(amount);
    }

    //: Numbers.twoFaults changed
    //:   -> throws java.lang.ArithmeticException
    //:   values.Numbers.twoFaults(7): 7 -> 8
    //:   added n < 0 throws java.lang.ArithmeticException
    public static int twoFaults(int n) {
+       if (n < 0) throw new ArithmeticException();
+       if (n == 7) return 8;
        return n;
    }

    //: Numbers.boxed changed
    //:   java.lang.Integer -> java.lang.Long
    public static Number boxed(int n) {
-       return Integer.valueOf(n);
+       return Long.valueOf(n);
    }

    //: Numbers.refactored same
    public static int refactored(int[] values) {
-       int total = 0;
-       for (int i = 0; i < values.length; i++) total += values[i];
-       return total;
+       return java.util.Arrays.stream(values).sum();
    }

    //: Numbers.reworded same
    public static int reworded(int n) {
-       if (n < 0) throw new IllegalArgumentException("negative");
+       if (n < 0) throw new IllegalArgumentException("must not be negative: " + n);
        return n;
    }

    //: Numbers.outOfReach unexplored
    //:   no input ran the changed code at Numbers.java:
    public static int outOfReach(long seed) {
+       if (new java.util.UUID(seed, seed).toString().equals("no identifier looks like this")) {
+           return -1;
+       }
        return 0;
    }

    //: Numbers.equalBytecode same
    public static int equalBytecode(int n) {
        if (n < 0) throw new IllegalArgumentException();
-       else return n;
+
+       return n;
    }

    //: Numbers.gone removed
-   public static void gone() {}

    //: Numbers.fresh added
+   public static void fresh() {}
}
