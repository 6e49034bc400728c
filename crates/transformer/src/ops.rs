//! Operations that candle lacks, or has no gradient for.
//!
//! Sequences are packed row after row, and [`Links`] say which rows meet. So nothing is padded or masked, and
//! attention, embeddings and the pointer are all made of [`Links::dots`], [`softmax`] and [`Links::sums`].

use std::sync::Arc;

use candle_core::{CpuStorage, CustomOp1, CustomOp2, CustomOp3, Device, Layout, Result, Shape, Tensor, bail};

/// Pairs of a left and a right row.
#[derive(Clone)]
pub(crate) struct Links(Arc<Vec<(u32, u32)>>);

struct Dots(Links);
struct Sums(Links, usize);
struct Softmax(Vec<usize>);
struct Normalize;
struct Gelu;
struct Shift;
struct Rescale;

/// As many numbers as the compiler may add up side by side.
const LANES: usize = 8;
const LEAST_VARIANCE: f32 = 1e-9;

impl Links {
    pub fn new(pairs: Vec<(u32, u32)>) -> Links {
        Links(Arc::new(pairs))
    }

    /// For each link, the product of its rows.
    pub fn dots(&self, left: &Tensor, right: &Tensor) -> Result<Tensor> {
        left.apply_op2(right, Dots(self.clone()))
    }

    /// For each of `count` left rows, the sum of its right rows, each times the weight of its link.
    pub fn sums(&self, weights: &Tensor, right: &Tensor, count: usize) -> Result<Tensor> {
        weights.apply_op2(right, Sums(self.clone(), count))
    }

    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.0.iter().map(|&(left, right)| (left as usize, right as usize))
    }

    fn reversed(&self) -> impl Iterator<Item = (usize, usize)> {
        self.pairs().map(|(left, right)| (right, left))
    }
}

/// Within each run of numbers. `lengths` are those of the runs.
pub(crate) fn softmax(scores: &Tensor, lengths: Vec<usize>) -> Result<Tensor> {
    scores.apply_op1(Softmax(lengths))
}

/// Gives each row the mean 0 and the variance 1. candle's own layer norm passes no gradient on, and does not say so.
pub(crate) fn normalized(rows: &Tensor) -> Result<Tensor> {
    rows.apply_op1(Normalize)
}

/// Of each row plus `bias`. It has no gradient, and is ten times as fast as candle's.
pub(crate) fn gelu(rows: &Tensor, bias: &Tensor) -> Result<Tensor> {
    rows.apply_op2_no_bwd(bias, &Gelu)
}

/// Each row plus `bias`, with no gradient. candle's broadcasts took a tenth of the encoder's time.
pub(crate) fn shifted(rows: &Tensor, bias: &Tensor) -> Result<Tensor> {
    rows.apply_op2_no_bwd(bias, &Shift)
}

/// A layer norm, with no gradient.
pub(crate) fn rescaled(rows: &Tensor, weight: &Tensor, bias: &Tensor) -> Result<Tensor> {
    rows.apply_op3_no_bwd(weight, bias, &Rescale)
}

pub(crate) fn tensor(values: Vec<f32>, shape: impl Into<Shape>) -> Result<Tensor> {
    Tensor::from_vec(values, shape.into(), &Device::Cpu)
}

pub(crate) fn values(tensor: &Tensor) -> Result<Vec<f32>> {
    tensor.detach().flatten_all()?.to_vec1()
}

pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, rest_a), (b, rest_b)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut lanes = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        (0..LANES).for_each(|lane| lanes[lane] += a[lane] * b[lane]);
    }
    lanes.iter().sum::<f32>() + rest_a.iter().zip(rest_b).map(|(a, b)| a * b).sum::<f32>()
}

fn total(row: &[f32]) -> f32 {
    let (chunks, rest) = row.as_chunks::<LANES>();
    let lanes = chunks.iter().fold([0.0; LANES], |lanes, chunk| std::array::from_fn(|lane| lanes[lane] + chunk[lane]));
    lanes.iter().chain(rest).sum()
}

/// Returns the factor by which it scaled the row.
pub(crate) fn normalize(row: &mut [f32]) -> f32 {
    let mean = total(row) / row.len() as f32;
    row.iter_mut().for_each(|value| *value -= mean);
    let factor = (dot(row, row) / row.len() as f32 + LEAST_VARIANCE).sqrt().recip();
    row.iter_mut().for_each(|value| *value *= factor);
    factor
}

pub(crate) fn add(sum: &mut [f32], weight: f32, row: &[f32]) {
    sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += weight * value);
}

fn floats<'s>(storage: &'s CpuStorage, layout: &Layout) -> Result<&'s [f32]> {
    let Some((start, end)) = layout.contiguous_offsets() else { bail!("the rows are not contiguous") };
    Ok(&storage.as_slice()?[start..end])
}

fn dots(links: &Links, left: &[f32], right: &[f32], width: usize) -> Vec<f32> {
    links.pairs().map(|(l, r)| dot(&left[l * width..][..width], &right[r * width..][..width])).collect()
}

