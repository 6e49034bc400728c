package earned;

/** It gains an option, whose default is what it always did. */
public class Options {
+   private int indent;

    //: Options.<init> same
    public Options() {
+       indent = 2;
    }

    //: Options.setIndent added
+   public void setIndent(int indent) {
+       this.indent = indent;
+   }

    //: Options.margin same
    public String margin() {
-       return " ".repeat(2);
+       return " ".repeat(indent);
    }
}
