//! `delta` on simulated changes, with adversarial inputs and several seeds.

mod changes;
mod java;
mod lab;

use lab::{Change, Simulation};
use mantic_infer::*;
use spec::{BinaryOp, Expr, Program, Value};

const CHANGES_ONLY: Wanted = Wanted { limit: 5, preserved: false, pools: false };

/// The formulas, and the lab that knows their counterexamples.
fn infer(change: &Change, seed: u64, wanted: Wanted) -> (Vec<Formula>, Simulation) {
    let mut lab = Simulation::new(change, seed);
    let observations = lab.observe(&[], &change.constants, 1500).unwrap();
    (delta(&change.subject(), observations, &mut lab, wanted).unwrap().formulas, lab)
}

fn line(formula: &Formula) -> String {
    let sign = match formula.delta {
        Delta::Removed => '-',
        Delta::Added => '+',
        Delta::Preserved => '=',
    };
    match &formula.kind {
        Kind::Throws(class) => format!("{sign} {} ==> {}", formula.expr, Expr::Throws(class.clone())),
        Kind::Pre => format!("{sign} requires {}", formula.expr),
        Kind::Post | Kind::Invariant => format!("{sign} {}", formula.expr),
    }
}

/// Whatever the seed, the change gives just these lines, removed before added.
fn assert_reads(change: Change, expected: &[&str]) {
    for seed in 1..=3 {
        let (formulas, _) = infer(&change, seed, CHANGES_ONLY);
        assert!(formulas.is_sorted_by_key(|formula| formula.delta == Delta::Added));
        let mut lines: Vec<_> = formulas.iter().map(line).collect();
        lines.sort_by_key(|line| expected.iter().position(|wanted| wanted == line));
        assert_eq!(lines, expected, "seed {seed}");
    }
}

