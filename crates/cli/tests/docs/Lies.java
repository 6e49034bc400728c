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

    //: helped 0
    /** @throws IllegalArgumentException on a silly count */
    public static int helped(int count) { return twice(count); }

    private static int twice(int count) { return 2 * count; }

    /** @throws IllegalStateException on a silly text */
    public static int rare(String text) { return seldom(text); }

    private static int seldom(String text) {
        if (text.hashCode() * 31 + text.length() == 47110815) throw new IllegalStateException();
        return 0;
    }

    /** @throws IllegalStateException where a subclass thinks so */
    public int hook(int count) { return twice(count); }

    static class Strict extends Lies {
        @Override public int hook(int count) { throw new IllegalStateException(); }
    }

    public static class Refusal extends Exception {
        static Refusal get() { return new Refusal(); }
    }

    //: swapped throws Lies.Refusal
    /** @throws IllegalArgumentException on a silly code */
    public static void swapped(int code) throws Refusal { if (code < 0) throw Refusal.get(); }

    //: coded throws java.nio.charset.IllegalCharsetNameException
    /** @throws java.io.UnsupportedEncodingException on a silly charset */
    public static void coded(String charset) throws java.io.IOException {
        if (!charset.equals("plain")) throw new java.nio.charset.IllegalCharsetNameException(charset);
    }

    /** @throws java.io.UnsupportedEncodingException where a subclass dislikes the charset */
    public void declared(String charset, int size) throws java.io.IOException { items.get(size); }

    //: keyed throws java.lang.NullPointerException
    /** @throws IllegalStateException where the load feels silly or if the key is null */
    public static int keyed(String key, int load) {
        if (load == 3) throw new IllegalStateException();
        return key.length();
    }

    //: optional throws java.lang.NullPointerException
    /** @param label what to show, may be null */
    public static int optional(String label) { return label.length(); }

    /** @param label what to show, may be null */
    public static int trulyOptional(String label, String other) { return label == null ? other.length() : 0; }

    /** @param labels what to show, whose elements may be null */
    public static int holes(String[] labels) { return labels.length; }

    //: boxed null
    /** @return true where luck helps, false otherwise */
    public static Boolean boxed(int luck) { return luck > 0 ? Boolean.TRUE : null; }

    //: packed []
    /** @return the bytes, or null where luck fails */
    public static byte[] packed(boolean isLucky) {
        java.io.ByteArrayOutputStream out = new java.io.ByteArrayOutputStream();
        if (isLucky) out.write(1);
        return out.toByteArray();
    }

    /** @return the mark, or null where luck fails */
    public static String mark(String text) { return markOf(text); }

    private static String markOf(String text) {
        String mark = text.hashCode() * 31 + text.length() == 47110815 ? null : "";
        return mark;
    }

    //: made throws java.lang.IllegalArgumentException
    /** @return a list where luck is found, null where it is not */
    public static List<String> made(String luck) {
        if (luck == null || luck.isEmpty()) throw new IllegalArgumentException();
        return List.of(luck);
    }

    /** @return true where it feels heavier than the load */
    public boolean isHeavier(int load) { return size() > load; }

    //: isLighter false
    /** @return true where it feels heavier than the load */
    public boolean isLighter(int load) { return false; }

    /** @return true where it feels heavier than the load */
    public boolean isHeavierByFar(int load) { return size() / 2 > load; }

    @interface NonNull {}

    public static class Holder {
        private final String name;

        public Holder(String name) { this.name = name; }
        public @NonNull String name() { return name; }
    }

    //: first throws java.util.NoSuchElementException
    /** @return the first item, or null if this list is empty */
    public String first() { return items.iterator().next(); }

    /** @return the first item, or null if this list is empty */
    public String poll() { return items.isEmpty() ? null : items.remove(0); }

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
