//! The engine of bpcast: a specification and a panel of series in, findings out.
//!
//! ```
//! use forecast::{Memory, Series, Setting, Spec, Verdict};
//!
//! let prices = (0..400).map(|day| 100.0 + f64::from(day * day % 11)).collect();
//! let panel = [Series::numbered("toy", prices)];
//! let grid = vec![Setting::Lags(2), Setting::Lags(6), Setting::Hidden(vec![4]), Setting::Hidden(vec![8])];
//! let design = Spec { grid, repeats: 2, ..Spec::default() }.check()?;
//!
//! let cache = Memory::default();
//! let findings = forecast::run(&design, &panel, &cache, &())?;
//! assert_eq!(findings.symbols[0].verdict(), Verdict::BeatsRandomWalk);
//! # Ok::<(), forecast::Error>(())
//! ```
//!
//! It touches no file, terminal or clock, and trains on the rayon pool from which it is called. A
//! [`Regressor`] does the same search on plain matrices. Each module imports only those above it:
//!
//! | Module | Holds |
//! |---|---|
//! | `error`, `outcome` | Refusals, and a configuration's scores |
//! | `cache`, `observer` | The two ways into a running sweep |
//! | `spec`, `note` | Settings, the grid and the checked [`Design`]; remarks on them |
//! | `regressor` | Scaling, the linear part, the repeats and their scores, on matrices |
//! | `model` | Networks that forecast a series, as they are saved |
//! | `plan` | The folds and units of work of each pool: one symbol, or under `pooled` all |
//! | `select` | The choice, by validation error alone |
//! | `sweep` | Units to trials |
//! | `conclude` | Trials to test forecasts, tests and a model |
//! | `portrait`, `overall` | One symbol's networks from close up; the panel's test, and trading |
//! | `findings`, `schedule` | The verdicts over all symbols, and the order of the work |

mod cache;
mod conclude;
mod error;
mod findings;
mod model;
mod note;
mod observer;
mod outcome;
mod overall;
mod plan;
mod portrait;
mod regressor;
mod schedule;
mod select;
mod spec;
mod sweep;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;

pub use bp::{Activation, Algorithm, Batch, Init, Loss, Parameter, Precision, Samples, SearchParameter};
pub use cache::{Cache, Memory, Records};
pub use conclude::{Choice, Curve, SingleRepeats};
pub use error::{Error, Refusal};
pub use features::{
    Column, Components, Date, Extra, Mode, PanelMeans, Prediction, Rival, Scale, Series, Size, Split, Target,
    TestPeriod,
};
pub use findings::{Detail, Findings, GroupSummary, PValues, PoolFindings, Summary};
pub use model::{Model, NextStep, Worked};
pub use note::{Note, Obstacle};
pub use observer::{Event, Observer};
pub use outcome::{Candidate, Outcome, Trial};
pub use plan::{Plan, Pool, Shard, SymbolPlan, Unit};
pub use portrait::Portrait;
pub use regressor::{Fitted, Holdout, Predictor, Regressor};
pub use schedule::run;
pub use select::{Selection, TestedConfig};
pub use skill::Verdict;
pub use spec::{Combine, Config, Design, Grid, Key, Recipe, Setting, Spec, Top, labelled, limits};
