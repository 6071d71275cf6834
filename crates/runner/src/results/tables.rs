//! The rows of `trials`, `configs`, `forecasts`, `groups`, `next` and `trading`.

use forecast::{Date, Design, Detail, Key, NextStep, Pool, Series, Setting, TestedConfig};
use market::{
    Cell,
    CellKind::{self, Flag, Integer, Number, Text},
};
use skill::{Forecasts, Trading};

use crate::{
    error::Result,
    experiment::{Experiment, Format},
    store::{Destination, OpenTable},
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
    ("date", Text),
];
const TRADING: Columns = &[
    ("origin", Text),
    ("invested", Number),
    ("gross_return", Number),
    ("turnover", Number),
    ("capital", Number),
    ("market_return", Number),
    ("rank_correlation", Number),
];

/// The open tables of one run.
pub(super) struct Tables {
    swept: Vec<(Key, CellKind)>,
    trials: Option<OpenTable>,
    configs: OpenTable,
    forecasts: OpenTable,
    groups: Option<OpenTable>,
    next: OpenTable,
}

impl Tables {
    pub(super) fn create(destination: &mut Destination, experiment: &Experiment) -> Result<Self> {
        let (design, format) = (&experiment.design, experiment.format);
        let swept =
            Vec::from_iter(experiment.swept.iter().map(|&key| (key, kind_of(&design.grid().values[&key]))));
        let mut by_config = |stem, name: fn(Key) -> &'static str, rest: Columns| {
            let keys: Vec<_> = swept.iter().map(|&(key, kind)| (name(key), kind)).collect();
            destination.table(stem, format, &[CONFIG_KEY, &keys, rest].concat())
        };
        // `epochs` is already the name of the epochs that a trial ran.
        let in_trials = |key: Key| if key == Key::Epochs { "epochs_limit" } else { key.name() };
        let trials = experiment.writes_trials.then(|| by_config("trials", in_trials, TRIAL)).transpose()?;
        let configs = by_config("configs", Key::name, CONFIG)?;
        let by_group = [&[("group", Text)], FORECAST].concat();
        let groups = (!design.groups().is_empty()).then(|| destination.table("groups", format, &by_group));
        Ok(Self {
            swept,
            trials,
            configs,
            groups: groups.transpose()?,
            forecasts: destination.table("forecasts", format, &[FORECAST, BOUNDS].concat())?,
            next: destination.table("next", Format::Csv, NEXT)?,
        })
    }

    pub(super) fn add_fold(&mut self, pool: &Pool, fold: usize, configs: &[TestedConfig]) -> Result<()> {
        for TestedConfig { outcome, test_rmse, is_chosen } in configs {
            let config = pool.config(outcome.config);
            let mut row = vec![text(pool.name()), integer(fold + 1), integer(outcome.config + 1)];
            row.extend(self.swept.iter().map(|&(key, kind)| {
                config.setting(key).and_then(|value| cell_of(&value, kind)).unwrap_or(Cell::Empty)
            }));
            let (key_length, weights) = (row.len(), outcome.weights);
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
            row.extend([outcome.validation_rmse, outcome.validation_spread(), *test_rmse].map(number));
            row.push(Cell::Flag(*is_chosen));
            self.configs.push(&row)?;
        }
        Ok(())
    }

    pub(super) fn add_forecasts(&mut self, design: &Design, detail: &Detail) -> Result<()> {
        for (row, &bounds) in forecast_rows(detail, &detail.choice.forecasts).zip(&detail.intervals.bounds) {
            self.forecasts.push(&Vec::from_iter(row.into_iter().chain(bound_cells(bounds))))?;
        }
        if let Some(table) = &mut self.groups {
            for group in &detail.groups {
                let label = text(group.group.map_or(String::new(), |group| design.group_label(group)));
                let mut rows = forecast_rows(detail, &group.forecasts);
                rows.try_for_each(|row| {
                    table.push(&Vec::from_iter(std::iter::once(label.clone()).chain(row)))
                })?;
            }
        }
        detail.next.iter().try_for_each(|row| self.next.push(&next_row(&detail.series, row)))
    }

    pub(super) fn finish(self, destination: &mut Destination) -> Result<()> {
        [self.configs, self.forecasts, self.next]
            .into_iter()
            .chain(self.trials)
            .chain(self.groups)
            .try_for_each(|table| table.finish(destination))
    }
}

fn forecast_rows<'a>(detail: &'a Detail, forecasts: &'a Forecasts) -> impl Iterator<Item = [Cell; 8]> + 'a {
    let Series { symbol, dates, values, .. } = &detail.series;
    let origins = (1..)
        .zip(&detail.folds)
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

pub(super) fn write_trading(destination: &mut Destination, trading: &Trading<Date>) -> Result<()> {
    let mut table = destination.table("trading", Format::Csv, TRADING)?;
    for (period, &capital) in trading.periods.iter().zip(&trading.strategy.curve) {
        let amounts = [period.invested, period.gross, period.turnover, capital, period.market].map(number);
        table.push(&[&[text(period.origin)], &amounts[..], &[number(period.rank_correlation)]].concat())?;
    }
    table.finish(destination)
}

/// A row under [`NEXT`].
pub(crate) fn next_row(series: &Series, row: &NextStep) -> [Cell; 7] {
    let [lower, upper] = bound_cells(row.bounds);
    [
        text(&series.symbol),
        text(series.dates[series.dates.len() - 1]),
        integer(row.step),
        number(row.forecast),
        lower,
        upper,
        row.date.map_or(Cell::Empty, text),
    ]
}

fn bound_cells(bounds: Option<(f64, f64)>) -> [Cell; 2] {
    let (lower, upper) = bounds.unzip();
    [number(lower), number(upper)]
}

/// The narrowest kind that holds every value of a swept key.
pub(crate) fn kind_of(values: &[Setting]) -> CellKind {
    let holds_all = |kind: &CellKind| values.iter().all(|value| cell_of(value, *kind).is_some());
    [Integer, Number, Flag].into_iter().find(holds_all).unwrap_or(Text)
}

pub(crate) fn cell_of(value: &Setting, kind: CellKind) -> Option<Cell> {
    match kind {
        Integer => value.count().map(integer),
        Number => value.number().map(Cell::Number),
        Flag => value.flag().map(Cell::Flag),
        Text => Some(text(value)),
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
