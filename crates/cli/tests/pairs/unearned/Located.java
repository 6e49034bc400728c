package unearned;

/** Each version has its classes in a place of its own, which is no change. */
public class Located {
    //: Located.describe unexplored
    //:   where its classes lie
    public static String describe(int size) {
-       return size * 2 + " at " + Located.class.getResource("Located.class");
+       return size + size + " at " + Located.class.getResource("Located.class");
    }
}
