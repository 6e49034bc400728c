//! The counterexamples of earlier runs. They only speed a search up, so one that cannot be read or kept is no error.

use crate::{Topic, digest};
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::PathBuf;

const FORMAT: u32 = 1;
const MOST_FOR_A_MEMBER: usize = 8;

/// One call, as Java.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Example {
    /// Statements that declare `Object[] manticArguments`, the receiver first.
    pub arguments: String,
    /// The plain form first, then the one that javac cannot misread.
    pub witnesses: [String; 2],
    /// With simple class names.
    pub short: String,
}

/// A folder with a file for each member.
pub struct Memory(pub PathBuf);

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    examples: Vec<Example>,
}

impl Memory {
    /// The latest first.
    pub fn recall(&self, topic: Topic) -> Vec<Example> {
        let stored = fs::read(self.file(topic)).ok().and_then(|json| serde_json::from_slice::<Stored>(&json).ok());
        stored.filter(|stored| stored.format == FORMAT).map_or_else(Vec::new, |stored| stored.examples)
    }

    pub fn remember(&self, topic: Topic, example: &Example) {
        let older = self.recall(topic).into_iter().filter(|known| known != example);
        let examples = [example.clone()].into_iter().chain(older).take(MOST_FOR_A_MEMBER).collect();
        let json = serde_json::to_string(&Stored { format: FORMAT, examples }).expect("it holds only text");
        let _ = text::replace_file(&self.file(topic), &json);
    }

    fn file(&self, topic: Topic) -> PathBuf {
        self.0.join(digest(&topic.to_string()) + ".json")
    }
}
