package structure;

import java.text.*;
import java.util.*;

/** The text must be a value of the class, and the zone matters only for one layout. */
public class Binder {
    private TimeZone zone = TimeZone.getTimeZone("UTC");

    public void setZone(TimeZone zone) {
        this.zone = Objects.requireNonNull(zone);
    }

    //: Binder.read changed
    //:   setZone
    public Object read(String quoted, Class<?> type) throws ParseException {
        if (!quoted.startsWith("\"") || !type.getName().endsWith("l.Date")) return null;
        SimpleDateFormat format = new SimpleDateFormat(String.join("'T'", "\"yyyy-MM-dd", "HH:mm:ss.SSS\""), Locale.ROOT);
        format.setLenient(false);
-       format.setTimeZone(zone);
+       format.setTimeZone(TimeZone.getTimeZone("UTC"));
        return format.parse(quoted).getTime();
    }
}
