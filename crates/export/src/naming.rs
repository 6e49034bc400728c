//! Names for tests that say what they are about.

use model::{Example, Expects, Kind, Oracle};
use spec::{BinaryOp, Expr};

const LONGEST_PHRASE: usize = 28;
const LONGEST_VALUE: usize = 12;

/// Longer ones first.
const OPERATORS: [(&str, &str); 19] = [
    ("==>", "Implies"),
    ("==", "Is"),
    ("!=", "IsNot"),
    ("<=", "AtMost"),
    (">=", "AtLeast"),
    ("&&", "And"),
    ("||", "Or"),
    ("\"\"", "Empty"),
    ("->", ""),
    ("<", "Below"),
    (">", "Above"),
    ("!", "Not"),
    ("+", "Plus"),
    ("-", "Minus"),
    ("*", "Times"),
    ("/", "Over"),
    ("%", "Mod"),
    ("?", "Then"),
    (":", "Else"),
];

pub fn of_member(member: &model::Member) -> String {
    if member.name == "<init>" { "constructor".into() } else { member.name.clone() }
}

/// Such as `pop_returns3`, `push_sizeIs1` or `pop_throwsWhenIsEmpty`. `stem` names the member.
pub fn of_test(stem: &str, example: &Example, oracles: &[&Oracle]) -> String {
    let step = example.steps.iter().find(|step| step.expects != Expects::Nothing);
    let ending = match step.map(|step| (&step.java, &step.expects)) {
        Some((_, Expects::Throw(class))) => of_throw(class, oracles),
        Some((java, Expects::Value(value))) => match (last_name(java), of_value(value)) {
            (name, value) if name == stem || name == "result" => {
                format!("returns{}", value.unwrap_or("ItsValue".into()))
            }
            (name, Some(value)) if name.starts_with("is") && value == "True" => format!("is{}", phrase(&name[2..])),
            (name, Some(value)) if name.starts_with("is") && value == "False" => format!("isNot{}", phrase(&name[2..])),
            (name, Some(value)) if name.starts_with(char::is_alphabetic) => {
                let noun = phrase(name);
                let (first, rest) = noun.split_at(noun.len().min(1));
                format!("{}{rest}Is{value}", first.to_lowercase())
            }
            (name, _) => format!("has{}", if name.is_empty() { "ItsValue".into() } else { phrase(name) }),
        },
        _ => "returns".into(),
    };
    format!("{stem}_{ending}")
}

fn of_throw(class: &str, oracles: &[&Oracle]) -> String {
    let promise = oracles.iter().find(|it| it.kind == Kind::Throws && !matches!(it.expr, Expr::Literal(_)));
    let condition = promise
        .map(|it| ("throwsWhen", it))
        .or_else(|| oracles.iter().find(|it| it.kind == Kind::Pre).map(|it| ("requires", it)));
    // A name that is cut short, or that names one of several alternatives, would mislead.
    let named = condition.map(|(verb, oracle)| format!("{verb}{}", spoken(telling_part(&oracle.expr))));
    named.filter(|name| !name.ends_with("Etc")).unwrap_or_else(|| {
        let simple = spec::simple_name(class);
        format!("throws{}", phrase(simple.strip_suffix("Exception").unwrap_or(simple)))
    })
}

/// Of conditions that all hold, the first that does more than keep another exception out.
fn telling_part(condition: &Expr) -> &Expr {
    let Expr::Binary(BinaryOp::And, left, right) = condition else { return condition };
    match telling_part(left) {
        Expr::Unary(..) | Expr::Binary(BinaryOp::Ne, ..) => telling_part(right),
        first => first,
    }
}

/// The method, field or variable that an expression ends in, or nothing if it has an operator.
fn last_name(java: &str) -> &str {
    let (mut depth, mut last) = (0, 0..0);
    for stretch in spec::code_stretches(java) {
        for (at, c) in java[stretch.clone()].char_indices().map(|(at, c)| (stretch.start + at, c)) {
            match c {
                '(' | '[' => depth += 1,
                ')' | ']' => depth -= 1,
                '=' | '<' | '>' | '&' | '|' if depth == 0 => return "",
                _ if depth == 0 && c.is_alphanumeric() => {
                    last = if last.end == at { last.start } else { at }..at + c.len_utf8()
                }
                _ => {}
            }
        }
    }
    &java[last]
}

/// `None` unless a word or two can say it.
fn of_value(value: &str) -> Option<String> {
    let words = match value.strip_prefix('"').and_then(|text| text.strip_suffix('"')) {
        Some("") => "Empty".into(),
        Some(text) => Some(phrase(text)).filter(|_| text.chars().all(|c| c.is_ascii_alphanumeric() || c == ' '))?,
        None if value.ends_with("()") && value.starts_with("java.util.") || value.ends_with("{}") => "Empty".into(),
        None if value.contains(['(', '{', '\'']) => return None,
        None if value.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit()) => {
            let number = value.trim_end_matches(['L', 'f']);
            phrase(&number.strip_suffix(".0").unwrap_or(number).replace('.', "Point"))
        }
        None => phrase(&spec::simple_name(value).to_lowercase()),
    };
    Some(words).filter(|words| (1..=LONGEST_VALUE).contains(&words.len()))
}

fn spoken(formula: &Expr) -> String {
    fn without_casts(expr: &Expr) -> Expr {
        match expr {
            Expr::Cast(_, operand) => without_casts(operand),
            _ => expr.map_children(without_casts),
        }
    }
    phrase(&format!("{:#}", without_casts(formula)))
}

/// In camel case and in ASCII.
fn phrase(formula: &str) -> String {
    let spoken =
        OPERATORS.iter().fold(formula.to_owned(), |text, (sign, word)| text.replace(sign, &format!(" {word} ")));
    let words = spoken.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !matches!(*word, "" | "this"));
    let mut phrase = String::new();
    for word in
        words.map(|word| word.strip_prefix("get").filter(|rest| rest.starts_with(char::is_uppercase)).unwrap_or(word))
    {
        if !phrase.is_empty() && phrase.len() + word.len() > LONGEST_PHRASE {
            return phrase + "Etc";
        }
        phrase += &(word[..1].to_uppercase() + &word[1..]);
    }
    phrase
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_says_what_the_test_expects() {
        let throws = |condition: &str| {
            model::Oracle::new(model::Kind::Throws, condition.parse().unwrap(), None, model::Source::User)
        };
        for (example, oracle, name) in [
            ("a.pop(\"x)\") gives -1.5", None, "pop_returnsMinus1Point5"),
            ("a.pop(); a.getSize() gives 3L", None, "pop_sizeIs3"),
            ("a.pop().state() gives a.State.NOT_PAID", None, "pop_stateIsNotPaid"),
            ("a.pop() gives \"a/b\"", None, "pop_returnsItsValue"),
            ("a.pop(); a.toArray() gives new int[] {1}", None, "pop_hasToArray"),
            ("a.pop(); a.isEmpty() gives false", None, "pop_isNotEmpty"),
            ("a.pop() throws java.io.EOFException", None, "pop_throwsEOF"),
            ("a.pop() throws X", Some(throws("s != null && n < 0 && !this.isOpen()")), "pop_throwsWhenNBelow0"),
        ] {
            assert_eq!(super::of_test("pop", &example.parse().unwrap(), &Vec::from_iter(&oracle)), name);
        }
    }
}
