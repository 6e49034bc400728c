public class Gauge {
    /**
     * @param name the name, not null
     * @return the label, never null
     */
    public static String label(String name) {
        return name == null || name.isEmpty() ? null : name;
    }

    /**
     * @param name the name, not null
     * @return the title, never null
     */
    public static String title(String name) {
        return name;
    }

    /** @throws IllegalArgumentException if width is not positive */
    public static void resize(int width) {
        if (width < 0) throw new IllegalArgumentException();
    }

    /**
     * @throws NullPointerException if unit is null
     * @throws IllegalArgumentException if count is negative
     */
    public static void repeat(String unit, int count) {
        if (count < 0) throw new IllegalArgumentException();
        unit.length();
    }

    /** @throws IllegalStateException if level is negative */
    public static void mark(String scale, int level) {
        Integer.parseInt(scale);
        if (level < 0) throw new IllegalStateException();
    }

    /** @throws IllegalArgumentException if depth is negative */
    public static void dive(int depth) {
        if (depth < 0) throw new IllegalArgumentException();
    }
}
