package unearned;

import java.util.*;
import java.util.concurrent.ConcurrentHashMap;

public class Shared {
    //: Shared.<init> unexplored
    //:   only the old version keeps a thread-safe object
-   private final Map<Integer, Integer> counts = new ConcurrentHashMap<>();
+   private final Map<Integer, Integer> counts = new HashMap<>();

    public int count(int key) {
        return counts.merge(key, 1, Integer::sum);
    }
}
