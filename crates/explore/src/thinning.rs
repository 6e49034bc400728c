//! Even samples of a list.

/// At most `most` of the items, at equal strides from the first.
pub fn thinned<I>(items: I, most: usize) -> impl Iterator<Item = I::Item>
where
    I: IntoIterator<IntoIter: ExactSizeIterator>,
{
    let items = items.into_iter();
    let stride = items.len().div_ceil(most).max(1);
    items.step_by(stride)
}
