//! What is read from a method's code. Each `//:` line must be among the findings for the method above it.

use crate::support::{javac, open, write_files};

const SOURCE: &str = r#"
//- p/Sample.java
public class Sample {
    private double[] data;
    private int count;
    public int getCount() { return count; }
    //: value this.count
    public static boolean isEmpty(String s) { return s == null || s.length() == 0; }
    //: value s == null || s.length() == 0
    public static String left(String s, int n) { return isEmpty(s) || n >= s.length() ? s : s.substring(0, n); }
    //: test s != null && s.length() != 0 && n < s.length() / s == null || s.length() == 0 || n >= s.length()
    //: test s != null / s == null
    //: value s.substring(0, n)
    public void add(int n) { check(n > 0); count += 2 * n; }
    //: test n > 0 / n <= 0
    //: raised java.lang.IllegalArgumentException
    //: value this.getCount() + 2 * n
    public void raise(int n) { if (n > count) put(n); }
    //: value n > this.getCount() ? n : this.getCount()
    private void put(int n) { count = n; }
    private static void check(boolean holds) { if (!holds) throw new IllegalArgumentException("no"); }
    public double share(int part) { if (part < 0.5) return Double.NaN; return (double) part / count * 100; }
    //: test part < 0.5 / !(part < 0.5)
    //: value (double) part / this.getCount() * 100
    public double norm() { double sum = 0; for (double x : data) sum += x * x; return Math.sqrt(sum); }
    //: value Math.sqrt(sum(i, 0, this.data.length, this.data[i] * this.data[i]))
    public static int largest(int[] a) { int m = a[0]; for (int j = 1; j < a.length; j++) if (a[j] > m) m = a[j]; return m; }
    //: value max(i, 0, a.length, a[i])
    public static int tally(String s, char i) { int n = 0; for (int j = s.length() - 1; j >= 0; j--) if (s.charAt(j) == i) n++; return n; }
    //: value sum(j, 0, s.length(), s.charAt(j) == i ? 1 : 0)
    public static boolean allSmall(int[] a) { if (a == null) return false; for (int x : a) if (x > 9) return false; return true; }
    //: value a != null && forall(i, 0, a.length, a[i] <= 9)
    public static boolean hasNull(List<String> list) { for (Object it : list) if (it == null) return true; return false; }
    //: value list.stream().anyMatch(e -> e == null)
    public double[] scaled(double by) { double[] out = new double[data.length]; for (int i = 0; i < out.length; i++) out[i] = data[i] * by; return out; }
    //: element this.data[$0] * by
    //: value this.data.length
    public String label(char mark) { return count + ":" + mark + '!'; }
    //: value this.getCount() + ":" + mark + "!"
    public static int days(char kind) { switch (kind) { case 'w': return 7; case 'y': return 365; default: return ~kind; } }
    //: test kind == 'y' / kind != 'y'
    //: value ~kind
    public boolean equals(Object other) { return other instanceof Sample && ((Sample) other).count == count; }
    //: value other instanceof p.Sample && ((p.Sample) other).getCount() == this.getCount()
    public static int twice(int[] a) { return 2 * largest(a); }
    //: value 2 * p.Sample.largest(a)
    public static boolean same(double a, double b) { return Double.valueOf(a).equals(Double.valueOf(b)); }
    //: value Double.compare(a, b) == 0
    public static int count(Object array) { return array == null ? 0 : java.lang.reflect.Array.getLength(array); }
    public static boolean lacks(int[] a) { return count(a) == 0; }
    //: value a == null || a.length == 0
    public static boolean isOn(Boolean flag) { return Boolean.TRUE.equals(flag); }
    //: value Boolean.TRUE.equals(flag)
    public static int endless(int n) { while (true) { n = endless(n); } }
}
"#;

#[test]
fn finds_conditions_values_and_loops_however_they_were_compiled() {
    for release in ["8", "17"] {
        let folder = tempfile::tempdir().unwrap();
        javac(&write_files(folder.path(), SOURCE), folder.path(), &["-g", "--release", release]);
        let version = open(folder.path(), &[]);
        let class = version.class("p.Sample").unwrap();
        let (mut found, mut missing) = (Vec::new(), Vec::new());
        for line in SOURCE.lines().map(str::trim) {
            if let Some(expected) = line.strip_prefix("//: ") {
                // Older compilers keep a character at the end of a text as it is.
                if !found.iter().any(|it: &String| it.replace("'!'", "\"!\"") == expected) {
                    missing.push(format!("{expected}\n  is not among {found:#?}"));
                }
            } else if let Some(name) = line.split_once('(').and_then(|(head, _)| head.rsplit(' ').next()) {
                let method = class.methods.iter().find(|method| &*method.name == name).unwrap();
                let names = method.param_names.as_deref().unwrap_or_default();
                let reading = version.read(&class.name, method, names, &|callee| callee.access.is_public());
                found = reading.tests.iter().map(|(test, opposite)| format!("test {test} / {opposite}")).collect();
                found.extend(reading.values.iter().map(|value| format!("value {}", value.expr)));
                found.extend(reading.elements.iter().map(|value| format!("element {}", value.expr)));
                found.extend(reading.raised.iter().map(|class| format!("raised {class}")));
            }
        }
        assert!(missing.is_empty(), "Java {release}:\n{}", missing.join("\n"));
    }
}
