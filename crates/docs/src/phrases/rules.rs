//! The grammar, as data.
//!
//! In a pattern, `a|b` is either word and `a?` is optional. `S` is a plain value, `V` any value, `X` a piece of Java,
//! `C` a condition, and `T` the object itself. A rule's formulas are tried in turn until one type-checks. In them `$0`,
//! `$1` and so on are the subject, if there is one, and then the values of the pattern. `+ 0` asks for a number.

pub(super) type Rule = (&'static str, &'static [&'static str]);

const SIZE: &[&str] = &["$0.length()", "$0.size()", "$0.length"];
const MAX: &[&str] = &["java.lang.Math.max($0, $1)"];
const MIN: &[&str] = &["java.lang.Math.min($0, $1)"];
const EMPTY: &[&str] = &["$0.isEmpty()", "$0.length() == 0", "$0.length == 0"];

pub(super) const MEASURES: &[Rule] =
    &[("the? length|size of S", SIZE), ("S s? length|size", SIZE), ("the number of elements|items|entries in S", SIZE)];

pub(super) const CALCULATIONS: &[Rule] = &[
    ("the? sum|total of S and S", &["$0 + $1"]),
    ("the? product of S and S", &["$0 * $1"]),
    ("the? sum|product|difference|quotient|value of? :|,? X", &["$0"]),
    ("S plus S", &["$0 + $1"]),
    ("S minus S", &["$0 - $1"]),
    ("S times S", &["$0 * $1"]),
    ("S multiplied by S", &["$0 * $1"]),
    ("S divided by S", &["$0 / $1"]),
    ("the? absolute value of S", &["java.lang.Math.abs($0)"]),
    ("the? larger|greater|bigger|higher|largest|greatest|maximum|max value? of S and S", MAX),
    ("the? smaller|lesser|lower|smallest|least|minimum|min value? of S and S", MIN),
    ("whichever of S and|or S is the? larger|greater|bigger|higher", MAX),
    ("whichever of S and|or S is the? smaller|less|lesser|lower", MIN),
    ("S or S ,? whichever is larger|greater|bigger|higher", MAX),
    ("S or S ,? whichever is smaller|less|lower", MIN),
];

/// Of a method with just two parameters, which are the subjects.
pub(super) const OF_BOTH: &[Rule] = &[
    ("the sum of the? two|both arguments|numbers|values|operands", &["$0 + $1"]),
    ("the product of the? two|both arguments|numbers|values|operands", &["$0 * $1"]),
    ("the larger|greater|bigger|maximum of the? two|both arguments|numbers|values|operands?", MAX),
    ("the smaller|lesser|minimum of the? two|both arguments|numbers|values|operands?", MIN),
];

/// What may follow "is".
pub(super) const PROPERTIES: &[Rule] = &[
    ("null", &["$0 == null"]),
    ("true", &["$0"]),
    ("false", &["!$0"]),
    ("empty", EMPTY),
    ("blank", &["$0.trim().isEmpty()"]),
    ("negative", &["$0 < 0"]),
    ("strictly? positive", &["$0 > 0"]),
    ("zero|0", &["$0 == 0"]),
    ("odd", &["$0 % 2 != 0"]),
    ("even", &["$0 % 2 == 0"]),
    ("nan", &["java.lang.Double.isNaN($0)"]),
    ("infinite", &["java.lang.Double.isInfinite($0)"]),
    ("finite", &["java.lang.Double.isFinite($0)"]),
    ("strictly? less|smaller|lower|lesser than V", &["$0 < $1"]),
    ("strictly? greater|larger|bigger|higher|more than V", &["$0 > $1"]),
    ("less|smaller|lower|lesser than? or equal to? V", &["$0 <= $1"]),
    ("greater|larger|bigger|higher|more than? or equal to? V", &["$0 >= $1"]),
    ("below|under V", &["$0 < $1"]),
    ("above|over V", &["$0 > $1"]),
    ("at least V", &["$0 >= $1"]),
    ("at most V", &["$0 <= $1"]),
    ("V or more|greater|higher", &["$0 >= $1"]),
    ("V or less|fewer|lower", &["$0 <= $1"]),
    ("equal to V", &["$0 == $1 + 0", "$0.equals($1)"]),
    ("between V and V ,|(? inclusive )?", &["$0 >= $1 && $0 <= $2"]),
    ("a multiple of V", &["$0 % $1 == 0"]),
    ("divisible by V", &["$0 % $1 == 0"]),
    ("exactly? V characters|chars long", &["$0.length() == $1"]),
    ("longer than V characters|chars?", &["$0.length() > $1", "$0.length > $1"]),
    ("shorter than V characters|chars?", &["$0.length() < $1", "$0.length < $1"]),
    ("already? contained|present? in T", &["this.contains($0)", "this.containsKey($0)"]),
];

/// What may follow a subject, or a subject and "does not".
pub(super) const VERBS: &[Rule] = &[
    ("exceeds|exceed V", &["$0 > $1"]),
    ("equals|equal V", &["$0 == $1 + 0", "$0.equals($1)"]),
    ("already? contains|contain|holds|hold V", &["$0.contains($1)"]),
    ("starts|start|begins|begin with V", &["$0.startsWith($1)"]),
    ("ends|end with V", &["$0.endsWith($1)"]),
    ("has|have|contains|holds no elements|items|entries|characters", EMPTY),
    ("has|have? dropped|fallen|fell|drops|falls|gone below V", &["$0 < $1"]),
    ("has|have? risen|grown|rises|grows|gone above|beyond V", &["$0 > $1"]),
];

/// Conditions without such a subject.
pub(super) const STATEMENTS: &[Rule] =
    &[("there is nothing left? in V", EMPTY), ("there are no more? elements|items|entries left? in V", EMPTY)];

pub(super) const THROWS: &[Rule] = &[
    ("thrown? if|when|whenever|once|after C", &["$0"]),
    ("thrown? in case C", &["$0"]),
    ("thrown? unless C", &["!$0"]),
];

pub(super) const TRUTHS: &[&str] = &[
    "returns? true if|when|iff C",
    "returns? true if and only if C",
    "returns? true exactly when C",
    "whether C",
    "whether or not C",
];

/// How a tag about a truth value may go on without saying more.
pub(super) const OTHERWISE_FALSE: &[&str] = &[
    "",
    "or not",
    ",|;|.? and|or? false otherwise",
    ",|;|.? and|or? false if not",
    ",|;|.? or? otherwise|else ,? returns? false",
];

/// The value, the condition, and the other value.
pub(super) const CASES: &[&str] =
    &["V if|when C ,|;|.? and|or? V otherwise", "V if|when C ,|;|.? or? otherwise|else ,? V"];

/// How a sentence of the description may end, if it says what a call does to its object.
pub(super) const EFFECTS: &[Rule] = &[
    ("increases|increasing|increments|incrementing|grows|growing|raises|raising S by S", &["$0 == old($0) + $1"]),
    ("decreases|decreasing|decrements|decrementing|shrinks|shrinking|reduces|reducing S by S", &["$0 == old($0) - $1"]),
    ("sets|setting|resets|resetting S to S", &["$0 == $1 + 0"]),
    ("removes all of? the? elements|items|entries|mappings|values from T", &["this.isEmpty()", "this.size() == 0"]),
    ("empties T", &["this.isEmpty()", "this.size() == 0"]),
    ("afterwards|afterward ,? C", &["$0"]),
    ("after this|the call|method returns? ,? C", &["$0"]),
];
