//! Small changes of the kinds that commits make.

use crate::java::*;
use crate::lab::{Change, Outcome, array, list, string};
use mantic_infer::Point;
use spec::Value::{self, Bool, Double, Int, Long, Null};

pub fn empty_array_flips_answer() -> Change {
    fn any_blank(words: &Value, if_none: bool) -> Outcome {
        let words = words.items().unwrap_or_default();
        gives(Bool(if words.is_empty() {
            if_none
        } else {
            words.iter().any(|word| word.text().is_none_or(<[u16]>::is_empty))
        }))
    }
    Change::new("String[] words", "boolean result", |v| any_blank(&v[0], true), |v| any_blank(&v[0], false))
}

pub fn sum_becomes_maximum() -> Change {
    Change::new(
        "private double[] this.data",
        "double result",
        |v| gives(Double(doubles(&v[0])?.iter().fold(0.0, |sum, x| sum + x.abs()))),
        |v| gives(Double(doubles(&v[0])?.iter().fold(0.0, |most, x| max(most, x.abs())))),
    )
}

pub fn negative_count_no_longer_throws() -> Change {
    fn padding(count: i32) -> Outcome {
        if count > 200 { gives(Value::Undefined) } else { gives(string(&" ".repeat(count.max(0) as usize))) }
    }
    Change::new(
        "char fill; int count",
        "String result",
        |v| if int(&v[1]) < 0 { Err("NegativeArraySizeException") } else { padding(int(&v[1])) },
        |v| padding(int(&v[1])),
    )
}

pub fn null_is_passed_through() -> Change {
    fn remove(v: &[Value]) -> Outcome {
        gives(string(&text(&v[0])?.replace(&text(&v[1])?, "")))
    }
    let new =
        |v: &[Value]| if v.iter().any(|argument| matches!(argument, Null)) { gives(v[0].clone()) } else { remove(v) };
    Change::new("String source; String part", "String result", remove, new)
}

pub fn exception_class_changes() -> Change {
    fn pages(v: &[Value], if_null: &'static str) -> Outcome {
        let size = v[0].items().ok_or(if_null)?.len() as i32;
        if int(&v[1]) <= 0 { Err(IAE) } else { gives(Int(size / int(&v[1]))) }
    }
    Change::new("List list; int size", "int result", |v| pages(v, IAE), |v| pages(v, NPE))
}

pub fn overflow_now_throws() -> Change {
    Change::new(
        "int a; int b",
        "int result",
        |v| gives(Int(int(&v[0]).wrapping_mul(int(&v[1])))),
        |v| gives(Int(int(&v[0]).checked_mul(int(&v[1])).ok_or("ArithmeticException")?)),
    )
}

/// Savings that grow by a whole factor each year. The old version saturates.
pub fn growth_beyond_an_int_now_throws() -> Change {
    fn grown(v: &[Value]) -> f64 {
        f64::from(int(&v[0])).powf(int(&v[1]).into())
    }
    let new: crate::lab::Body = |v| match grown(v) {
        total if total > i32::MAX.into() || total < i32::MIN.into() => Err("ArithmeticException"),
        total => gives(Int(total as i32)),
    };
    Change::new("int factor; int years", "int result", |v| gives(Int(grown(v) as i32)), new)
}

pub fn single_element_is_fixed() -> Change {
    fn dot(v: &[Value], fails_on_one: bool) -> Outcome {
        let (a, b) = (doubles(&v[0])?, doubles(&v[1])?);
        match a.len() {
            length if length != b.len() => Err(IAE),
            1 if fails_on_one => Err("ArrayIndexOutOfBoundsException"),
            _ => gives(Double(a.iter().zip(b).rev().map(|(x, y)| x * y).reduce(|sum, x| sum + x).unwrap_or(0.0))),
        }
    }
    Change::new("double[] a; double[] b", "double result", |v| dot(v, true), |v| dot(v, false))
}

pub fn zero_keeps_its_sign() -> Change {
    Change::new(
        "double x",
        "double result",
        |v| gives(Double((double(&v[0]) / 3.0).round() + 0.0)),
        |v| gives(Double((double(&v[0]) / 3.0).round())),
    )
}

