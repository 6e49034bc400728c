//! Well-formed texts of the common formats, with odd values inside.

use super::grammar::{Atom, Grammar};
use super::{Literals, Scenario, tokens};
use crate::odds;
use std::sync::LazyLock;

struct Format {
    /// Words in the name of a member, its class or its package that suggest it.
    names: &'static str,
    /// Characters that a parser of it must look for.
    signs: &'static str,
    /// As [`Grammar::read`] takes them.
    rules: &'static str,
}

const FORMATS: [Format; 11] = [
    Format {
        names: "json",
        signs: "{}[]\":,",
        rules: r#"j §n¦"§s"¦{§m}¦{§m}¦{§m,§m}¦{"§w":§n,"§r":§j}¦[§j]¦[§j, §j]¦true¦null¦{}¦[]
m "§w":§j¦"§s": §j
s §w¦§v¦¦§w\n¦\u00e9¦\ud83d\ude00¦\"§w\\¦\/"#,
    },
    Format {
        names: "xml sax stax",
        signs: "<>/",
        rules: r#"d §e¦§e¦§e¦<?xml version="1.0"?>§e
e <a>§v</a>¦<a>§c</a>¦<b §t>§c</b>¦<c/>¦<a §t/>¦<r>§e§e</r>¦<p:a xmlns:p="urn:a">§c</p:a>
c §v¦§e¦§e§e¦ §w ¦<![CDATA[§v]]>¦<!--§w-->§c¦&amp;¦&#x41;¦§w§e§w¦
t §w="§v"¦a='§v' b="""#,
    },
    Format {
        names: "html",
        signs: "<>/&=",
        rules: r#"e §v¦<p>§e</p>¦<div class="§w">§e§e</div>¦<a href="/§w?a=§v">§e</a>¦<ul><li>§e<li>§e</ul>¦<br>¦<b>§e</b> §e¦<img src=§w alt="">¦<table><tr><td>§e</table>¦<pre>§v↵</pre>¦<script>a<b</script>¦&nbsp;&lt;¦<!--§w-->"#,
    },
    Format {
        names: "yaml yml",
        signs: ":-#&*|",
        rules: r##"d §e¦§e§d¦§e§d¦---↵§d
e §w: §s↵¦§w:↵  §w: §s↵¦§w:↵  - §s↵  - §s↵¦- §s↵¦a: &x §s↵b: *x↵¦§w: |↵  §v↵¦§w: §s # §w↵¦§w: 1↵§r: §s↵
s §v¦"§v"¦'§v'¦[§s, §s]¦{§w: §s}¦~¦!!str §n"##,
    },
    Format {
        names: "csv tsv",
        signs: ",\"\n\r",
        rules: r#"d §l¦§l↵§d¦§l↵¦§w,§r↵§l¦↵§l
l §c¦§c,§l¦§c,§l¦§c;§c
c §v¦§v¦¦"§v"¦"a""b"¦"§w,§w"¦"§w↵§w"¦ §w "#,
    },
    Format {
        names: "uri url link",
        signs: "/:?#%",
        rules: r"u /§s¦http://§h/§p¦https://§h/§p?§q¦/§p?§q#§s¦//§h¦§p¦urn:§w:§p¦mailto:§w@a.invalid
h a.invalid¦a.invalid:§n¦u:p@a.invalid¦192.0.2.1¦[::1]:80¦A.INVALID.
p §s¦§s/§p¦§s/¦../§p¦./§p¦/§p¦
q §w=§s¦§w=§s&§r=§s¦§w¦§w=§s&§q
s §w¦§v¦a%20b¦a%2Fb¦%C3%A9¦a+b¦a;b=c¦{§w}",
    },
    Format {
        names: "cron schedule scheduler",
        signs: "*/-,",
        rules: r"c §f §f §f §f §f¦§f §f §f §f §f §f¦0 0 §f §f §f ?¦0 0 0 ? §f §f
f *¦*¦*¦*¦1¦1¦0¦§d¦§d¦§v¦§d-§d¦*/§d¦§d,§d¦§d-§d/§d¦L¦LW¦L-§d¦§d#§d¦MON¦JAN-MAR¦§w
d 1¦2¦0¦5¦7¦12¦23¦29¦31¦59",
    },
    Format {
        names: "version semver",
        signs: ".-+v",
        rules: r"v §d.§d.§d¦§d.§d¦§d¦§d.§d.§d-§t¦§d.§d.§d+§w¦v§d.§d¦§d.§d.§d.§d¦§d.§d-§t¦§d.§d.§t
d 1¦0¦2¦10¦01¦§n
t rc1¦SNAPSHOT¦alpha.§d¦§w¦§d",
    },
    Format {
        names: "date time duration",
        signs: "-:TZ+",
        rules: r"s §d¦§dT§t¦§dT§t§z¦§dT§t§z¦§d §t¦§t¦PT§nS¦P§nDT1H
d 2024-02-29¦2023-02-29¦1999-12-31¦0001-01-01¦2024-1-5¦20240229
t 12:30:00¦23:59:60¦24:00:00¦00:00¦12:30:00.5¦12:30:00.123456789¦12:30:00.0000000001
z Z¦+01:00¦-00:00¦-00:30¦+0530¦z",
    },
    Format {
        names: "jsonpath",
        signs: "$@[].",
        rules: r"q $§p
p .§w¦§s§p¦§s§p¦§s
s .§w¦.§w¦..§w¦.*¦[§n]¦['§w']¦[*]¦[§n:§n]¦[?(@.§w == §n)]¦[?(@.§w)]¦.§w()",
    },
    Format {
        names: "xpath",
        signs: "/@[]",
        rules: r"q §p¦/§p¦//§p¦§p|§q¦§w(§p)
p §s¦§s/§p¦§s//§p
s §w¦§w¦*¦..¦@§w¦§w[§n]¦§w[@§w='§v']¦text()",
    },
];

static GRAMMARS: LazyLock<[Grammar; FORMATS.len()]> = LazyLock::new(|| FORMATS.map(|it| Grammar::read(it.rules)));

/// For each format, how likely the code is to read it.
#[derive(Default)]
pub(super) struct Suspicions {
    from_code: [u32; FORMATS.len()],
    successes: [u32; FORMATS.len()],
}

/// What a format's name, its signs, and each of its texts that took the code further add to its weight.
const BY_NAME: u32 = 60;
const BY_SIGNS: u32 = 25;
const BY_SUCCESS: u32 = 5;
const MOST_SUCCESSES: u32 = 8;
/// The weight of all other texts together.
const OF_PLAIN_TEXTS: u32 = 200;

/// A word alone is a text of many formats, and tells of none.
fn has_signs(text: &[u16], format: &Format) -> bool {
    text.iter().filter(|&&unit| format.signs.encode_utf16().any(|sign| sign == unit)).nth(1).is_some()
}

/// In lower case and without a plural's `s`. `a.XMLReader.readURLs` has `xml`, `reader` and `url`, and `xmlreader` too.
fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for part in name.split(|it: char| !it.is_ascii_alphabetic()).map(|it| it.trim_end_matches('s').as_bytes()) {
        let is_lower = |at: usize| part.get(at).is_some_and(u8::is_ascii_lowercase);
        let starts = (1..part.len()).filter(|&at| !is_lower(at) && (is_lower(at - 1) || is_lower(at + 1)));
        let ends = Vec::from_iter([0].into_iter().chain(starts).chain([part.len()]));
        let spans = ends.windows(2).chain(ends.windows(3)).map(|ends| &part[ends[0]..ends[ends.len() - 1]]);
        words.extend(spans.map(|word| String::from_utf8_lossy(word).to_lowercase()));
    }
    words
}

/// Smaller texts of the formats that it is in.
pub(super) fn simpler(text: &[u16]) -> Vec<Vec<u16>> {
    let likely = FORMATS.iter().zip(&*GRAMMARS).filter(|(format, _)| has_signs(text, format));
    likely.flat_map(|(_, grammar)| grammar.simpler(text)).collect()
}

impl Suspicions {
    fn weighted(&self) -> impl Iterator<Item = (u32, (&'static Format, &'static Grammar))> + Clone + use<> {
        let weights: [u32; FORMATS.len()] =
            std::array::from_fn(|at| 1 + self.from_code[at] + BY_SUCCESS * self.successes[at]);
        weights.into_iter().zip(FORMATS.iter().zip(&*GRAMMARS))
    }

    fn suspected(&self) -> impl Iterator<Item = (u32, (&'static Format, &'static Grammar))> + use<> {
        self.weighted().filter(|(weight, _)| *weight > BY_SIGNS)
    }

    /// Signs alone do not make it so: many parsers look for the same few.
    fn likeliest(&self) -> Option<(&'static Format, &'static Grammar)> {
        self.weighted().filter(|(weight, _)| *weight > BY_NAME).max_by_key(|(weight, _)| *weight).map(|(_, it)| it)
    }
}

impl Literals {
    /// Favours the formats that the member's qualified name suggests, or the characters that its code looks for.
    /// `nearby` are the names of classes that it uses.
    pub fn suspect_formats(&mut self, name: &str, nearby: &str) {
        let [name, nearby] = [name, nearby].map(words);
        self.formats.from_code = FORMATS.each_ref().map(|format| {
            let is_in = |words: &[String]| words.iter().any(|word| format.names.split(' ').any(|it| it == word));
            let is_parsed = format.signs.encode_utf16().all(|sign| self.units.contains(&sign));
            BY_NAME * u32::from(is_in(&name)) + BY_SIGNS * (u32::from(is_parsed) + u32::from(is_in(&nearby)))
        });
    }

    /// Favours the formats of an input that the code accepted, and that took it somewhere new.
    pub fn learn_formats(&mut self, input: &Scenario) {
        let texts = input.texts();
        for ((count, format), grammar) in self.formats.successes.iter_mut().zip(&FORMATS).zip(&*GRAMMARS) {
            let is_of_it = |text: &&[u16]| has_signs(text, format) && grammar.accepts(text);
            *count += u32::from(*count < MOST_SUCCESSES && texts.iter().any(is_of_it));
        }
    }

    /// Whether its texts are of the format that the code most likely reads. `None` if they are mere words.
    pub fn is_well_formed(&self, input: &Scenario) -> Option<bool> {
        let (format, grammar) = self.formats.likeliest()?;
        let mut texts = input.texts();
        texts.retain(|text| tokens::signs(text).next().is_some());
        let is_telling = texts.iter().any(|text| has_signs(text, format));
        match texts.iter().all(|text| grammar.accepts(text)) {
            true => is_telling.then_some(true),
            false => Some(false),
        }
    }

    /// Seldom gives one, unless a format is suspected.
    pub(super) fn document(&mut self) -> Option<Vec<u16>> {
        let choices = self.formats.weighted().map(|(weight, (_, grammar))| (weight, Some(grammar)));
        let grammar = self.random.weighted(choices.chain([(OF_PLAIN_TEXTS, None)]))??;
        Some(grammar.expand(Grammar::WHOLE, &mut self.random.fork(), &mut |atom| self.text_of(atom)))
    }

    /// Another text of the same format, with one part made anew or copied from elsewhere in it.
    pub(super) fn vary_document(&mut self, text: &[u16]) -> Option<Vec<u16>> {
        let (grammar, parts) =
            self.formats.suspected().find_map(|(_, (_, grammar))| Some((grammar, grammar.parts(text)?)))?;
        let part = self.random.choice(&parts)?;
        let twins = Vec::from_iter(parts.iter().filter(|it| it.symbol == part.symbol && it.span != part.span));
        let new = match self.random.choice(twins).filter(|_| self.random.one_in(odds::TWIN_PART)) {
            Some(twin) => text[twin.span.clone()].to_vec(),
            None => grammar.expand(part.symbol, &mut self.random.fork(), &mut |atom| self.text_of(atom)),
        };
        Some([&text[..part.span.start], &new, &text[part.span.end..]].concat())
    }

    fn text_of(&mut self, atom: Atom) -> Vec<u16> {
        match atom {
            Atom::Word | Atom::SameWord => self.name(),
            Atom::Number => self.numeral(),
            Atom::Value => self.atom(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Random;

    #[test]
    fn a_varied_or_shrunk_document_stays_in_its_format() {
        let mut random = Random::new(1);
        for (format, grammar) in FORMATS.iter().zip(&*GRAMMARS) {
            for _ in 0..200 {
                let plain = &mut |atom| Vec::from_iter(if atom == Atom::Number { "07" } else { "ab" }.encode_utf16());
                let text = grammar.expand(Grammar::WHOLE, &mut random, plain);
                let Some(parts) = grammar.parts(&text) else {
                    assert!(text.len() > Grammar::LONGEST, "{}: {}", format.names, String::from_utf16_lossy(&text));
                    continue;
                };
                let part = random.choice(&parts).unwrap();
                let new = grammar.expand(part.symbol, &mut random, plain);
                let varied = [&text[..part.span.start], &new, &text[part.span.end..]].concat();
                for other in grammar.simpler(&text).iter().chain([&varied]).filter(|it| it.len() <= Grammar::LONGEST) {
                    assert!(grammar.accepts(other), "{}: {}", format.names, String::from_utf16_lossy(other));
                }
            }
        }
    }

    #[test]
    fn a_member_that_is_named_after_a_format_gets_texts_of_it() {
        let mut literals = Literals::new(Random::new(1), &[]);
        let count = |literals: &mut Literals| {
            let texts = Vec::from_iter((0..1000).filter_map(|_| literals.document()));
            texts.iter().filter(|text| String::from_utf16_lossy(text).starts_with("{\"")).count()
        };
        assert!(count(&mut literals) < 8);
        literals.suspect_formats("app.ProjSon.jsonless", "");
        assert!(count(&mut literals) < 8);
        literals.suspect_formats("app.JSONReader.read", "");
        assert!(count(&mut literals) > 40);
    }
}
