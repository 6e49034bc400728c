package services;

import java.util.concurrent.*;

/** Answers that another thread completes. */
public class Later {
    //: Later.price changed
    //:   isDone()
    public static CompletableFuture<Integer> price(int count) {
-       return CompletableFuture.supplyAsync(() -> count > 10 ? 9 : 10);
+       return CompletableFuture.supplyAsync(() -> count > 20 ? 9 : 10);
    }

    public interface Clockwork {
        void schedule(Runnable task, long millis);
    }

    public interface Bell {
        void ring(int times);
    }

    //: Later.wake changed
    //:   ring
    public static void wake(Clockwork clockwork, Bell bell, boolean isWeekend) {
-       clockwork.schedule(() -> bell.ring(3), 60_000);
+       clockwork.schedule(() -> bell.ring(isWeekend ? 1 : 3), 60_000);
    }

    //: Later.label same
    public static CompletableFuture<String> label(int count) {
-       return CompletableFuture.supplyAsync(() -> "#" + count);
+       return CompletableFuture.supplyAsync(() -> count).thenApply(it -> "#" + it);
    }

    //: Later.queued changed
    public static Future<String> queued(boolean isUrgent) throws Exception {
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        String name = timer.submit(() -> "job").get();
-       Future<String> result = timer.schedule(() -> isUrgent ? name + "!" : name, 5, TimeUnit.MILLISECONDS);
+       Future<String> result = timer.schedule(() -> name, 5, TimeUnit.MILLISECONDS);
        return result;
    }
}
