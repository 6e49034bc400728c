//! Paraphrases: a grammar that says each oracle in many ways. Its samples become the methods of Java classes, which
//! are read like any library. `labels/paraphrases.txt` explains the notation.

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};
use spec::Expr;

use super::{Corpus, Example, Origin};
use crate::tokens::plain;
use crate::words::parts;

/// The Java source of the samples, and the oracle of each.
pub struct Paraphrases {
    pub source: String,
    oracles: Vec<Option<Expr>>,
}

struct Grammar<'g>(FxHashMap<&'g str, Vec<Rule<'g>>>);

#[derive(Clone, Copy)]
struct Rule<'g> {
    text: &'g str,
    oracle: &'g str,
}

struct Sample<'s> {
    grammar: &'s Grammar<'s>,
    random: &'s mut Rng,
    /// Each as its declaration.
    params: Vec<String>,
    rules_used: usize,
}

const HEADER: &str = "format 1";
const SAMPLES: usize = 6000;

/// Looking a method up takes as long as its class is.
const SAMPLES_A_CLASS: usize = 100;
const MOST_DEPTH: usize = 12;

/// Rules that name each other grow a sample exponentially, and weights multiply the grammar itself.
const MOST_RULES_A_SAMPLE: usize = 1_000;
const MOST_WEIGHT: usize = 1_000_000;

/// In bytes, for a line of the grammar, and for the text and the oracle of a sample.
const LONGEST: usize = 4_000;

impl Paraphrases {
    pub fn sample(grammar: &str, seed: u64) -> Result<Paraphrases, String> {
        let grammar = Grammar::parse(grammar)?;
        let members =
            grammar.0.get("member").into_iter().flatten().map(|rule| format!("public abstract {};\n", rule.text));
        let mut methods = Vec::new();
        let (mut random, mut oracles, mut seen) = (Rng::with_seed(seed), Vec::new(), FxHashSet::default());
        for _ in 0..SAMPLES {
            let mut sample = Sample { grammar: &grammar, random: &mut random, params: Vec::new(), rules_used: 0 };
            let (text, oracle) = sample.expand("tag", "", 0)?;
            let mut params = sample.params;
            let names: FxHashSet<&str> = params.iter().filter_map(|param| param.rsplit(' ').next()).collect();
            let (returns, tag) = text.split_once(' ').unwrap_or_default();
            let tag = tag.replace(
                "@param",
                &format!("@param {}", params.first().and_then(|it| it.rsplit(' ').next()).unwrap_or_default()),
            );
            if names.len() == params.len() && seen.insert(tag.clone()) {
                let parsed = || oracle.parse().map(|it| plain(&it)).map_err(|cause| format!("in `{oracle}`, {cause}"));
                oracles.push((!oracle.replace("noneMatch", "").contains("none")).then(parsed).transpose()?);
                if random.u8(..4) == 0 {
                    random.shuffle(&mut params);
                }
                methods.push(format!(
                    "/** {tag} */ public abstract {returns} sample{}({});\n",
                    methods.len(),
                    params.join(", ")
                ));
            }
        }
        let class = |(number, methods): (usize, &[String])| {
            format!("public abstract static class Store{number} extends Store {{\n{}}}\n", methods.concat())
        };
        let body: String = members.chain(methods.chunks(SAMPLES_A_CLASS).enumerate().map(class)).collect();
        Ok(Paraphrases { source: format!("import java.util.*;\npublic abstract class Store {{\n{body}}}\n"), oracles })
    }
}

impl<'g> Grammar<'g> {
    fn parse(text: &'g str) -> Result<Grammar<'g>, String> {
        let mut lines =
            text.lines().map(str::trim).enumerate().filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        if lines.next().is_none_or(|(_, first)| first != HEADER) {
            return Err(format!(
                "paraphrases must start with `{HEADER}`.\nIf the file names a later format, update mantic."
            ));
        }
        let mut rules = FxHashMap::<&str, Vec<Rule>>::default();
        let mut total_weight = 0;
        for (index, line) in lines {
            if line.len() > LONGEST {
                return Err(format!("line {}: a rule has at most {LONGEST} bytes", index + 1));
            }
            let (head, body) = line
                .split_once(" = ")
                .ok_or_else(|| format!("line {}: a rule reads `name = text => oracle`", index + 1))?;
            let (text, oracle) = body.split_once(" => ").unwrap_or((body, "$1"));
            let (names, weight) = head.split_once(" * ").unwrap_or((head, "1"));
            let weight: u8 =
                weight.parse().map_err(|_| format!("line {}: `{weight}` is not a weight from 0 to 255", index + 1))?;
            for name in names.split(' ').filter(|_| weight > 0) {
                total_weight += usize::from(weight);
                if total_weight > MOST_WEIGHT {
                    return Err(format!("line {}: the weights add up to more than {MOST_WEIGHT}", index + 1));
                }
                rules.entry(name).or_default().extend(vec![Rule { text, oracle }; weight.into()]);
            }
        }
        Ok(Grammar(rules))
    }
}

impl Sample<'_> {
    /// A text and its oracle. `sort` takes the place of `T` in the names of rules.
    fn expand(&mut self, name: &str, sort: &str, depth: usize) -> Result<(String, String), String> {
        let name = name.strip_prefix("T.").map_or(name.to_owned(), |rest| format!("{sort}.{rest}"));
        let sort = name.split_once('.').map_or(sort, |(sort, _)| sort);
        let rules = self.grammar.0.get(name.as_str()).ok_or_else(|| format!("there is no rule `{name}`"))?;
        if depth == MOST_DEPTH {
            return Err(format!("the rule `{name}` is nested too deeply"));
        }
        self.rules_used += 1;
        if self.rules_used > MOST_RULES_A_SAMPLE {
            return Err(format!("a sample with the rule `{name}` takes more than {MOST_RULES_A_SAMPLE} rules"));
        }
        let rule = rules[self.random.usize(..rules.len())];
        let chosen = self.chosen(rule.text);
        let (mut text, mut oracles, mut rest) = (String::new(), Vec::new(), chosen.as_str());
        while let Some((before, (inside, after))) =
            rest.split_once('<').and_then(|(before, it)| Some((before, it.split_once('>')?)))
        {
            let reference = inside.trim_start_matches('~');
            let (shown, oracle) =
                if reference.contains(' ') { self.param(reference) } else { self.expand(reference, sort, depth + 1)? };
            text.extend([before, if reference == inside { &shown } else { "" }]);
            oracles.push(oracle);
            rest = after;
        }
        let sample = Some(text + rest).filter(|text| text.len() <= LONGEST).zip(filled(rule.oracle, &oracles));
        sample.ok_or_else(|| format!("the rule `{name}` gives more than {LONGEST} bytes"))
    }

