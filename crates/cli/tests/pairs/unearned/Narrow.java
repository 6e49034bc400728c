package unearned;

public class Narrow {
    /** It differs only for an array of a class that no search would try. */
    //: Narrow.count unexplored
    //:   only the old version depends on the class of an array
    public static int count(Object[] items) {
-       if (items.getClass().getComponentType().getName().hashCode() == 47110815) return -1;
        return items.length;
    }

    /** It does the like in the new version, but the other's code did not move here. */
    //: Narrow.kind changed
    public static String kind(int[] items) {
-       return "numbers";
+       return items.getClass().getComponentType().getName();
    }
}
