//! The engine's regressor, with an experiment's keys for its settings and tables for its findings.

use forecast::{Fitted, Key, Predictor, Refusal, Regressor, Samples, limits};
use market::{
    Cell,
    CellKind::{Integer, Number},
};
use toml::Value;

use super::control::Control;
use crate::{
    error::{Error, Result},
    experiment::{
        Document, axes, bare, size,
        values::{count, flag, from_matlab, nearest, seed},
    },
    results::tables::{cell_of, integer, kind_of, number},
    store::Table,
    terminal::say,
};

/// The place that errors name.
const PLACE: &str = "BPRegressor";
/// The keys that are no axes.
const KEYS: [&str; 4] = ["training.repeats", "split.validation", "split.retrain", "seed"];

/// A fitted regression.
pub struct Regression {
    /// The chosen networks.
    pub predictor: Predictor,
    /// Every key that the choice uses, with its value, and whether the grid varied it.
    pub choice: Vec<(&'static str, Value, bool)>,
    /// The configurations, best first.
    pub ranking: Table,
    /// The errors by epoch in the choice's trials, in scaled units.
    pub curves: Table,
    /// The best error by generation in the searches for their starts, if there were any.
    pub search_curves: Table,
    /// How many rows the networks learnt from.
    pub rows_learnt: usize,
}

fn paths() -> impl Iterator<Item = String> {
    Regressor::keys().map(Key::path).chain(KEYS.map(String::from))
}

/// The keys of [`regress`]: those of an experiment that need no series, without their sections.
pub fn regression_keys() -> Vec<String> {
    paths().map(|path| bare(&path).to_owned()).collect()
}

/// Refuses the first of some row-major `values` that is missing or too large. Rows and columns count from 0.
pub fn check_numbers(name: &str, values: &[f64], width: usize) -> Result<()> {
    let Some(at) = values.iter().position(|value| value.is_nan() || value.abs() > limits::LARGEST_VALUE)
    else {
        return Ok(());
    };
    let (place, value) = (format!("{name}[{}, {}]", at / width, at % width), values[at]);
    Err(match value.is_finite() {
        true => {
            let cause = format!("the value is {value:e}, and the limit is {:e}", limits::LARGEST_VALUE);
            Error::input(place, cause, "use larger units")
        }
        false => Error::input(place, format!("the value is {value}"), "fill it in, or leave its row out"),
    })
}

/// Fits a grid to `rows` on the current rayon pool. The `settings` have the [`regression_keys`].
pub fn regress(settings: &toml::Table, rows: Samples, control: &Control) -> Result<Regression> {
    control.govern(|| {
        let mut document = document_of(settings)?;
        let regressor = regressor_of(&mut document)?;
        let refused = |Refusal { setting, cause, help }| document.place(&setting).error(cause, help);
        let (all, holdout) = (rows.len(), regressor.hold_out(rows).map_err(refused)?);
        let observer = control.observer(holdout.work());
        let fitted = holdout.fit(&observer).map_err(|error| match error {
            forecast::Error::Refused(refusal) => refused(refusal),
            _ => Error::cancelled(),
        })?;
        let Fitted { grid, rows_learnt, .. } = &fitted;
        if regressor.retrain && *rows_learnt < all {
            say(format!(
                "warning: retraining on all rows diverged, so the networks learnt from {rows_learnt} of {all}"
            ));
        }
        let best = grid.configs[fitted.ranking[0].config].settings(&Vec::from_iter(Regressor::keys()));
        let choice =
            best.iter().map(|own| (own.key().name(), axes::written(own), grid.varied.contains(&own.key())));
        Ok(Regression {
            choice: choice.collect(),
            ranking: ranking(&fitted),
            curves: curves(&fitted),
            search_curves: search_curves(&fitted),
            rows_learnt: *rows_learnt,
            predictor: fitted.predictor,
        })
    })
}

fn document_of(settings: &toml::Table) -> Result<Document> {
    let mut document = Document::empty(PLACE);
    for (name, value) in settings {
        let Some(path) = paths().find(|path| bare(path) == name) else {
            return Err(unknown_key(name, &regression_keys()));
        };
        if value.is_table() {
            return Err(Error::input(name, "a table is no value of it", "give a value, or a list of them"));
        }
        document.set(&path, value.clone(), PLACE);
    }
    Ok(document)
}

/// The error for a `name` that is none of `keys`.
pub fn unknown_key(name: &str, keys: &[String]) -> Error {
    let only = keys.first().filter(|_| keys.len() == 1).map(String::as_str);
    let help = match only.or_else(|| nearest(from_matlab(name), keys.iter().map(String::as_str))) {
        Some(key) => format!("did you mean `{key}`?"),
        None => format!("the keys are {}", keys.join(", ")),
    };
    Error::input(PLACE, format!("unknown key `{name}`"), help)
}

fn regressor_of(document: &mut Document) -> Result<Regressor> {
    let (default, [repeats, validation, retrain, seed_key]) = (Regressor::default(), KEYS);
    let grid = Regressor::keys().map(|key| axes::listed(document, key)).collect::<Result<Vec<_>>>()?;
    Ok(Regressor {
        grid: grid.concat(),
        repeats: document.optional(repeats, count(limits::REPEATS))?.unwrap_or(default.repeats),
        validation: document.optional(validation, size)?.unwrap_or(default.validation),
        retrain: document.optional(retrain, flag)?.unwrap_or(default.retrain),
        seed: document.optional(seed_key, seed)?.unwrap_or(default.seed),
    })
}

fn ranking(Fitted { grid, ranking, .. }: &Fitted) -> Table {
    let varied = Vec::from_iter(grid.varied.iter().map(|&key| (key, kind_of(&grid.values[&key]))));
    let keys = varied.iter().map(|&(key, kind)| (key.name(), kind));
    let scores = [("validation_rmse", Number), ("validation_spread", Number), ("diverged", Integer)];
    let mut table = Table::new(&Vec::from_iter([("config", Integer)].into_iter().chain(keys).chain(scores)));
    for outcome in ranking {
        let (config, mut row) = (&grid.configs[outcome.config], vec![integer(outcome.config + 1)]);
        row.extend(varied.iter().map(|&(key, kind)| {
            config.setting(key).and_then(|value| cell_of(&value, kind)).unwrap_or(Cell::Empty)
        }));
        row.extend([outcome.validation_rmse, outcome.validation_spread()].map(number));
        row.push(integer(outcome.diverged()));
        table.push(&row);
    }
    table
}

fn curves(fitted: &Fitted) -> Table {
    let mut table = Table::new(&[
        ("repeat", Integer),
        ("epoch", Integer),
        ("train_mse", Number),
        ("validation_mse", Number),
    ]);
    for (repeat, trained) in (1..).zip(&fitted.repeats) {
        for point in &trained.curve {
            table.push(&[
                integer(repeat),
                integer(point.epoch),
                number(point.train_mse),
                number(point.validation_mse),
            ]);
        }
    }
    table
}

fn search_curves(fitted: &Fitted) -> Table {
    let mut table = Table::new(&[("repeat", Integer), ("generation", Integer), ("train_mse", Number)]);
    for (repeat, start) in (1..).zip(fitted.starts.iter()) {
        for (generation, &error) in (1..).zip(&start.errors) {
            table.push(&[integer(repeat), integer(generation), number(error)]);
        }
    }
    table
}
