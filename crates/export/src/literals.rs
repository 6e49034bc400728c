//! A recorded value as Java, and how such Java is compared with what a call gives.

use java::ClassPath;
use spec::{Content, Expr, JavaType, Literal, Primitive, Value};

/// Nobody reviews a longer one.
const LONGEST: usize = 64;

pub struct Literals<'p> {
    path: &'p ClassPath,
    /// The project's Java has `List.of`.
    has_factories: bool,
}

/// What an expected value looks like, which decides how it is compared.
pub(crate) enum Shape {
    Truth(bool),
    Null,
    Whole,
    /// With its tolerance, since `Math` may round otherwise on another machine.
    Fraction(String),
    Array {
        of_fractions: bool,
    },
    Other,
}

impl<'p> Literals<'p> {
    pub fn new(path: &'p ClassPath) -> Literals<'p> {
        Literals { path, has_factories: path.own_classes().iter().any(|class| class.release > Some(8)) }
    }

    /// `ty` is that of the expression which gave the value. `None` if it has no short spelling.
    pub fn of(&self, value: &Value, ty: &JavaType) -> Option<String> {
        let text = self.spelled(value, ty)?;
        // Otherwise JUnit's overloads for primitives would be chosen, or be ambiguous.
        let text = match (value, ty.unboxed()) {
            _ if ty.is_primitive() => text,
            (Value::Bool(truth), None) => format!("Boolean.{}", truth.to_string().to_uppercase()),
            (Value::Float(_), _) => format!("Float.valueOf({text})"),
            (Value::Double(_), _) => format!("Double.valueOf({text})"),
            (Value::Int(_), Some(Primitive::Byte | Primitive::Short)) => return None,
            (Value::Char(_) | Value::Int(_) | Value::Long(_), Some(boxed)) => {
                format!("{}.valueOf({text})", spec::simple_name(boxed.boxed()))
            }
            _ => text,
        };
        Some(text).filter(|text| text.len() <= LONGEST)
    }

    fn spelled(&self, value: &Value, ty: &JavaType) -> Option<String> {
        let Value::Object(object) = value else { return Literal::of(value).map(|it| it.to_string()) };
        let listed = |items: &mut dyn Iterator<Item = &Value>, ty: &JavaType| {
            Some(items.map(|item| self.spelled(item, ty)).collect::<Option<Vec<_>>>()?.join(", "))
        };
        let is_null = |item: &Value| matches!(item, Value::Null);
        match (&object.content, ty) {
            (Content::Text(_), _) => Literal::of(value).map(|it| it.to_string()),
            (Content::Constant(name), _) => {
                // A constant with a body has a class of its own, which stands before the enum's.
                let class = &object.classes[object.classes.iter().position(|it| &**it == "java.lang.Enum")? - 1];
                self.path.binary_name(class).filter(|it| self.path.is_accessible(it)).map(|_| format!("{class}.{name}"))
            }
            (Content::Items(items), JavaType::Array(element)) => {
                Some(format!("new {} {{{}}}", spec::java_type(ty, self.path), listed(&mut items.iter(), element)?))
            }
            (Content::Items(items), _) if !items.iter().any(is_null) => {
                let maker = match (value.is_instance("java.util.List"), self.has_factories) {
                    (true, true) => "List.of",
                    (true, false) => "Arrays.asList",
                    (false, true) if value.is_instance("java.util.Set") => "Set.of",
                    (false, _) => return None,
                };
                Some(format!("java.util.{maker}({})", listed(&mut items.iter(), &JavaType::object())?))
            }
            (Content::Entries(entries), _) if self.has_factories && entries.len() <= 10 => {
                let parts = || entries.iter().flat_map(|(key, value)| [key, value]);
                let listed = listed(&mut parts(), &JavaType::object()).filter(|_| !parts().any(is_null))?;
                Some(format!("java.util.Map.of({listed})"))
            }
            _ => None,
        }
    }
}

impl Shape {
    pub fn of(value: &str) -> Shape {
        let tolerance = |number: f64, digits: i32, suffix: &str| {
            let size = if number.is_finite() { number.abs().max(1.0).log10().floor() as i32 } else { 0 };
            Shape::Fraction(format!("1e{}{suffix}", size - digits))
        };
        let literal = match value.trim_start_matches('-').replace("java.lang.", "").parse() {
            Ok(Expr::Literal(literal)) => literal,
            _ if value.starts_with("new ") && value.ends_with('}') && value.contains("[] {") => {
                return Shape::Array {
                    of_fractions: value.starts_with("new double[] ") || value.starts_with("new float[] "),
                };
            }
            _ => return Shape::Other,
        };
        match literal {
            Literal::Bool(truth) => Shape::Truth(truth),
            Literal::Null => Shape::Null,
            Literal::Byte(_) | Literal::Short(_) | Literal::Int(_) | Literal::Long(_) => Shape::Whole,
            Literal::Float(bits) => tolerance(f32::from_bits(bits).into(), 5, "f"),
            Literal::Double(bits) => tolerance(f64::from_bits(bits), 9, ""),
            Literal::Char(_) | Literal::String(_) => Shape::Other,
        }
    }
}
