//! The trailing scale: how much the series had lately been moving, as known at each origin.

use std::ops::Range;

/// RiskMetrics' decay for daily volatility: a change counts half as much after 11 rows.
const RECENT_DECAY: f64 = 0.94;
/// A change counts half as much after 138 rows.
const LONG_RUN_DECAY: f64 = 0.995;
/// The scale never falls below this share of the long-run one, or the first real move after a nearly flat
/// stretch would outweigh all other dates.
const FLOOR: f64 = 0.1;
/// Keeps sums of squares finite, however the changes differ in size.
const LARGEST_RATIO: f64 = 1e100;

/// An exponentially weighted mean of squares.
#[derive(Default)]
struct MeanSquare {
    sum: f64,
    weight: f64,
}

impl MeanSquare {
    fn add(&mut self, value: f64, decay: f64) {
        self.sum = decay * self.sum + value * value;
        self.weight = decay * self.weight + 1.0;
    }

    fn root(&self) -> f64 {
        (self.sum / self.weight).sqrt()
    }
}

/// For each origin, the exponentially weighted RMS of the one-step changes up to it; `None` until the series
/// first moves. Rows without a change are passed over, so the scale holds through a trading halt.
pub(crate) fn trailing_scales(series: &[f64], origins: Range<usize>) -> Vec<Option<f64>> {
    let (mut recent, mut long_run) = (MeanSquare::default(), MeanSquare::default());
    // Changes are squared in units of the first, which suits any magnitude and looks at no later row.
    let mut unit = None;
    let mut scales = Vec::with_capacity(origins.len());
    for row in 0..origins.end.min(series.len()) {
        let change = (series[row] - series[row.saturating_sub(1)]).abs();
        if change > 0.0 && change.is_finite() {
            let ratio = (change / *unit.get_or_insert(change)).min(LARGEST_RATIO);
            recent.add(ratio, RECENT_DECAY);
            long_run.add(ratio, LONG_RUN_DECAY);
        }
        if row >= origins.start {
            let scale = unit.map(|unit| unit * recent.root().max(FLOOR * long_run.root()));
            scales.push(scale.filter(|scale| scale.is_normal()));
        }
    }
    scales
}
