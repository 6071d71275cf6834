//! Studies whose scores are real, but whose forecasts come from a formula in place of a network.

use std::{collections::BTreeMap, sync::Arc};

use bp::{CurvePoint, Init, Network, Samples, Stop};
use chrono::{Datelike, NaiveDate};
use forecast::{
    Algorithm, Choice, Config, Curve, Date, Design, Detail, GroupSummary, Key, Mode, NextStep, Outcome,
    PValues, Parameter, Portrait, Series, Setting, SingleRepeats, Size, Spec, Split, Summary, Target,
    TestPeriod, TestedConfig, Trial,
};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use report::{DETAILED_SYMBOLS, Language, Study};
use skill::{Assessment, Book, Forecasts};

const KEYS: [Key; 6] = [
    Key::Hidden,
    Key::Parameter(Parameter::LearningRate),
    Key::Algorithm,
    Key::Lags,
    Key::Parameter(Parameter::Momentum),
    Key::Target,
];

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
    pub(crate) by: Vec<Key>,
    pub(crate) symbols: usize,
    /// How many values each of [`KEYS`] has.
    pub(crate) grid: Vec<usize>,
    /// More of the grid.
    pub(crate) settings: Vec<Setting>,
    /// The first value of the series.
    pub(crate) level: f64,
    /// The size of its relative changes.
    pub(crate) volatility: f64,
    /// Every so often, a forecast or an error is replaced by this.
    pub(crate) accident: Option<f64>,
    /// Whether there are a rival and trading.
    pub(crate) extras: bool,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            language: Language::English,
            rows: 5000,
            steps: 1,
            folds: 1,
            by: Vec::new(),
            symbols: 1,
            grid: vec![10, 6],
            settings: Vec::new(),
            level: 3000.0,
            volatility: 0.012,
            accident: None,
            extras: false,
        }
    }
}

fn value(key: Key, at: usize) -> Setting {
    match key {
        Key::Hidden => Setting::Hidden(vec![2 * at + 2]),
        Key::Parameter(rate @ Parameter::LearningRate) => {
            Setting::Parameter(rate, ((at + 1) * (at + 1)) as f64 / 1000.0)
        }
        Key::Parameter(momentum) => Setting::Parameter(momentum, (at + 5) as f64 / 10.0),
        // `trainbr`, the second, has no learning rate.
        Key::Algorithm => Setting::Algorithm(Algorithm::ALL[at * 10 % 11]),
        Key::Target => Setting::Target(Target::ALL[at]),
        _ => Setting::Lags(2 * at + 2),
    }
}

pub(crate) fn summary(symbol: &str, assessment: Assessment) -> Summary {
    let Assessment { p_value, p_value_linear, .. } = assessment;
    let p_values = PValues { p_value, p_value_grid: p_value.map(f64::sqrt), p_value_linear };
    Summary {
        pool: 0,
        place: 0,
        symbol: symbol.to_owned(),
        rows: 1000,
        chosen: Vec::new(),
        features: (*Config::new(Algorithm::Bp).features).clone(),
        assessment,
        corrected: p_values,
        uncorrected: p_values,
        single_repeats: Some(SingleRepeats { wins: 7, of: 8 }),
        coverage: vec![Some(0.9)],
        groups: Vec::new(),
        rivals: Vec::new(),
        notes: Vec::new(),
    }
}

fn portrait(design: &Design, detail: &Detail) -> Portrait {
    let config = &design.grid().configs[detail.choice.best.config];
    let (inputs, outputs) = config.features.shape();
    let row = Samples::new(vec![1.0; inputs], vec![1.0; outputs], inputs, outputs).unwrap();
    let training = detail.folds[0].training.range();
    Portrait {
        fit: Forecasts::random_walk(&detail.series.values, training.start..training.end - 1, 1),
        network: Network::random(&config.architecture((inputs, outputs)), Init::Uniform, &row, 1, 0),
        networks: 8,
        inputs: config.features.input_names(),
        pca: None,
    }
}

