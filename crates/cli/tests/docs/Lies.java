import java.util.*;

/** Each `//:` line has what the call gives that shows a comment to be wrong. The other comments are right. */
public class Lies {
    private final List<String> items = new ArrayList<>();

    public void add(String item) { items.add(Objects.requireNonNull(item)); }
    public boolean isEmpty() { return items.isEmpty(); }
    public int size() { return items.size(); }

    //: other throws java.lang.IllegalStateException
    /** @throws IllegalArgumentException if count is negative */
    public static void other(int count, boolean isLoud) { if (count < 0) throw new IllegalStateException(); }

    //: loose throws java.lang.IllegalStateException
    /** @throws IllegalArgumentException on a silly count */
    public static void loose(int count) { if (count < 0) throw new IllegalStateException(); }

    /** @throws IllegalArgumentException on a silly count */
    public static void looseButRight(int count) { if (count < 0) throw new NumberFormatException(); }

    //: misnamed throws java.lang.NullPointerException
    /** @throws IllegalArgumentException where the caption turns out missing */
    public static int misnamed(String title) { return Objects.requireNonNull(title).length(); }

    /** @throws ClassCastException where the key is of a silly type */
    public static String cast(Object key) { return (String) Objects.requireNonNull(key); }

    /** @throws ArithmeticException where the year is far off */
    public static int far(Object date, int field) {
        if (!(date instanceof Integer)) throw new ClassCastException();
        return field;
    }

    /**
     * @throws NullPointerException if the texts are null
     * @throws IllegalArgumentException where null turns up deep inside
     */
    public static void inside(String[] texts, int depth) { look(Objects.requireNonNull(texts), depth); }

    private static void look(String[] texts, int depth) {
        for (String text : texts) if (text == null && texts.length == 4711) throw new IllegalArgumentException();
    }

    /** @return the text, '{}' if null array input */
    public static String shown(int[] array) { return array == null ? "{}" : "some"; }

    //: never 0
    /** @throws IllegalArgumentException on a silly count */
    public static int never(int count) { return count * 2; }

    /** @throws IllegalArgumentException on a silly text */
    public static int deep(String text) { return Integer.parseInt(text); }

    //: first throws java.util.NoSuchElementException
    /** @return the first item, or null if this list is empty */
    public String first() { return items.iterator().next(); }

    //: found []
    /** @return what was found, or null where luck fails */
    public static List<String> found(boolean isLucky) { return isLucky ? List.of("x") : List.of(); }

    /** @return what was found, or null where luck fails */
    public static List<String> foundOrNull(boolean isLucky) { return isLucky ? List.of() : null; }

    //: inverted false
    /** @return whether the count is a multiple of 3 */
    public static boolean inverted(int count) { return count % 3 != 0; }

    //: at throws java.lang.IndexOutOfBoundsException
    /**
     * @param index must be less than {@code size()}
     * @throws IllegalStateException if this list is empty
     */
    public String at(int index) { return items.get(index); }
}
