//! Values that were filled in between known ones. Each holds part of the next known value, so a forecast
//! that merely carries their line on looks skilful.
//!
//! Such values lie on a line or low polynomial through their neighbours, to the last digit written, and
//! their runs end in corners. A smooth series has no corners, and a coarse one has as many near misses.

use std::{collections::BTreeSet, ops::Range};

use crate::{calendar::seconds_between, series::Date};

/// Fewer filled rows than this share of the test cannot make a win.
const HARMLESS_SHARE: f64 = 0.05;
/// Corners must come in so many sizes, or they are one pattern repeated, such as a sawtooth.
const FEWEST_SIZES: usize = 5;
/// So many rows before the tested ones are evidence enough, and bound the work.
const HISTORY: usize = 5_000;

/// A number, and how far rounding may have moved it.
#[derive(Clone, Copy)]
struct Rounded {
    value: f64,
    error: f64,
}

impl Rounded {
    fn in_errors(self) -> f64 {
        (self.value / self.error).abs()
    }

    fn plus(self, other: Self) -> Self {
        Self { value: self.value + other.value, ..self }
    }
}

/// Whether many of the `tested` rows of `values` were interpolated: linearly, geometrically or by splines,
/// in rows or in time.
pub fn is_interpolated(dates: &[Date], values: &[f64], tested: Range<usize>) -> bool {
    let rows = tested.start.saturating_sub(HISTORY)..tested.end.min(tested.start + HISTORY);
    let (dates, first_tested, values) =
        (&dates[rows.clone()], tested.start - rows.start, rounded(&values[rows]));
    let by_row = Vec::from_iter((0..values.len()).map(|row| row as f64));
    let by_time: Option<Vec<f64>> = dates.iter().map(|&date| seconds_between(dates[0], date)).collect();
    let log = |each: &Rounded| Rounded { value: libm::log(each.value), error: each.error / each.value };
    let logs = Vec::from_iter(values.iter().map(log));
    let shows = |values: &[Rounded], places: &[f64], order| {
        let (gaps, gaps_by_row) = (differences(values, places, order), differences(values, &by_row, order));
        let moves =
            |row: usize| values[row..=row + order].windows(2).all(|pair| pair[0].value != pair[1].value);
        has_filled_runs(&gaps, &gaps_by_row, moves, first_tested.saturating_sub(order / 2))
    };
    let spacings = || by_time.iter().chain([&by_row]);
    shows(&logs, &by_row, 2) || (2..=4).any(|order| spacings().any(|places| shows(&values, places, order)))
}

/// With half of the last digit to which they are written.
fn rounded(values: &[f64]) -> Vec<Rounded> {
    // The powers of ten of the first and last digit, in the shortest text that reads back as the value.
    let places = |value: f64| {
        let text = format!("{:e}", value.abs());
        let (digits, first) = text.split_once('e').filter(|_| value != 0.0)?;
        let first: i32 = first.parse().ok()?;
        Some((first, first - digits.len().saturating_sub(2) as i32))
    };
    let places = Vec::from_iter(values.iter().copied().map(places));
    let finest = places.iter().flatten().map(|&(_, last)| last).min().unwrap_or(0);
    let longest = places.iter().flatten().map(|(first, last)| first - last).max().unwrap_or(0);
    let is_single =
        longest < 9 || values.iter().all(|&value| value.is_nan() || f64::from(value as f32) == value);
    let precision = if is_single { f32::EPSILON.into() } else { 1e-13 };
    let of = |(&value, places): (&f64, &Option<(i32, i32)>)| {
        let last = places.map_or(finest, |(first, _)| finest.max(first - longest));
        Rounded { value, error: libm::exp10(last.into()).max(precision * value.abs()) / 2.0 }
    };
    values.iter().zip(&places).map(of).collect()
}

/// Divided differences: zero where `order + 1` neighbours lie on a polynomial of a lower order.
fn differences(values: &[Rounded], places: &[f64], order: usize) -> Vec<Rounded> {
    (1..=order).fold(values.to_vec(), |lower, order| {
        let difference = |(pair, places): (&[Rounded], &[f64])| {
            let span = places[order] - places[0];
            Rounded {
                value: (pair[1].value - pair[0].value) / span,
                error: (pair[1].error + pair[0].error) / span,
            }
        };
        lower.windows(2).zip(places.windows(order + 1)).map(difference).collect()
    })
}

/// `moves` tells the gaps over which the series never stands still: a halt holds no future.
fn has_filled_runs(
    gaps: &[Rounded],
    by_row: &[Rounded],
    moves: impl Fn(usize) -> bool,
    first_tested: usize,
) -> bool {
    let is_zero = |gap: Rounded| gap.in_errors() < 0.999;
    let is_large = |gap: Rounded| gap.in_errors() > 2.001;
    // A smooth curve's gaps pass through zero too, but evenly; and a weekend is no corner.
    let turns =
        |gaps: &[Rounded], at: usize| is_large(gaps[at + 1]) && is_large(gaps[at + 1].plus(gaps[at - 1]));
    let (mut corners, mut sizes, mut by_chance) = (0.0, BTreeSet::new(), 0.0);
    for at in (1..gaps.len().saturating_sub(1)).filter(|&at| moves(at)) {
        if is_zero(gaps[at]) && turns(gaps, at) && turns(by_row, at) {
            corners += 1.0;
            sizes.insert((gaps[at + 1].value / gaps[at + 1].error).round() as i64);
        }
        // By chance, a slope comes back after one row as often as it lasts one row.
        by_chance += f64::from(is_large(gaps[at + 1]) && is_zero(gaps[at].plus(gaps[at + 1])));
    }
    let tested = first_tested..gaps.len();
    let beyond_chance = |at: usize| match gaps[at].in_errors() {
        ..0.999 => 1.0,
        ..2.999 => -0.5,
        _ => 0.0,
    };
    let filled: f64 = tested.clone().filter(|&at| moves(at)).map(beyond_chance).sum();
    corners >= 6.0 + 2.0 * by_chance + 3.0 * f64::sqrt(by_chance)
        && sizes.len() >= FEWEST_SIZES
        && filled >= HARMLESS_SHARE * tested.len() as f64
}
