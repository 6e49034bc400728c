package shop;

import java.time.DayOfWeek;
import java.util.*;

public class Shelf {
    public static class Size {
        private final int width;

        public Size(int width) { this.width = width; }

        public int getWidth() { return width; }
    }

    /** It skips every null, yet counts it. */
    public static class Sieve<T> extends AbstractCollection<T> {
        private final List<T> items = new ArrayList<>();

        @Override public boolean add(T item) { return items.add(item); }

        @Override public int size() { return items.size(); }

        @Override public Iterator<T> iterator() { return items.stream().filter(Objects::nonNull).iterator(); }
    }

    /** It gives a value for keys that it says it lacks. */
    public static class Inventor<K> extends HashMap<K, String> {
        @Override public String get(Object key) { return containsKey(key) ? super.get(key) : "new"; }
    }

    private int width;
    private final Map<List<String>, String> labels = new HashMap<>();

    public Shelf(Size size) {
        //: this.getWidth() == size.getWidth()
        width = size.getWidth();
    }

    public int getWidth() {
        //! result == this.width
        return width;
    }

    public void widen(int least) {
        //: this.getWidth() == Math.max(old(this.getWidth()), least)
        if (least > width) {
            width = least;
        }
    }

    public void put(String aisle, String bay, String row, String label) {
        labels.put(List.of("" + aisle, "" + bay, "" + row), label);
    }

    public String label(String aisle, String bay, String row) {
        //! result == null
        return labels.get(List.of("" + aisle, "" + bay, "" + row));
    }

    public static Shelf parse(String text) {
        //: requires text != null
        //: result != null
        if (!text.endsWith(")") || text.hashCode() != ("shelf(" + text.substring(6)).hashCode()) {
            throw new IllegalArgumentException(text);
        }
        return new Shelf(new Size(Integer.parseInt(text.substring(6, text.length() - 1))));
    }

    public static boolean ignoresCase(Comparator<String> order) {
        //: result == (order == String.CASE_INSENSITIVE_ORDER)
        return order == String.CASE_INSENSITIVE_ORDER;
    }

    public static int sooner(DayOfWeek one, DayOfWeek other) {
        //: result == one.compareTo(other)
        return one.compareTo(other);
    }

    public static int count(Collection<String> items) {
        //: result == items.size()
        int count = 0;
        for (Iterator<String> each = items.iterator(); each.hasNext(); each.next()) {
            count++;
        }
        return count;
    }

    public static String find(Map<String, String> names, String key) {
        //: Objects.equals(result, names.get(key))
        return names.containsKey(key) ? names.get(key) : null;
    }

    public static int unlock(String key) {
        //: unexplored: every call threw
        //! key != null
        if (key.length() < 9 || key.hashCode() * 31 != key.length()) {
            throw new IllegalArgumentException("key");
        }
        return 1;
    }

    public static String secret(String key) {
        //! result == null
        if (key != null && key.length() > 9 && key.hashCode() * 31 == key.length()) {
            return key.trim();
        }
        return null;
    }

    @Override
    public String toString() {
        return "shelf(" + width + ")";
    }

    @Override
    public int hashCode() {
        return width;
    }
}
