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
