//! The inputs on which an inferred oracle most often turns out false, and which a search makes only by luck: a number
//! at the end of its range, a total that overflows, and two faults at once, of which only one exception can come first.

use crate::input::{Form, Scenario};
use crate::thinning::thinned;
use spec::Literal;

const MOST_PARENTS: usize = 100;

/// At most `count` variations of `parents`: first with one number at an extreme, then with several, and with the
/// arguments of two parents mixed. Where objects are built in steps, half as many again pile up large numbers.
pub fn variations(parents: &[Scenario], count: usize, seed: u64) -> Vec<Scenario> {
    let parents = Vec::from_iter(thinned(parents, MOST_PARENTS));
    let mut edits = Vec::new();
    for parent in &parents {
        for (at, node) in parent.nodes().into_iter().enumerate() {
            edits.extend(extremes(&node.form).into_iter().map(|extreme| (*parent, at, extreme)));
        }
    }
    let mut rng = fastrand::Rng::with_seed(seed);
    rng.shuffle(&mut edits);
    let edited =
        |(parent, at, extreme): (&Scenario, _, _)| parent.edited(at, |node| node.form = Form::Literal(extreme));
    let mut inputs = Vec::from_iter(edits.into_iter().take(count / 2).map(edited));
    for _ in inputs.len()..count {
        let Some((first, second)) = rng.choice(&parents).zip(rng.choice(&parents)) else { break };
        let mut input = first.bare();
        for (own, other) in input.args.iter_mut().zip(&second.args).filter(|_| first.member == second.member) {
            if own.slot == other.slot && rng.bool() {
                *own = other.detached();
            }
        }
        input.visit_mut(&mut |node| {
            if let Some(extreme) = rng.choice(extremes(&node.form)).filter(|_| rng.u8(..3) == 0) {
                node.form = Form::Literal(extreme);
            }
        });
        inputs.push(input);
    }
    let with_steps = Vec::from_iter(parents.iter().filter(|it| it.nodes().iter().any(|node| !node.steps.is_empty())));
    inputs.extend(with_steps.iter().cycle().take(count / 2).map(|parent| piled_up(parent, &mut rng)));
    inputs
}

/// With a step made again, with many numbers at their largest, and perhaps with one text as every key.
fn piled_up(parent: &Scenario, rng: &mut fastrand::Rng) -> Scenario {
    let mut input = parent.bare();
    for arg in input.args.iter_mut().filter(|arg| arg.label.is_none()) {
        arg.steps.extend(rng.choice(&arg.steps).cloned());
    }
    let (shares_key, mut key) = (rng.bool(), None);
    input.visit_mut(&mut |node| match &mut node.form {
        Form::Literal(Literal::String(text)) if shares_key => *text = key.get_or_insert(text.clone()).clone(),
        Form::Literal(Literal::Int(number)) if rng.bool() => *number = i32::MAX,
        Form::Literal(Literal::Long(number)) if rng.bool() => *number = i64::MAX,
        Form::Literal(Literal::Double(number)) if rng.bool() => {
            *number = f64::MAX.copysign(f64::from_bits(*number)).to_bits()
        }
        _ => {}
    });
    input
}

fn extremes(form: &Form) -> Vec<Literal> {
    let (low, high) = (i64::from(i32::MIN), i64::from(i32::MAX));
    let special = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0, 0.0];
    match form {
        Form::Literal(Literal::Byte(_)) => [i8::MIN, -1, 0, i8::MAX].map(Literal::Byte).into(),
        Form::Literal(Literal::Short(_)) => [i16::MIN, -1, 0, i16::MAX].map(Literal::Short).into(),
        Form::Literal(Literal::Char(_)) => [0, 0xD800, u16::MAX].map(Literal::Char).into(),
        Form::Literal(Literal::Int(_)) => {
            [i32::MIN, i32::MIN + 1, -1, 0, i32::MAX - 1, i32::MAX].map(Literal::Int).into()
        }
        Form::Literal(Literal::Long(_)) => {
            [i64::MIN, low - 1, -1, 0, high, high + 1, i64::MAX - 1, i64::MAX].map(Literal::Long).into()
        }
        Form::Literal(Literal::Float(_)) => special
            .map(|it| it as f32)
            .into_iter()
            .chain([f32::MIN, f32::MAX, f32::from_bits(1)])
            .map(Literal::float)
            .collect(),
        Form::Literal(Literal::Double(_)) => {
            special.into_iter().chain([f64::MIN, f64::MAX, f64::from_bits(1)]).map(Literal::double).collect()
        }
        Form::Literal(Literal::String(text)) => with_extreme_numerals(text),
        _ => Vec::new(),
    }
}

/// A text that is parsed has its numbers too. Only the first and the last are changed, since most texts have many.
fn with_extreme_numerals(text: &[u16]) -> Vec<Literal> {
    let is_digit = |unit: &u16| u8::try_from(*unit).is_ok_and(|it| it.is_ascii_digit());
    let runs = Vec::from_iter(text.chunk_by(|a, b| is_digit(a) == is_digit(b)));
    let numerals = Vec::from_iter((0..runs.len()).filter(|&at| is_digit(&runs[at][0])));
    let ends = numerals.first().into_iter().chain(numerals.iter().skip(1).last());
    let replaced = |at: usize, number: i64| {
        let numeral = Vec::from_iter(number.to_string().encode_utf16());
        Literal::String([runs[..at].concat(), numeral, runs[at + 1..].concat()].concat().into())
    };
    ends.flat_map(|&at| [-1, i32::MAX.into(), i64::MAX].map(|number| replaced(at, number))).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_first_and_the_last_numeral_of_a_text_go_to_extremes() {
        let varied = |text: &str| {
            let units = Vec::from_iter(text.encode_utf16());
            Vec::from_iter(super::with_extreme_numerals(&units).iter().map(ToString::to_string))
        };
        assert_eq!(varied("12h"), ["\"-1h\"", "\"2147483647h\"", "\"9223372036854775807h\""]);
        assert_eq!(varied("1.2.3")[3], "\"1.2.-1\"");
        assert!(varied("none").is_empty());
    }
}