impl Plan {
    pub(crate) fn spec(&self) -> Spec {
        let swept =
            KEYS.iter().zip(&self.grid).flat_map(|(&key, &count)| (0..count).map(move |at| value(key, at)));
        let rolling = (self.steps > 1).then_some(Setting::Mode(Mode::Rolling));
        let test = Size::Count((self.rows * 15 / 100).max(self.steps * self.folds));
        Spec {
            grid: swept.chain(rolling).chain(self.settings.clone()).collect(),
            horizon: self.steps,
            split: Split {
                validation: Size::Count(self.steps.max(self.rows / 6)),
                test: TestPeriod::Last(test),
                folds: self.folds,
                window: None,
            },
            by: self.by.clone(),
            ..Spec::default()
        }
    }

    pub(crate) fn study(&self) -> Study {
        let design = self.spec().check().unwrap();
        let (mut symbols, mut details, mut book) = (Vec::new(), Vec::new(), Book::default());
        for at in 0..self.symbols {
            let detail = self.detail(&design, at);
            let Series { dates, values, .. } = &detail.series;
            if self.extras && values.iter().all(|&value| value > 0.0) {
                book.add(at, dates, values, &[], &detail.choice.forecasts);
            }
            let group = |choice: &Choice| GroupSummary {
                group: choice.group.unwrap(),
                best: choice.best,
                assessment: choice.assessment.clone(),
                p_value: choice.assessment.p_value,
            };
            symbols.push(Summary {
                chosen: vec![vec![detail.choice.best]; self.folds],
                groups: detail.groups.iter().map(group).collect(),
                ..summary(&detail.series.symbol, detail.choice.assessment.clone())
            });
            details.extend((at < DETAILED_SYMBOLS).then_some(detail));
        }
        let note = |at: usize| {
            at.is_multiple_of(3).then(|| "The best hidden size is at the edge of the grid.".to_owned())
        };
        let design = Arc::new(design);
        Study {
            title: "Hidden size and learning rate".to_owned(),
            language: self.language,
            png: false,
            source: "prices.csv".to_owned(),
            column: "close".to_owned(),
            networks: 8 * design.grid().configs.len(),
            design: design.clone(),
            diverged: 0,
            headers: BTreeMap::new(),
            adaptations: Vec::new(),
            panel: None,
            trading: book
                .settle(0.001, |first, last| Some((last.day()? - first.day()?).num_days() as f64 / 365.0)),
            portraits: details.iter().map(|detail| portrait(&design, detail)).collect(),
            symbols,
            notes: (0..self.symbols).map(|at| Vec::from_iter(note(at))).collect(),
            rejected: Vec::new(),
            details,
            version: "0.1.0".to_owned(),
        }
    }

    fn detail(&self, design: &Design, symbol: usize) -> Detail {
        let random = &mut Random::new(symbol as u64);
        let (mut values, mut change) = (vec![self.level], 0.0);
        for row in 1..self.rows {
            change = 0.15 * change + self.volatility * random.normal();
            values.push(values[row - 1] * (1.0 + change));
        }
        let days = NaiveDate::from_ymd_opt(2006, 1, 4).unwrap().iter_days();
        let days = days.filter(|day| day.weekday().number_from_monday() < 6);
        let series = Series {
            dates: days.take(self.rows).map(Date::Day).collect(),
            ..Series::numbered(&format!("{:06}.SH", 600_000 + 7 * symbol), values.clone())
        };
        let folds = design.spec().split.folds(&series.dates, self.steps).unwrap();
        let first_test = folds[0].test.range().start;
        let configs = self.configs(design, random);
        let best_of = |group: Option<usize>| {
            let shared = group.map_or(&[][..], |group| &design.groups()[group]);
            let has = |tested: &&TestedConfig| {
                let config = &design.grid().configs[tested.outcome.config];
                shared.iter().all(|setting| config.setting(setting.key()).as_ref() == Some(setting))
            };
            &configs.iter().find(has).unwrap().outcome
        };
        let mut choose = |group| self.choice(design, &values, first_test, group, best_of(group), random);
        let (mut choice, linear) = (choose(None), choose(None).forecasts);
        choice.assessment = skill::assess(&values, None, &choice.forecasts, Some(&linear));
        let groups = (0..design.groups().len()).map(Some).map(choose).collect();
        let validation = Forecasts::random_walk(&values, folds[0].validation.origins(self.steps), self.steps);
        let intervals = skill::intervals(&values, &validation, &choice.forecasts);
        let last = values[self.rows - 1];
        let next = |step| NextStep {
            step,
            forecast: last,
            bounds: intervals.calibration.bounds(&values, step, last, f64::NEG_INFINITY),
            date: features::dates_after(&series.dates, step).pop(),
        };
        let next = (1..=self.steps).map(next).collect();
        let rivals = Vec::from_iter(self.extras.then(|| ("LSTM".to_owned(), linear.clone())));
        let (linear, linear_inputs, benchmarks) = (Some(linear), None, Default::default());
        Detail {
            series,
            folds,
            configs,
            choice,
            groups,
            intervals,
            linear,
            linear_inputs,
            benchmarks,
            rivals,
            next,
        }
    }

