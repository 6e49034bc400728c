package club;

import java.util.Optional;

public class Desk {
    public interface PassRepository {
        Optional<String> findCode(long id);

        String owner(long id);

        String sponsor(long id);

        String guest(long id);

        void renew(long id);

        int visits(long id);
    }

    private final PassRepository passes;

    public Desk(PassRepository passes) {
        this.passes = passes;
    }

    private static boolean isSigned(String code) {
        return code.chars().reduce(7, (sum, unit) -> sum * 8191 ^ unit) == -1138376752;
    }

    public String admit(long id) {
        if (!passes.findCode(id).filter(Desk::isSigned).isPresent()) return "refused";
-       return "welcome";
+       return "enter";
    }

    public String greet(long id) {
        if (!isSigned(passes.owner(id))) return "who?";
-       return "hello";
+       return "hi";
    }

    public String thank(long id) {
        if (!isSigned(passes.sponsor(id))) return "who?";
-       return "thanks";
+       return "cheers";
    }

    public String invite(long id) {
        if (!isSigned(passes.guest(id))) return "who?";
-       return "come";
+       return "join";
    }

    public String count(long id) {
        try {
            return "visits: " + passes.visits(id);
        } catch (IllegalStateException e) {
            if (!isSigned(String.valueOf(e.getMessage()))) throw e;
-           return "none";
+           return "unknown";
        }
    }

    public String renew(long id) {
        try {
            passes.renew(id);
            return "renewed";
        } catch (IllegalStateException e) {
            if (!isSigned(String.valueOf(e.getMessage()))) throw e;
-           return "later";
+           return "never";
        }
    }
}
