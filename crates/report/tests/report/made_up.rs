//! Studies whose scores are real, but whose forecasts come from a formula in place of a network.

use std::collections::BTreeMap;

use chrono::{Datelike, NaiveDate};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use report::{
    Choice, ConfigRow, Curve, DETAILED_SYMBOLS, Detail, FoldRows, Language, Method, NextRow, Study,
    SymbolRow, Timeline,
};
use skill::Forecasts;

pub(crate) const ALGORITHMS: [&str; 11] = [
    "bp",
    "bp-adaptive",
    "adam",
    "traingd",
    "traingdm",
    "traingda",
    "traingdx",
    "trainrp",
    "trainscg",
    "trainlm",
    "trainbr",
];
const KEYS: [&str; 6] = ["hidden", "learning_rate", "algorithm", "lags", "momentum", "target"];

pub(crate) struct Random(ChaCha8Rng);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub(crate) fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.0.next_u32() as usize % items.len()].clone()
    }

    /// Nearly standard normal.
    pub(crate) fn normal(&mut self) -> f64 {
        (0..3).map(|_| f64::from(self.0.next_u32()) / f64::from(u32::MAX) * 2.0 - 1.0).sum()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub(crate) language: Language,
    pub(crate) rows: usize,
    pub(crate) steps: usize,
    pub(crate) folds: usize,
    pub(crate) groups: usize,
    pub(crate) symbols: usize,
    /// How many values each swept key has.
    pub(crate) grid: Vec<usize>,
    /// The first value of the series.
    pub(crate) level: f64,
    /// The size of its relative changes.
    pub(crate) volatility: f64,
    /// Every so often, a forecast or an error is replaced by this.
    pub(crate) accident: Option<f64>,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            language: Language::English,
            rows: 5000,
            steps: 1,
            folds: 1,
            groups: 0,
            symbols: 1,
            grid: vec![10, 6],
            level: 3000.0,
            volatility: 0.012,
            accident: None,
        }
    }
}

fn value(key: &str, at: usize) -> String {
    match key {
        "learning_rate" => (((at + 1) * (at + 1)) as f64 / 1000.0).to_string(),
        "algorithm" => ALGORITHMS[(at + 9) % ALGORITHMS.len()].to_owned(),
        "momentum" => format!("0.{}", at + 5),
        "target" => ["log-return", "difference", "level", "log"][at % 4].to_owned(),
        _ => (2 * at + 2).to_string(),
    }
}

pub(crate) fn symbol_row(
    symbol: &str,
    series: &[f64],
    forecasts: &Forecasts,
    linear: Option<&Forecasts>,
) -> SymbolRow {
    let assessment = skill::assess(series, forecasts, linear);
    SymbolRow {
        symbol: symbol.to_owned(),
        rows: series.len(),
        p_value: assessment.p_value,
        p_value_grid: assessment.p_value.map(f64::sqrt),
        p_value_linear: assessment.p_value_linear,
        assessment,
        coverage: Some(0.9),
        notes: Vec::new(),
    }
}

impl Plan {
    pub(crate) fn study(&self) -> Study {
        let (mut symbols, mut details) = (Vec::new(), Vec::new());
        for at in 0..self.symbols {
            let grid = if at < DETAILED_SYMBOLS { self.grid.clone() } else { Vec::new() };
            let detail = Self { grid, ..self.clone() }.detail(at);
            let mut row =
                symbol_row(&detail.symbol, &detail.values, &detail.choice.forecasts, detail.linear.as_ref());
            row.notes
                .extend((at % 3 == 0).then(|| "The best hidden size is at the edge of the grid.".to_owned()));
            symbols.push(row);
            details.extend((at < DETAILED_SYMBOLS).then_some(detail));
        }
        let swept = KEYS
            .iter()
            .zip(&self.grid)
            .map(|(&key, &count)| (key, (0..count).map(|at| value(key, at)).collect()));
        let fixed = "target=log-return lags=10 scale=zscore mode=rolling hidden=8 activation=sigmoid output=linear \
                     init=nguyen-widrow hybrid=false algorithm=bp momentum=0.9 batch=1 epochs=200 goal=0 patience=20";
        let fixed = fixed.split(' ').filter_map(|setting| setting.split_once('='));
        let settings: BTreeMap<_, _> =
            fixed.map(|(key, value)| (key, vec![value.to_owned()])).chain(swept).collect();
        let configurations = self.grid.iter().product();
        Study {
            title: "Hidden size and learning rate".to_owned(),
            language: self.language,
            png: false,
            source: "prices.csv".to_owned(),
            column: "close".to_owned(),
            method: Method {
                settings: settings.into_iter().map(|(key, values)| (key.to_owned(), values)).collect(),
                seed: 1,
                horizon: self.steps,
                repeats: 8,
                configurations,
                folds: self.folds,
                window: None,
                retrain: true,
                top: 1,
                is_robust: false,
            },
            swept_keys: KEYS[..self.grid.len()].iter().map(|&key| key.to_owned()).collect(),
            networks: 8 * configurations,
            diverged: 0,
            symbols,
            rejected: Vec::new(),
            details,
            version: "0.1.0".to_owned(),
        }
    }

