package objects;

//: Total.invariants changed
//:   added this.getCount() == 0 ==>
public class Total {
    private int count;
    private double sum;

    //: Total.<init> changed
    //:   new objects.Total().getSum(): NaN -> 0.0
    public Total() {
-       sum = Double.NaN;
+       sum = 0;
    }

    public void add(int value) {
-       sum = count == 0 ? value : sum + value;
+       sum += value;
        count++;
    }

    public int getCount() {
        return count;
    }

    //: Total.getSum changed
    public double getSum() {
        return sum;
    }
}
