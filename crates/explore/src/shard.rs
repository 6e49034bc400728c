//! Splits the tasks of a run among machines that cannot talk to each other.

use std::cmp::Reverse;
use std::str::FromStr;

/// GitHub's matrix ends at 256 jobs, and GitLab's at 200.
const MOST_SHARDS: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shard {
    /// From 1.
    pub index: usize,
    pub count: usize,
}

impl Shard {
    pub const WHOLE: Shard = Shard { index: 1, count: 1 };

    /// This shard's tasks, in their order. Every shard deals them alike: the heaviest first, each to the least loaded.
    pub(crate) fn share<T>(self, tasks: Vec<T>, weight: impl Fn(&T) -> u64) -> Vec<T> {
        let mut by_weight: Vec<_> = tasks.iter().map(weight).enumerate().collect();
        by_weight.sort_by_key(|&(_, weight)| Reverse(weight));
        let mut loads = vec![0; self.count];
        let mut is_own = vec![false; tasks.len()];
        for (task, weight) in by_weight {
            let lightest = (0..self.count).min_by_key(|&shard| loads[shard]).expect("there is a shard");
            loads[lightest] += weight;
            is_own[task] = lightest + 1 == self.index;
        }
        tasks.into_iter().zip(is_own).filter_map(|(task, is_own)| is_own.then_some(task)).collect()
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let number = |part: &str| part.trim().parse::<usize>().ok();
        match text.split_once('/').and_then(|(index, count)| number(index).zip(number(count))) {
            Some((index, count)) if (1..=count).contains(&index) && count <= MOST_SHARDS => Ok(Shard { index, count }),
            _ => {
                Err(format!("write it as I/N, such as 2/4, where I counts from 1 to N and N is at most {MOST_SHARDS}"))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Shard;

    #[test]
    fn each_task_goes_to_one_shard_and_loads_differ_by_one_task_at_most() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let tasks: Vec<(usize, u64)> = (0..random.usize(..40)).map(|id| (id, random.u64(..100))).collect();
            let count = random.usize(1..9);
            let shares: Vec<_> =
                (1..=count).map(|index| Shard { index, count }.share(tasks.clone(), |it| it.1)).collect();
            assert!(shares.iter().all(|share| share.is_sorted()));
            let mut dealt = shares.concat();
            dealt.sort();
            assert_eq!(dealt, tasks);
            let loads = || shares.iter().map(|share| share.iter().map(|it| it.1).sum::<u64>());
            assert!(loads().max().unwrap() - loads().min().unwrap() < 100);
        }
    }
}
