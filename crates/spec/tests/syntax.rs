//! The printer and the parser, against each other and against what a programmer writes.

use fastrand::Rng;
use mantic_spec::*;

fn parse(text: &str) -> Expr {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn pick<T: Clone>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())].clone()
}

fn literal(rng: &mut Rng) -> Literal {
    let unit = |rng: &mut Rng| if rng.bool() { rng.u16(..128) } else { rng.u16(..) };
    match rng.u8(..10) {
        0 => pick(rng, &[Literal::Null, Literal::Bool(true), Literal::Bool(false)]),
        1 => Literal::Char(unit(rng)),
        2 => Literal::Int(rng.i32(..)),
        3 => Literal::Int(pick(rng, &[0, -1, i32::MIN, i32::MAX, -i32::MAX])),
        4 => Literal::Long(pick(rng, &[0, -7, 1 << 40, i64::MIN, i64::MAX])),
        5 => Literal::float(f32::from_bits(rng.u32(..))),
        6 => Literal::double(f64::from_bits(rng.u64(..))),
        7 => Literal::double(pick(rng, &[0.0, -0.0, 1e21, f64::NAN, f64::NEG_INFINITY, f64::MIN, 5e-324])),
        _ => Literal::String((0..rng.usize(..5)).map(|_| unit(rng)).collect()),
    }
}

fn expression(rng: &mut Rng, depth: u32) -> Expr {
    let class =
        pick(rng, &["java.lang.String", "java.util.Map.Entry", "java.util.UUID", "java.lang.reflect.Array", "Plain"]);
    let ty = pick(rng, &[class, "int", "double[]", "java.lang.Object[][]"]);
    let name = pick(rng, &["a", "size", "$x1"]);
    let child = |rng: &mut Rng| Box::new(expression(rng, depth - 1));
    let args = |rng: &mut Rng| (0..rng.usize(..3)).map(|_| *child(rng)).collect();
    match rng.u8(..if depth == 0 { 6 } else { 24 }) {
        0 => pick(rng, &[Expr::This, Expr::Result]),
        1 => Expr::Var(name.into()),
        2 | 3 => Expr::Literal(literal(rng)),
        4 => Expr::StaticField(class.into(), "FIRST".into()),
        5 => Expr::Throws(class.into()),
        6 => Expr::Old(child(rng)),
        // A field or a call on a number does not lex, and does not type either.
        7 => Expr::Field(child(rng).old().into(), name.into()),
        8 => Expr::Call(Expr::Cast(class.into(), child(rng)).into(), name.into(), args(rng)),
        9 => Expr::StaticCall(class.into(), name.into(), args(rng)),
        10 => Expr::Cast(ty.into(), child(rng)),
        11 => Expr::Index(Expr::Var(name.into()).into(), child(rng)),
        12 | 13 => Expr::Unary(pick(rng, UnaryOp::ALL), child(rng)),
        14 => Expr::Conditional(child(rng), child(rng), child(rng)),
        15 => Expr::InstanceOf(child(rng), class.into()),
        16 => Expr::Range {
            fold: pick(rng, Fold::ALL),
            var: name.into(),
            low: child(rng),
            high: child(rng),
            body: child(rng),
        },
        17 => Expr::Stream {
            matcher: pick(rng, Matcher::ALL),
            items: Expr::Result.into(),
            var: name.into(),
            body: child(rng),
        },
        18 => Expr::Near((0..rng.usize(2..4)).map(|_| *child(rng)).collect()),
        19 => Expr::Reach(child(rng), vec![name.into(); rng.usize(1..3)]),
        20 => Expr::Calls(Expr::Field(Expr::This.into(), name.into()).into(), name.into()),
        _ => Expr::Binary(pick(rng, BinaryOp::ALL), child(rng), child(rng)),
    }
}

#[test]
fn what_is_printed_parses_back() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..20_000 {
        let expr = expression(&mut rng, 4);
        assert_eq!(parse(&expr.to_string()), expr, "{expr}");
    }
}

#[test]
fn formulas_print_as_they_were_written() {
    for text in [
        "a == null || a.length == 0 ==> !result",
        "a ==> b ==> c",
        "(a ==> b) ==> c",
        "a - (b - c) == a - b + c",
        "result == (other == this)",
        "result == (double) this.getCount(v) / this.getTotal()",
        "((org.example.Point) other).getX() > -Double.MAX_VALUE",
        "result == max(i, 0, this.data.length, Math.abs(this.data[i]))",
        "items.stream().noneMatch(e -> e == null) && !(x instanceof String[])",
        r#"s.indexOf('\'') < 0 && !s.equals("a\"\n\u0142\\")"#,
        "(n == Integer.MIN_VALUE ? x == 1e-7f : y == 3L) ==> !throws(java.io.IOException)",
    ] {
        assert_eq!(parse(text).to_string(), text);
    }
}

#[test]
fn other_spellings_are_understood() {
    for (written, printed) in [
        ("0xFFFFFFFF + 010 + 1_000L + 2d", "-1 + 8 + 1000L + 2.0"),
        ("x > -2147483648", "x > Integer.MIN_VALUE"),
        ("((a)) * (b)", "a * b"),
        ("size() > 0", "this.size() > 0"),
        ("java.lang.Math.abs(x)", "Math.abs(x)"),
    ] {
        assert_eq!(parse(written).to_string(), printed);
    }
}

#[test]
fn the_short_form_drops_packages() {
    let expr = parse("java.util.Objects.equals(a, (java.util.Map.Entry) b) ==> throws(org.example.Oops)");
    assert_eq!(format!("{expr:#}"), "Objects.equals(a, (Map.Entry) b) ==> throws(Oops)");
}

#[test]
fn errors_say_where_and_what() {
    for (text, message) in [
        ("", "expected an expression at offset 0"),
        ("a == ", "expected an expression at offset 5"),
        ("f(a b)", "expected , at offset 4"),
        ("a b", "expected an operator or the end at offset 2"),
        ("a = b", "expected a Java operator at offset 2"),
        ("x > 4294967296", "expected a number that fits its type at offset 4"),
        ("c == 'ab'", "expected a well-formed string or character at offset 5"),
        (&"(".repeat(10_000), "expected less nesting at offset 200"),
    ] {
        assert_eq!(text.parse::<Expr>().unwrap_err().to_string(), message);
    }
}

#[test]
fn filling_a_template_captures_no_variable() {
    let filled = parse("exists(i, 0, $0.length, $0[i] == $1)").fill(&[&parse("a"), &parse("i")]);
    assert_eq!(filled.to_string(), "exists(ii, 0, a.length, a[ii] == i)");
}

#[test]
fn simplifying_keeps_the_order_of_evaluation() {
    for (text, simple) in [
        ("true ==> !(a == b)", "a != b"),
        ("a != null && a.length > 0 && (a != null && b)", "a != null && a.length > 0 && b"),
        ("a && b || a && c", "a && (b || c)"),
        ("a == null && a != null || b", "b"),
        ("a && b || c && a", "a && b || c && a"),
        ("a ==> b ==> c == false", "a && b ==> !c"),
        ("!(x < y)", "!(x < y)"),
        ("!exists(i, 0, n, a[i] == null)", "forall(i, 0, n, a[i] != null)"),
    ] {
        assert_eq!(parse(text).simplified().to_string(), simple);
    }
}
