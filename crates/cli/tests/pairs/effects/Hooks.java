package effects;

import java.util.concurrent.CompletableFuture;

public abstract class Hooks {
    private long lastMillis = -1;

    protected boolean isOpen() {
        return true;
    }

    protected void onRefusal() {}

    //: Hooks.enter changed
    //:   public boolean isOpen() { return false; }
    public boolean enter() {
        if (isOpen()) return true;
-       onRefusal();
        return false;
    }

    //: Hooks.isDue changed
    //:    later
    public boolean isDue() {
        long before = lastMillis;
        lastMillis = System.currentTimeMillis();
-       return before < 0 || lastMillis - before > 3_000;
+       return before < 0 || lastMillis - before > 3_000_000;
    }

    //: Hooks.orNone changed
    //:   failedFuture(
    public static CompletableFuture<String> orNone(CompletableFuture<String> name) {
-       return name.exceptionally(failure -> "none");
+       return name.thenApply(it -> it);
    }

    //: Hooks.lengths changed
    //:   throws java.lang.IllegalStateException
    public static java.util.stream.Stream<Integer> lengths(boolean isStrict) {
        return java.util.stream.Stream.of("").map(name -> {
+           if (isStrict) throw new IllegalStateException();
            return name.length();
        });
    }
}
