package survival;

import java.util.concurrent.*;

public class Backlog {
    private static final BlockingQueue<String> LINES = new ArrayBlockingQueue<>(100);

    // One call never waits. The queue is full only after many, and sooner in the old version.
    //: Backlog.twice unexplored
    public static int twice(int n) throws InterruptedException {
        LINES.put("called");
-       LINES.put("doubling");
        return 2 * n;
    }
}
