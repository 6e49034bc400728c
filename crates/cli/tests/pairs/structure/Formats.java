package structure;

import java.util.*;

public class Formats {
    /** It forgives what is malformed, and `<='` would be the shortest witness. */
    //: Formats.readXml changed
    //:   a='a' b=\"\"/>")
    public static List<String> readXml(String xml) {
        List<String> values = new ArrayList<>();
        for (int at = xml.indexOf('='); at >= 0 && at + 1 < xml.length(); at = xml.indexOf('=', at + 1)) {
            char quote = xml.charAt(at + 1);
-           if (quote == '"' || quote == '\'') values.add(xml.substring(xml.indexOf('<') + 1, xml.length()));
+           if (quote == '"') values.add(xml.substring(xml.indexOf('<') + 1, xml.length()));
        }
        return values;
    }

    //: Formats.millis changed
    public static long millis(String layout, String text) throws java.text.ParseException {
        java.text.SimpleDateFormat format = new java.text.SimpleDateFormat(layout, Locale.ROOT);
        format.setTimeZone(TimeZone.getTimeZone("UTC"));
        format.setLenient(false);
        long millis = format.parse(text).getTime();
-       return millis;
+       return layout.length() > 8 && millis % 1000 != 0 ? millis / 1000 * 1000 : millis;
    }
}
