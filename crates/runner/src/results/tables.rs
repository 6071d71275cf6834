//! The rows of `trials`, `configs`, `forecasts`, `groups` and `next`.

use market::{
    Cell,
    CellKind::{self, Flag, Integer, Number, Text},
    Series,
};
use report::NextRow;
use skill::Forecasts;

use crate::{
    conclude::Conclusion,
    error::Result,
    experiment::{Experiment, Format, Grid},
    plan::Plan,
    select::Selection,
    store::{Staging, TableWriter},
    sweep::Outcome,
};

type Columns<'a> = &'a [(&'a str, CellKind)];

const CONFIG_KEY: Columns = &[("symbol", Text), ("fold", Integer), ("config", Integer)];
const TRIAL: Columns = &[
    ("repeat", Integer),
    ("weights", Integer),
    ("train_rows", Integer),
    ("epochs", Integer),
    ("best_epoch", Integer),
    ("stop", Text),
    ("train_mse", Number),
    ("validation_mse", Number),
];
const CONFIG: Columns =
    &[("validation_rmse", Number), ("validation_spread", Number), ("test_rmse", Number), ("chosen", Flag)];
const FORECAST: Columns = &[
    ("symbol", Text),
    ("fold", Integer),
    ("origin", Text),
    ("date", Text),
    ("step", Integer),
    ("actual", Number),
    ("forecast", Number),
    ("naive", Number),
];
const BOUNDS: Columns = &[("lower", Number), ("upper", Number)];
pub(crate) const NEXT: Columns = &[
    ("symbol", Text),
    ("origin", Text),
    ("step", Integer),
    ("forecast", Number),
    ("lower", Number),
    ("upper", Number),
];

/// The open tables of one run.
pub(super) struct Tables {
    swept: Vec<CellKind>,
    trials: Option<TableWriter>,
    configs: TableWriter,
    forecasts: TableWriter,
    groups: Option<TableWriter>,
    next: TableWriter,
}

impl Tables {
    pub(super) fn create(staging: &mut Staging, experiment: &Experiment) -> Result<Self> {
        let (grid, format) = (&experiment.grid, experiment.format);
        // `epochs` is already the name of the epochs that a trial ran.
        let named = |key: &String| if key == "epochs" { "epochs_limit".to_owned() } else { key.clone() };
        let in_trials: Vec<String> = grid.swept_keys.iter().map(named).collect();
        let swept: Vec<CellKind> = grid.swept_keys.iter().map(|key| kind_of(grid, key)).collect();
        let mut by_config = |stem, keys: &[String], rest: Columns| {
            let keys: Vec<_> = keys.iter().map(String::as_str).zip(swept.iter().copied()).collect();
            TableWriter::create(staging, stem, format, &[CONFIG_KEY, &keys, rest].concat())
        };
        let trials = experiment.writes_trials.then(|| by_config("trials", &in_trials, TRIAL)).transpose()?;
        let configs = by_config("configs", &grid.swept_keys, CONFIG)?;
        let by_group = [&[("group", Text)], FORECAST].concat();
        let groups = (!experiment.groups.labels.is_empty())
            .then(|| TableWriter::create(staging, "groups", format, &by_group));
        Ok(Self {
            swept,
            trials,
            configs,
            groups: groups.transpose()?,
            forecasts: TableWriter::create(staging, "forecasts", format, &[FORECAST, BOUNDS].concat())?,
            next: TableWriter::create(staging, "next", Format::Csv, NEXT)?,
        })
    }

    pub(super) fn add_fold(
        &mut self,
        plan: &Plan,
        fold: usize,
        outcomes: &[Outcome],
        selection: &Selection,
    ) -> Result<()> {
        for outcome in outcomes {
            let labels = plan.config(outcome.config).labels.iter().zip(&self.swept);
            let mut row = vec![text(&plan.series.symbol), integer(fold + 1), integer(outcome.config + 1)];
            row.extend(labels.map(|(label, &kind)| {
                label.as_ref().and_then(|label| cell_of(label, kind)).unwrap_or(Cell::Empty)
            }));
            let (key_length, weights) = (row.len(), plan.architecture(outcome.config).weight_count());
            if let Some(trials) = &mut self.trials {
                for (repeat, trial) in (1..).zip(&outcome.trials) {
                    row.extend(
                        [repeat, weights, outcome.train_rows, trial.epochs, trial.best_epoch].map(integer),
                    );
                    row.extend([
                        text(trial.stop.name()),
                        number(trial.train_mse),
                        number(trial.validation_mse),
                    ]);
                    trials.push(&row)?;
                    row.truncate(key_length);
                }
            }
            let test_rmse = outcome.test.as_ref().map(|test| test.open(selection).rmse);
            row.extend([outcome.validation_rmse, outcome.validation_spread(), test_rmse].map(number));
            row.push(Cell::Flag(selection.is_chosen(outcome.config)));
            self.configs.push(&row)?;
        }
        Ok(())
    }

    pub(super) fn add_forecasts(
        &mut self,
        plan: &Plan,
        conclusion: &Conclusion,
        next: &[NextRow],
    ) -> Result<()> {
        for (row, &bounds) in
            forecast_rows(plan, &conclusion.overall.forecasts).zip(&conclusion.intervals.bounds)
        {
            self.forecasts.push(&Vec::from_iter(row.into_iter().chain(bound_cells(bounds))))?;
        }
        if let Some(table) = &mut self.groups {
            for group in &conclusion.groups {
                let mut rows = forecast_rows(plan, &group.forecasts);
                rows.try_for_each(|row| {
                    table.push(&Vec::from_iter(std::iter::once(text(&group.label)).chain(row)))
                })?;
            }
        }
        next.iter().try_for_each(|row| self.next.push(&next_row(plan.series, row)))
    }

    pub(super) fn finish(self) -> Result<()> {
        [self.configs, self.forecasts, self.next]
            .into_iter()
            .chain(self.trials)
            .chain(self.groups)
            .try_for_each(TableWriter::finish)
    }
}

fn forecast_rows<'a>(plan: &'a Plan, forecasts: &'a Forecasts) -> impl Iterator<Item = [Cell; 8]> + 'a {
    let Series { symbol, dates, values, .. } = plan.series;
    let origins = (1..)
        .zip(&plan.folds)
        .flat_map(|(number, fold)| fold.test_origins(forecasts.steps).map(move |origin| (number, origin)));
    origins.flat_map(move |(fold, origin)| {
        (1..=forecasts.steps).map(move |step| {
            let [actual, forecast, naive] =
                [values[origin + step], forecasts.get(origin, step), values[origin]].map(number);
            [
                text(symbol),
                integer(fold),
                text(dates[origin]),
                text(dates[origin + step]),
                integer(step),
                actual,
                forecast,
                naive,
            ]
        })
    })
}

/// A row under [`NEXT`].
pub(crate) fn next_row(series: &Series, row: &NextRow) -> [Cell; 6] {
    let [lower, upper] = bound_cells(row.bounds);
    [
        text(&series.symbol),
        text(series.dates[series.dates.len() - 1]),
        integer(row.step),
        number(row.forecast),
        lower,
        upper,
    ]
}

fn bound_cells(bounds: Option<(f64, f64)>) -> [Cell; 2] {
    let (lower, upper) = bounds.unzip();
    [number(lower), number(upper)]
}

/// The narrowest kind that holds every value of a swept key.
fn kind_of(grid: &Grid, key: &str) -> CellKind {
    let holds_all = |kind: &CellKind| grid.values_of(key).iter().all(|label| cell_of(label, *kind).is_some());
    [Integer, Number, Flag].into_iter().find(holds_all).unwrap_or(Text)
}

fn cell_of(label: &str, kind: CellKind) -> Option<Cell> {
    match kind {
        Integer => label.parse().ok().map(Cell::Integer),
        Number => label.parse().ok().filter(|number: &f64| number.is_finite()).map(Cell::Number),
        Flag => label.parse().ok().map(Cell::Flag),
        Text => Some(text(label)),
    }
}

pub(crate) fn text(text: impl ToString) -> Cell {
    Cell::Text(text.to_string())
}

pub(crate) fn integer(integer: usize) -> Cell {
    Cell::Integer(integer as i64)
}

/// Empty unless it is finite.
pub(crate) fn number(number: impl Into<Option<f64>>) -> Cell {
    number.into().filter(|number| number.is_finite()).map_or(Cell::Empty, Cell::Number)
}
