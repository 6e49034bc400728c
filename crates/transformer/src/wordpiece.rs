//! The tokeniser of an uncased BERT, but that it also splits Java's names at their humps.

use std::ops::Range;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

pub(crate) struct WordPiece {
    numbers: FxHashMap<String, u32>,
    unknown: u32,
    pub start: u32,
    pub end: u32,
}

/// BERT takes a longer word for unknown.
const LONGEST_WORD: usize = 100;

impl WordPiece {
    /// From the content of `vocab.txt`.
    pub fn new(vocabulary: &str) -> Option<WordPiece> {
        let numbers: FxHashMap<String, u32> = vocabulary.lines().map(str::to_owned).zip(0..).collect();
        let [unknown, start, end] = ["[UNK]", "[CLS]", "[SEP]"].map(|piece| numbers.get(piece).copied());
        Some(WordPiece { numbers, unknown: unknown?, start: start?, end: end? })
    }

    pub fn has(&self, piece: &str) -> bool {
        self.numbers.contains_key(piece)
    }

    /// Each after the offset of its word.
    pub fn pieces(&self, text: &str) -> Vec<(usize, u32)> {
        let of_word = |word: Range<usize>| {
            let plain: String = text[word.clone()].to_lowercase().nfd().filter(|c| !is_combining_mark(*c)).collect();
            self.split(&plain).unwrap_or(vec![self.unknown]).into_iter().map(move |piece| (word.start, piece))
        };
        words(text).into_iter().flat_map(of_word).collect()
    }

    fn split(&self, word: &str) -> Option<Vec<u32>> {
        let (mut pieces, mut rest) = (Vec::new(), (word.len() <= LONGEST_WORD).then_some(word)?);
        while !rest.is_empty() {
            let mark = if pieces.is_empty() { "" } else { "##" };
            let known = |end: usize| Some((end, *self.numbers.get(&format!("{mark}{}", rest.get(..end)?))?));
            let (end, piece) = (1..=rest.len()).rev().find_map(known)?;
            pieces.push(piece);
            rest = &rest[end..];
        }
        Some(pieces)
    }
}

/// Backticks and underscores only separate.
fn words(text: &str) -> Vec<Range<usize>> {
    let (mut words, mut last) = (Vec::<Range<usize>>::new(), ' ');
    for (at, c) in text.char_indices() {
        let goes_on = last.is_alphanumeric() && c.is_alphanumeric() && !(last.is_lowercase() && c.is_uppercase());
        match words.last_mut() {
            Some(word) if goes_on => word.end = at + c.len_utf8(),
            _ if c.is_whitespace() || c == '`' || c == '_' => {}
            _ => words.push(at..at + c.len_utf8()),
        }
        last = c;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_split_into_their_longest_pieces() {
        let vocabulary = ["[UNK]", "[CLS]", "[SEP]", "max", "size", "cafe", "null", "nu", "##able", "##s", "<"];
        let pieces = WordPiece::new(&vocabulary.join("\r\n")).unwrap().pieces("`maxSize`<Cafés nullable nux");
        let shown: Vec<_> = pieces.iter().map(|(at, piece)| format!("{at}{}", vocabulary[*piece as usize])).collect();
        assert_eq!(shown.join(" "), "1max 4size 9< 10cafe 10##s 17null 17##able 26[UNK]");
    }

    #[test]
    fn a_damaged_vocabulary_is_refused_or_splits_any_text_into_its_own_pieces() {
        fuzz::each_variation(&["[UNK]\n[CLS]\n[SEP]\nmax\nsize\n##s\ncafe\n`maxSizes` İ Cafés"], |text| {
            let Some(pieces) = WordPiece::new(text).map(|it| it.pieces(text)) else { return };
            assert!(pieces.is_sorted_by_key(|(at, _)| at));
            assert!(
                pieces.iter().all(|&(at, piece)| text.is_char_boundary(at) && (piece as usize) < text.lines().count())
            );
        });
    }
}
