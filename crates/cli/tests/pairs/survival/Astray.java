package survival;

import java.math.BigInteger;
import java.util.*;
import java.util.concurrent.*;

public class Astray {
    //: Astray.exit changed
    //:   survival.Astray.exit(1): 1 -> 2
    public static int exit(int n) {
        if (n < 0) System.exit(n);
        if (n == 0) Runtime.getRuntime().halt(1);
-       return n;
+       return n + 1;
    }

    //: Astray.newExit changed
    //:   has another exit status : Astray.newExit(3);
    public static int newExit(int n) {
+       if (n == 3) System.exit(0);
        return n;
    }

    //: Astray.loop exhausted
    //:   survival.Astray.loop(5): 5 -> <runs out of steps>
    public static int loop(int n) {
+       while (n == 5) {
+           try {
+               n = Math.abs(n);
+           } catch (Throwable ignored) {
+           }
+       }
        return n;
    }

    //: Astray.plods exhausted
    //:   survival.Astray.plods(77): 77 -> <runs out of steps>
    public static int plods(int n) {
+       while (n == 77) String.format("%d", n);
        return n;
    }

    //: Astray.heap exhausted
    //:   only the new version runs out of heap
    public static int heap(boolean greedy) {
+       List<long[]> hoard = new ArrayList<>();
+       while (greedy) hoard.add(new long[1 << 20]);
        return 0;
    }

    public static class Cache {
        private static final List<byte[]> KEPT = new ArrayList<>();

        private Cache() {}

        //: Astray.Cache.leaks same
        public static int leaks(int n) {
            KEPT.add(new byte[2000]);
-           return n * 2;
+           return n + n;
        }
    }

    //: Astray.stack exhausted
    //:   only the old version overflows the stack
    public static int stack(boolean deep) {
-       return deep ? stack(true) + 1 : 0;
+       return 0;
    }

    //: Astray.waits exhausted
    //:   only the new version waits for ever
    public static int waits(boolean patient) throws InterruptedException {
+       if (patient) new CountDownLatch(1).await();
        return 0;
    }

    // It ends, so it is not exhausted, but how long a call waits is not compared.
    //: Astray.lingers unexplored
    public static int lingers(boolean patient) throws InterruptedException {
+       if (patient) new CountDownLatch(1).await(400, TimeUnit.MILLISECONDS);
        return 0;
    }

    //: Astray.slower same
    public static long slower(short n) {
-       return Math.max(n, 0) * 10L;
+       long sum = 0;
+       for (int i = 0; i < n * 10; i++) sum++;
+       return sum;
    }

    //: Astray.stray changed
    public static int stray(int n) {
        new Thread(() -> {
            while (true) Math.sqrt(2);
        }).start();
-       return n;
+       return -n;
    }

    //: Astray.pool changed
    public static int pool(int n) throws Exception {
-       return Executors.newFixedThreadPool(1).submit(() -> n).get();
+       return Executors.newFixedThreadPool(1).submit(() -> n + 1).get();
    }

    // The idle threads that one witness leaves must not count against the next.
    //: Astray.pools changed
    public static int pools(int n) {
        ((ThreadPoolExecutor) Executors.newFixedThreadPool(4)).prestartAllCoreThreads();
-       return n;
+       return n + 1;
    }

    //: Astray.morePools changed
    public static int morePools(int n) {
        ((ThreadPoolExecutor) Executors.newFixedThreadPool(4)).prestartAllCoreThreads();
-       return n;
+       return n + 2;
    }

    //: Astray.sleeps changed
    public static int sleeps(int n) throws InterruptedException {
        Thread.sleep(5);
-       return n;
+       return n * 2;
    }

    //: Astray.power changed
    public static int power(int exponent) {
-       return BigInteger.TEN.pow(exponent).signum();
+       return BigInteger.TEN.pow(exponent).negate().signum();
    }

    //: Astray.backtracks exhausted
    //:   only the new version hangs
    public static boolean backtracks(boolean hard) {
+       if (hard) return "a".repeat(80).matches("(.*a){40}b");
        return false;
    }

    //: Astray.reads changed
    //:   on standard input
    public static int reads() throws Exception {
-       return System.in.read();
+       return System.in.read(new byte[1]);
    }

    public static class Broken {
-       private static final int BASE = Integer.parseInt("1");
+       private static final int BASE = Integer.parseInt("one");

        private Broken() {}

        //: Astray.Broken.base changed
        //:   : 1 -> throws java.lang.ExceptionInInitializerError
        public static int base() {
            return BASE;
        }
    }

    public static class AlwaysBroken {
        private static final int BASE = Integer.parseInt("one");

        private AlwaysBroken() {}

        //: Astray.AlwaysBroken.base unexplored
        //:   java.lang.ExceptionInInitializerError
        public static int base() {
-           return BASE;
+           return BASE + 1;
        }
    }
}
