package services;

import java.lang.annotation.*;

public class Pricing {
    public interface Rates {
        int getPrice(int id);

        boolean hasDiscount(int id);

        int process(int id);

        void setStatus(int status);
    }

    @Retention(RetentionPolicy.RUNTIME)
    public @interface Inject {}

    @Inject private Rates rates;

    /** Beans may be injected into each other, or into themselves. */
    @Inject private Pricing self;

    //: Pricing.price changed
    public int price(int id) {
        int price = rates.getPrice(id);
-       return rates.hasDiscount(id) ? price : price * 2;
+       return rates.hasDiscount(id) ? price : price * 3;
    }

    //: Pricing.finish unexplored
    //:   nothing that is compared shows the call of `process`
    public void finish(int id) {
-       rates.process(id);
    }

    //: Pricing.answer changed
    //:   passes rates.setStatus another first argument
    public void answer() {
-       rates.setStatus(500);
        rates.setStatus(200);
+       rates.setStatus(500);
    }
}