macro_rules! reads {
    ($($change:ident: $expected:expr;)+) => {
        $(#[test] fn $change() { assert_reads(changes::$change(), &$expected); })+
    };
}

reads! {
    empty_array_flips_answer: [
        "- words == null || words.length == 0 ==> result",
        "+ words == null || words.length == 0 ==> !result",
    ];
    sum_becomes_maximum: [
        "- Double.compare(result, sum(i, 0, this.data.length, Math.abs(this.data[i]))) == 0",
        "+ this.data.length > 0 ==> Double.compare(result, max(i, 0, this.data.length, Math.abs(this.data[i]))) == 0",
    ];
    negative_count_no_longer_throws: [
        "- count < 0 ==> throws(NegativeArraySizeException)",
        "+ count < 0 ==> result.isEmpty()",
    ];
    null_is_passed_through: [
        "- source == null || part == null ==> throws(NullPointerException)",
        "+ source == null || part == null ==> java.util.Objects.equals(result, source)",
    ];
    exception_class_changes: [
        "- list == null ==> throws(IllegalArgumentException)",
        "+ list == null ==> throws(NullPointerException)",
    ];
    overflow_now_throws: ["- result == a * b", "+ (long) a * b != a * b ==> throws(ArithmeticException)"];
    single_element_is_fixed: [
        "- a != null && a.length == 1 && b != null && b.length == 1 ==> throws(ArrayIndexOutOfBoundsException)",
        "+ a != null && a.length == 1 && b != null && b.length == 1 ==> Double.compare(result, a[0] * b[0]) == 0",
    ];
    zero_keeps_its_sign: ["- result == 0 ==> 1 / result > 0", "+ x < 0 && result == 0 ==> 1 / result < 0"];
    limit_moves_by_one: ["- width == 64 ==> throws(IllegalArgumentException)", "+ width == 64 ==> result == mask"];
    exhausted_cursor_throws: [
        "- result == old(this.getPosition()) + 1",
        "+ !this.hasNext() ==> throws(IllegalStateException)",
    ];
    argument_loses_duplicates: ["- list.size() == old(list.size())", "+ list.size() == result.size()"];
    letter_is_now_replaced: [
        r"- input.indexOf('\u0142') >= 0 ==> result.indexOf('\u0142') >= 0",
        r"+ result.indexOf('\u0142') < 0",
    ];
    empty_total_is_zero: [
        "- this.getN() == 0 ==> Double.isNaN(this.getResult())",
        "+ this.getN() == 0 ==> this.getResult() == 0",
    ];
    two_separate_fixes: [
        "- name == null ==> throws(NullPointerException)",
        "- name.isEmpty() ==> result == -1",
        "+ name == null ==> result == 0",
        "+ name != null && name.isEmpty() ==> result == 0",
    ];
    comparison_becomes_inclusive: ["- result == (x < end)", "+ result == (x <= end)"];
    obscure_crash_is_fixed: ["+ !throws(StringIndexOutOfBoundsException)"];
    hash_function_changes: [];
    share_was_cumulative: [
        "- Double.compare(result, this.getCumulative(v)) == 0",
        "+ Double.compare(result, (double) this.getCount(v) / this.getTotal()) == 0",
    ];
    short_width_accepts_empty_text: [
        "- text != null && width < 4 ==> throws(IllegalArgumentException)",
        "+ text != null && text.isEmpty() && width < 4 ==> result.isEmpty()",
    ];
    first_addend_is_no_longer_special: [
        "- old(this.getN()) == 0 ==> Double.compare(this.getResult(), d) == 0",
        "+ Double.compare(this.getResult(), old(this.getResult()) + d) == 0",
    ];
    constructor_accepts_whole_numbers: [
        "- value == (int) value && most > 1 ==> throws(ArithmeticException)",
        "+ Math.abs(value) < 500000 && value == (int) value ==> this.getDenominator() == 1",
        "+ Math.abs(value) < 500000 && value == (int) value ==> this.getNumerator() == value",
    ];
    rate_is_raised: ["- result == amount * 10 / 100", "+ result == amount * 15 / 100"];
    fee_joins_the_total: ["- result == price * count", "+ result == price * count + fee"];
    cents_are_rounded: ["- result == (long) (amount * 100)", "+ result == Math.round(amount * 100)"];
    product_is_widened: ["- result == seconds * 1000", "+ result == (long) seconds * 1000"];
    name_is_formatted_anew: [r##"- result.equals(name + "#" + id)"##, r#"+ result.equals("No. " + id + ": " + name)"#];
    crash_needs_a_huge_width: ["+ width < 1000000 ==> !throws(IndexOutOfBoundsException)"];
    empty_range_has_no_bound: ["- result == n", "+ result == (p > 0 ? n : 0)"];
    constructor_now_validates: [
        "- this.getCapacity() == capacity",
        "+ capacity < 0 ==> throws(IllegalArgumentException)",
    ];
    spelling_is_accepted: [r#"- "ab".equals(answer) ==> !result"#, r#"+ "ab".equals(answer) ==> result"#];
    key_is_lowered: ["- result.equals(name.trim())", "+ result.equals(name.trim().toLowerCase())"];
    fee_in_a_large_class: [
        "- result == amount + this.getBase()",
        "+ result == (this.getRate() > 0 && amount < 10 ? 0 : amount + this.getBase())",
    ];
}

/// The removed side has no short exact description, so which true formula stands there depends on the seed.
#[test]
fn overlapping_match_is_found() {
    for seed in 1..=3 {
        let (formulas, _) = infer(&changes::overlapping_match_is_found(), seed, CHANGES_ONLY);
        let added: Vec<_> = formulas.iter().filter(|formula| formula.delta == Delta::Added).map(line).collect();
        assert_eq!(added, ["+ text != null && part != null && ordinal == 1 ==> result == text.indexOf(part)"]);
    }
}

#[test]
fn a_power_that_leaves_its_type_is_a_guard() {
    for seed in 1..=3 {
        let (formulas, _) = infer(&changes::growth_beyond_an_int_now_throws(), seed, CHANGES_ONLY);
        let added: Vec<_> = formulas.iter().filter(|formula| formula.delta == Delta::Added).map(line).collect();
        let guard = "Math.pow(factor, years) > Integer.MAX_VALUE || Math.pow(factor, years) < Integer.MIN_VALUE";
        assert_eq!(added, [format!("+ {guard} ==> throws(ArithmeticException)")], "seed {seed}");
    }
}

#[test]
fn the_extent_of_a_change_holds_on_other_inputs() {
    let mut exact = 0;
    for change in changes::all().into_iter().filter(|change| change.point == Point::Call) {
        let (subject, mut lab) = (change.subject(), Simulation::new(&change, 4));
        let observations = lab.observe(&[], &change.constants, 1500).unwrap();
        let Some(extent) = delta(&subject, observations, &mut lab, CHANGES_ONLY).unwrap().extent else { continue };
        let column = |part: &Expr, _| subject.terms.iter().position(|it| it.expr == *part && it.phase == Phase::Before);
        // The oracle language has no patterns.
        let Ok(condition) = Program::bind(&extent.expr, &column) else { continue };
        let unseen = Simulation::new(&change, 5).observe(&[], &change.constants, 2_000).unwrap();
        let is_wrong = |seen: &&Observation| match condition.truth(&seen.new) == Some(true) {
            true => extent.is_sufficient && !seen.differs && seen.new.thrown.is_none(),
            false => extent.is_necessary && seen.differs,
        };
        assert_eq!(unseen.iter().filter(is_wrong).count(), 0, "{}", extent.expr);
        exact += usize::from(extent.is_sufficient && extent.is_necessary);
    }
    assert!(exact >= 12, "{exact}");
}

/// Whether a call refutes the formula as it is reported. `None` if it threw and the formula is about values.
fn refutes(run: &Run, formula: &Formula, subject: &Subject) -> Option<bool> {
    let expr = match &formula.kind {
        Kind::Throws(class) => Expr::binary(BinaryOp::Implies, formula.expr.clone().old(), Expr::Throws(class.clone())),
        Kind::Pre => Expr::any([formula.expr.clone().old(), Expr::Throws("java.lang.Throwable".into())]),
        Kind::Post | Kind::Invariant => formula.expr.clone(),
    };
    let column = |part: &Expr, is_old: bool| {
        let at = |phase| subject.terms.iter().position(|term| term.expr == *part && term.phase == phase);
        if is_old { at(Phase::Before) } else { at(Phase::After).or(at(Phase::Before)) }
    };
    let is_in_scope = run.thrown.is_none() || expr.mentions_throws();
    is_in_scope.then(|| Program::bind(&expr, &column).unwrap().truth(run) != Some(true))
}

#[test]
fn formulas_survive_other_inputs_and_fail_on_their_counterexamples() {
    for change in changes::all() {
        let subject = change.subject();
        let (formulas, lab) = infer(&change, 4, Wanted { preserved: true, ..CHANGES_ONLY });
        let unseen = Simulation::new(&change, 5).observe(&[], &change.constants, 10_000).unwrap();
        for formula in &formulas {
            let is_too_large = |run: &Run| run.thrown.is_none() && matches!(run.values.last(), Some(Value::Undefined));
            let holds = |run: &Run| is_too_large(run) || refutes(run, formula, &subject) != Some(true);
            for seen in &unseen {
                assert!(formula.delta == Delta::Added || seen.old.iter().all(holds), "{}", line(formula));
                assert!(formula.delta == Delta::Removed || holds(&seen.new), "{}", line(formula));
            }
            assert_eq!(formula.counterexample.is_none(), formula.delta == Delta::Preserved);
            if let Some(input) = formula.counterexample {
                let (_, seen) = &lab.history[input.0 as usize];
                let (old, new) = (seen.old.as_ref().unwrap(), &seen.new);
                let [holder, refuter] = if formula.delta == Delta::Added { [new, old] } else { [old, new] };
                assert!(seen.differs && refutes(holder, formula, &subject) == Some(false), "{}", line(formula));
                assert_ne!(refutes(refuter, formula, &subject), Some(false), "{}", line(formula));
            }
        }
    }
}

#[test]
fn a_version_compared_with_itself_has_no_delta() {
    for change in changes::all() {
        let same = Change { old: change.new, ..change };
        let (formulas, _) = infer(&same, 1, Wanted { preserved: true, ..CHANGES_ONLY });
        assert!(formulas.iter().all(|formula| formula.delta == Delta::Preserved), "{formulas:?}");
        assert!(infer(&same, 1, CHANGES_ONLY).0.is_empty());
    }
}

#[test]
fn one_version_gives_the_formulas_of_two_equal_ones() {
    let wanted = Wanted { preserved: true, ..CHANGES_ONLY };
    for change in changes::all() {
        let same = Change { old: change.new, ..change };
        let mut lab = Simulation::new(&same, 1);
        lab.has_old = false;
        let observations = lab.observe(&[], &same.constants, 1500).unwrap();
        let alone = delta(&same.subject(), observations, &mut lab, wanted).unwrap().formulas;
        assert!(alone.iter().map(line).eq(infer(&same, 1, wanted).0.iter().map(line)), "{alone:?}");
    }
}

#[test]
fn preserved_formulas_come_on_request() {
    let (formulas, _) = infer(&changes::exception_class_changes(), 1, Wanted { preserved: true, ..CHANGES_ONLY });
    let lines: Vec<_> = formulas.iter().map(line).collect();
    assert_eq!(
        lines[2..],
        ["= list != null && size <= 0 ==> throws(IllegalArgumentException)", "= result == list.size() / size"]
    );
}

/// Each outcome has a true formula, and there is room for one.
#[test]
fn the_formula_that_kills_the_mutants_is_chosen() {
    fn sum_and_difference(inputs: &[Value], [to_sum, to_difference]: [i32; 2]) -> lab::Outcome {
        let [Value::Int(a), Value::Int(b)] = *inputs else { unreachable!() };
        Ok(vec![Value::Int(a.wrapping_add(b) ^ to_sum), Value::Int(a.wrapping_sub(b) ^ to_difference)])
    }
    let body: lab::Body = |inputs| sum_and_difference(inputs, [0, 0]);
    let cases: [(lab::Body, _); 2] = [
        (|inputs| sum_and_difference(inputs, [1, 0]), "= this.getSum() == a + b"),
        (|inputs| sum_and_difference(inputs, [0, 1]), "= this.getGap() == a - b"),
    ];
    for (mutant, expected) in cases {
        let unchanged = Change::new("int a; int b", "int this.getSum(); int this.getGap()", body, body);
        let wanted = Wanted { limit: 1, preserved: true, pools: false };
        let (formulas, _) = infer(&Change { mutants: vec![mutant], ..unchanged }, 1, wanted);
        assert_eq!(Vec::from_iter(formulas.iter().map(line)), [expected]);
    }
}

#[test]
fn the_limit_is_kept() {
    assert_eq!(infer(&changes::two_separate_fixes(), 1, Wanted { limit: 3, ..CHANGES_ONLY }).0.len(), 3);
}

#[test]
fn one_differing_observation_is_enough_to_start_from() {
    let change = changes::negative_count_no_longer_throws();
    let mut lab = Simulation::new(&change, 1);
    let (differing, mut observations): (Vec<_>, Vec<_>) =
        lab.observe(&[], &[], 1500).unwrap().into_iter().partition(|seen| seen.differs);
    observations.push(differing[0].clone());
    let formulas = delta(&change.subject(), observations, &mut lab, CHANGES_ONLY).unwrap().formulas;
    assert_eq!(line(&formulas[0]), "- count < 0 ==> throws(NegativeArraySizeException)");
}

#[test]
fn the_same_seed_gives_the_same_answer() {
    let answer = || format!("{:?}", infer(&changes::overlapping_match_is_found(), 7, CHANGES_ONLY).0);
    assert_eq!(answer(), answer());
}

#[test]
fn no_observations_give_no_formulas() {
    let change = changes::overflow_now_throws();
    let wanted = Wanted { preserved: true, ..CHANGES_ONLY };
    assert!(
        delta(&change.subject(), Vec::new(), &mut Simulation::new(&change, 1), wanted).unwrap().formulas.is_empty()
    );
}
