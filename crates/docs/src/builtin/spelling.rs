//! Mends the typos in a tag that would hide a cue or a name.

use super::text::cue_words;
use crate::question::Question;
use crate::read::Tag;
use crate::words::{lexemes, parts};
use spec::simple_name;

/// Shorter words are one slip away from too many others.
const SHORTEST: usize = 3;

impl<'s> Question<'_, 's> {
    /// Its tag, in which each word that is no English is replaced by one that is one slip away: a word of the signature
    /// or of a cue. `None` if there is no such word.
    pub fn respelled(&self, is_english: &dyn Fn(&str) -> bool) -> Option<Tag> {
        let is_plain = |text: &str| text.len() >= SHORTEST && text.bytes().all(|byte| byte.is_ascii_lowercase());
        let mut odd = lexemes(&self.tag.text);
        odd.retain(|word| !word.is_code && is_plain(word.text) && !is_english(word.text));
        odd.first()?;
        let params = self
            .site
            .params
            .iter()
            .flat_map(|(name, ty)| [&**name, ty.class_name().map_or("array", |it| simple_name(it))]);
        let own: Vec<String> = params.chain([simple_name(&self.member.class.name)]).flat_map(parts).collect();
        let known = || own.iter().map(String::as_str).chain(cue_words()).filter(|known| known.len() >= SHORTEST);
        let mut text = self.tag.text.clone();
        for word in odd.iter().rev().filter(|word| known().all(|known| known != word.text)) {
            let is_near = |known: &&str| {
                known.len().abs_diff(word.text.len()) <= 1 && strsim::osa_distance(known, word.text) == 1
            };
            if let Some(meant) = known().find(is_near) {
                text.replace_range(word.start..word.start + word.text.len(), meant);
            }
        }
        (text != self.tag.text).then(|| Tag { text, ..self.tag.clone() })
    }

    /// The same question, of another wording of its tag.
    pub fn of<'t>(&'t self, tag: &'t Tag) -> Question<'t, 's> {
        Question { tag, exception: self.exception.clone(), site: self.site.clone(), ..*self }
    }
}
