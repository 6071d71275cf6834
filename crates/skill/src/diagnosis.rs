//! The familiar ways in which a forecast that looks fine on a chart is not.

use serde::{Deserialize, Serialize};

use crate::diebold_mariano::diebold_mariano;
use crate::forecasts::Forecasts;
use crate::loss::{losses_at, scaled_errors};
use crate::moments::rms;
use crate::verdict::Verdict;

/// A copy plus noise as large as the series' own moves is `1/√2` as far from its source as from its target.
const COPY_DISTANCE: f64 = std::f64::consts::FRAC_1_SQRT_2;
/// A forecast that explains this share of the changes says something, even if the test is too short to prove it.
const TELLING_R_SQUARED: f64 = 0.05;
/// Moves of a tenth of the series' size can explain at most 1% of its variance.
const FLAT_MOVE: f64 = 0.1;
/// A good forecast moves less than the series does, so three times as much is no accident of sampling.
const EXPLODING_MOVE: f64 = 3.0;
/// Tells a path that runs away from one that is equally wrong at every step.
const EXPLODING_GROWTH: f64 = 1.3;

/// Something wrong with a forecast. Distances are root mean squares over the origins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Symptom {
    /// The one-step forecast is much nearer to the last known value than to the one that it forecasts, and
    /// is neither clearly nor significantly better than that value.
    CopiesYesterday,
    /// At its last step, the path moves less than a tenth as much as the series does.
    PathGoesFlat,
    /// At its last step, the path moves over three times as much as the series does, and its error has grown.
    PathExplodes,
}

/// The symptoms that `forecasts` show. Those of a path need at least two steps.
pub fn diagnose(series: &[f64], forecasts: &Forecasts) -> Vec<Symptom> {
    if forecasts.values.is_empty() {
        return Vec::new();
    }
    let copies = copies_yesterday(series, forecasts).then_some(Symptom::CopiesYesterday);
    copies.into_iter().chain(path_symptom(series, forecasts)).collect()
}

fn copies_yesterday(series: &[f64], forecasts: &Forecasts) -> bool {
    let first = Forecasts::from_fn(forecasts.origins(), 1, |origin, step| forecasts.get(origin, step));
    let walk = Forecasts::random_walk(series, first.origins(), 1);
    let from_yesterday = rms(first.values.iter().zip(&walk.values).map(|(forecast, last)| forecast - last));
    let losses = |forecasts| losses_at(&scaled_errors(series, forecasts), 1, 1);
    // A small but real edge also stays near the last value.
    let p_value = diebold_mariano(&losses(&walk), &losses(&first), 1).map(|test| test.p_value);
    let error = first.rmse(series);
    from_yesterday < COPY_DISTANCE * error
        && error >= (1.0 - TELLING_R_SQUARED).sqrt() * walk.rmse(series)
        && Verdict::of(p_value) != Verdict::BeatsRandomWalk
}

fn path_symptom(series: &[f64], forecasts: &Forecasts) -> Option<Symptom> {
    let last = Some(forecasts.steps).filter(|&steps| steps > 1)?;
    let origins = forecasts.origins();
    let path_move = rms(origins.clone().map(|at| forecasts.get(at, last) - forecasts.get(at, last - 1)));
    let series_move = rms(origins.map(|at| series[at + last] - series[at + last - 1]));
    let error = |step| rms(forecasts.errors_at(series, step));
    if series_move == 0.0 {
        None
    } else if path_move > EXPLODING_MOVE * series_move && error(last) >= EXPLODING_GROWTH * error(1) {
        Some(Symptom::PathExplodes)
    } else {
        (path_move < FLAT_MOVE * series_move).then_some(Symptom::PathGoesFlat)
    }
}
