package club;

import java.util.Optional;

public class Desk {
    public interface PassRepository {
        Optional<String> findCode(long id);

        String owner(long id);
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
}