    fn or_accident(&self, value: f64, at: usize) -> f64 {
        self.accident.filter(|_| at % 7 == 3).unwrap_or(value)
    }

    fn choice(
        &self,
        design: &Design,
        values: &[f64],
        first_test: usize,
        group: Option<usize>,
        best: &Outcome,
        random: &mut Random,
    ) -> Choice {
        let (weight, steps) =
            (0.15 + 0.15 * random.normal(), design.grid().configs[best.config].features.steps);
        let forecasts = Forecasts::from_fn(first_test - 1..self.rows - steps, steps, |origin, step| {
            let trend = weight * (values[origin] - values[origin - 1]) * (step as f64).sqrt();
            self.or_accident(values[origin] + trend, origin)
        });
        let epochs = if group.is_none() { 120 } else { random.pick(&[12, 40, 200, 1000]) };
        let curve = |_| {
            let (start, floor) = (3.0 + random.normal().abs(), 0.9 + 0.02 * random.normal());
            let error = |epoch: usize| floor + start / (1.0 + (epoch * epoch * 120 / epochs) as f64 / 9.0);
            let point = |epoch| CurvePoint {
                epoch,
                train_mse: self.or_accident(error(epoch), epoch),
                validation_mse: Some(0.7 * error(epoch) + 2e-4 * epoch as f64),
            };
            Curve {
                points: (0..=epochs).map(point).collect(),
                best_epoch: epochs * random.pick(&[4, 5, 6, 7]) / 10,
                search: (1..=30)
                    .filter(|_| self.extras)
                    .map(|generation| self.or_accident(9.0 / generation as f64, generation))
                    .collect(),
            }
        };
        let (assessment, curves) =
            (skill::assess(values, None, &forecasts, None), (0..8).map(curve).collect());
        Choice {
            group,
            best: best.candidate(),
            forecasts,
            assessment,
            spread: Some(self.level * 1e-4),
            curves,
        }
    }

    fn configs(&self, design: &Design, random: &mut Random) -> Vec<TestedConfig> {
        let grid = design.grid();
        let tested = |config: usize| {
            let off_centre = |key: &Key| {
                let (own, values) = (grid.configs[config].setting(*key), &grid.values[key]);
                let place = values.iter().position(|value| Some(value) == own.as_ref()).unwrap_or(0);
                (place as f64 / values.len() as f64 - 0.4).abs()
            };
            let excess = 0.02 * grid.varied.iter().map(off_centre).sum::<f64>() + 0.001 * random.normal();
            let error = self.or_accident(self.level * self.volatility * (1.0 + excess), config);
            let trial = |_| {
                let validation_mse = Some(error * error * (1.008 + 0.006 * random.normal()));
                Trial { epochs: 120, best_epoch: 60, stop: Stop::Epochs, train_mse: 0.9, validation_mse }
            };
            let validation_rmse = Some(error.abs()).filter(|error| error.is_finite());
            let outcome = Outcome {
                config,
                train_rows: 100,
                weights: 50,
                trials: (0..8).map(trial).collect(),
                validation_rmse,
            };
            TestedConfig { outcome, test_rmse: Some(error * 1.2), is_chosen: false }
        };
        let mut configs: Vec<_> = (0..grid.configs.len()).map(tested).collect();
        let error = |tested: &TestedConfig| tested.outcome.validation_rmse.unwrap_or(f64::INFINITY);
        configs.sort_by(|a, b| error(a).total_cmp(&error(b)));
        configs.sort_by_key(|tested| grid.configs[tested.outcome.config].features.steps < self.steps);
        configs[0].is_chosen = true;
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
