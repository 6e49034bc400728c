import java.util.*;

public abstract class Stock {
    public static final int MAX_SIZE = 9;
    public int level;
    int hidden;

    public static native boolean isSorted(int[] values);
    public abstract int size();
    public abstract boolean remove(Object item);
    protected abstract int secret();

    /** @return for a String, a long[], a List[], 1e-9, 0xFF, 3000000000L, "x", 'c', 2, 2.5 and Integer.MAX_VALUE: the max size, if sorted */
    public abstract boolean take(int n, double d, Object o, int[] xs, List<String> names, Map<String, Stock> byName);
    //: legal result == (n > 0 && d <= 2.5)
    //: legal (n < 0 ==> !result) && (o == null ==> this.size() == 0)
    //: legal result ? n + 1 < this.level * 2 : -n >= (~n & 1) >>> 2
    //: legal result == (Math.abs(n - 1) < Stock.MAX_SIZE || n == Integer.MAX_VALUE)
    //: legal this.size() == old(this.size()) + xs[n - 1]
    //: legal result == (o instanceof String && ((String) o).startsWith("x"))
    //: legal result == (o.getClass() != String.class && o != this)
    //: legal result == names.stream().anyMatch(s -> xs.stream().allMatch(x -> s.charAt(x) != 'c'))
    //: legal result == byName.values().stream().noneMatch(s -> s.size() > n)
    //: legal result == forall(i, 1, xs.length, xs[i - 1] <= xs[i])
    //: legal result == (near(d, sum(i, 0, n, xs[i])) && Stock.isSorted(xs) && !Double.isNaN(d))
    //: legal result == (o instanceof long[] && ((long[]) o).length > 0xFF || o instanceof java.util.List[])
    //: legal result ? (d < 1e-9 ? n : 1 + n) < 3000000000L : false
    //: illegal null result == (n == null)
    //: illegal < result == (o < 1)
    //: illegal 1 result == (o == 1)
    //: illegal .hidden this.hidden > 0
    //: illegal .secret() this.secret() > 0
    //: illegal .remove( result == this.remove(o)
    //: illegal .take( result == this.take(n, d, o, xs, names, byName)
    //: illegal d result == (xs[d] > 0)
    //: illegal ) result == names.get(o).isEmpty()
    //: illegal ) result == (o.getClass().getAnnotation(xs.getClass()) != null)
    //: illegal 7 result == (n > 7)
    //: illegal ; this.size() + 1
    //: illegal ; n > 0
    //: illegal ; this.level == this.level
}
