package objects;

public class Gauge {
    private int level;

    //: Gauge.fill changed
    public void fill(int amount) {
-       level = amount;
+       level = Math.min(amount, 100);
    }

    //: Gauge.twice changed
    //:   indirectly, by ["objects.Gauge.fill(int)"]
    public long twice() {
-       return level * 2L;
+       return (long) level + level;
    }

    //: Gauge.check changed
    //:   1 -> throws objects.Gauge.1
    //:   throws java.lang.IllegalArgumentException
    public static int check(int amount) {
+       if (amount < 0) throw new IllegalArgumentException() {};
        return 1;
    }
}
