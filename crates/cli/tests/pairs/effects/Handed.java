package effects;

import java.util.List;
import java.util.function.IntSupplier;
import java.util.stream.*;

public abstract class Handed {
    protected abstract int base();

    //: Handed.total changed
    //:   new effects.Handed() { public int base()
    public int total() {
-       return base() + 1;
+       return base() + 2;
    }

    //: Handed.marker changed
    //:   .run();
    public static Runnable marker(List<String> list) {
-       return () -> list.add("x");
+       return () -> list.add("y");
    }

    //: Handed.joiner changed
    //:   .collect(effects.Handed.joiner())
    public static Collector<CharSequence, ?, String> joiner() {
-       return Collectors.joining("+");
+       return Collectors.joining("-");
    }

    //: Handed.retry changed
    //:   attempts[0]++ < 1
    public static int retry(IntSupplier job) {
-       try {
            return job.getAsInt();
-       } catch (RuntimeException once) {
-           return job.getAsInt();
-       }
    }
}
