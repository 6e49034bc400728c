package shop;

public class Fees {
  public static int fee(int amount, boolean isMember) {
    if (isMember) { //: interacts killed
      // The change never runs with this line, so its mutants are not relevant.
      return -amount;
    }
    int base = amount + 1; //: interacts killed, interacts killed
-   return base;
+   return base + 1; //: changed killed, changed killed, changed killed
  }

  // A line that only lost code has changed too.
  public static int net(int amount, int tax) {
-   return Math.abs(amount) - tax;
+   return amount - tax; //: changed killed, changed killed, changed killed, changed killed
  }

  public static int untouched(int amount) {
    return amount + 1;
  }

+ public static int refund(int amount) {
+   return -amount; //: changed killed, changed killed
+ }
+
+ private static int unused(int amount) {
+   return amount; //: changed unreached
+ }
}
