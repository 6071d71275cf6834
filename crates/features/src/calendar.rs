//! What a series' dates say of its rhythm.

use chrono::{Datelike, NaiveDate};

use crate::series::Date;

const DAY: f64 = 86_400.0;
/// So many rows show a frequency, and are recent enough to be the present one.
const SAMPLE: usize = 250;

/// The seconds from one date to another; none without dates.
pub(crate) fn seconds_between(from: Date, to: Date) -> Option<f64> {
    Some((to.moment()? - from.moment()?).as_seconds_f64())
}

/// The usual seconds between the latest rows. None without dates, or with too few to tell a weekend
/// from the rule.
pub fn usual_step(dates: &[Date]) -> Option<f64> {
    let pairs = dates.windows(2).rev().take(SAMPLE);
    let mut steps: Vec<f64> = pairs.filter_map(|pair| seconds_between(pair[0], pair[1])).collect();
    steps.sort_by(f64::total_cmp);
    (steps.len() >= 3).then(|| steps[(steps.len() - 1) / 2])
}

/// The rows in a season: in a day of intraday rows, a week of daily ones, or else a year. None unless
/// the dates cover two seasons.
pub fn season(dates: &[Date]) -> Option<usize> {
    let step = usual_step(dates)?;
    let period = |day: NaiveDate| match step / DAY {
        ..1.0 => day.num_days_from_ce(),
        ..4.0 => (day.num_days_from_ce() - 1).div_euclid(7),
        _ => day.year(),
    };
    let seasons = dates.chunk_by(|a, b| a.day().map(period) == b.day().map(period));
    // The first and last are seldom whole, and holidays shorten others.
    let mut lengths: Vec<usize> = seasons.map(<[Date]>::len).collect();
    lengths.sort_unstable();
    Some(lengths[lengths.len() / 2]).filter(|&rows| rows > 1 && 2 * rows <= dates.len())
}
