import java.util.List;
import java.util.Objects;

public class Guards {
    private int count;

    public Guards(String name) {
        this(name, 1);
    }
    //: <init> NullPointerException name == null

    private Guards(String text, int size) {
        Objects.requireNonNull(text);
        check(size > 0);
    }

    private static void check(boolean isFine) {
        if (!isFine) throw new IllegalArgumentException();
    }

    public void helped(int low, int high) {
        check(low <= high);
    }
    //: helped IllegalArgumentException low > high

    public int afterReturn(List<String> names, int at) {
        if (names == null) return 0;
        if (at >= names.size()) throw new IndexOutOfBoundsException();
        return 1;
    }
    //: afterReturn IndexOutOfBoundsException names != null && at >= names.size()

    public void reassigned(int size) {
        size = Math.abs(size);
        if (size < 0) throw new IllegalArgumentException();
    }

    public void changed(List<String> names) {
        names.clear();
        if (names.isEmpty()) throw new IllegalStateException();
    }

    public void privateState() {
        if (count == 0) throw new IllegalStateException();
    }

    public void afterLoop(int[] values, int limit) {
        for (int value : values) if (value == 0) return;
        if (limit < 0) throw new IllegalArgumentException();
    }

    /** @throws RuntimeException if the moon is out */
    public void documented(int size) {
        if (size < 0) throw new IllegalArgumentException();
    }
    //: documented IllegalArgumentException size < 0

    public void twice(String text) {
        check(text != null && !text.isEmpty());
        Objects.requireNonNull(text);
    }
    //: twice IllegalArgumentException text == null || text.isEmpty()

    public void inTurn(Object key, int size) {
        if (size < 0) throw new IllegalArgumentException();
        if (size > 9) throw new IllegalStateException();
        Objects.requireNonNull(key);
    }
    //: inTurn IllegalArgumentException size < 0
    //: inTurn IllegalStateException size > 9
    //: inTurn NullPointerException size >= 0 && size <= 9 && key == null
}
