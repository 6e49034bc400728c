package unearned;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.IntSupplier;
import java.util.function.ObjIntConsumer;

/** Differences that a caller can see, and no witness shows. */
public class Unshown {
    public static class Denied extends RuntimeException {
        public final boolean mayRetry;

        public Denied(boolean mayRetry) {
            this.mayRetry = mayRetry;
        }
    }

    public static class Headers {
        private final Map<String, String> all;

        private Headers(Map<String, String> all) {
            this.all = all;
        }

        public static Headers none() {
            return new Headers(new HashMap<>());
        }

        //: Unshown.Headers.copy unexplored
        //:   seems to give a shared object in one version and a copy in the other
        public Headers copy() {
-           return new Headers(new HashMap<>(all));
+           return new Headers(all);
        }

        public void put(String name, String value) {
            all.put(name, value);
        }
    }

    //: Unshown.enter unexplored
    //:   `Unshown.enter(0)` seems to throw an exception with other fields
    public static int enter(int age) {
-       if (age < 18) throw new Denied(true);
+       if (age < 18) throw new Denied(false);
        return age;
    }

    //: Unshown.later unexplored
    //:   another cause
    public static CompletableFuture<String> later() {
-       return CompletableFuture.failedFuture(new TimeoutException());
+       return CompletableFuture.failedFuture(new InterruptedException());
    }

    //: Unshown.usage unexplored
    //:   seems to print something else
    public static void usage() {
-       System.out.println("usage: pack FILE");
+       System.out.println("usage: pack");
    }

    //: Unshown.cancel unexplored
    //:   seems to leave the thread interrupted
    public static void cancel() {
+       Thread.currentThread().interrupt();
    }

    //: Unshown.report unexplored
    //:   seems to call its callbacks with other values
    public static void report(int done, ObjIntConsumer<String> progress) {
-       progress.accept("done", done);
+       progress.accept("done", done / 2);
    }

    //: Unshown.doubled unexplored
    //:   seems to ask a supplier more often
    public static int doubled(IntSupplier ticket) {
-       return 2 * ticket.getAsInt();
+       return ticket.getAsInt() + ticket.getAsInt();
    }
}
