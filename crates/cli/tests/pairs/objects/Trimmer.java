package objects;

import java.util.function.UnaryOperator;

public final class Trimmer implements UnaryOperator<String> {
    public static final UnaryOperator<String> INSTANCE = new Trimmer();

    private Trimmer() {}

    //: Trimmer.isNeeded changed
    //:   ((objects.Trimmer) objects.Trimmer.INSTANCE).isNeeded(
    public boolean isNeeded(int length) {
-       return length > 0;
+       return length >= 0;
    }

    @Override
    public String apply(String text) {
        return text.trim();
    }
}
