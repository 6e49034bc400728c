package services;

import java.lang.annotation.*;
import java.util.*;

/** No difference may rest on what no real repository would give. */
public class Stock {
    @Retention(RetentionPolicy.RUNTIME)
    public @interface Id {}

    public static class Shelf {
        @Id private Long id;

        public Long getId() {
            return id;
        }
    }

    public interface Shelves {
        Optional<Shelf> findFirst();

        int count();
    }

    //: Stock.name same
    public static String name(Shelves shelves) {
        Shelf shelf = shelves.findFirst().orElseThrow();
-       long id = shelf.getId();
+       Long id = shelf.getId();
        return "shelf " + String.valueOf(id);
    }

    //: Stock.size changed
    //:   NullPointerException
    public static int size(Shelves shelves) {
        Shelf shelf = shelves.findFirst().orElse(null);
-       return shelf == null ? 0 : shelves.count();
+       return shelf.getId() == null ? 0 : shelves.count();
    }
}
