//! The pretrained encoder, which is only ever run forwards.

use std::collections::HashMap;
use std::ops::Range;

use candle_core::{DType, Device, Error, Result, Tensor, bail};
use serde::Deserialize;

use crate::attention::Attention;
use crate::ops::{add, gelu, normalize, rescaled, shifted, tensor, values};
use crate::tuning::Tuning;
use crate::wordpiece::WordPiece;

pub struct Bert {
    pieces: WordPiece,
    config: Config,
    /// A row for each piece, and one for each position.
    embeddings: [Vec<f32>; 2],
    /// A row for each kind of text, or none.
    kinds: Vec<f32>,
    norm: Affine,
    layers: Vec<Layer>,
}

/// A text, and the parts of it for which a vector is wanted.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Text {
    pub text: String,
    pub spans: Vec<Range<usize>>,
    pub kind: usize,
}

/// The pieces of a text between the marks of its start and its end, and which of them each span has.
type Framed = (Vec<u32>, Vec<Range<usize>>);

#[derive(Deserialize)]
struct Config {
    model_type: String,
    hidden_size: usize,
    num_attention_heads: usize,
    num_hidden_layers: usize,
}

struct Affine {
    name: String,
    weight: Tensor,
    bias: Tensor,
}

struct Layer {
    query: Affine,
    key: Affine,
    value: Affine,
    attended: Affine,
    attended_norm: Affine,
    up: Affine,
    down: Affine,
    norm: Affine,
}

/// An oracle stands early in its tag, and attention costs the square of the length.
const MOST_PIECES: usize = 96;

/// With fewer rows, reading the weights takes longer than multiplying by them.
const ROWS_A_BATCH: usize = 512;

