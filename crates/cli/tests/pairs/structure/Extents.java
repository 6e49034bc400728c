package structure;

import java.util.*;

/** When the versions differ, also where no formula gives the result. */
public class Extents {
    //: Extents.code changed
    //:   exactly when text.matches("0[0-9]+")
    public static Object code(String text) {
        for (char sign : text.toCharArray()) if (sign < '0' || sign > '9') return text;
-       return text.isEmpty() || isPadded(text) ? text : new java.math.BigInteger(text).negate();
+       return text.isEmpty() ? text : new java.math.BigInteger(text).negate();
    }

    private static boolean isPadded(String digits) {
        return new java.math.BigInteger(digits).toString().length() < digits.length();
    }

    //: Extents.checksum changed
    //:   exactly when rounds < 0
    public static String checksum(String text, byte rounds) {
-       return UUID.nameUUIDFromBytes((text + rounds).getBytes()).toString();
+       return UUID.nameUUIDFromBytes((text + (rounds & 255)).getBytes()).toString();
    }

    //: Extents.salted changed
    //:   exactly when true
    public static String salted(int id) {
-       return UUID.nameUUIDFromBytes(("a" + id).getBytes()).toString();
+       return UUID.nameUUIDFromBytes(("b" + id).getBytes()).toString();
    }

    //: Extents.host changed
    //:   link.indexOf('/', 2)
    public static int host(String link) {
-       return link.indexOf('/');
+       return link.indexOf('/', 2);
    }

    //: Extents.hasDash changed
    //:   word.charAt(i) == '-'
    public static boolean hasDash(String word) {
-       for (char sign : word.toCharArray()) if (sign == '-') return true;
+       for (char sign : word.toCharArray()) if (sign == '-' || sign == '_') return true;
        return false;
    }

    //: Extents.fields changed
    //:   when line.
    //:   ";;"
    public static int fields(String line) {
-       return line.replace(";;", ";").hashCode() % 5;
+       return line.hashCode() % 5;
    }
}
