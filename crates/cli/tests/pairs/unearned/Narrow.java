package unearned;

public class Narrow {
    /** It differs only for equal objects of two classes, in an array of one of them. */
    //: Narrow.search unexplored
    //:   only the old version depends on the class of an array
    public static int search(Object[] items, Object wanted) {
        if (items == null || wanted == null) return -1;
-       if (!items.getClass().getComponentType().isInstance(wanted)) return -1;
        for (int at = 0; at < items.length; at++) {
            if (wanted.equals(items[at])) return at;
        }
        return -1;
    }

    /** It does the like in the new version, but the other's code did not move here. */
    //: Narrow.kind changed
    public static String kind(int[] items) {
-       return "numbers";
+       return items.getClass().getComponentType().getName();
    }
}
