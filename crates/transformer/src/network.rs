//! The trained transformer. One stack of layers reads the context, and then the steps, which attend to it.

use std::collections::BTreeMap;
use std::ops::Range;

use candle_core::{Result, Tensor, bail};
use fastrand::Rng;
use rustc_hash::FxHashMap;

use crate::attention::Attention;
use crate::bags::{Bags, Choices, Passage, ROLES};
use crate::names::Names;
use crate::ops::{Links, normalized, softmax, tensor};

#[derive(Clone)]
pub struct Network {
    /// The features that it knows, each with its row. It passes over all others.
    pub(crate) features: FxHashMap<u32, u32>,
    pub(crate) weights: BTreeMap<String, Tensor>,
    size: Size,
}

#[derive(Clone, Copy)]
struct Size {
    width: usize,
    layers: usize,
}

/// Passages once they are read.
#[derive(Clone)]
pub struct Memory {
    /// The rows of each passage.
    spans: Vec<Range<usize>>,
    places: Vec<Option<u8>>,
    /// The keys and the values of each layer. Those of the steps so far come last.
    layers: Vec<[Tensor; 2]>,
    roles: Tensor,
}

/// Of a new network. A stored one has its own.
const SIZE: Size = Size { width: 64, layers: 2 };
const HEAD_WIDTH: usize = 16;

/// The heads take them in turn. The first look at what is near in the text, and the last one looks everywhere.
const SLOPES: [f32; 4] = [1.0, 0.4, 0.15, 0.0];

/// How far from everything a row counts that is no part of the text.
const ASIDE: f32 = 3.0;

/// The share of a bag's content that training hides.
const DROPOUT: f32 = 0.2;

impl Network {
    /// With random weights, for vectors of that width.
    pub(crate) fn new(features: &[u32], base_width: usize, random: &mut Rng) -> Result<Network> {
        let mut weights = BTreeMap::new();
        for (name, shape, deviation) in parts(features.len(), base_width, SIZE) {
            let values = (0..shape.0 * shape.1).map(|_| (random.f32() - 0.5) * 12_f32.sqrt() * deviation);
            weights.insert(name, tensor(values.collect(), shape)?);
        }
        Network::of(features, weights)
    }

    pub(crate) fn of(features: &[u32], weights: BTreeMap<String, Tensor>) -> Result<Network> {
        let (base_width, width) = weights.get("words").map_or(Ok((0, 0)), |words| words.dims2())?;
        let size = Size { width, layers: weights.keys().filter(|name| name.ends_with(".query")).count() };
        if width == 0 || !width.is_multiple_of(HEAD_WIDTH) {
            bail!("the tensor `words` is missing, or has the wrong shape");
        }
        for (name, shape, _) in parts(features.len(), base_width, size) {
            if weights.get(&name).and_then(|weight| weight.dims2().ok()) != Some(shape) {
                bail!("the tensor `{name}` is missing, or has the wrong shape");
            }
        }
        Ok(Network { features: features.iter().copied().zip(0..).collect(), weights, size })
    }

    fn slopes(&self) -> Vec<f32> {
        SLOPES.into_iter().cycle().take(self.size.width / HEAD_WIDTH).collect()
    }

    pub fn read(&self, passage: &Passage, names: &Names) -> Result<Memory> {
        self.read_all(&[passage], names, None)
    }

    /// The probability of each candidate within its choice, and the memory from which later steps go on.
    pub fn choose(&self, memory: &Memory, choices: &Choices, names: &Names) -> Result<(Vec<f32>, Memory)> {
        let (probabilities, layers) = self.choose_all(memory, &[choices], names, None)?;
        Ok((probabilities.to_vec1()?, Memory { layers, ..memory.clone() }))
    }

