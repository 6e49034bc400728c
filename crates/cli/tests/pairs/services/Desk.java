package services;

import java.lang.annotation.*;
import java.util.UUID;
import java.util.logging.Logger;

public class Desk {
    private static final Logger LOG = Logger.getLogger("desk");

    @Retention(RetentionPolicy.RUNTIME)
    public @interface ExceptionHandler {}

    public record Ticket(String title) {}

    public interface Tickets {
        Ticket selectByTitle(String title);

        int count(String title, Ticket like);
    }

    // A framework never has it handle null.
    //: Desk.handle same
    @ExceptionHandler
    public static String handle(Exception failure) {
+       failure.printStackTrace();
        return "sorry";
    }

    //: Desk.open changed
    public static String open(Tickets tickets, String title) {
        if (tickets.selectByTitle(title) != null) {
            return "known";
        }
-       return "opened";
+       return "queued";
    }

    //: Desk.load changed
    public static int load(Tickets tickets) {
-       return tickets.count("open", null);
+       return tickets.count("open", null) + 1;
    }

    //: Desk.number same
    public static String number() {
-       LOG.fine("drawing a nubmer");
+       LOG.fine("drawing a number");
        return UUID.randomUUID().toString();
    }
}
