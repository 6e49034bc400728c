package structure;

/** A loud edit, and beside it a quiet one of the same kind. */
public class Edits {
    //: Edits.render changed
    //:   : - -> none
    //:   : 0 -> -0
    public static String render(String cell) {
        if (!cell.startsWith("=")) return Plain.of(cell);
        return cell.length() > 3 && cell.endsWith(")") ? Sum.of(cell.substring(1, cell.length() - 1)) : cell;
    }

    static class Plain {
        static String of(String cell) {
-           if (cell.isEmpty()) return "-";
+           if (cell.isEmpty()) return "none";
-           if (cell.charAt(0) == 'a') return "1";
+           if (cell.charAt(0) == 'a') return "2";
-           if (cell.charAt(0) == 'b') return "3";
+           if (cell.charAt(0) == 'b') return "4";
-           return cell.length() > 1 ? "5" : "6";
+           return cell.length() > 1 ? "7" : "8";
        }
    }

    static class Sum {
        static String of(String call) {
            if (!call.startsWith("neg(")) return call;
-           return call.length() == 4 ? "0" : call;
+           return call.length() == 4 ? "-0" : call;
        }
    }
}
