package effects;

import java.util.concurrent.*;
import java.util.function.*;

public class Outcomes {
    public static class Denied extends RuntimeException {
        public final boolean mayRetry;

        public Denied(boolean mayRetry) {
            this.mayRetry = mayRetry;
        }
    }

    //: Outcomes.enter changed
    //:   its exception has another mayRetry
    public static int enter(int age) {
-       if (age < 18) throw new Denied(true);
+       if (age < 18) throw new Denied(false);
        return age;
    }

    //: Outcomes.later changed
    //:   another cause
    public static CompletableFuture<String> later() {
-       return CompletableFuture.failedFuture(new TimeoutException());
+       return CompletableFuture.failedFuture(new InterruptedException());
    }

    //: Outcomes.usage changed
    //:   prints something else
    public static void usage() {
-       System.out.println("usage: pack FILE");
+       System.out.println("usage: pack");
    }

    //: Outcomes.cancel changed
    //:   now leaves the thread interrupted
    public static void cancel() {
+       Thread.currentThread().interrupt();
    }

    //: Outcomes.report changed
    //:   passes a callback another second argument
    public static void report(int done, ObjIntConsumer<String> progress) {
-       progress.accept("done", done);
+       progress.accept("done", done / 2);
    }

    //: Outcomes.doubled changed
    //:   asks a supplier more often
    public static int doubled(IntSupplier ticket) {
-       return 2 * ticket.getAsInt();
+       return ticket.getAsInt() + ticket.getAsInt();
    }
}