    pub(crate) fn read_all(&self, passages: &[&Passage], names: &Names, dropout: Option<&mut Rng>) -> Result<Memory> {
        let base_width = self.weights["words"].dim(0)?;
        let of_words = spans(passages.iter().map(|it| it.words.len() / base_width));
        let bags = Bags::joined(passages.iter().zip(&of_words).map(|(it, words)| (&it.context, words.start)));
        let words = passages.iter().map(|passage| &*passage.words).collect::<Vec<_>>().concat();
        let shape = (words.len() / base_width, base_width);
        let words = tensor(words, shape)?.matmul(&self.weights["words"])?;
        let mut rows = self.embedded(&bags, &words, names, dropout)?;

        let (spans, places) = (spans(passages.iter().map(|it| it.context.count())), bags.places);
        let keys = |query: usize, own: Range<usize>| near(places[query], own, &places);
        let seen = spans.iter().flat_map(|own| own.clone().map(|query| keys(query, own.clone())));
        let (attention, mut layers) = (Attention::new(&self.slopes(), seen)?, Vec::new());
        for layer in 0..self.size.layers {
            let memory;
            (rows, memory) = self.layer(layer, &rows, None, &attention)?;
            layers.push(memory);
        }
        let roles = normalized(&rows)?.matmul(&self.weights["roles"])?.reshape(((), self.size.width))?;
        Ok(Memory { spans, places, layers, roles })
    }

    /// `all` are the choices for each of the memory's passages. Also gives the keys and values so far.
    pub(crate) fn choose_all(
        &self,
        memory: &Memory,
        all: &[&Choices],
        names: &Names,
        dropout: Option<&mut Rng>,
    ) -> Result<(Tensor, Vec<[Tensor; 2]>)> {
        let first_rows = || memory.spans.iter().map(|span| span.start * ROLES);
        let steps = Bags::joined(all.iter().map(|it| &it.steps).zip(first_rows()));
        let mut rows = self.embedded(&steps, &memory.roles, names, dropout)?;
        let (of_steps, before) = (spans(all.iter().map(|it| it.steps.count())), memory.places.len());
        // Only a memory of one passage has steps already.
        let taken = memory.layers.first().map_or(Ok(before), |[keys, _]| keys.dim(0))? - before;
        let keys = |step: usize, first: usize, context: Range<usize>| {
            let earlier = (first..=taken + step).map(move |other| (before + other, (taken + step - other) as f32));
            near(steps.places[step], context, &memory.places).chain(earlier)
        };
        let seen = of_steps.iter().zip(&memory.spans);
        let seen = seen.flat_map(|(own, context)| own.clone().map(|step| keys(step, own.start, context.clone())));
        let (attention, mut layers) = (Attention::new(&self.slopes(), seen)?, Vec::new());
        for (layer, context) in memory.layers.iter().enumerate() {
            let seen;
            (rows, seen) = self.layer(layer, &rows, Some(context), &attention)?;
            layers.push(seen);
        }
        let queries = normalized(&rows)?.matmul(&self.weights["pointer"])?;

        let counts =
            all.iter().zip(&of_steps).flat_map(|(it, own)| it.counts.iter().map(|(at, n)| (own.start + at, *n)));
        let (owners, lengths): (Vec<usize>, Vec<usize>) = counts.unzip();
        let owners: Vec<u32> = owners.iter().zip(&lengths).flat_map(|(step, n)| vec![*step as u32; *n]).collect();
        let candidates = Bags::joined(all.iter().map(|it| &it.candidates).zip(first_rows()));
        let (one, mut scores) = (tensor(vec![1.0], (1, 1))?, tensor(vec![0.0; owners.len()], (owners.len(), 1))?);
        for Source { pairs, table, projection } in self.sources(&candidates, &memory.roles, names)? {
            // There are far fewer steps than names, so the steps go through the projection, backwards.
            let queries = projection.map_or(Ok(queries.clone()), |it| queries.matmul(&it.t()?))?;
            let dots = Links::new(pairs.iter().map(|&(bag, row)| (owners[bag as usize], row)).collect());
            let totals = Links::new(pairs.iter().map(|&(bag, _)| (bag, 0)).collect());
            scores = (scores + totals.sums(&dots.dots(&queries, &table)?, &one, owners.len())?)?;
        }
        Ok((softmax(&scores.flatten_all()?, lengths)?, layers))
    }

    fn embedded(&self, bags: &Bags, rows: &Tensor, names: &Names, mut dropout: Option<&mut Rng>) -> Result<Tensor> {
        let mut sum = tensor(vec![0.0; bags.count() * self.size.width], (bags.count(), self.size.width))?;
        for Source { pairs, table, projection } in self.sources(bags, rows, names)? {
            let table = projection.map_or(Ok(table.clone()), |it| table.matmul(it))?;
            let kept = |random: &mut &mut Rng| if random.f32() < DROPOUT { 0.0 } else { 1.0 / (1.0 - DROPOUT) };
            let weights = tensor(pairs.iter().map(|_| dropout.as_mut().map_or(1.0, kept)).collect(), pairs.len())?;
            sum = (sum + Links::new(pairs).sums(&weights, &table, bags.count())?)?;
        }
        Ok(sum)
    }

