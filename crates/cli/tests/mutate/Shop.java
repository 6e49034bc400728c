package shop;

public class Shop {
  private int stock;

  public static int total(int price, int tax) {
    return price + tax; //: killed, killed, killed, killed
  }

  // With equal numbers, either branch gives the same.
  public static int cheaper(int a, int b) {
    if (a < b) { //: killed, killed, alike, killed
      return a; //: killed, killed
    }
    return b; //: killed, killed
  }

  // No formula is as long as this code.
  public static int checksum(int code) {
    int sum = code;
    for (char c : "salt".toCharArray()) {
      sum = (sum + "#").hashCode() + c; //: survived
    }
    return Integer.remainderUnsigned(sum, 7); //: survived, killed, survived
  }

  public static int halvings(int n) {
    int count = 0; //: killed
    while (n > 0) { //: stopped, killed
      n = Integer.divideUnsigned(n, 2); //: alike, stopped
      count = 1; //: killed
    }
    return count; //: killed
  }

  public void deliver(int count) {
    refuseNegative(count); //: killed
    stock += count; //: killed, killed
  }

  public int getStock() {
    return stock; //: killed
  }

  private static void refuseNegative(int count) {
    if (count < 0) { //: killed, killed
      throw new IllegalArgumentException();
    }
  }

  private int forgotten() {
    return stock * 2; //: unreached, unreached, unreached
  }
}
