//! The inputs that a network has met, and those that lie far outside them.

use serde::{Deserialize, Serialize};

use crate::{
    inputs::Inputs,
    recipe::Features,
    split::{Rows, Training},
    target::Target,
};

/// The newest twentieth of the rows sets no limit, or a crash would vouch for its own last day.
const TOO_NEW: usize = 20;
/// A positive series this many times beyond its range is on another scale.
const OTHER_SCALE: f64 = 3.0;

/// More shocks than this share of the new rows are the series' new way of moving.
const RARE: f64 = 0.02;

/// The least and greatest familiar value; none for no limit.
type Limits = Option<(f64, f64)>;

/// The limits beyond which a network's output is guesswork: each input's range over the training rows,
/// widened on both sides by its own width.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Domain {
    /// Of the lags, and then of each extra input.
    inputs: Vec<Limits>,
    /// Of the change from one lag to the next, where the lags are levels.
    change: Limits,
    /// Of the series itself, where the network works in its units.
    level: Limits,
}

fn range(values: impl Iterator<Item = f64>) -> Limits {
    let known = values.filter(|value| value.is_finite()).map(|value| (value, value));
    known.reduce(|(least, greatest), (value, _)| (least.min(value), greatest.max(value)))
}

fn widened((least, greatest): (f64, f64)) -> (f64, f64) {
    // An input that varies by rounding alone has no width to go by.
    let margin = (greatest - least).max(1e-3 * greatest.abs());
    (least - margin, greatest + margin)
}

fn changes(values: &[f64]) -> impl Iterator<Item = f64> {
    values.windows(2).map(|pair| pair[1] - pair[0])
}

fn is_outside(limits: &Limits, value: f64) -> bool {
    limits.is_some_and(|(least, greatest)| value < least || value > greatest)
}

impl Inputs<'_> {
    /// Leaves out of training the few rows of `rows` that lie after `known`, and to which the series moves
    /// far more than it ever did there. One split or typing error would outweigh all the other rows, and
    /// in retraining no validation would show it.
    pub fn without_shocks(mut self, known: &Rows<Training>, rows: &Rows<Training>) -> Self {
        let is_positive = self.values[known.range()].iter().all(|&value| value > 0.0);
        let moves = if is_positive { Target::LogReturn } else { Target::Difference }.encode_all(self.values);
        let limits = range(moves[known.range()].iter().copied()).map(widened);
        let new = known.range().end..rows.range().end;
        let shocks = Vec::from_iter(new.clone().filter(|&row| is_outside(&limits, moves[row])));
        // A typing error is two: there and back.
        if shocks.len() as f64 <= 2.0 + RARE * new.len() as f64 {
            shocks.into_iter().for_each(|row| self.lags[row] = f64::NAN);
        }
        self
    }
}

impl Domain {
    /// Takes in `rows` of one more series that the network learns from.
    pub fn extend(&mut self, inputs: &Inputs, rows: &Rows<Training>) {
        let (rows, Features { target, framing, .. }) = (rows.range(), inputs.features());
        let rows = rows.start..rows.end - rows.len() / TOO_NEW;
        let lags = &inputs.lags[rows.clone()];
        // A frame sees to all levels and to the extras; only relative changes are alike across symbols.
        let applies = |when_framed: Target| framing.is_none() || *target == when_framed;
        let extras = inputs
            .channels
            .iter()
            .filter(|_| framing.is_none())
            .map(|(channel, _)| &channel.values[rows.clone()]);
        let channels = applies(Target::LogReturn).then_some(lags).into_iter().chain(extras);
        let ranges = Vec::from_iter(channels.map(|values| range(values.iter().copied()).map(widened)));
        self.inputs.resize(ranges.len(), None);
        self.inputs.iter_mut().zip(ranges).for_each(|(limits, more)| unite(limits, more));
        if applies(Target::Log) && !target.is_change() {
            unite(&mut self.change, range(changes(lags)).map(widened));
        }
        if framing.is_none() && matches!(target, Target::Level | Target::Difference) {
            let level = range(inputs.values[rows].iter().copied()).filter(|(least, _)| *least > 0.0);
            unite(
                &mut self.level,
                level.map(|(least, greatest)| (least / OTHER_SCALE, greatest * OTHER_SCALE)),
            );
        }
    }

    /// Whether the inputs at `origin` are within it. A missing input is not outside.
    pub fn holds(&self, inputs: &Inputs, origin: usize) -> bool {
        let seen = || inputs.seen_from(origin).map(|(seen, _)| seen);
        !(is_outside(&self.level, inputs.values[origin])
            || seen().take(1).flat_map(changes).any(|change| is_outside(&self.change, change))
            || seen()
                .zip(&self.inputs)
                .any(|(seen, limits)| seen.iter().any(|&value| is_outside(limits, value))))
    }
}

fn unite(limits: &mut Limits, more: Limits) {
    *limits = range(limits.iter().chain(&more).flat_map(|&(least, greatest)| [least, greatest]));
}
