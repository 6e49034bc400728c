//! Tensors and one note, as the bytes of a safetensors file.

use std::collections::{BTreeMap, HashMap};

use candle_core::{DType, Device, Error, Result, Tensor};
use safetensors::SafeTensors;

use crate::network::Network;
use crate::ops::{tensor, values};
use crate::tuning::Tuning;

#[derive(Default)]
pub struct Stored {
    pub note: String,
    tensors: BTreeMap<String, Tensor>,
}

/// With a second key, the order of the header would change from run to run.
const NOTE: &str = "mantic";
const FEATURES: &str = "known features";
const WEIGHT: &str = "network.";
const TUNING: &str = "tuning.";

impl Stored {
    pub fn from_bytes(bytes: &[u8]) -> Result<Stored> {
        let (_, header) = SafeTensors::read_metadata(bytes)?;
        let note = header.metadata().as_ref().and_then(|notes| notes.get(NOTE)).cloned().unwrap_or_default();
        Ok(Stored { note, tensors: candle_core::safetensors::load_buffer(bytes, &Device::Cpu)?.into_iter().collect() })
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(safetensors::serialize(&self.tensors, Some(HashMap::from([(NOTE.to_owned(), self.note.clone())])))?)
    }

    pub fn put_floats(&mut self, name: &str, floats: Vec<f32>) -> Result<()> {
        let length = floats.len();
        self.tensors.insert(name.to_owned(), tensor(floats, length)?);
        Ok(())
    }

    pub fn floats(&self, name: &str) -> Result<Vec<f32>> {
        values(&self.get(name)?.to_dtype(DType::F32)?)
    }

    pub(crate) fn put_numbers(&mut self, name: &str, numbers: Vec<u32>) -> Result<()> {
        self.tensors.insert(name.to_owned(), Tensor::new(numbers, &Device::Cpu)?);
        Ok(())
    }

    pub fn put_tuning(&mut self, tuning: &Tuning) {
        self.tensors.extend(tuning.0.iter().map(|(name, weight)| (format!("{TUNING}{name}"), weight.clone())));
    }

    pub fn tuning(&self) -> Result<Tuning> {
        self.all(TUNING).map(Tuning)
    }

    pub fn put_text(&mut self, name: &str, text: &str) -> Result<()> {
        self.tensors.insert(name.to_owned(), Tensor::new(text.as_bytes(), &Device::Cpu)?);
        Ok(())
    }

    /// One text of a file, without a copy of the rest.
    pub fn text_in<'b>(bytes: &'b [u8], name: &str) -> Result<&'b str> {
        str::from_utf8(SafeTensors::deserialize(bytes)?.tensor(name)?.data()).map_err(Error::wrap)
    }

    pub fn text(&self, name: &str) -> Result<String> {
        Ok(String::from_utf8(self.get(name)?.to_vec1()?)?)
    }

    /// With 16 bits for each number, which is enough for all but further training.
    pub fn halved(mut self) -> Result<Stored> {
        for tensor in self.tensors.values_mut().filter(|tensor| tensor.dtype() == DType::F32) {
            *tensor = tensor.to_dtype(DType::F16)?;
        }
        Ok(self)
    }

    /// By the rest of their names.
    fn all(&self, prefix: &str) -> Result<BTreeMap<String, Tensor>> {
        let own = self.tensors.iter().filter_map(|(name, weight)| Some((name.strip_prefix(prefix)?, weight)));
        own.map(|(name, weight)| Ok((name.to_owned(), weight.to_dtype(DType::F32)?))).collect()
    }

    fn get(&self, name: &str) -> Result<&Tensor> {
        self.tensors.get(name).ok_or_else(|| Error::Msg(format!("the tensor `{name}` is missing")))
    }
}

impl Network {
    pub fn stored(&self) -> Result<Stored> {
        let mut features: Vec<u32> = self.features.keys().copied().collect();
        features.sort_unstable_by_key(|feature| self.features[feature]);
        let weights = self.weights.iter().map(|(name, weight)| (format!("{WEIGHT}{name}"), weight.clone()));
        let tensors = weights.chain([(FEATURES.to_owned(), Tensor::new(features, &Device::Cpu)?)]).collect();
        Ok(Stored { note: String::new(), tensors })
    }

    pub fn from_stored(stored: &Stored) -> Result<Network> {
        Network::of(&stored.get(FEATURES)?.to_vec1()?, stored.all(WEIGHT)?)
    }
}
