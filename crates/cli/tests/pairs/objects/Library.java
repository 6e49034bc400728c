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
    //:   with a made-up Stock
    public boolean has(String title) {
-       return stock.copies(title) > 0;
+       return stock.copies(title) >= 1;
    }

    //: Library.restock unexplored
    //:   it seems to differ with a made-up Stock
    public void restock(String title) {
-       if (stock.copies(title) < 1) stock.order(title);
+       if (stock.copies(title) < 2) stock.order(title);
    }

    //: Library.note unexplored
    //:   it seems to differ with a made-up Stock
    public void note(String title) {
-       stock.log().append(title);
+       stock.log().append(title).append(';');
    }
}
