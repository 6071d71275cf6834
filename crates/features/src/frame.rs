//! Putting a series on a scale of its own, from its past alone, so that unlike series can share a network.

use serde::{Deserialize, Serialize};

/// The rows behind a trailing frame: about a year of trading days.
const TRAILING_ROWS: usize = 250;
/// With fewer rows than this, a spread is mostly chance.
pub(crate) const FEWEST_TRAILING_ROWS: usize = 20;
/// A window is centred on so many of its newest lags: a year of months. It is learnt from only if it has them.
pub(crate) const CENTRE_ROWS: usize = 12;
/// A forecast can be made from so many.
const FEWEST_LAGS: f64 = 4.0;

/// A target is held within so many spreads for each step. After a halt the spread is nearly nothing, and one
/// ordinary move would outweigh all other rows.
const WILDEST_STEP: f64 = 10.0;

/// Where the centre and spread of an origin's lags and targets come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Framing {
    /// The mean and standard deviation of the last 250 rows.
    Trailing,
    /// The window's own level and mean absolute deviation. Lags from before the first row are padded, and
    /// targets past the last are left out.
    Window,
}

/// `framed = (value − centre) / spread`.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    centre: f64,
    spread: f64,
}

impl Frame {
    const UNKNOWN: Self = Self { centre: f64::NAN, spread: f64::NAN };

    pub(crate) fn apply(self, value: f64) -> f64 {
        (value - self.centre) / self.spread
    }

    /// A target, so many steps ahead.
    pub(crate) fn target(self, value: f64, step: usize) -> f64 {
        let most = WILDEST_STEP * step as f64;
        self.apply(value).clamp(-most, most)
    }

    pub(crate) fn undo(self, framed: f64) -> f64 {
        framed * self.spread + self.centre
    }

    /// Of some lags, oldest first, of which the early ones may be missing.
    pub(crate) fn of_window(lags: &[f64], is_logarithmic: bool) -> Self {
        let mean = |values: &mut dyn Iterator<Item = f64>| {
            let (sum, count) = values
                .filter(|value| !value.is_nan())
                .fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
            if count < FEWEST_LAGS.min(lags.len() as f64) { f64::NAN } else { sum / count }
        };
        let centre = mean(&mut lags[lags.len().saturating_sub(CENTRE_ROWS)..].iter().copied());
        let spread = mean(&mut lags.iter().map(|lag| (lag - centre).abs()));
        // A window that hardly moves would make the next move enormous. A logarithm's moves are already shares.
        Self { centre, spread: spread + 1e-4 * if is_logarithmic { 1.0 } else { centre.abs() } }
    }

    /// At each row. Changes are measured from zero, since their trailing mean is mostly noise.
    pub(crate) fn trailing(values: &[f64], is_change: bool) -> Vec<Self> {
        let (mut shift, mut sums) = (0.0, [0.0; 3]);
        let add = |sums: &mut [f64; 3], offset: f64, sign: f64| {
            if offset.is_finite() {
                *sums = [sums[0] + sign, sums[1] + sign * offset, sums[2] + sign * offset * offset];
            }
        };
        let at = |row: usize| {
            let first = (row + 1).saturating_sub(TRAILING_ROWS);
            // Summed afresh now and then, about a recent value, so that rounding cannot build up.
            if values[row].is_finite() && (sums[0] == 0.0 || row.is_multiple_of(TRAILING_ROWS)) {
                (shift, sums) = (if is_change { 0.0 } else { values[row] }, [0.0; 3]);
                values[first..=row].iter().for_each(|value| add(&mut sums, value - shift, 1.0));
            } else {
                add(&mut sums, values[row] - shift, 1.0);
                add(&mut sums, first.checked_sub(1).map_or(f64::NAN, |gone| values[gone] - shift), -1.0);
            }
            let [count, sum, squares] = sums;
            let mean = if is_change { 0.0 } else { sum / count };
            let (centre, spread) = (shift + mean, (squares / count - mean * mean).sqrt());
            let is_known = count >= FEWEST_TRAILING_ROWS as f64 && spread > 1e-9 * centre.abs();
            if is_known { Self { centre, spread } } else { Self::UNKNOWN }
        };
        (0..values.len()).map(at).collect()
    }
}
