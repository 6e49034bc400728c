package structure;

/** Only the wrapper's code names the value that shows the edit. */
public class Siblings {
    //: Siblings.digest changed
    //:   "north-west"
    public static int digest(String name) {
        return mixed(name);
    }

    //: Siblings.welcome changed
    public static int welcome(String name) {
        return name.equals(Greetings.region()) ? digest(name) : 0;
    }

    private static int mixed(String name) {
        int hash = java.util.Arrays.hashCode(name.getBytes());
-       return hash;
+       return java.util.List.of(-991819720).indexOf(hash) + 1 + hash;
    }

    static class Greetings {
        static String region() {
            return "north-west";
        }
    }
}
