package structure;

import java.math.*;

public class Amounts {
    /** The simplest difference only pads. That digits are lost needs a witness of its own. */
    //: Amounts.label changed
    //:   : EUR 10 -> EUR 10.00
    //:   : EUR 0.125 -> EUR 0.12
    public static String label(BigDecimal amount) {
-       return "EUR " + amount.toPlainString();
+       return "EUR " + amount.setScale(2, RoundingMode.DOWN).toPlainString();
    }
}
