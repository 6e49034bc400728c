//! Samples rows so that each way through the code is among them, however rarely the inputs take it.

use crate::bits::{Bits, spread};
use crate::conditions::Conditions;
use std::collections::BTreeMap;

/// At most `most` of `rows`, from each group on which the code's conditions agree in turn.
pub fn sample(rows: &Bits, most: usize, conditions: &Conditions) -> Vec<usize> {
    let of_code = conditions.distinct.iter().map(|id| &conditions[*id]).filter(|condition| condition.is_of_code);
    let of_code: Vec<_> = of_code.take(u64::BITS as usize).collect();
    let mut strata = BTreeMap::<u64, Vec<usize>>::new();
    for row in rows.iter() {
        let way = of_code.iter().fold(0, |way, condition| way << 1 | u64::from(condition.in_both().contains(row)));
        strata.entry(way).or_default().push(row);
    }
    let mut strata: Vec<_> = strata.into_values().collect();
    strata.sort_by_key(|stratum| std::cmp::Reverse(stratum.len()));
    let mut places = vec![0; strata.len()];
    let turns = (0..most).flat_map(|turn| (0..strata.len()).map(move |stratum| (turn, stratum)));
    turns
        .filter(|(turn, stratum)| *turn < strata[*stratum].len())
        .take(most)
        .for_each(|(_, stratum)| places[stratum] += 1);
    let mut sample: Vec<_> = strata.iter().zip(places).flat_map(|(stratum, size)| spread(stratum, size)).collect();
    sample.sort_unstable();
    sample
}