    /// With one alternative for each `{a|b}`.
    fn chosen(&mut self, text: &str) -> String {
        let mut text = text.to_owned();
        while let Some((start, end)) = text.find('}').and_then(|end| Some((text[..end].rfind('{')?, end))) {
            let alternatives: Vec<&str> = text[start + 1..end].split('|').collect();
            let one = alternatives[self.random.usize(..alternatives.len())].to_owned();
            text.replace_range(start..=end, &one);
        }
        text
    }

    /// Declares it, and gives one of the ways in which comments name it.
    fn param(&mut self, declaration: &str) -> (String, String) {
        self.params.push(declaration.to_owned());
        let name = declaration.rsplit(' ').next().unwrap_or_default();
        let words = parts(name);
        let shown = match self.random.u8(..8) {
            0..3 => format!("{{@code {name}}}"),
            3..5 => name.to_owned(),
            5 if self.params.len() == 1 => format!("the {}", words.last().map_or("", String::as_str)),
            _ => format!("the {}", words.join(" ")),
        };
        (shown, name.to_owned())
    }
}

/// `$1` is the oracle of the rule's first part, and `$2$1` is that of the second with `$1` in the place of each `#`.
/// `None` if it grows too long.
fn filled(template: &str, parts: &[String]) -> Option<String> {
    let part = |piece: &str| {
        piece
            .get(..1)
            .and_then(|digit| parts.get(digit.parse::<usize>().ok()?.checked_sub(1)?))
            .map_or("none", String::as_str)
    };
    let mut pieces = template.split('$');
    let (mut filled, mut outer) = (pieces.next().unwrap_or_default().to_owned(), None::<String>);
    let mut pieces = pieces.peekable();
    while let Some(piece) = pieces.next() {
        let own = format!("({})", part(piece));
        let whole = outer.take().map_or(own.clone(), |outer| outer.replace('#', &own));
        if filled.len() + whole.len() > LONGEST {
            return None;
        }
        match piece.get(1..).unwrap_or_default() {
            "" if pieces.peek().is_some() => outer = Some(whole),
            after => filled.extend([whole.as_str(), after]),
        }
    }
    Some(filled)
}

impl<'s> Corpus<'s> {
    /// The corpus must be that of [`Paraphrases::source`]. A sample that cannot be written is left out.
    pub fn paraphrased<'e>(&'e self, paraphrases: &Paraphrases) -> Vec<Example<'e, 's>> {
        let mut examples = Vec::new();
        for member in &self.members {
            let number = member.method.name.strip_prefix("sample").and_then(|number| number.parse::<usize>().ok());
            let Some((oracle, tag)) = number.and_then(|it| paraphrases.oracles.get(it)).zip(member.tags.first()) else {
                continue;
            };
            let example = |question| Example {
                artifact: self.artifact,
                origin: Origin::Paraphrase,
                question,
                oracle: oracle.clone(),
                also: Vec::new(),
            };
            examples.extend(
                self.library.questions(member, tag).into_iter().map(example).filter(|it| it.illegal_token().is_none()),
            );
        }
        examples
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grammar_that_grows_beyond_the_limits_is_refused() {
        let levels = |rule: &dyn Fn(usize) -> String| {
            format!(
                "tag = <r0>\n{}r10 = word => ##",
                String::from_iter((0..10).map(|at| format!("r{at} = {}\n", rule(at + 1))))
            )
        };
        for (rules, cause) in [
            (levels(&|next| format!("<~r{next}>").repeat(9)), "more than 1000 rules"),
            (levels(&|next| format!("<r{next}> => {}", "$1".repeat(40))), "more than 4000 bytes"),
            (format!("tag = {}", "a".repeat(LONGEST)), "at most 4000 bytes"),
            ("tag * 255 = a\n".repeat(4_000), "add up to more"),
        ] {
            let refusal = Paraphrases::sample(&format!("{HEADER}\n{rules}"), 1).err().unwrap();
            assert!(refusal.contains(cause), "{refusal}");
        }
    }

    #[test]
    fn a_damaged_grammar_is_sampled_or_refused() {
        let whole = "format 1\n# A remark\ntag * 2 = void @param <int size> <int.bound> => $2$1\n\
            int.bound long.bound = {must|should} be <T.sign><~int other>\nint.sign = positive => # > 0\n";
        fuzz::each_variation(&[whole], |text| {
            let sampled = Grammar::parse(text).and_then(|grammar| {
                let random = &mut Rng::with_seed(1);
                Sample { grammar: &grammar, random, params: Vec::new(), rules_used: 0 }.expand("tag", "", 0)
            });
            assert!(sampled.is_ok() || text != whole);
        });
    }
}
