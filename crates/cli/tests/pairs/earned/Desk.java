package earned;

import java.util.Optional;

/** A service, which gets nowhere without its collaborator. */
public class Desk {
    public interface Tickets {
        Optional<String> findTitle(int id);

        void close(int id);
    }

    private final Tickets tickets;

    public Desk(Tickets tickets) {
        this.tickets = tickets;
    }

    //: Desk.title same
    public String title(int id) {
-       return tickets.findTitle(id).isPresent() ? tickets.findTitle(id).get() : "none";
+       return tickets.findTitle(id).orElse("none");
    }

    //: Desk.resolve changed
    //:   calls tickets.close more often
    public void resolve(int id) {
        tickets.close(id);
+       tickets.close(id);
    }
}
