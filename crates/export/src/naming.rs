//! Names for tests that say what they are about.

use spec::{BinaryOp, Expr};

const LONGEST_PHRASE: usize = 44;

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

/// What follows the member's name: `returnsNull_whenCountBelow0`, or `sizeIsOldSizePlus1`.
pub fn of_oracle(oracle: &model::Oracle) -> String {
    let when = |guard: &Expr| match guard {
        Expr::Literal(_) => String::new(),
        _ => format!("_when{}", spoken(guard)),
    };
    match (&oracle.exception, &oracle.expr, oracle.kind) {
        (Some(class), guard, _) => format!("throws{}{}", phrase(spec::without_package(class)), when(guard)),
        (None, expr, model::Kind::Pre) => format!("requires{}", spoken(expr)),
        (None, Expr::Binary(BinaryOp::Implies, guard, claim), _) => of_claim(claim) + &when(guard),
        (None, claim, _) => of_claim(claim),
    }
}

fn of_claim(claim: &Expr) -> String {
    let phrase = spoken(claim);
    match (claim, &*phrase) {
        (_, "Result") => "returnsTrue".into(),
        (_, "NotResult") => "returnsFalse".into(),
        (Expr::Binary(BinaryOp::Eq, left, right), _) if **left == Expr::Result => match **right {
            Expr::This => "returnsThis".into(),
            _ => format!("returns{}", spoken(right)),
        },
        _ => {
            let (first, rest) = phrase.split_at(phrase.len().min(1));
            // A name cannot start with a digit.
            format!("{}{}{rest}", if first.starts_with(char::is_alphabetic) { "" } else { "has" }, first.to_lowercase())
        }
    }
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
    let (mut phrase, mut starts) = (String::new(), Vec::new());
    for word in
        words.map(|word| word.strip_prefix("get").filter(|rest| rest.starts_with(char::is_uppercase)).unwrap_or(word))
    {
        if !phrase.is_empty() && phrase.len() + word.len() > LONGEST_PHRASE {
            // Half a comparison would say something else.
            let clause = ["And", "Or"].iter().filter_map(|word| starts.iter().rfind(|(_, it)| it == word)).max();
            phrase.truncate(clause.map_or(phrase.len(), |(start, _)| *start));
            return phrase + "Etc";
        }
        starts.push((phrase.len(), word));
        phrase += &(word[..1].to_uppercase() + &word[1..]);
    }
    phrase
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_claim_reads_as_words() {
        for (claim, name) in [
            ("this.getSize() >= -1 && s != \"\"", "sizeAtLeastMinus1AndSIsNotEmpty"),
            ("!result", "returnsFalse"),
            ("result == (long) a * b", "returnsATimesB"),
            ("0 < result", "has0BelowResult"),
            (
                "result == (other != null && this.contains(other.getMinimum()) && other.isOpen())",
                "returnsOtherIsNotNullAndContainsOtherMinimumEtc",
            ),
        ] {
            assert_eq!(super::of_claim(&claim.parse().unwrap()), name);
        }
    }
}
