//! Attention with several heads, over packed rows.

use candle_core::{Result, Tensor};

use crate::ops::{Links, softmax, tensor};

/// Which keys each query sees. It serves every layer.
pub(crate) struct Attention {
    heads: usize,
    links: Links,
    lengths: Vec<usize>,
    bias: Tensor,
}

impl Attention {
    /// `seen` gives the keys of each query, each with its distance. A head loses its slope for each unit of that.
    pub fn new<K>(slopes: &[f32], seen: impl Iterator<Item = K>) -> Result<Attention>
    where
        K: Iterator<Item = (usize, f32)> + Clone,
    {
        let heads = slopes.len();
        let (mut pairs, mut lengths, mut bias) = (Vec::new(), Vec::new(), Vec::new());
        for (query, keys) in seen.enumerate() {
            for (head, slope) in slopes.iter().enumerate() {
                let start = pairs.len();
                for (key, distance) in keys.clone() {
                    pairs.push(((query * heads + head) as u32, (key * heads + head) as u32));
                    bias.push(-slope * distance);
                }
                lengths.push(pairs.len() - start);
            }
        }
        Ok(Attention { heads, bias: tensor(bias, pairs.len())?, links: Links::new(pairs), lengths })
    }

    pub fn apply(&self, queries: &Tensor, keys: &Tensor, values: &Tensor) -> Result<Tensor> {
        let (count, width) = queries.dims2()?;
        let of_head = width / self.heads;
        let split = |rows: &Tensor| rows.reshape(((), of_head));
        let scores = self.links.dots(&split(&(queries / (of_head as f64).sqrt())?)?, &split(keys)?)?;
        let shares = softmax(&(scores + &self.bias)?, self.lengths.clone())?;
        self.links.sums(&shares, &split(values)?, count * self.heads)?.reshape((count, width))
    }
}
