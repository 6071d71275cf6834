//! How far apart a series' rows usually lie.

use chrono::Datelike;

use crate::Date;

/// Of an even number, the lower of the middle two.
pub(crate) fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f64::total_cmp).1)
}

/// The median of a few hundred evenly spread values of `measure` over neighbouring items.
pub(crate) fn typical_step<T: Copy>(items: &[T], measure: impl Fn(T, T) -> Option<f64>) -> Option<f64> {
    median(items.windows(2).step_by((items.len() / 256) | 1).filter_map(|pair| measure(pair[0], pair[1])))
}

#[inline]
pub(crate) fn days_between(from: Date, to: Date) -> Option<f64> {
    Some(match (from, to) {
        (Date::Day(from), Date::Day(to)) if from.year() == to.year() => {
            f64::from(to.ordinal()) - f64::from(from.ordinal())
        }
        _ => (to.day()? - from.day()?).num_days() as f64,
    })
}

/// In days: three weeks, which is longer than any holiday, or several usual steps.
pub(crate) fn longest_pause(dates: &[Date]) -> f64 {
    f64::max(21.0, 3.5 * typical_step(dates, days_between).unwrap_or(0.0))
}
