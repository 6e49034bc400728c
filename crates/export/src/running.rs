//! Writes an example as statements that tell whether it holds, and reads what they tell.

use crate::literals::Shape;
use model::{Counterexample, Example, Expects, Step};

/// What the statements return if the example holds.
pub const HELD: &str = "held";

/// They need no library. Of a step that fails, they return its index and what it gave.
pub fn statements(example: &Example) -> String {
    let checked = |(at, Step { java, expects }): (usize, &Step)| match expects {
        Expects::Nothing => format!("{java}; "),
        Expects::Throw(class) => format!(
            "try {{ {java}; return \"{at} [returns]\"; }} \
             catch (Throwable manticThrown) {{ if (!(manticThrown instanceof {class})) throw manticThrown; }} "
        ),
        Expects::Value(value) => format!(
            "{{ Object manticGot = {java}, manticWanted = {value}; \
             if (!(java.util.Objects.deepEquals(manticWanted, manticGot){})) \
             return \"{at} \".concat(java.util.Arrays.deepToString(new Object[] {{manticGot}})); }} ",
            leniency(value)
        ),
    };
    format!("{}return \"{HELD}\";", String::from_iter(example.steps.iter().enumerate().map(checked)))
}

/// Numbers are compared as `assertEquals` compares primitives, whatever their widths.
fn leniency(value: &str) -> String {
    let [got, wanted] = ["manticGot", "manticWanted"].map(|it| format!("((Number) {it}).doubleValue()"));
    match Shape::of(value) {
        Shape::Whole => {
            " || manticGot instanceof Number && manticGot.toString().equals(manticWanted.toString())".into()
        }
        Shape::Fraction(tolerance) => {
            format!(" || manticGot instanceof Number && Math.abs({got} - {wanted}) <= {tolerance}")
        }
        _ => String::new(),
    }
}

/// From what the statements returned, if that was not [`HELD`].
pub fn failure(example: &Example, returned: &str) -> Option<Counterexample> {
    let (at, gave) = returned.split_once(" [")?;
    Some(counterexample(example.steps.get(..=at.parse().ok()?)?, gave.strip_suffix(']')?))
}

/// The last of the steps `gives` that.
pub fn counterexample(steps: &[Step], gives: &str) -> Counterexample {
    let statement = |(at, Step { java, expects }): (usize, &Step)| match expects {
        Expects::Value(_) if at + 1 == steps.len() => format!("return {java};"),
        _ if at + 1 == steps.len() => format!("{java}; return \"returns\";"),
        Expects::Value(_) => format!("Object step{at} = {java};"),
        Expects::Throw(_) => format!("try {{ {java}; }} catch (Throwable thrown) {{ }}"),
        Expects::Nothing => format!("{java};"),
    };
    let java = Vec::from_iter(steps.iter().enumerate().map(statement)).join(" ");
    let short = format!("{:#}", Example { steps: steps.iter().map(|step| Step::plain(&step.java)).collect() });
    Counterexample { java, short, gives: gives.into(), values: Default::default() }
}
