package values;

import java.util.Locale;

public class Texts {
    //: Texts.anyEmpty changed
    //:   removed words == null || words.length == 0 ==> result
    //:   added words == null || words.length == 0 ==> !result
    public static boolean anyEmpty(String... words) {
-       if (words == null || words.length == 0) return true;
+       if (words == null || words.length == 0) return false;
        for (String word : words) {
            if (word == null || word.isEmpty()) return true;
        }
        return false;
    }

    //: Texts.keyword changed
    //:   values.Texts.keyword("volatile"): false -> true
    public static boolean keyword(String word) {
        switch (word) {
            case "class":
+           case "volatile":
                return true;
            default:
                return false;
        }
    }

    //: Texts.length changed
    //:   : 2 -> 1
    public static int length(String text) {
-       return text.length();
+       return text.codePointCount(0, text.length());
    }

    //: Texts.number changed
    public static int number(String text) {
-       return Integer.parseInt(text);
+       return Integer.decode(text);
    }

    //: Texts.quoted changed
    //:   values.Texts.quoted("\"")
    public static String quoted(String text) {
-       return text;
+       return escape(text);
    }

+   private static String escape(String text) {
+       return text.replace("\"", "\\\"");
+   }

    //: Texts.isPartNumber changed
    public static boolean isPartNumber(String text) {
-       return text.matches("[A-Z]{2}-\\d{4}");
+       return text.matches("[A-Z]{2}-\\d{4,5}");
    }

    private static final java.util.regex.Pattern RANGE =
        java.util.regex.Pattern.compile(String.format("%s to %<s by %<s", "v\\d\\.\\d"));

    //: Texts.step changed
    public static int step(String range) {
-       return RANGE.matcher(range).matches() ? 1 : 0;
+       return RANGE.matcher(range).matches() ? 2 : 0;
    }

    //: Texts.units changed
    public static java.util.Set<String> units() {
-       return java.util.Set.of("m", "s", "kg");
+       return java.util.Set.of("m", "s", "kg", "A");
    }

    //: Texts.reordered same
    public static java.util.Set<String> reordered() {
-       return java.util.Set.of("m", "s");
+       return java.util.Set.of("s", "m");
    }

    //: Texts.streamed same
    public static java.util.stream.Stream<String> streamed(String text) {
-       return java.util.Arrays.asList(text).stream();
+       return java.util.stream.Stream.of(1).map(one -> text);
    }

    //: Texts.complaint same
    public static RuntimeException complaint(String id) {
-       return new IllegalStateException("no " + id);
+       return new IllegalStateException("unknown " + id);
    }

    //: Texts.shout same
    public static String shout(String text) {
-       return new StringBuilder().append(text.toUpperCase(Locale.ROOT)).append('!').toString();
+       return text.toUpperCase(Locale.ROOT) + "!";
    }

    //: Texts.tidy changed
    //:   return array;
    public static void tidy(char[] letters) {
+       java.util.Arrays.sort(letters);
    }

    //: Texts.copy changed
    //:   == array;: true -> false
    public static char[] copy(char[] letters) {
-       return letters;
+       return letters == null ? null : letters.clone();
    }
}
