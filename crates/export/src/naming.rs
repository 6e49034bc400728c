//! Names for tests that say what they are about.

use spec::{BinaryOp, Expr};

const LONGEST_PHRASE: usize = 56;

/// Longer ones first.
const OPERATORS: [(&str, &str); 15] = [
    ("==>", "Implies"),
    ("==", "Is"),
    ("!=", "IsNot"),
    ("<=", "AtMost"),
    (">=", "AtLeast"),
    ("&&", "And"),
    ("||", "Or"),
    ("->", ""),
    ("<", "Below"),
    (">", "Above"),
    ("!", "Not"),
    ("+", "Plus"),
    ("-", "Minus"),
    ("*", "Times"),
    ("/", "Over"),
];

pub fn of_member(member: &report::Member) -> String {
    if member.name == "<init>" { "constructor".into() } else { member.name.clone() }
}

/// What follows the member's name: `whenCountBelow0`, or `resultIsNull`.
pub fn of_oracle(oracle: &oracles::Oracle) -> String {
    match (&oracle.exception, &oracle.expr, oracle.kind) {
        (Some(class), ..) => format!("throws{}", phrase(spec::without_package(class))),
        (None, expr, report::Kind::Pre) => format!("requires{}", phrase(&format!("{expr:#}"))),
        (None, Expr::Binary(BinaryOp::Implies, guard, _), _) => format!("when{}", phrase(&format!("{guard:#}"))),
        (None, expr, _) => {
            let phrase = phrase(&format!("{expr:#}"));
            let (first, rest) = phrase.split_at(phrase.len().min(1));
            first.to_lowercase() + rest
        }
    }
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
            break;
        }
        phrase += &(word[..1].to_uppercase() + &word[1..]);
    }
    phrase
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_formula_reads_as_words() {
        assert_eq!(super::phrase("this.getSize() >= -1 && s != \"é\""), "SizeAtLeastMinus1AndSIsNot");
    }
}
