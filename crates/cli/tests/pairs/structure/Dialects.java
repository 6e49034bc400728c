package structure;

import java.util.*;

/** Formats that no grammar describes, and whose changed code only a long valid text reaches. */
public class Dialects {
    /** Reads the likes of `move a from b to c via d;`. */
    //: Dialects.route changed
    //:   via
    public static String route(String order) {
        Words in = new Words(order);
        in.expect("move");
        String what = in.name();
        in.expect("from");
        String source = in.name();
        in.expect("to");
        String target = in.name();
        in.expect("via");
        String stop = in.name();
        in.expect(";");
-       return what + source + stop + target;
+       return what + source + target + stop;
    }

    /** Reads the likes of `@a<1|2>{b=3}`. */
    //: Dialects.weight changed
    public static int weight(String tag) {
        Words in = new Words(tag);
        in.expect("@");
        in.name();
        in.expect("<");
        int low = in.number();
        in.expect("|");
        int high = in.number();
        in.expect(">");
        in.expect("{");
        in.name();
        in.expect("=");
        int factor = in.number();
        in.expect("}");
-       return (low + high) * factor;
+       return low + high * factor;
    }

    /** Five seats, of which one is the driver's and none but the last is folded. */
    //: Dialects.folded changed
    public static int folded(String plan) {
        StringTokenizer seats = new StringTokenizer(plan);
        int drivers = 0, load = 0, folded = 0;
        for (int at = 0; at < 5; at++) {
            String seat = seats.nextToken();
            if (seat.equals("D") && at == 1) drivers++;
            else if (seat.equals("~") && at == 4) folded++;
            else load += Integer.parseInt(seat);
        }
        if (drivers != 1) throw new IllegalArgumentException(plan);
-       return load + folded;
+       return load - folded;
    }

    private static class Words {
        private final String text;
        private int at;

        Words(String text) {
            this.text = text;
        }

        private String next() {
            while (at < text.length() && text.charAt(at) == ' ') at++;
            int start = at++;
            while (Character.isLetterOrDigit(text.charAt(start)) && at < text.length() && Character.isLetterOrDigit(text.charAt(at))) at++;
            return text.substring(start, at);
        }

        void expect(String token) {
            if (!next().equals(token)) throw new IllegalArgumentException();
        }

        String name() {
            String name = next();
            if (!Character.isLetter(name.charAt(0))) throw new IllegalArgumentException();
            return name;
        }

        int number() {
            return Integer.parseInt(next());
        }
    }
}
