package shop;

public class Shop {
  private int stock;

  public static int total(int price, int tax) {
    return price + tax; //: killed, killed
  }

  // With equal numbers, either branch gives the same.
  public static int cheaper(int a, int b) {
    if (a < b) { //: alike, killed
      return a; //: killed
    }
    return b; //: killed
  }

  // No formula is as long as this code.
  public static int checksum(int code) {
    int sum = code;
    for (char c : "salt".toCharArray()) {
      sum = (sum + "#").hashCode() + c; //: survived
    }
    return Integer.remainderUnsigned(sum, 7); //: survived
  }

  public static int halvings(int n) {
    int count = 0;
    while (n > 0) { //: stopped, killed
      n = Integer.divideUnsigned(n, 2);
      count = 1;
    }
    return count; //: killed
  }

  public void deliver(int count) {
    refuseNegative(count); //: killed
    stock += count; //: killed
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
    return stock * 2; //: unreached, unreached
  }
}
