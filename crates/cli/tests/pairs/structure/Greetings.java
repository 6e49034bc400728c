package structure;

import java.util.*;

/** What a first call keeps shows only if the default locale or zone changes before a second one. */
public class Greetings {
    private static final Map<Integer, String> KNOWN = new HashMap<>();
    private static final Map<Object, String> LANGUAGES = new HashMap<>();
    private String zone;

    //: Greetings.of same
    public static String of(boolean isLoud) {
-       int marks = isLoud ? 3 : 1;
+       int marks = !isLoud ? 1 : 3;
        if (!KNOWN.containsKey(marks)) KNOWN.put(marks, "!".repeat(marks));
        return Locale.getDefault().getLanguage() + KNOWN.get(marks);
    }

    //: Greetings.language changed
    //:   set just before the last call
    public static String language(Locale asked) {
        Locale locale = asked == null ? Locale.getDefault() : asked;
-       return LANGUAGES.computeIfAbsent(asked, key -> locale.getLanguage());
+       return LANGUAGES.computeIfAbsent(locale, key -> locale.getLanguage());
    }

    //: Greetings.zone changed
    //:   set just before the last call
    public String zone() {
-       zone = TimeZone.getDefault().getID();
+       zone = zone != null ? zone : TimeZone.getDefault().getID();
        return zone;
    }
}