pub fn limit_moves_by_one() -> Change {
    let old = |v: &[Value]| if int(&v[0]) < 64 { gives(v[1].clone()) } else { Err(IAE) };
    let new = |v: &[Value]| if int(&v[0]) <= 64 { gives(v[1].clone()) } else { Err(IAE) };
    Change { constants: vec![Int(64)], ..Change::new("int width; int mask", "int result", old, new) }
}

pub fn exhausted_cursor_throws() -> Change {
    fn advance(v: &[Value]) -> Outcome {
        let next = int(&v[0]).wrapping_add(1);
        Ok(vec![Int(next), Int(next), Int(next), Bool(next < int(&v[1]))])
    }
    let outcomes = "int result; private int this.position; int this.getPosition(); boolean this.hasNext()";
    let new = |v: &[Value]| if int(&v[0]) < int(&v[1]) { advance(v) } else { Err("IllegalStateException") };
    Change {
        getters: ("int this.getPosition(); boolean this.hasNext()", |v| {
            vec![v[0].clone(), Bool(int(&v[0]) < int(&v[1]))]
        }),
        ..Change::new("private int this.position; private int this.end", outcomes, advance, new)
    }
}

pub fn argument_loses_duplicates() -> Change {
    fn index(argument: &Value, strips: bool) -> Outcome {
        let all = items(argument)?;
        let firsts =
            all.iter().enumerate().filter(|(at, item)| all[..*at].iter().all(|earlier| int(earlier) != int(item)));
        let distinct = list(firsts.map(|(_, item)| item.clone()).collect());
        Ok(vec![
            if strips { list(items(&distinct)?.to_vec()) } else { argument.clone() },
            Int(items(&distinct)?.len() as i32),
        ])
    }
    Change::new("List list", "List list; int result.size()", |v| index(&v[0], false), |v| index(&v[0], true))
}

pub fn letter_is_now_replaced() -> Change {
    let old = |v: &[Value]| gives(string(&text(&v[0])?.replace('X', "x")));
    let new = |v: &[Value]| gives(string(&text(&v[0])?.replace('X', "x").replace('\u{142}', "l")));
    Change { constants: vec![Int(0x142), Int(108)], ..Change::new("String input", "String result", old, new) }
}

pub fn empty_total_is_zero() -> Change {
    fn total(added: &Value, if_none: f64) -> Outcome {
        let added = doubles(added).unwrap_or_default();
        let sum = Double(added.iter().copied().reduce(|sum, x| sum + x).unwrap_or(if_none));
        Ok(vec![sum.clone(), Int(added.len() as i32), sum])
    }
    let outcomes = "private double this.value; int this.getN(); double this.getResult()";
    Change {
        point: Point::Object,
        ..Change::new("double[] added", outcomes, |v| total(&v[0], f64::NAN), |v| total(&v[0], 0.0))
    }
}

pub fn two_separate_fixes() -> Change {
    let old = |v: &[Value]| gives(Int(if text(&v[0])?.is_empty() { -1 } else { int(&v[1]) }));
    let new = |v: &[Value]| gives(Int(if v[0].text().is_none_or(<[u16]>::is_empty) { 0 } else { int(&v[1]) }));
    Change::new("String name; int id", "int result", old, new)
}

pub fn comparison_becomes_inclusive() -> Change {
    Change::new(
        "int x; int end",
        "boolean result",
        |v| gives(Bool(int(&v[0]) < int(&v[1]))),
        |v| gives(Bool(int(&v[0]) <= int(&v[1]))),
    )
}

/// No formula of the language says when the old version fails, nor what either returns.
pub fn obscure_crash_is_fixed() -> Change {
    fn digest(v: &[Value]) -> Result<i32, &'static str> {
        Ok(text(&v[0])?
            .chars()
            .fold(int(&v[1]), |hash, c| hash.wrapping_mul(31).wrapping_add(c as i32))
            .wrapping_mul(0x2545_f491))
    }
    let old = |v: &[Value]| {
        if digest(v)? >> 27 == 5 { Err("StringIndexOutOfBoundsException") } else { gives(Int(digest(v)?)) }
    };
    Change::new("String text; int seed", "int result", old, |v| gives(Int(digest(v)?)))
}