    fn detail(&self, symbol: usize) -> Detail {
        let random = &mut Random::new(symbol as u64);
        let (mut values, mut change) = (vec![self.level], 0.0);
        for row in 1..self.rows {
            change = 0.15 * change + self.volatility * random.normal();
            values.push(values[row - 1] * (1.0 + change));
        }
        let block = (self.rows * 15 / 100).max(self.steps + self.folds) / self.folds;
        let first_test = self.rows - (block * self.folds).max(self.steps);
        let fold = |at: usize| {
            let start = first_test + at * block;
            let chosen = vec![format!("hidden={}, learning_rate=0.01", 2 * at + 2)];
            FoldRows {
                training: 0..start * 4 / 5,
                validation: start * 4 / 5..start,
                test: start..start + block,
                chosen,
            }
        };
        let mut choice = self.choice(&values, first_test, "", self.steps, random);
        let linear = self.choice(&values, first_test, "", self.steps, random).forecasts;
        choice.assessment = skill::assess(&values, &choice.forecasts, Some(&linear));
        let group = |at: usize| {
            let label = format!("algorithm={}", ALGORITHMS[at % ALGORITHMS.len()]);
            self.choice(&values, first_test, &label, if at == 0 { 1 } else { self.steps }, random)
        };
        let groups = (0..self.groups).map(group).collect();
        let validation = Forecasts::random_walk(&values, first_test / 2..first_test - self.steps, self.steps);
        let intervals = skill::intervals(&values, &validation, &choice.forecasts);
        let last = values[self.rows - 1];
        let next = |step| NextRow {
            step,
            forecast: last,
            bounds: intervals.calibration.bounds(&values, step, last),
        };
        let days = NaiveDate::from_ymd_opt(2006, 1, 4).unwrap().iter_days();
        Detail {
            symbol: format!("{:06}.SH", 600_000 + 7 * symbol),
            timeline: Timeline::Days(
                days.filter(|day| day.weekday().number_from_monday() < 6).take(self.rows).collect(),
            ),
            folds: (0..self.folds).map(fold).collect(),
            inputs: vec!["lags(log-return, 10)".to_owned(), "rsi(14)".to_owned()],
            configs: self.configs(random),
            linear: Some(linear),
            next: (1..=self.steps).map(next).collect(),
            choice,
            groups,
            intervals,
            values,
        }
    }

    fn or_accident(&self, value: f64, at: usize) -> f64 {
        self.accident.filter(|_| at % 7 == 3).unwrap_or(value)
    }

    fn choice(
        &self,
        values: &[f64],
        first_test: usize,
        label: &str,
        steps: usize,
        random: &mut Random,
    ) -> Choice {
        let weight = 0.15 + 0.15 * random.normal();
        let forecasts = Forecasts::from_fn(first_test - 1..self.rows - steps, steps, |origin, step| {
            let trend = weight * (values[origin] - values[origin - 1]) * (step as f64).sqrt();
            self.or_accident(values[origin] + trend, origin)
        });
        let epochs = if label.is_empty() { 120 } else { random.pick(&[12, 40, 200, 1000]) };
        let curve = |_| {
            let (start, floor) = (3.0 + random.normal().abs(), 0.9 + 0.02 * random.normal());
            let error = |epoch: usize| floor + start / (1.0 + (epoch * epoch * 120 / epochs) as f64 / 9.0);
            let point = |epoch| {
                (epoch, self.or_accident(error(epoch), epoch), Some(0.7 * error(epoch) + 2e-4 * epoch as f64))
            };
            Curve {
                points: (0..=epochs).map(point).collect(),
                best_epoch: epochs * random.pick(&[4, 5, 6, 7]) / 10,
            }
        };
        let assessment = skill::assess(values, &forecasts, None);
        Choice {
            label: label.to_owned(),
            best: format!("{label}, hidden=8, learning_rate=0.01").trim_start_matches(", ").to_owned(),
            validation_rmse: Some(assessment.rmse * 1.1),
            p_value: assessment.p_value,
            curves: (0..8).map(curve).collect(),
            forecasts,
            assessment,
        }
    }

    fn configs(&self, random: &mut Random) -> Vec<ConfigRow> {
        let config = |number: usize| {
            let place = |key: usize| number / self.grid[..key].iter().product::<usize>() % self.grid[key];
            let off_centre = |key: usize| (place(key) as f64 / self.grid[key] as f64 - 0.4).abs();
            let excess = 0.02 * (0..self.grid.len()).map(off_centre).sum::<f64>() + 0.001 * random.normal();
            let error = self.or_accident(self.level * self.volatility * (1.0 + excess), number);
            let has_no_rate = |key: usize| key == 1 && self.grid.len() > 2 && place(2) == 0;
            ConfigRow {
                number,
                values: (0..self.grid.len())
                    .map(|key| (!has_no_rate(key)).then(|| value(KEYS[key], place(key))))
                    .collect(),
                validation_rmse: Some(error.abs()).filter(|error| error.is_finite()),
                repeat_rmses: (0..8).map(|_| error * (1.004 + 0.003 * random.normal())).collect(),
                test_rmse: Some(error * 1.2),
                chosen: false,
            }
        };
        let mut configs: Vec<_> = (0..self.grid.iter().product()).map(config).collect();
        let error = |config: &ConfigRow| config.validation_rmse.unwrap_or(f64::INFINITY);
        configs.sort_by(|a, b| error(a).total_cmp(&error(b)));
        configs[0].chosen = true;
        configs
    }
}

/// The text files of a report, by path.
pub(crate) fn files(study: &Study) -> BTreeMap<String, String> {
    let rendered = report::render(study).unwrap();
    let count = rendered.len();
    let files: BTreeMap<_, _> =
        rendered.into_iter().map(|(path, bytes)| (path, String::from_utf8(bytes).unwrap())).collect();
    assert_eq!(files.len(), count, "two files share a path");
    files
}
