//! The weights as a file.

use serde::{Deserialize, Serialize};

use super::BuiltIn;
use super::linear::{Linear, SIZE};

/// Weights mean nothing under other features, so any change to those or to the cues needs a new format.
const FORMAT: u32 = 1;
const SCORER: &str = "built-in";

/// Weights are stored as whole multiples of this.
const UNIT: f32 = 0.02;

/// Smaller ones come from single examples, and would make up most of the file.
const LEAST_UNITS: i32 = 4;

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    scorer: String,
}

#[derive(Serialize, Deserialize)]
struct File {
    format: u32,
    scorer: String,
    /// For each weight, its distance from the one before and then its value.
    weights: Vec<i32>,
}

impl BuiltIn {
    /// The error gives the cause and the remedy.
    pub fn from_json(json: &str) -> Result<BuiltIn, String> {
        let damaged =
            |cause: String| format!("these are not weights ({cause}).\nName a file that `mantic train` wrote.");
        let file = serde_json::from_str::<File>(json);
        let Header { format, scorer } = match &file {
            Ok(File { format, scorer, .. }) => Header { format: *format, scorer: scorer.clone() },
            Err(_) => serde_json::from_str(json).map_err(|cause| damaged(cause.to_string()))?,
        };
        if format != FORMAT || scorer != SCORER {
            let remedy = if format < FORMAT { "Train them again." } else { "Update mantic, or train them again." };
            return Err(format!(
                "the weights have format {format} of the {scorer} scorer; this mantic reads format {FORMAT} of the {SCORER} one.\n{remedy}"
            ));
        }
        let file = file.map_err(|cause| damaged(cause.to_string()))?;
        let (mut model, mut at) = (Linear::zero(), 0_usize);
        for pair in file.weights.chunks(2) {
            at = at.saturating_add(usize::try_from(pair[0]).unwrap_or(SIZE));
            let (weight, units) =
                model.weights.get_mut(at).zip(pair.get(1)).ok_or_else(|| damaged("one is out of place".into()))?;
            *weight = *units as f32 * UNIT;
        }
        Ok(BuiltIn(model))
    }

    pub fn to_json(&self) -> String {
        let units = self.0.weights.iter().map(|weight| (weight / UNIT).round() as i32).enumerate();
        let kept = units.filter(|(_, units)| units.abs() >= LEAST_UNITS);
        let pairs = kept.scan(0, |last, (at, units)| Some([(at - std::mem::replace(last, at)) as i32, units]));
        let file = File { format: FORMAT, scorer: SCORER.into(), weights: pairs.flatten().collect() };
        serde_json::to_string(&file).expect("numbers and text always serialise") + "\n"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_files_are_refused_with_a_remedy() {
        for (json, wanted) in [
            (r#"{"format": 2, "scorer": "built-in", "layers": []}"#, "Update mantic"),
            (r#"{"format": 1, "scorer": "built-in", "weights": [-1, 5]}"#, "out of place"),
            (r#"{"format": 1, "scorer": "built-in", "weights": [1]}"#, "out of place"),
            ("", "not weights"),
        ] {
            assert!(BuiltIn::from_json(json).err().is_some_and(|error| error.contains(wanted)), "{json}");
        }
    }
}
