package shop;

public final class Prices {
    private Prices() {}

    public static int fee(int weight) {
        //: weight <= 0 ==> throws(IllegalArgumentException)
        //: result == (weight > 750 ? 9 + weight / 250 : 4)
        if (weight <= 0) {
            throw new IllegalArgumentException("weight");
        }
        return weight > 750 ? 9 + weight / 250 : 4;
    }

    public static int cheapest(int[] prices) {
        //: requires prices != null && prices.length != 0
        //: result == min(i, 0, prices.length, prices[i])
        int least = prices[0];
        for (int price : prices) {
            least = Math.min(least, price);
        }
        return least;
    }

    public static double[] taxed(double[] prices, double rate) {
        //: requires prices != null
        //: forall(i, 0, result.length, Double.compare(result[i], prices[i] * (1 + rate)) == 0)
        double[] taxed = new double[prices.length];
        for (int i = 0; i < prices.length; i++) {
            taxed[i] = prices[i] * (1 + rate);
        }
        return taxed;
    }

    public static int find(long[] codes, long code) {
        //: result >= 0 ==> codes[result] == code
        for (int i = 0; codes != null && i < codes.length; i++) {
            if (codes[i] == code) {
                return i;
            }
        }
        return -1;
    }

    public static int area(int width, int height, int margin, int fold) {
        //: result == (width + margin) * (height - fold)
        // The array hides the arithmetic from a reading of the code, so only the grammar can find it.
        int[] sides = {width + margin, height - fold};
        return sides[0] * sides[1];
    }

    public static long ticket() {
        //: flaky
        return System.nanoTime();
    }
}
