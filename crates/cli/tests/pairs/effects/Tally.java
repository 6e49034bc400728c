package effects;

public class Tally {
    private int count;

    //: Tally.add changed
    public Tally add(int more) {
        count += more;
-       return this;
+       Tally copy = new Tally();
+       copy.count = count;
+       return copy;
    }

    public int count() {
        return count;
    }
}
