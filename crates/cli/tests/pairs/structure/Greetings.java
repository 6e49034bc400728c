package structure;

import java.util.*;

public class Greetings {
    private static final Map<Integer, String> KNOWN = new HashMap<>();

    //: Greetings.of same
    //:   not tried with the default locale or zone changing between calls
    public static String of(boolean isLoud) {
-       int marks = isLoud ? 3 : 1;
+       int marks = !isLoud ? 1 : 3;
        if (!KNOWN.containsKey(marks)) KNOWN.put(marks, "!".repeat(marks));
        return Locale.getDefault().getLanguage() + KNOWN.get(marks);
    }
}
