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
