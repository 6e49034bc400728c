//! The vectors of names and of single words, each worked out once.

use rustc_hash::FxHashMap;

use crate::bert::Bert;
use crate::ops::dot;

#[derive(Default)]
pub struct Names {
    numbers: FxHashMap<String, u32>,
    pub(crate) vectors: Vec<Vec<f32>>,
}

impl Names {
    pub fn number(&mut self, name: &str, bert: &Bert) -> u32 {
        self.numbers.get(name).copied().unwrap_or_else(|| {
            let number = self.vectors.len() as u32;
            self.numbers.insert(name.to_owned(), number);
            self.vectors.push(bert.embed(name));
            number
        })
    }

    /// By their numbers.
    pub(crate) fn texts(&self) -> Vec<&str> {
        let mut texts = Vec::from_iter(self.numbers.keys().map(String::as_str));
        texts.sort_unstable_by_key(|text| self.numbers[*text]);
        texts
    }

    /// The cosine of their vectors.
    pub fn likeness(&self, one: u32, other: u32) -> f32 {
        let (one, other) = (&self.vectors[one as usize], &self.vectors[other as usize]);
        dot(one, other) / one.len() as f32
    }
}
