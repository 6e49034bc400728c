package objects;

public class Rules {
    public interface Rule {
        boolean allows(int value);
    }

    public static class Positive implements Rule {
        //: Rules.Positive.allows changed
        public boolean allows(int value) {
-           return value >= 0;
+           return value > 0;
        }
    }

    /** Only refactored. That it can be given a changed rule is not its fault. */
    //: Rules.count same
    public static int count(int[] values, Rule rule) {
        int count = 0;
-       for (int value : values) count += rule.allows(value) ? 1 : 0;
+       for (int value : values) if (rule.allows(value)) count++;
        return count;
    }
}
