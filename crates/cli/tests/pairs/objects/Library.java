package objects;

public class Library {
    public interface Stock {
        int copies(String title);

        StringBuilder log();

        void order(String title);
    }

    private final Stock stock;

    public Library(Stock stock) {
        stock.log().length();
        this.stock = stock;
    }

    //: Library.has same
    public boolean has(String title) {
-       return stock.copies(title) > 0;
+       return stock.copies(title) >= 1;
    }

    //: Library.restock changed
    //:   now calls stock.order
    public void restock(String title) {
-       if (stock.copies(title) < 1) stock.order(title);
+       if (stock.copies(title) < 2) stock.order(title);
    }

    //: Library.note changed
    //:   return builder;:  -> ;
    public void note(String title) {
-       stock.log().append(title);
+       stock.log().append(title).append(';');
    }
}
