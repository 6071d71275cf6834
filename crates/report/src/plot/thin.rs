//! Bounds the size of a figure, whatever the length of its data. All coordinates are on the page.

use std::collections::BTreeMap;

use skill::moments::extent;

use super::canvas::Point;

/// Half a millimetre: within it, only the highest and lowest point of a line can be seen.
const COLUMN: f64 = 6.0;
/// A point this near to the line between its neighbours adds nothing.
const TOLERANCE: f64 = 1.0;
const MOST_MARKS: usize = 260;

fn same_column(x: f64, other: f64, width: f64) -> bool {
    (x / width).floor() == (other / width).floor()
}

/// The unbroken runs of a line, with every peak and trough. A column with no finite point is a gap.
pub(crate) fn line(points: &[Point]) -> Vec<Vec<Point>> {
    let mut runs = Vec::new();
    let mut run = Vec::new();
    for column in points.chunk_by(|a, b| same_column(a.0, b.0, COLUMN)) {
        let finite = || column.iter().copied().filter(|(x, y)| x.is_finite() && y.is_finite());
        match extent(finite().map(|(_, y)| y)) {
            Some((low, high)) => {
                let first = finite().find(|&(_, y)| y == low || y == high);
                let other =
                    first.and_then(|(_, seen)| finite().find(|&(_, y)| y != seen && (y == low || y == high)));
                run.extend(first.into_iter().chain(other));
            }
            None => runs.push(std::mem::take(&mut run)),
        }
    }
    // The last value is often what a reader looks for, so it stays even if it is no extreme.
    let end = points.last().filter(|&end| end.0.is_finite() && end.1.is_finite() && run.last() != Some(end));
    run.extend(end);
    runs.push(run);
    runs.iter().filter(|run| !run.is_empty()).map(|run| straightened(run)).collect()
}

/// Without the points that lie on a straight stretch.
fn straightened(points: &[Point]) -> Vec<Point> {
    let mut kept = vec![points[0]];
    let mut anchor = 0;
    for end in 2..points.len() {
        let (from, to) = (points[anchor], points[end]);
        let on_the_way = |&(x, y): &Point| {
            let share = (x - from.0) / (to.0 - from.0);
            (0.0..=1.0).contains(&share) && (from.1 + share * (to.1 - from.1) - y).abs() <= TOLERANCE
        };
        if !points[anchor + 1..end].iter().all(on_the_way) {
            anchor = end - 1;
            kept.push(points[anchor]);
        }
    }
    kept.extend(points[1..].last());
    kept
}

/// The outlines of a band given as `(x, one edge, other edge)`, widened to hold every point.
pub(crate) fn band(slices: &[(f64, f64, f64)]) -> Vec<Vec<Point>> {
    let column = |slices: &[(f64, f64, f64)]| {
        let whole = || slices.iter().filter(|(x, low, high)| (x + low + high).is_finite());
        let (left, right) = extent(whole().map(|slice| slice.0))?;
        let (low, high) = extent(whole().flat_map(|slice| [slice.1, slice.2]))?;
        Some([(left.midpoint(right), low), (left.midpoint(right), high)])
    };
    let columns: Vec<_> = slices.chunk_by(|a, b| same_column(a.0, b.0, 2.0 * COLUMN)).map(column).collect();
    let outline = |run: &[Option<[Point; 2]>]| {
        let edge =
            |side: usize| straightened(&run.iter().flatten().map(|ends| ends[side]).collect::<Vec<_>>());
        edge(0).into_iter().chain(edge(1).into_iter().rev()).collect()
    };
    columns.split(Option::is_none).filter(|run| !run.is_empty()).map(outline).collect()
}

/// Merges points that crowd each other: the centre and count of each crowd, the smallest first.
pub(crate) fn cloud(points: &[Point]) -> Vec<(Point, usize)> {
    let finite = points.iter().filter(|(x, y)| x.is_finite() && y.is_finite());
    let mut crowds: Vec<(Point, usize)> = finite.map(|&point| (point, 1)).collect();
    let mut cell = COLUMN;
    while crowds.len() > MOST_MARKS {
        let mut cells = BTreeMap::<(i64, i64), (Point, usize)>::new();
        for ((x, y), count) in crowds {
            let (sum, total) = cells.entry(((x / cell) as i64, (y / cell) as i64)).or_default();
            *sum = (sum.0 + x * count as f64, sum.1 + y * count as f64);
            *total += count;
        }
        let centre = |((x, y), count): (Point, usize)| ((x / count as f64, y / count as f64), count);
        crowds = cells.into_values().map(centre).collect();
        cell *= 1.25;
    }
    crowds.sort_by_key(|&(_, count)| count);
    crowds
}

#[cfg(test)]
mod tests {
    use super::*;

    fn noise() -> Vec<Point> {
        (0..100_000_u32)
            .map(|at| (f64::from(at) * 0.016, f64::from(at.wrapping_mul(2_654_435_761) % 700)))
            .collect()
    }

    #[test]
    fn a_long_line_keeps_a_spike_of_one_point_and_its_end() {
        let mut points = noise();
        (points[41_234].1, points[41_235].1) = (-50.0, 900.0);
        let runs = line(&points);
        assert_eq!(runs.len(), 1);
        assert!(runs[0].len() <= 540, "{} points", runs[0].len());
        assert!(runs[0].contains(&points[41_234]) && runs[0].contains(&points[41_235]));
        assert_eq!(runs[0].last(), points.last());
    }

    #[test]
    fn a_missing_value_breaks_a_line() {
        let points = [(0.0, 1.0), (10.0, 2.0), (20.0, 3.0), (30.0, f64::NAN), (40.0, 9.0)];
        assert_eq!(line(&points), [vec![(0.0, 1.0), (20.0, 3.0)], vec![(40.0, 9.0)]]);
    }

    #[test]
    fn a_cloud_counts_every_point_and_keeps_an_outlier_in_place() {
        let mut points = noise();
        points.push((800.0, 1500.0));
        let crowds = cloud(&points);
        assert!(crowds.len() <= MOST_MARKS);
        assert_eq!(crowds.iter().map(|(_, count)| count).sum::<usize>(), points.len());
        assert_eq!(crowds[0], ((800.0, 1500.0), 1));
    }
}