/// Both versions are noise, of which nothing true can be said.
pub fn hash_function_changes() -> Change {
    fn mix(v: &[Value], factor: i32) -> Outcome {
        gives(Int((int(&v[0]) ^ 0x5bd1_e995)
            .wrapping_mul(factor)
            .rotate_left(13)
            .wrapping_add(int(&v[1]))
            .wrapping_mul(factor)))
    }
    Change::new("int a; int b", "int result", |v| mix(v, 0x2545_f491), |v| mix(v, 0x1b87_3593))
}

pub fn share_was_cumulative() -> Change {
    fn count(v: &[Value], accepts: fn(i32, i32) -> bool) -> i32 {
        v[0].items().unwrap_or_default().iter().filter(|item| accepts(int(item), int(&v[1]))).count() as i32
    }
    fn share(v: &[Value], accepts: fn(i32, i32) -> bool) -> Value {
        Double(f64::from(count(v, accepts)) / f64::from(count(v, |_, _| true)))
    }
    let getters = |v: &[Value]| vec![Int(count(v, |_, _| true)), Int(count(v, |a, b| a == b)), share(v, |a, b| a <= b)];
    let (old, new) = (|v: &[Value]| gives(share(v, |a, b| a <= b)), |v: &[Value]| gives(share(v, |a, b| a == b)));
    Change {
        getters: ("int this.getTotal(); int this.getCount(v); double this.getCumulative(v)", getters),
        ..Change::new("private List this.values; int v", "double result", old, new)
    }
}

pub fn overlapping_match_is_found() -> Change {
    fn nth_index(v: &[Value], step: fn(usize) -> usize) -> Outcome {
        let (Some(text), Some(part), ordinal @ 1..) = (v[0].text(), v[1].text(), int(&v[2])) else {
            return gives(Int(-1));
        };
        let mut at = if part.is_empty() { 0 } else { -1 };
        for _ in 0..if part.is_empty() { 0 } else { ordinal } {
            let from = (at + step(part.len()) as i32) as usize;
            let Some(found) = (from..text.len()).find(|start| text[*start..].starts_with(part)) else {
                return gives(Int(-1));
            };
            at = found as i32;
        }
        gives(Int(at))
    }
    Change::new(
        "String text; String part; int ordinal",
        "int result",
        |v| nth_index(v, |length| length),
        |v| nth_index(v, |_| 1),
    )
}

/// A class with many getters, among which one rule and one field matter.
pub fn fee_in_a_large_class() -> Change {
    const GETTERS: i32 = 34;
    fn getters(v: &[Value]) -> Vec<Value> {
        let mixed = |nth: i32| int(&v[0]).wrapping_mul(nth + 2).wrapping_add(int(&v[1]) ^ nth) % (7 + 3 * nth);
        (0..GETTERS)
            .map(|nth| if nth % 2 == 0 { Int(mixed(nth)) } else { Double(f64::from(mixed(nth)) * double(&v[2])) })
            .collect()
    }
    fn charge(v: &[Value], is_free: bool) -> Outcome {
        let fee = if is_free { 0 } else { int(&v[0]).wrapping_add(int(&v[1])) };
        Ok([vec![Int(fee)], getters(v)].concat())
    }
    let declared = (0..GETTERS).map(|nth| format!("{} this.get{nth}()", ["int", "double"][nth as usize % 2]));
    let declared = declared.collect::<Vec<_>>().join("; ");
    let inputs =
        "int amount; int this.getBase(); double this.getRate(); String this.getName(); int[] this.getHistory()";
    let (old, new) = (|v: &[Value]| charge(v, false), |v: &[Value]| charge(v, int(&v[0]) < 10 && double(&v[2]) > 0.0));
    Change {
        constants: [10, 3, 100, 31, 64, 255, 1000, 12].map(Int).into(),
        getters: (declared.clone().leak(), getters),
        ..Change::new(inputs, format!("int result; {declared}").leak(), old, new)
    }
}

pub fn short_width_accepts_empty_text() -> Change {
    fn shorten(v: &[Value], accepts_empty: bool) -> Outcome {
        let Ok(whole) = text(&v[0]) else { return gives(Null) };
        match int(&v[1]) {
            _ if accepts_empty && whole.is_empty() => gives(v[0].clone()),
            ..4 => Err(IAE),
            width if whole.chars().count() <= width as usize => gives(v[0].clone()),
            width => gives(string(&whole.chars().take(width as usize - 3).chain("...".chars()).collect::<String>())),
        }
    }
    let change = Change::new("String text; int width", "String result", |v| shorten(v, false), |v| shorten(v, true));
    Change { constants: vec![Int(4), Int(3), string("...")], ..change }
}

