package inputs;

/** Its only public constructor makes copies, so the first object must come from a field's methods. */
public class Units {
    public static final class Field {
        public Residue of(int value) { return new Residue(Math.floorMod(value, 97)); }
    }

    public static final class Residue {
        private final int value;

        private Residue(int value) { this.value = value; }

        public Residue(Residue other) { this(other.value); }

        public Residue plus(Residue other) { return new Residue((value + other.value) % 97); }

        public Residue minus(Residue other) { return new Residue(Math.floorMod(value - other.value, 97)); }

        //: Units.Residue.isLarge changed
        //:   new inputs.Units.Field().of(
        public boolean isLarge() {
-           return value > 48;
+           return value >= 48;
        }
    }
}