fn sums(pairs: impl Iterator<Item = (usize, usize)>, weights: &[f32], rows: &[f32], shape: (usize, usize)) -> Vec<f32> {
    let (count, width) = shape;
    let mut sums = vec![0.0; count * width];
    for ((to, from), weight) in pairs.zip(weights) {
        add(&mut sums[to * width..][..width], *weight, &rows[from * width..][..width]);
    }
    sums
}

fn runs<'v>(mut values: &'v mut [f32], lengths: &'v [usize]) -> impl Iterator<Item = &'v mut [f32]> {
    lengths.iter().filter_map(move |&length| values.split_off_mut(..length))
}

type Forward = Result<(CpuStorage, Shape)>;
type Gradients = Result<(Option<Tensor>, Option<Tensor>)>;

impl CustomOp2 for Dots {
    fn name(&self) -> &'static str {
        "dots"
    }

    fn cpu_fwd(&self, left: &CpuStorage, of_left: &Layout, right: &CpuStorage, of_right: &Layout) -> Forward {
        let dots = dots(&self.0, floats(left, of_left)?, floats(right, of_right)?, of_left.dim(1)?);
        Ok((CpuStorage::F32(dots), self.0.0.len().into()))
    }

    fn bwd(&self, left: &Tensor, right: &Tensor, _: &Tensor, gradient: &Tensor) -> Gradients {
        let gradient = values(gradient)?;
        let of_left = sums(self.0.pairs(), &gradient, &values(right)?, left.dims2()?);
        let of_right = sums(self.0.reversed(), &gradient, &values(left)?, right.dims2()?);
        Ok((Some(tensor(of_left, left.shape())?), Some(tensor(of_right, right.shape())?)))
    }
}

impl CustomOp2 for Sums {
    fn name(&self) -> &'static str {
        "sums"
    }

    fn cpu_fwd(&self, weights: &CpuStorage, of_weights: &Layout, rows: &CpuStorage, of_rows: &Layout) -> Forward {
        let shape = (self.1, of_rows.dim(1)?);
        let sums = sums(self.0.pairs(), floats(weights, of_weights)?, floats(rows, of_rows)?, shape);
        Ok((CpuStorage::F32(sums), shape.into()))
    }

    fn bwd(&self, weights: &Tensor, rows: &Tensor, _: &Tensor, gradient: &Tensor) -> Gradients {
        let gradient = values(gradient)?;
        let of_weights = || tensor(dots(&self.0, &gradient, &values(rows)?, rows.dim(1)?), weights.shape());
        let of_rows = || tensor(sums(self.0.reversed(), &values(weights)?, &gradient, rows.dims2()?), rows.shape());
        Ok((weights.track_op().then(of_weights).transpose()?, rows.track_op().then(of_rows).transpose()?))
    }
}

impl CustomOp1 for Softmax {
    fn name(&self) -> &'static str {
        "softmax"
    }

    fn cpu_fwd(&self, scores: &CpuStorage, layout: &Layout) -> Forward {
        let mut scores = floats(scores, layout)?.to_vec();
        for run in runs(&mut scores, &self.0) {
            let best = run.iter().copied().fold(f32::MIN, f32::max);
            // Without the floor there would be subnormal numbers, which make a processor many times slower.
            run.iter_mut().for_each(|score| *score = (*score - best).max(-25.0).exp());
            let total: f32 = run.iter().sum();
            run.iter_mut().for_each(|score| *score /= total);
        }
        Ok((CpuStorage::F32(scores), layout.shape().clone()))
    }

    fn bwd(&self, _: &Tensor, result: &Tensor, gradient: &Tensor) -> Result<Option<Tensor>> {
        let (mut shares, mut gradient) = (values(result)?, values(gradient)?);
        for (shares, gradient) in runs(&mut shares, &self.0).zip(runs(&mut gradient, &self.0)) {
            let mean = dot(shares, gradient);
            gradient.iter_mut().zip(shares).for_each(|(gradient, share)| *gradient = *share * (*gradient - mean));
        }
        tensor(gradient, result.shape()).map(Some)
    }
}

impl CustomOp1 for Normalize {
    fn name(&self) -> &'static str {
        "normalize"
    }

    fn cpu_fwd(&self, rows: &CpuStorage, layout: &Layout) -> Forward {
        let mut rows = floats(rows, layout)?.to_vec();
        rows.chunks_mut(layout.dim(1)?).for_each(|row| _ = normalize(row));
        Ok((CpuStorage::F32(rows), layout.shape().clone()))
    }

    fn bwd(&self, input: &Tensor, _: &Tensor, gradient: &Tensor) -> Result<Option<Tensor>> {
        let (width, mut rows, mut gradient) = (input.dim(1)?, values(input)?, values(gradient)?);
        for (row, gradient) in rows.chunks_mut(width).zip(gradient.chunks_mut(width)) {
            let factor = normalize(row);
            let (mean, along) = (gradient.iter().sum::<f32>() / width as f32, dot(row, gradient) / width as f32);
            gradient.iter_mut().zip(row).for_each(|(it, value)| *it = (*it - mean - *value * along) * factor);
        }
        tensor(gradient, input.shape()).map(Some)
    }
}

