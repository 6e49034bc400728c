//! Well-formed texts of the common formats, with odd values inside.

use super::Literals;

struct Format {
    /// Words in the name of a member, its class or its package that suggest it.
    names: &'static str,
    /// Characters that a parser of it must look for.
    signs: &'static str,
    /// A rule on each line, the first for the whole text. `¦` parts the choices, of which the first ends soonest. `§x`
    /// stands for the rule `x`, except that `§w` is a word, `§n` a number, `§v` any value and `§r` the last word again.
    rules: &'static str,
}

const FORMATS: [Format; 9] = [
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
        rules: r##"d §w: §s↵¦§d§d¦§w:↵  §w: §s↵¦§w:↵  - §s↵  - §s↵¦- §s↵¦a: &x §s↵b: *x↵¦---↵§d¦§w: |↵  §v↵¦§w: §s # §w↵¦§w: 1↵§r: §s↵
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
        rules: r"u /§s¦http://§h/§p¦https://§h/§p?§q¦/§p?§q#§s¦//§h¦§p
h a.invalid¦a.invalid:§n¦u:p@a.invalid¦192.0.2.1¦[::1]:80¦A.INVALID.
p §s¦§s/§p¦§s/¦../§p¦./§p¦/§p¦
q §w=§s¦§w=§s&§r=§s¦§w¦§q&§q
s §w¦§v¦a%20b¦a%2Fb¦%C3%A9¦a+b¦a;b=c",
    },
    Format {
        names: "cron schedul",
        signs: "*/-,",
        rules: r"c §f §f §f §f §f¦§f §f §f §f §f §f¦0 0 §f §f §f ?¦0 0 0 ? §f §f
f *¦*¦*¦*¦1¦1¦0¦§d¦§d¦§v¦§d-§d¦*/§d¦§d,§d¦§d-§d/§d¦L¦LW¦L-§d¦§d#§d¦MON¦JAN-MAR¦§w
d 1¦2¦0¦5¦7¦12¦23¦29¦31¦59",
    },
    Format {
        names: "version semver",
        signs: ".-+v",
        rules: r"v §d.§d.§d¦§d.§d¦§d¦§d.§d.§d-§t¦§d.§d.§d+§w¦v§d.§d¦§d.§d.§d.§d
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
];

/// How deep rules may nest before each takes its first choice.
const DEEPEST: u8 = 4;

/// For each format, how likely the code is to read it.
pub(super) type Weights = [u32; FORMATS.len()];
pub(super) const UNSUSPECTED: Weights = [1; FORMATS.len()];

impl Literals {
    /// Favours the formats that the member's qualified name suggests, or the characters that its code looks for.
    pub fn suspect_formats(&mut self, name: &str) {
        let name = name.to_ascii_lowercase();
        self.formats = FORMATS.each_ref().map(|format| {
            let is_named = format.names.split(' ').any(|word| name.contains(word));
            let is_parsed = format.signs.encode_utf16().all(|sign| self.units.contains(&sign));
            1 + 60 * u32::from(is_named) + 25 * u32::from(is_parsed)
        });
    }

    /// Seldom gives one, unless a format is suspected.
    pub(super) fn document(&mut self) -> Option<Vec<u16>> {
        let choices = self.formats.into_iter().zip(FORMATS.iter().map(Some)).chain([(200, None)]);
        let rules = self.random.weighted(choices)??.rules;
        let mut text = Vec::new();
        self.expand(rules, rules.chars().next()?, 0, &mut Vec::new(), &mut text);
        Some(text)
    }

    fn expand(&mut self, rules: &str, name: char, depth: u8, last_word: &mut Vec<u16>, text: &mut Vec<u16>) {
        let Some(rule) =
            rules.lines().find_map(|line| line.strip_prefix(name)).filter(|_| depth == 0 || !"wnvr".contains(name))
        else {
            if name == 'w' {
                *last_word = self.name();
            }
            return text.extend(match name {
                'n' => self.numeral(),
                'v' => self.atom(),
                _ => last_word.clone(),
            });
        };
        let choices = Vec::from_iter(rule[1..].split('¦'));
        let mut signs = if depth < DEEPEST { self.random.pick(&choices) } else { choices[0] }.chars();
        while let Some(sign) = signs.next() {
            match sign {
                '§' => self.expand(rules, signs.next().unwrap_or('w'), depth + 1, last_word, text),
                '↵' => text.push(b'\n'.into()),
                _ => text.push(sign as u16),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Random;

    #[test]
    fn every_rule_that_is_named_exists() {
        for Format { rules, .. } in FORMATS {
            for name in rules.split('§').skip(1).filter_map(|it| it.chars().next()) {
                assert!("wnvr".contains(name) || rules.lines().any(|line| line.starts_with(name)), "{name} in {rules}");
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
        literals.suspect_formats("app.JsonReader.read");
        assert!(count(&mut literals) > 40);
    }
}
