//! What training has changed in the pretrained encoder. Each change has a low rank, so that it is small enough to ship.

use std::collections::BTreeMap;

use candle_core::{Result, Tensor};

/// The default changes nothing.
#[derive(Clone, Default)]
pub struct Tuning(pub(crate) BTreeMap<String, Tensor>);

impl Tuning {
    /// How many of the encoder's layers it keeps, if it changes any.
    pub(crate) fn layers(&self) -> Option<usize> {
        let numbers = self.0.keys().filter_map(|name| name.strip_prefix("encoder.layer.")?.split('.').next());
        numbers.filter_map(|number| number.parse::<usize>().ok()?.checked_add(1)).max()
    }

    /// A row for each kind of text, which is added to each of its pieces.
    pub(crate) fn kinds(&self) -> Option<&Tensor> {
        self.0.get("kinds")
    }

    /// `weight` is the encoder's matrix of that name.
    pub(crate) fn applied(&self, name: &str, weight: &Tensor) -> Result<Tensor> {
        match ["left", "right"].map(|side| self.0.get(&format!("{name}.{side}"))) {
            [Some(left), Some(right)] => weight + left.matmul(right)?,
            _ => Ok(weight.clone()),
        }
    }
}
