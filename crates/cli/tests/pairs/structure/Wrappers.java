package structure;

/** The difference needs equal objects of two classes, which only the edited overload has the calls to find. */
public class Wrappers {
    //: Wrappers.find changed
    public static int find(Object[] items, Object wanted) {
        return search(items, wanted, 0);
    }

    //: Wrappers.search changed
    public static int search(Object[] items, Object wanted, int start) {
        if (items == null || wanted == null) return -1;
-       if (!items.getClass().getComponentType().isInstance(wanted)) return -1;
        for (int at = Math.max(start, 0); at < items.length; at++) {
            if (wanted.equals(items[at])) return at;
        }
        return -1;
    }
}