pub fn nan_can_be_removed() -> Change {
    fn remove(v: &[Value], matches: fn(f64, f64) -> bool) -> Outcome {
        let Ok(mut kept) = doubles(&v[0]) else { return gives(Null) };
        for unwanted in doubles(&v[1]).unwrap_or_default() {
            kept.iter().position(|x| matches(*x, unwanted)).map(|at| kept.remove(at));
        }
        gives(array(kept.into_iter().map(Double).collect()))
    }
    let (old, new) =
        (|v: &[Value]| remove(v, |a, b| a == b), |v: &[Value]| remove(v, |a, b| a == b || a.is_nan() && b.is_nan()));
    Change::new("double[] array; double[] values", "double[] result", old, new)
}

pub fn first_addend_is_no_longer_special() -> Change {
    fn add(v: &[Value], replaces_first: bool) -> Outcome {
        let earlier = if replaces_first && int(&v[1]) == 0 { -0.0 } else { double(&v[2]) };
        Ok(vec![Int(int(&v[1]).wrapping_add(1)), Double(earlier + double(&v[0]))])
    }
    let state = "int this.getN(); double this.getResult()";
    Change::new("double d; int this.getN(); double this.getResult()", state, |v| add(v, true), |v| add(v, false))
}

pub fn constructor_accepts_whole_numbers() -> Change {
    fn fraction(v: &[Value], accepts_whole: bool) -> Outcome {
        let (value, most) = (double(&v[0]), int(&v[1]));
        let is_whole = value == value.floor();
        if value.is_nan() || value.abs() >= 5e5 || is_whole && !accepts_whole && most > 1 {
            return Err("ArithmeticException");
        }
        let denominator = if is_whole { 1 } else { most.clamp(1, 1000) };
        Ok(vec![Int((value * f64::from(denominator)) as i32), Int(denominator)])
    }
    let state = "int this.getNumerator(); int this.getDenominator()";
    let change = Change::new("double value; int most", state, |v| fraction(v, false), |v| fraction(v, true));
    Change { constants: vec![Double(5e5), Int(1000)], ..change }
}

pub fn words_are_now_capitalised() -> Change {
    fn capitalise(v: &[Value], after: &[char]) -> Outcome {
        let whole = text(&v[0])?;
        let pairs = std::iter::once(' ').chain(whole.chars()).zip(whole.chars());
        gives(string(
            &pairs.map(|(last, c)| if after.contains(&last) { c.to_ascii_uppercase() } else { c }).collect::<String>(),
        ))
    }
    let change = Change::new("String text", "String result", |v| capitalise(v, &[' ']), |v| capitalise(v, &[' ', '-']));
    Change { constants: vec![Int(45), Int(32)], ..change }
}

pub fn equality_sees_signed_zero() -> Change {
    fn equal(v: &[Value], same: fn(f64, f64) -> bool) -> Outcome {
        gives(Bool(same(double(&v[0]), double(&v[2])) && same(double(&v[1]), double(&v[3]))))
    }
    let parts = "double this.getX(); double this.getY(); double other.getX(); double other.getY()";
    Change::new(parts, "boolean result", |v| equal(v, |a, b| a == b), |v| equal(v, |a, b| a.to_bits() == b.to_bits()))
}

pub fn rate_is_raised() -> Change {
    let old = |v: &[Value]| gives(Int(int(&v[0]).wrapping_mul(10) / 100));
    let new = |v: &[Value]| gives(Int(int(&v[0]).wrapping_mul(15) / 100));
    Change { constants: [15, 10, 100].map(Int).into(), ..Change::new("int amount", "int result", old, new) }
}

pub fn fee_joins_the_total() -> Change {
    fn total(v: &[Value], fee: i32) -> Outcome {
        gives(Int(int(&v[0]).wrapping_mul(int(&v[1])).wrapping_add(fee)))
    }
    Change::new("int price; int count; int fee", "int result", |v| total(v, 0), |v| total(v, int(&v[2])))
}

pub fn cents_are_rounded() -> Change {
    let old = |v: &[Value]| gives(Long((double(&v[0]) * 100.0) as i64));
    let new = |v: &[Value]| gives(Long((double(&v[0]) * 100.0 + 0.5).floor() as i64));
    Change { constants: vec![Double(100.0)], ..Change::new("double amount", "long result", old, new) }
}

