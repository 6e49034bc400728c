//! All that training learns, as one file.

use docs::BuiltIn;
use serde::{Deserialize, Serialize};
use transformer::{Network, Stored, Tuning};

use crate::calibration::Calibration;
use crate::{Base, Error, Identity};

pub struct Weights {
    pub built_in: BuiltIn,
    /// `None` if only the built-in scorer was trained.
    pub transformer: Option<Transformer>,
}

#[derive(Clone)]
pub struct Transformer {
    pub base: Identity,
    pub(crate) tuning: Tuning,
    pub(crate) network: Network,
    pub(crate) calibration: Calibration,
}

/// Weights mean nothing to another network or with other clues, so a change to those needs a new format. Format 1 is the
/// same without a tuning.
pub(crate) const FORMAT: u32 = 2;
const BUILT_IN: &str = "built-in";

static SHIPPED: &[u8] = include_bytes!("../weights.safetensors");

#[derive(Deserialize)]
struct Header {
    format: u32,
}

#[derive(Serialize, Deserialize)]
struct Note {
    format: u32,
    base: Identity,
    calibration: Calibration,
}

impl Transformer {
    /// The base model, as this was trained with it.
    pub fn tune(&self, mut base: Base) -> Result<Base, Error> {
        base.bert.tune(&self.tuning).map_err(|cause| {
            Error::Usage(format!("the weights do not fit {} ({cause}).\nTrain them again.", base.identity.name))
        })?;
        Ok(base)
    }

    /// From what `training/tune.py` wrote for that base model. The error gives the cause and the remedy.
    pub fn tuned(bytes: &[u8], base: &Identity) -> Result<Transformer, String> {
        let read = Stored::from_bytes(bytes).and_then(|it| Ok((it.tuning()?, Network::from_stored(&it)?)));
        let (tuning, network) = read.map_err(|cause| {
            format!("this is no tuned transformer ({cause}).\nName a file that training/tune.py wrote.")
        })?;
        Ok(Transformer { base: base.clone(), tuning, network, calibration: Calibration::default() })
    }
}

impl Weights {
    pub fn shipped() -> Weights {
        Weights::from_bytes(SHIPPED).expect("a test reads the shipped weights")
    }

    /// Without the time that it takes to read the transformer.
    pub fn shipped_built_in() -> BuiltIn {
        let json = Stored::text_in(SHIPPED, BUILT_IN).map_err(|cause| cause.to_string());
        json.and_then(BuiltIn::from_json).expect("a test reads the shipped weights")
    }

    /// A safetensors file, or the built-in scorer's JSON. The error gives the cause and the remedy.
    pub fn from_bytes(bytes: &[u8]) -> Result<Weights, String> {
        // Safetensors start with the length of their header, in eight bytes.
        if bytes.get(4..9) != Some(b"\0\0\0\0{") {
            return Ok(Weights { built_in: BuiltIn::from_json(&text::decoded(bytes))?, transformer: None });
        }
        let damaged = |cause: &dyn std::error::Error| {
            format!("these are not weights, or not all of them ({cause}).\nName a file that `mantic train` wrote.")
        };
        let stored = Stored::from_bytes(bytes).map_err(|cause| damaged(&cause))?;
        let Header { format } = serde_json::from_str(&stored.note).map_err(|cause| damaged(&cause))?;
        if !(1..=FORMAT).contains(&format) {
            return Err(format!(
                "the weights have format {format}; this mantic reads up to format {FORMAT}.\nUpdate mantic, or train them again."
            ));
        }
        let Note { base, calibration, .. } = serde_json::from_str(&stored.note).map_err(|cause| damaged(&cause))?;
        let network = Network::from_stored(&stored).map_err(|cause| damaged(&cause))?;
        let tuning = stored.tuning().map_err(|cause| damaged(&cause))?;
        let built_in = BuiltIn::from_json(&stored.text(BUILT_IN).map_err(|cause| damaged(&cause))?)?;
        Ok(Weights { built_in, transformer: Some(Transformer { base, tuning, network, calibration }) })
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let built_in = self.built_in.to_json();
        let Some(Transformer { base, tuning, network, calibration }) = &self.transformer else {
            return Ok(built_in.into());
        };
        let mut stored = network.stored()?;
        stored.put_tuning(tuning);
        let mut stored = stored.halved()?;
        let note = Note { format: FORMAT, base: base.clone(), calibration: calibration.clone() };
        stored.note = serde_json::to_string(&note).expect("numbers and text always serialise");
        stored.put_text(BUILT_IN, &built_in)?;
        Ok(stored.to_bytes()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shipped_weights_are_small_and_read_back_unchanged() {
        assert!(SHIPPED.len() < 10_000_000 && Weights::shipped().to_bytes().unwrap() == SHIPPED);
        assert!(Weights::shipped_built_in().to_json() == Weights::shipped().built_in.to_json());
    }

    #[test]
    fn newer_foreign_and_cut_files_are_refused() {
        let with_note = |note: &str| {
            let mut stored = Stored::from_bytes(SHIPPED).unwrap();
            stored.note = note.into();
            stored.to_bytes().unwrap()
        };
        let refusal = |bytes: &[u8]| Weights::from_bytes(bytes).err().unwrap();
        assert!(refusal(&with_note(r#"{"format": 3}"#)).contains("Update mantic"));
        assert!(refusal(&with_note("")).contains("not weights"));
        assert!(refusal(&SHIPPED[..SHIPPED.len() / 2]).contains("not weights"));
    }

    #[test]
    fn damaged_weights_are_read_or_refused_with_a_remedy() {
        let check = |bytes: &[u8]| assert!(Weights::from_bytes(bytes).err().is_none_or(|error| error.contains('\n')));
        let json = r#"{"format": 1, "scorer": "built-in", "weights": [3, 50, 2147483647, -7]}"#;
        fuzz::each_variation(&[json, &json.replace("2147483647", "4")], |json| check(json.as_bytes()));

        let mut stored = Stored::default();
        stored.note = Stored::from_bytes(SHIPPED).unwrap().note;
        stored.put_floats("known features", vec![1.0; 2]).unwrap();
        stored.put_text(BUILT_IN, json).unwrap();
        let bytes = stored.to_bytes().unwrap();
        let (length, rest) = bytes.split_first_chunk().unwrap();
        let (header, data) = rest.split_at(u64::from_le_bytes(*length) as usize);
        fuzz::each_variation(&[str::from_utf8(header).unwrap()], |header| {
            check(&[&(header.len() as u64).to_le_bytes(), header.as_bytes(), data].concat());
        });
    }
}