    fn sources(&self, bags: &Bags, rows: &Tensor, names: &Names) -> Result<Vec<Source<'_>>> {
        let known = bags.features.iter().filter_map(|(bag, feature)| Some((*bag, *self.features.get(feature)?)));
        let plain = |pairs, table: &Tensor| Source { pairs, table: table.clone(), projection: None };
        let mut sources = vec![plain(known.collect(), &self.weights["features"]), plain(bags.rows.clone(), rows)];
        let (mut numbers, mut vectors) = (FxHashMap::default(), Vec::new());
        let renumbered = |&(bag, name): &(u32, u32)| {
            let next = numbers.len() as u32;
            let gather = || {
                vectors.extend(&names.vectors[name as usize]);
                next
            };
            (bag, *numbers.entry(name).or_insert_with(gather))
        };
        let pairs: Vec<_> = bags.names.iter().map(renumbered).collect();
        if !pairs.is_empty() {
            let projection = &self.weights["names"];
            let table = tensor(vectors, (numbers.len(), projection.dim(0)?))?;
            sources.push(Source { pairs, table, projection: Some(projection) });
        }
        sources.retain(|source| !source.pairs.is_empty());
        Ok(sources)
    }

    /// Gives the new rows, and the keys and values that they saw. Those of `context` come before their own.
    fn layer(
        &self,
        number: usize,
        rows: &Tensor,
        context: Option<&[Tensor; 2]>,
        attention: &Attention,
    ) -> Result<(Tensor, [Tensor; 2])> {
        let times = |rows: &Tensor, name: &str| rows.matmul(&self.weights[&format!("{number}.{name}")]);
        let input = normalized(rows)?;
        let own = [times(&input, "key")?, times(&input, "value")?];
        let [keys, values] = [0, 1].map(|at| match context {
            Some(context) => Tensor::cat(&[&context[at], &own[at]], 0),
            None => Ok(own[at].clone()),
        });
        let (keys, values) = (keys?, values?);
        let rows = (rows + times(&attention.apply(&times(&input, "query")?, &keys, &values)?, "attended")?)?;
        let wide = times(&normalized(&rows)?, "up")?.relu()?;
        Ok(((rows + times(&wide, "down")?)?, [keys, values]))
    }
}

/// One kind of thing that bags hold.
struct Source<'s> {
    /// Of a bag and a row of the table.
    pairs: Vec<(u32, u32)>,
    table: Tensor,
    /// It brings a table of another width to the network's.
    projection: Option<&'s Tensor>,
}

/// Each tensor with its shape, and the deviation that its values start with.
fn parts(features: usize, base_width: usize, Size { width, layers }: Size) -> Vec<(String, (usize, usize), f32)> {
    let matrix =
        |name: &str, rows: usize, columns, gain| (name.to_owned(), (rows, columns), gain / (rows as f32).sqrt());
    let mut parts = vec![
        ("features".to_owned(), (features, width), 0.1),
        matrix("words", base_width, width, 0.3),
        matrix("names", base_width, width, 0.1),
        matrix("roles", width, ROLES * width, 0.2),
        matrix("pointer", width, width, 0.3),
    ];
    for layer in 0..layers {
        let name = |part: &str| format!("{layer}.{part}");
        parts.extend(["query", "key", "value"].map(|part| matrix(&name(part), width, width, 0.8)));
        parts.push(matrix(&name("attended"), width, width, 0.3));
        parts.extend([matrix(&name("up"), width, 3 * width, 1.0), matrix(&name("down"), 3 * width, width, 0.3)]);
    }
    parts
}

fn spans(lengths: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
    lengths.scan(0, |start, length| Some(std::mem::replace(start, *start + length)..*start)).collect()
}

/// The rows, each with its distance from `place`.
fn near(place: Option<u8>, rows: Range<usize>, places: &[Option<u8>]) -> impl Iterator<Item = (usize, f32)> + Clone {
    rows.map(move |row| (row, place.zip(places[row]).map_or(ASIDE, |(a, b)| a.abs_diff(b).into())))
}
