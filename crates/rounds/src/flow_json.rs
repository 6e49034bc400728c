//! A flow as JSON shows it.

use flows::{Flow, Input, Step};
use serde::ser::{SerializeMap, Serializer};

/// Its id and its steps. A flow of one step also has its actions, and the paper's inputs, at the top.
pub fn serialize<S: Serializer>(flow: &Flow, serializer: S) -> Result<S::Ok, S::Error> {
    let mut map = serializer.serialize_map(None)?;
    map.serialize_entry("id", &flow.id())?;
    if let [Step { inputs, actions, .. }] = &flow.steps[..] {
        for name in [flows::CONTENT, flows::TAGS, flows::DECISION] {
            match inputs.get(name) {
                Some(Input::Text(tag)) if name == flows::TAGS => map.serialize_entry(name, &[tag])?,
                Some(input) => map.serialize_entry(name, input)?,
                None => {}
            }
        }
        map.serialize_entry("actions", actions)?;
    }
    map.serialize_entry("steps", &flow.steps)?;
    map.end()
}