impl Bert {
    /// From the contents of `config.json`, `vocab.txt` and `model.safetensors`.
    pub fn new(config: &str, vocabulary: &str, weights: &[u8]) -> Result<Bert> {
        let config: Config =
            serde_json::from_str(config).map_err(|cause| Error::Msg(format!("config.json: {cause}")))?;
        if config.model_type != "bert" || !config.hidden_size.is_multiple_of(config.num_attention_heads) {
            bail!("it is no BERT that mantic can run, but of the type `{}`", config.model_type);
        }
        let Some(pieces) = WordPiece::new(vocabulary) else { bail!("vocab.txt is not the vocabulary of a BERT") };
        let mut tensors: HashMap<String, Tensor> = candle_core::safetensors::load_buffer(weights, &Device::Cpu)?;
        let mut take = |name: String| match tensors.remove(&name).or_else(|| tensors.remove(&format!("bert.{name}"))) {
            Some(tensor) => tensor.to_dtype(DType::F32),
            None => bail!("model.safetensors lacks {name}"),
        };
        let [words, positions, types] =
            ["word", "position", "token_type"].map(|name| take(format!("embeddings.{name}_embeddings.weight")));
        let (words, positions) = (words?, positions?.narrow(0, 0, MOST_PIECES + 2)?.broadcast_add(&types?.get(0)?)?);
        if words.dim(0)? < vocabulary.lines().count() || words.dim(1)? != config.hidden_size {
            bail!("model.safetensors does not fit vocab.txt and config.json");
        }
        let mut affine = |name: String| -> Result<Affine> {
            Ok(Affine { weight: take(format!("{name}.weight"))?, bias: take(format!("{name}.bias"))?, name })
        };
        let norm = affine("embeddings.LayerNorm".into())?;
        let layer = |number: usize| {
            let mut part = |name: &str| affine(format!("encoder.layer.{number}.{name}"));
            Ok(Layer {
                query: part("attention.self.query")?,
                key: part("attention.self.key")?,
                value: part("attention.self.value")?,
                attended: part("attention.output.dense")?,
                attended_norm: part("attention.output.LayerNorm")?,
                up: part("intermediate.dense")?,
                down: part("output.dense")?,
                norm: part("output.LayerNorm")?,
            })
        };
        let layers = (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?;
        Ok(Bert { pieces, config, embeddings: [values(&words)?, values(&positions)?], kinds: Vec::new(), norm, layers })
    }

    pub fn tune(&mut self, tuning: &Tuning) -> Result<()> {
        if let Some(kinds) = tuning.kinds() {
            self.kinds = values(&kinds.reshape(((), self.width()))?)?;
        }
        self.layers.truncate(tuning.layers().unwrap_or(usize::MAX));
        for Layer { query, key, value, attended, up, down, .. } in &mut self.layers {
            for part in [query, key, value, attended, up, down] {
                part.weight = tuning.applied(&part.name, &part.weight)?;
            }
        }
        Ok(())
    }

    pub fn width(&self) -> usize {
        self.config.hidden_size
    }

    /// Whether its vocabulary has the word as a whole.
    pub fn knows(&self, word: &str) -> bool {
        self.pieces.has(word)
    }

    /// For each text, a row for each of its spans: what the words there mean in that text.
    pub fn encode(&self, texts: &[&Text]) -> Result<Vec<Vec<f32>>> {
        let (mut encoded, mut batch, mut rows) = (Vec::new(), Vec::new(), 0);
        for (at, text) in texts.iter().enumerate() {
            let framed = self.framed(text);
            rows += framed.0.len();
            batch.push((text.kind, framed));
            if rows >= ROWS_A_BATCH || at + 1 == texts.len() {
                encoded.extend(self.encode_batch(&std::mem::take(&mut batch))?);
                rows = 0;
            }
        }
        Ok(encoded)
    }

    /// What the words mean by themselves, which costs no more than a look-up.
    pub(crate) fn embed(&self, words: &str) -> Vec<f32> {
        self.pooled(self.pieces(words).iter().map(|(_, piece)| self.row(&self.embeddings[0], *piece as usize)))
    }

    /// Each after the offset of its word.
    pub(crate) fn pieces(&self, text: &str) -> Vec<(usize, u32)> {
        self.pieces.pieces(text)
    }

    pub(crate) fn framed(&self, text: &Text) -> Framed {
        let mut pieces = self.pieces(&text.text);
        pieces.truncate(MOST_PIECES);
        let place = |offset: usize| 1 + pieces.partition_point(|(start, _)| *start < offset);
        let spans = text.spans.iter().map(|span| place(span.start)..place(span.end)).collect();
        let framed = [self.pieces.start].into_iter().chain(pieces.iter().map(|it| it.1)).chain([self.pieces.end]);
        (framed.collect(), spans)
    }

    /// Each text comes after its kind.
    fn encode_batch(&self, batch: &[(usize, Framed)]) -> Result<Vec<Vec<f32>>> {
        let (mut rows, mut places) = (Vec::new(), Vec::new());
        for (kind, (pieces, _)) in batch {
            let (start, of_kind) = (rows.len() / self.width(), self.kinds.chunks(self.width()).nth(*kind));
            for (position, piece) in pieces.iter().enumerate() {
                let mut row = self.row(&self.embeddings[0], *piece as usize).to_vec();
                add(&mut row, 1.0, self.row(&self.embeddings[1], position));
                add(&mut row, 1.0, of_kind.unwrap_or_default());
                rows.extend(row);
            }
            places.push(start..rows.len() / self.width());
        }
        let seen = places.iter().flat_map(|own| own.clone().map(|_| own.clone().map(|key| (key, 0.0))));
        let attention = Attention::new(&vec![0.0; self.config.num_attention_heads], seen)?;
        let shape = (rows.len() / self.width(), self.width());
        let first = self.norm.scaled(&tensor(rows, shape)?)?;
        let last = values(&self.layers.iter().try_fold(first, |rows, layer| layer.apply(&rows, &attention))?)?;
        let of_text = |((_, (_, spans)), place): (&(usize, Framed), Range<usize>)| {
            let of_span = |span: &Range<usize>| self.pooled(span.clone().map(|at| self.row(&last, place.start + at)));
            spans.iter().flat_map(of_span).collect()
        };
        Ok(batch.iter().zip(places).map(of_text).collect())
    }

    fn row<'r>(&self, rows: &'r [f32], number: usize) -> &'r [f32] {
        &rows[number * self.width()..][..self.width()]
    }

    fn pooled<'r>(&self, rows: impl Iterator<Item = &'r [f32]>) -> Vec<f32> {
        let mut sum = vec![0.0; self.width()];
        rows.for_each(|row| add(&mut sum, 1.0, row));
        normalize(&mut sum);
        sum
    }
}

impl Affine {
    fn projected(&self, rows: &Tensor) -> Result<Tensor> {
        shifted(&rows.matmul(&self.weight.t()?)?, &self.bias)
    }

    fn scaled(&self, rows: &Tensor) -> Result<Tensor> {
        rescaled(rows, &self.weight, &self.bias)
    }
}

impl Layer {
    fn apply(&self, rows: &Tensor, attention: &Attention) -> Result<Tensor> {
        let [queries, keys, values] = [&self.query, &self.key, &self.value].map(|it| it.projected(rows));
        let attended = self.attended.projected(&attention.apply(&queries?, &keys?, &values?)?)?;
        let rows = self.attended_norm.scaled(&(rows + attended)?)?;
        let wide = gelu(&rows.matmul(&self.up.weight.t()?)?, &self.up.bias)?;
        self.norm.scaled(&(self.down.projected(&wide)? + rows)?)
    }
}
