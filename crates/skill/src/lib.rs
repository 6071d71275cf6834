//! Baselines, error measures, significance tests and intervals for forecasts.
//!
//! Throughout, `series` is the whole series in its own units, and an *origin* is the row of the last value
//! known when a forecast was made. Every row that is forecast must lie within `series`, whose values must
//! be finite; the forecasts need not be.
//!
//! | Question | Call |
//! |---|---|
//! | How good is the chosen forecast, and is that luck? | [`assess`], then [`Verdict::of`] |
//! | Did any configuration of the grid win? | [`compact_errors`], then [`grid_p_value`] |
//! | What if several symbols or groups were tested? | [`holm`] |
//! | Did a panel win as a whole? | [`PanelLosses`] |
//! | Which of several forecasts is better? | [`compare`], [`Duel`] |
//! | Would trading on it have paid? | [`Book`] |
//! | What is the series like? | [`Description`] |
//! | How far off may a forecast be? | [`intervals`] |
//! | What is wrong with it? | [`diagnose`] |
//!
//! ```
//! use skill::{Forecasts, Symptom, Verdict};
//!
//! let series: Vec<f64> = (0..200).map(|row| f64::from(row % 7)).collect();
//!
//! let copy = Forecasts::random_walk(&series, 149..199, 1);
//! assert_eq!(Verdict::of(skill::assess(&series, None, &copy, None).p_value), Verdict::NoBetter);
//! assert_eq!(skill::diagnose(&series, &copy), [Symptom::CopiesYesterday]);
//!
//! let last_week = Forecasts::from_fn(149..199, 1, |origin, step| series[origin + step - 7]);
//! assert_eq!(Verdict::of(skill::assess(&series, None, &last_week, None).p_value), Verdict::BeatsRandomWalk);
//! ```

mod assessment;
mod baseline;
mod comparison;
mod description;
mod diagnosis;
mod diebold_mariano;
mod direction;
mod distributions;
mod floor;
mod forecasts;
mod intervals;
mod loss;
mod measures;
pub mod moments;
mod panel;
mod scale;
mod spa;
mod trading;
mod unit_root;
mod verdict;

pub use assessment::{Assessment, BaselineScores, StepScores, assess};
pub use baseline::{Baseline, Benchmarks};
pub use comparison::{Compared, Duel, Repeats, compare};
pub use description::{Description, LJUNG_BOX_LAGS};
pub use diagnosis::{Symptom, diagnose};
pub use diebold_mariano::{TestResult, minimum_origins};
pub use floor::floors;
pub use forecasts::Forecasts;
pub use intervals::{COVERAGE, Calibration, Intervals, intervals};
pub use measures::{Measures, Postreg};
pub use panel::{PanelLosses, PanelScores};
pub use spa::{compact_errors, grid_p_value};
pub use trading::{Account, Book, Period, Trading};
pub use unit_root::UnitRoot;
pub use verdict::{SIGNIFICANCE, Verdict, holm, is_win, smallest_corrected};
