package structure;

import java.io.*;
import java.util.*;

/** No condition on the parameters tells these changes, but one on a literal of the witness does. */
public class Widened {
    //: Widened.setting changed
    //:   when text.matches("#[0-9]+")
    //:   for "#0"
    public static String setting(Reader in) throws IOException {
        String line = new BufferedReader(in).readLine();
        if (line == null || line.length() < 2 || line.charAt(0) != '#') return line;
-       return line;
+       return line.chars().skip(1).allMatch(c -> c >= '0' && c <= '9') ? line.substring(1) : line;
    }

    public static final class Plan {
        private final java.util.function.IntSupplier seats;

        public Plan(int seats) {
            this.seats = () -> seats;
        }

        //: Widened.Plan.rebate changed
        //:   exactly when x >= 25 && x <= 49 for 
        public String rebate() {
-           return seats.getAsInt() >= 50 ? "team" : "none";
+           return seats.getAsInt() >= 25 ? "team" : "none";
        }
    }

    public static final class Label {
        private java.util.function.Supplier<String> text = () -> "";

        public void rename(String name) {
            text = () -> name;
        }

        //: Widened.Label.joined changed
        //:   exactly when x == null for null
        public String joined() {
-           return new StringBuilder().append(Optional.of(text).map(it -> it.get()).orElse("")).toString();
+           return new StringBuilder().append(Optional.of(text).map(it -> it.get()).orElse("-")).toString();
        }
    }

    public static final class Quota {
        private final int limit;

        public Quota(int limit) {
            this.limit = limit;
        }

        //: Widened.Quota.take changed
        //:   exactly when true for 1
        public boolean take(int count) {
            if (count <= 0) throw new IllegalArgumentException();
-           return count <= limit;
+           return count < limit;
        }
    }

    //: Widened.initial changed
    //:   exactly when letter == 'I'
    public static String initial(char letter) {
-       return letter > 127 ? "" : String.valueOf(letter).toLowerCase(Locale.ROOT);
+       return letter > 127 ? "" : String.valueOf(letter).toLowerCase();
    }
}
