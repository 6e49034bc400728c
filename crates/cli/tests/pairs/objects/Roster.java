package objects;

import java.util.*;

public class Roster {
    private final List<String> names;

    private Roster(List<String> names) {
        this.names = names;
    }

    //: Roster.of changed
    public static Roster of(List<String> names) {
        List<String> copy = new ArrayList<>(names);
+       copy.removeIf(""::equals);
        return new Roster(copy);
    }

    public void clear() {
-       names.clear();
+       this.names.subList(0, names.size()).clear();
    }

    //: Roster.size changed
    //:   indirectly, by ["objects.Roster.of(java.util.List)"]
    public int size() {
        return names.size();
    }
}
