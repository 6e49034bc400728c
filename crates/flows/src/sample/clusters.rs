//! K-modes over pairs of content type and violation type, with k by the elbow method.
//!
//! Nothing here is random, so every runner and every round has the same clusters for the same log.

use std::cmp::Reverse;
use std::collections::BTreeMap;

const MOST_CLUSTERS: usize = 24;
/// The cost never rises, but ties could make two sets of modes take turns for ever.
const MOST_PASSES: usize = 50;

/// The numbers of two categories.
pub type Point = [usize; 2];

/// Distinct points, each with how often it came.
type Weighted = [(Point, u64)];

/// Their modes.
#[derive(Clone, Debug, PartialEq)]
pub struct Clusters(Vec<Point>);

impl Clusters {
    pub fn of(points: impl Iterator<Item = Point>) -> Clusters {
        let points = Vec::from_iter(sums(points.map(|point| (point, 1))));
        let seeds = seeds(&points);
        let mut fits: Vec<_> = (1..=seeds.len()).map(|k| Clusters(seeds[..k].to_vec()).settled(&points)).collect();
        let costs: Vec<u64> = fits.iter().map(|fit| fit.cost(&points)).collect();
        elbow(&costs).map_or(Clusters(Vec::new()), |best| fits.swap_remove(best))
    }

    pub fn nearest(&self, point: Point) -> usize {
        (0..self.0.len()).min_by_key(|&cluster| distance(point, self.0[cluster])).unwrap_or(0)
    }

    fn cost(&self, points: &Weighted) -> u64 {
        points.iter().map(|&(point, weight)| weight * distance(point, self.0[self.nearest(point)])).sum()
    }

    fn settled(mut self, points: &Weighted) -> Clusters {
        for _ in 0..MOST_PASSES {
            let mut members = vec![Vec::new(); self.0.len()];
            for &member in points {
                members[self.nearest(member.0)].push(member);
            }
            let moved = Clusters(members.iter().zip(&self.0).map(|(members, &old)| mode(members, old)).collect());
            if moved == self {
                break;
            }
            self = moved;
        }
        self
    }
}

fn distance(a: Point, b: Point) -> u64 {
    u64::from(a[0] != b[0]) + u64::from(a[1] != b[1])
}

fn sums<T: Ord>(weighted: impl Iterator<Item = (T, u64)>) -> BTreeMap<T, u64> {
    let mut sums = BTreeMap::new();
    weighted.for_each(|(value, weight)| *sums.entry(value).or_default() += weight);
    sums
}

fn frequencies(points: &Weighted, axis: usize) -> BTreeMap<usize, u64> {
    sums(points.iter().map(|&(point, weight)| (point[axis], weight)))
}

/// In a tie, and with no members, the old mode stays.
fn mode(members: &Weighted, old: Point) -> Point {
    [0, 1].map(|axis| {
        let commonest = frequencies(members, axis).into_iter().max_by_key(|&(value, sum)| (sum, value == old[axis]));
        commonest.map_or(old[axis], |(value, _)| value)
    })
}

/// Each next seed is a point with common values, far from the seeds so far.
fn seeds(points: &Weighted) -> Vec<Point> {
    let [contents, violations] = [0, 1].map(|axis| frequencies(points, axis));
    let mut seeds: Vec<Point> = Vec::new();
    for _ in 0..points.len().min(MOST_CLUSTERS) {
        let merit = |point: Point| {
            let gap = seeds.iter().map(|&seed| distance(point, seed)).min().unwrap_or(1);
            gap * (contents[&point[0]] + violations[&point[1]])
        };
        let best = points.iter().min_by_key(|&&(point, weight)| Reverse((merit(point), weight)));
        seeds.extend(best.map(|&(point, _)| point));
    }
    seeds
}

/// The index of the cost that lies farthest below the line from the first to the last. A curve with no bend has no
/// point of diminishing returns, and gives the last.
fn elbow(costs: &[u64]) -> Option<usize> {
    let (first, last, end) = (*costs.first()?, *costs.last()?, costs.len() as u64 - 1);
    (0..costs.len()).max_by_key(|&index| {
        let line = first * (end - index as u64) + last * index as u64;
        line.saturating_sub(costs[index] * end)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_elbow_is_where_the_cost_stops_falling_fast() {
        assert_eq!(elbow(&[100, 55, 12, 9, 6, 3, 0]), Some(2));
        assert_eq!(elbow(&[4, 2, 0]), Some(2));
        assert_eq!(elbow(&[0]), Some(0));
        assert_eq!(elbow(&[]), None);
    }

    #[test]
    fn finds_three_planted_clusters_and_gives_them_their_neighbours() {
        let centres = [[0, 10], [1, 11], [2, 12]];
        let neighbours = |[content, violation]: Point| [[content, violation + 10], [content + 30, violation]];
        let points = centres.into_iter().flat_map(|centre| [centre; 8].into_iter().chain(neighbours(centre)));
        let clusters = Clusters::of(points);
        assert_eq!(clusters, Clusters(centres.to_vec()));
        for (number, centre) in centres.into_iter().enumerate() {
            assert_eq!(neighbours(centre).map(|point| clusters.nearest(point)), [number; 2]);
        }
    }

    #[test]
    fn a_mode_moves_to_the_commonest_values_of_its_members() {
        let points = [([0, 5], 1), ([1, 5], 2), ([1, 6], 1), ([2, 5], 1)];
        assert_eq!(Clusters(vec![[0, 6]]).settled(&points), Clusters(vec![[1, 5]]));
    }
}
