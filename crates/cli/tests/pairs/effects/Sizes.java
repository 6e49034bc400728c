package effects;

import java.util.*;

public class Sizes {
    private final Deque<Integer> steps = new ArrayDeque<>();

    //: Sizes.record changed
    //:   for (int i = 0; i < 
    public void record(int step) {
        steps.push(step);
-       if (steps.size() > 80) steps.removeLast();
+       if (steps.size() > 40) steps.removeLast();
    }

    //: Sizes.depth changed
    //:   indirectly, by ["effects.Sizes.record(int)"]
    public int depth() {
        return steps.size();
    }
}