pub fn product_is_widened() -> Change {
    let old = |v: &[Value]| gives(Long(int(&v[0]).wrapping_mul(1000).into()));
    let new = |v: &[Value]| gives(Long(i64::from(int(&v[0])) * 1000));
    Change { constants: vec![Long(1000)], ..Change::new("int seconds", "long result", old, new) }
}

pub fn name_is_formatted_anew() -> Change {
    fn part(value: &Value) -> String {
        text(value).unwrap_or("null".into())
    }
    Change::new(
        "String name; int id",
        "String result",
        |v| gives(string(&format!("{}#{}", part(&v[0]), int(&v[1])))),
        |v| gives(string(&format!("No. {}: {}", int(&v[1]), part(&v[0])))),
    )
}

/// The code's 74 has nothing to do with it, and the true edge is no constant of the code.
pub fn crash_needs_a_huge_width() -> Change {
    fn wrap(v: &[Value], has_bug: bool) -> Outcome {
        let (width, mixed) = (int(&v[0]), (int(&v[0]) ^ int(&v[1])).wrapping_mul(0x2545_f491));
        let fails = width > 5_000_000 && mixed & 0x100 == 0 || has_bug && (0..50).contains(&width) && mixed >> 30 == 1;
        if fails { Err("IndexOutOfBoundsException") } else { gives(Int(mixed.rotate_left(7))) }
    }
    let change = Change::new("int width; int seed", "int result", |v| wrap(v, true), |v| wrap(v, false));
    Change { constants: vec![Int(74)], ..change }
}

pub fn empty_range_has_no_bound() -> Change {
    let new = |v: &[Value]| gives(if double(&v[1]) > 0.0 { v[0].clone() } else { Int(0) });
    Change::new("int n; double p", "int result", |v| gives(v[0].clone()), new)
}

pub fn constructor_now_validates() -> Change {
    fn stack(v: &[Value]) -> Outcome {
        Ok(vec![Int(0), Bool(true), v[0].clone()])
    }
    let state = "int this.size(); boolean this.isEmpty(); int this.getCapacity()";
    Change::new("int capacity", state, stack, |v| if int(&v[0]) < 0 { Err(IAE) } else { stack(v) })
}

pub fn spelling_is_accepted() -> Change {
    fn is_yes(v: &[Value], spellings: &[&str]) -> Outcome {
        gives(Bool(text(&v[0]).is_ok_and(|answer| spellings.contains(&&*answer))))
    }
    Change::new("String answer", "boolean result", |v| is_yes(v, &["a", "bb"]), |v| is_yes(v, &["a", "bb", "ab"]))
}

pub fn key_is_lowered() -> Change {
    let old = |v: &[Value]| gives(string(text(&v[0])?.trim()));
    Change::new("String name", "String result", old, |v| gives(string(&text(&v[0])?.trim().to_lowercase())))
}

pub fn all() -> Vec<Change> {
    vec![
        empty_array_flips_answer(),
        sum_becomes_maximum(),
        negative_count_no_longer_throws(),
        null_is_passed_through(),
        exception_class_changes(),
        overflow_now_throws(),
        single_element_is_fixed(),
        zero_keeps_its_sign(),
        limit_moves_by_one(),
        exhausted_cursor_throws(),
        argument_loses_duplicates(),
        letter_is_now_replaced(),
        empty_total_is_zero(),
        two_separate_fixes(),
        comparison_becomes_inclusive(),
        obscure_crash_is_fixed(),
        hash_function_changes(),
        share_was_cumulative(),
        overlapping_match_is_found(),
        fee_in_a_large_class(),
        short_width_accepts_empty_text(),
        nan_can_be_removed(),
        first_addend_is_no_longer_special(),
        constructor_accepts_whole_numbers(),
        words_are_now_capitalised(),
        equality_sees_signed_zero(),
        spelling_is_accepted(),
        key_is_lowered(),
        rate_is_raised(),
        fee_joins_the_total(),
        cents_are_rounded(),
        product_is_widened(),
        name_is_formatted_anew(),
        crash_needs_a_huge_width(),
        empty_range_has_no_bound(),
        constructor_now_validates(),
    ]
}
