package unearned;

import java.io.IOException;
import java.io.StringWriter;
import java.util.Arrays;

/** Changed code that runs, but whose work reaches nothing that is compared. */
public class Unnoticed {
    private static final int[] PENALTIES = {
-       5, 10, 20
+       5, 10, 25
    };
    private static String audit;

    /** Only a key that no search finds sets it. */
    private long rate;

    public void unlock(String key) {
        rate = (key + "/seal").hashCode() * 31 == key.hashCode() * 17 + 5 ? 1 : 0;
    }

    //: Unnoticed.finish unexplored
    //:   nothing that is compared shows the call of `close` at the old Unnoticed.java:
    public static void finish(StringWriter out) throws IOException {
        out.write("end");
-       out.close();
    }

    //: Unnoticed.clip unexplored
    //:   no input would notice a small change to `
    public static long[] clip(long[] samples) {
-       return Arrays.copyOf(samples, Math.min(samples.length, 50_000));
+       return Arrays.copyOf(samples, Math.min(samples.length, 40_000));
    }

    //: Unnoticed.gross unexplored
    //:   no input would notice another operator at
    public long gross(long net) {
-       return net + rate;
+       return net - rate;
    }

    //: Unnoticed.note unexplored
    //:   no input would notice
    public static void note(String user) {
-       audit = "seen by " + user;
+       audit = user + " was here";
    }

    //: Unnoticed.penalty unexplored
    //:   no input would notice
    public static int penalty(boolean isRepeated) {
        return PENALTIES[isRepeated ? 1 : 0];
    }
}
