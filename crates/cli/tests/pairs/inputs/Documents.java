package inputs;

import java.math.BigDecimal;
import java.util.*;

public class Documents {
    private static final List<String> TOWNS = new ArrayList<>();

    static {
        for (int i = 0; i < 90; i++) TOWNS.add("town" + i * 7919 % 1000 + "x");
    }

    //: Documents.readXml changed
    //:   <a>0
    public static Object readXml(String text) {
        if (!text.regionMatches(0, "<A>".toLowerCase(Locale.ROOT), 0, 3) || text.indexOf("</a>") != text.length() - 4) return null;
        String value = text.substring(3, text.length() - 4);
+       if (value.matches("0[0-9]")) return "octal";
        return value;
    }

    //: Documents.rank changed
    //:   "town872x"
    public static int rank(String town) {
        int rank = 0;
        while (rank < TOWNS.size() && !town.equals(TOWNS.get(rank))) rank++;
-       return rank / 88;
+       return rank / 89;
    }

    //: Documents.zero changed
    //:   java.math.BigDecimal.class
    public static <T> T zero(Class<T> type) {
-       return type == BigDecimal.class ? type.cast(BigDecimal.ZERO) : null;
+       return type == BigDecimal.class ? type.cast(BigDecimal.ONE) : null;
    }

    // Both edits lie on every path, and each needs a witness.
    //: Documents.cleaned changed
    //:   ("--")
    //:   ("%")
    public static String cleaned(String text) {
-       return String.valueOf(text);
+       return String.valueOf(text).replace("--", "-").replace("%", "");
    }
}