impl CustomOp2 for Gelu {
    fn name(&self) -> &'static str {
        "gelu"
    }

    fn cpu_fwd(&self, rows: &CpuStorage, layout: &Layout, bias: &CpuStorage, of_bias: &Layout) -> Forward {
        let (mut rows, bias) = (floats(rows, layout)?.to_vec(), floats(bias, of_bias)?);
        for row in rows.chunks_mut(bias.len()) {
            for (value, bias) in row.iter_mut().zip(bias) {
                // The error function by formula 7.1.28 of Abramowitz and Stegun, which needs no exponential.
                const FACTORS: [f32; 7] =
                    [4.30638e-5, 2.765672e-4, 1.520143e-4, 9.270527e-3, 4.228201e-2, 7.052308e-2, 1.0];
                let x = *value + bias;
                let z = x.abs().min(8.0) * std::f32::consts::FRAC_1_SQRT_2;
                let sum = FACTORS.iter().fold(0.0, |sum, factor| sum * z + factor);
                let power = (0..4).fold(sum, |power, _| power * power);
                *value = 0.5 * (x + x.abs() * (1.0 - power.recip()));
            }
        }
        Ok((CpuStorage::F32(rows), layout.shape().clone()))
    }
}

impl CustomOp2 for Shift {
    fn name(&self) -> &'static str {
        "shift"
    }

    fn cpu_fwd(&self, rows: &CpuStorage, layout: &Layout, bias: &CpuStorage, of_bias: &Layout) -> Forward {
        let (mut rows, bias) = (floats(rows, layout)?.to_vec(), floats(bias, of_bias)?);
        rows.chunks_mut(layout.dim(1)?).for_each(|row| add(row, 1.0, bias));
        Ok((CpuStorage::F32(rows), layout.shape().clone()))
    }
}

impl CustomOp3 for Rescale {
    fn name(&self) -> &'static str {
        "rescale"
    }

    fn cpu_fwd(
        &self,
        rows: &CpuStorage,
        layout: &Layout,
        weight: &CpuStorage,
        of_weight: &Layout,
        bias: &CpuStorage,
        of_bias: &Layout,
    ) -> Forward {
        let (weight, bias) = (floats(weight, of_weight)?, floats(bias, of_bias)?);
        let mut rows = floats(rows, layout)?.to_vec();
        for row in rows.chunks_mut(layout.dim(1)?) {
            normalize(row);
            row.iter_mut().zip(weight).zip(bias).for_each(|((value, weight), bias)| *value = *value * weight + bias);
        }
        Ok((CpuStorage::F32(rows), layout.shape().clone()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use candle_core::Var;

    #[test]
    fn gradients_match_finite_differences() -> Result<()> {
        let mut random = fastrand::Rng::with_seed(1);
        let start: Vec<f32> = (0..30).map(|_| random.f32() - 0.5).collect();
        let links = Links::new(vec![(0, 1), (0, 2), (1, 0), (1, 1), (1, 2)]);
        let loss = |rows: &Tensor| {
            let shares = softmax(&links.dots(&normalized(rows)?, rows)?, vec![2, 3])?;
            links.sums(&shares, rows, 2)?.sqr()?.sum_all()
        };
        let rows = Var::from_tensor(&tensor(start.clone(), (3, 10))?)?;
        let gradients = values(loss(&rows)?.backward()?.get(&rows).expect("it has a gradient"))?;
        for (at, gradient) in gradients.into_iter().enumerate() {
            let moved = |by: f32| {
                let mut moved = start.clone();
                moved[at] += by;
                loss(&tensor(moved, (3, 10))?)?.to_scalar::<f32>()
            };
            assert!(((moved(0.005)? - moved(-0.005)?) / 0.01 - gradient).abs() < 0.002, "at {at}");
        }
        Ok(())
    }

    #[test]
    fn a_shift_and_a_layer_norm_are_those_of_candle() -> Result<()> {
        let rows = tensor((0..12).map(|at| (at * at) as f32).collect(), (4, 3))?;
        let (weight, bias) = (tensor(vec![2.0, -1.0, 0.5], 3)?, tensor(vec![1.0, 0.0, -3.0], 3)?);
        assert_eq!(values(&shifted(&rows, &bias)?)?, values(&rows.broadcast_add(&bias)?)?);
        let exact = normalized(&rows)?.broadcast_mul(&weight)?.broadcast_add(&bias)?;
        assert_eq!(values(&rescaled(&rows, &weight, &bias)?)?, values(&exact)?);
        Ok(())
    }

    #[test]
    fn gelu_is_that_of_candle() -> Result<()> {
        let rows = tensor((-100..100).map(|step| step as f32 / 7.0).collect(), (200, 1))?;
        let (own, exact) = (gelu(&rows, &tensor(vec![0.5], 1)?)?, (&rows + 0.5)?.gelu_erf()?);
        assert!(values(&(own - exact)?)?.iter().all(|error| error.abs() < 1e-5));
        Ok(())
    }
}
