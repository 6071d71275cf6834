//! Short measurements of the engine on a miniature of each job, scaled up by the ratio of their work.

use std::{ops::ControlFlow, sync::Mutex, time::Instant};

use bp::{
    Init, Samples, Search,
    SearchParameter::{Generations, Population},
};
use forecast::{
    Config, Event, Key, Memory, Mode, Observer, Parameter, Plan, Pool, Series, Setting, Shard, Size, Spec,
    Split, TestPeriod, Unit, limits,
};
use skill::Forecasts;

const SAMPLED_UNITS: u32 = 16;
/// No further unit is sampled after this many seconds.
const BUDGET: f64 = 0.7;
/// A miniature is halved until it is this much work: some hundredths of a second.
const MINIATURE: f64 = 4e8;
/// The tests are timed on at most so many origins, steps and configurations.
const TESTED: (usize, usize, usize) = (1_000, 5, 32);

/// The least seconds that `task` takes, since a cold cache or another program can only add to them.
/// The quicker it is, the more often it is tried.
fn timed<T>(mut task: impl FnMut() -> T) -> (f64, T) {
    let (first, mut least, mut tries) = (Instant::now(), f64::INFINITY, 0);
    loop {
        let began = Instant::now();
        let result = std::hint::black_box(task());
        (least, tries) = (least.min(began.elapsed().as_secs_f64()), tries + 1);
        if tries == 8 || first.elapsed().as_secs_f64() > if tries < 2 { 0.05 } else { 0.02 } {
            return (least, result);
        }
    }
}

/// Prices that wander, from a fixed recurrence.
fn walk(rows: usize) -> Vec<f64> {
    let next = |(price, state): &mut (f64, u32), _| {
        *state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        *price *= 0.99 + 0.02 * f64::from(*state) / f64::from(u32::MAX);
        Some(*price)
    };
    (0..rows).scan((100.0, 1), next).collect()
}

/// The sizes that a unit's time depends on.
#[derive(Clone)]
struct Sizes {
    config: Config,
    inputs: usize,
    steps: usize,
    training_rows: usize,
    /// Validation and test rows together.
    scored_rows: usize,
    networks: usize,
}

impl Sizes {
    fn of(plan: &Pool, Unit { fold, configs }: Unit) -> Self {
        let features = plan.features(configs[0]);
        Self {
            config: plan.config(configs[0]).clone(),
            inputs: features.input_count(),
            steps: features.steps,
            training_rows: plan.training_rows(fold),
            scored_rows: plan.rows(fold, |fold| fold.validation.range().start..fold.test.range().end),
            networks: configs.len() * plan.design.spec().repeats,
        }
    }

    fn architecture(&self) -> bp::Architecture {
        let outputs = if self.config.features.mode == Mode::MultiStep { self.steps } else { 1 };
        self.config.architecture((self.inputs, outputs))
    }

    /// Of one epoch of one network.
    fn epoch_work(&self) -> f64 {
        bp::work_per_epoch(&self.architecture(), &self.config.training, self.training_rows)
    }

    /// Of all but the epochs: making the samples, the linear part, and scoring.
    fn other_work(&self) -> f64 {
        let (inputs, steps) = (self.inputs as f64, self.steps as f64);
        let (training, scored) = (self.training_rows as f64, self.scored_rows as f64);
        let linear =
            if self.config.recipe.hybrid { inputs * (inputs + steps) * (training + inputs) } else { 0.0 };
        let passes = if self.config.features.mode == Mode::Rolling { steps } else { 1.0 };
        let scoring = 2.0 * self.architecture().weight_count() as f64 * (training + passes * scored);
        300.0 * (inputs + steps) * (training + scored)
            + linear
            + self.networks as f64 * (scoring + 500.0 * steps * scored)
    }

    /// Rows go first, since time follows them most closely.
    fn miniature(&self) -> Self {
        let mut small = self.clone();
        while small.other_work() + 3.0 * small.networks as f64 * small.epoch_work() > MINIATURE {
            let lanes =
                *bp::networks_per_call(&small.architecture(), &small.config.training, small.training_rows)
                    .start();
            if small.training_rows + small.scored_rows > 8 * (small.inputs + small.steps) + 600 {
                (small.training_rows, small.scored_rows) = (small.training_rows / 2, small.scored_rows / 2);
            } else if small.networks > lanes {
                small.networks = lanes.max(small.networks / 2);
            } else if small.architecture().weight_count() > 500 || small.steps > 1 {
                let sizes = small.config.hidden.iter_mut().chain([&mut small.inputs, &mut small.steps]);
                sizes.for_each(|size| *size = size.div_ceil(2));
            } else {
                break;
            }
            small.training_rows = small.training_rows.max(2 * small.inputs + small.steps + 10);
        }
        small
    }

    /// The seconds that these networks take on a random walk with a limit of `epochs`, and the epochs that they ran.
    fn rehearse(&self, epochs: usize) -> (f64, f64) {
        let changed = |setting| match setting {
            Setting::Lags(_) => Setting::Lags(self.inputs.min(*limits::STEPS.end())),
            Setting::Extra(_) => Setting::Extra(Vec::new()),
            Setting::Epochs(_) => Setting::Epochs(epochs),
            // A search is timed apart.
            Setting::Init(_) => Setting::Init(Config::INIT),
            Setting::Goal(_) => Setting::Goal(0.0),
            // Patience keeps its validation pass, but never runs out; nor does anything diverge.
            Setting::Patience(1..) => Setting::Patience(usize::MAX),
            Setting::Parameter(Parameter::LearningRate, _) => {
                Setting::Parameter(Parameter::LearningRate, 1e-5)
            }
            setting => setting,
        };
        let part = self.steps.max(self.scored_rows / 2);
        let spec = Spec {
            grid: Key::all()
                .filter(|key| key.applies_after(Config::INIT))
                .filter_map(|key| self.config.setting(key))
                .map(changed)
                .collect(),
            horizon: self.steps,
            split: Split {
                validation: Size::Count(part),
                test: TestPeriod::Last(Size::Count(part)),
                folds: 1,
                window: None,
            },
            repeats: self.networks,
            ..Spec::default()
        };
        let design = spec.check().expect("a miniature of a checked design");
        let panel = [Series::numbered("", walk(self.training_rows + 2 * part + 1))];
        let plan = Plan::new(&design, &panel);
        timed(|| {
            let epochs = Epochs::default();
            plan.train(Shard::WHOLE, &Memory::default(), &epochs).expect("memory takes any record");
            epochs.0.into_inner().expect("no thread panics")
        })
    }

    /// The seconds that a search spends on one start.
    fn seconds_to_evaluate(&self) -> f64 {
        let (small, size) = (self.miniature(), 8.0);
        let (architecture, rows) = (small.architecture(), small.training_rows);
        let values = |width: usize| walk(rows * width);
        let samples = Samples::new(
            values(architecture.inputs),
            values(architecture.outputs),
            architecture.inputs,
            architecture.outputs,
        );
        let search =
            Search::new(Init::Pso).with(Population, size).and_then(|search| search.with(Generations, size));
        let (samples, search) = (samples.expect("the rows are whole"), search.expect("both are in range"));
        let seconds =
            timed(|| search.run(&architecture, &samples, 1, 0, &mut || ControlFlow::Continue(()))).0;
        let scale = Search::work_per_evaluation(&self.architecture(), self.training_rows)
            / Search::work_per_evaluation(&architecture, rows);
        seconds * scale / search.evaluations()
    }

    /// The seconds for all but the epochs, and those for one epoch of one network.
    fn seconds(&self) -> (f64, f64) {
        let small = self.miniature();
        let more = (MINIATURE / (small.networks as f64 * small.epoch_work())).clamp(3.0, 30.0);
        let (short, long) = (small.rehearse(1), small.rehearse(more as usize));
        let epoch = (long.0 - short.0).max(0.0) / (long.1 - short.1).max(1.0);
        let other = (short.0 - epoch * short.1).max(0.0);
        (other * self.other_work() / small.other_work(), epoch * self.epoch_work() / small.epoch_work())
    }
}

/// Counts the epochs of all trials.
#[derive(Default)]
struct Epochs(Mutex<f64>);

impl Observer for Epochs {
    fn observe(&self, event: Event) {
        if let Event::Trained { outcomes, .. } = event {
            let trials = outcomes.iter().flat_map(|outcome| &outcome.trials);
            *self.0.lock().expect("no thread panics") += trials.map(|trial| trial.epochs as f64).sum::<f64>();
        }
    }
}

/// One thread's seconds for a unit whose networks all run to their last epoch.
pub(super) fn seconds_of_unit(plan: &Pool, unit: Unit) -> f64 {
    let (other, epoch) = Sizes::of(plan, unit).seconds();
    let epochs: f64 = unit.configs.iter().map(|&config| plan.config(config).training.epochs as f64).sum();
    let evaluations: f64 = unit.configs.iter().map(|&config| plan.config(config).search.evaluations()).sum();
    let search =
        if evaluations > 0.0 { evaluations * Sizes::of(plan, unit).seconds_to_evaluate() } else { 0.0 };
    other + (search + epoch * epochs) * plan.design.spec().repeats as f64
}

/// One thread's seconds for each of a plan's work. Units are sampled in proportion to their work, so the
/// mean of their rates is the sweep's.
pub(super) fn seconds_per_work(plan: &Pool) -> f64 {
    let fold = plan.folds.len() / 2;
    let units = Vec::from_iter(
        plan.bundles().map(|configs| Unit { fold, configs }).map(|unit| (unit, plan.work(unit))),
    );
    let total: f64 = units.iter().map(|(_, work)| work).sum();
    let (began, mut rates) = (Instant::now(), Vec::<(usize, f64)>::new());
    // With the bits reversed, the places are evenly spread wherever the sampling stops.
    let places =
        (0..SAMPLED_UNITS).map(|sample| f64::from(sample.reverse_bits()) / (f64::from(u32::MAX) + 1.0));
    for place in places.map(|place| (place + 0.5 + 0.5 / f64::from(SAMPLED_UNITS)).fract()) {
        let mut left = place * total;
        let is_there = |(_, work): &(Unit, f64)| {
            left -= work;
            left <= 0.0
        };
        let at = units.iter().position(is_there).expect("the place is within the total");
        let known = rates.iter().find(|(other, _)| *other == at).map(|&(_, rate)| rate);
        if known.is_some() || rates.is_empty() || began.elapsed().as_secs_f64() < BUDGET {
            rates.push((at, known.unwrap_or_else(|| seconds_of_unit(plan, units[at].0) / units[at].1)));
        }
    }
    rates.iter().map(|(_, rate)| rate).sum::<f64>() / rates.len() as f64
}

/// Over all folds and symbols.
pub(super) fn test_rows(plan: &Pool) -> usize {
    (0..plan.folds.len()).map(|fold| plan.rows(fold, |fold| fold.test.range())).sum()
}

/// One thread's seconds to conclude a symbol, apart from retraining: the linear baseline and the tests.
pub(super) fn seconds_to_test(plan: &Pool, config: usize) -> f64 {
    let mut linear =
        Sizes { networks: 1, ..Sizes::of(plan, Unit { fold: plan.folds.len() / 2, configs: &[config] }) };
    linear.config =
        Config { hidden: vec![1], features: linear.config.features, ..Config::new(Config::ALGORITHM) };
    linear.config.recipe.hybrid = true;
    let fits = (1 + plan.design.grid().features.len()) * plan.folds.len();

    let (all_origins, configs) = (test_rows(plan), plan.configs().count());
    let (origins, steps) = ((all_origins / plan.symbols.len()).clamp(1, TESTED.0), plan.steps.min(TESTED.1));
    let series = walk(2 * origins + steps);
    let forecasts = Forecasts::from_fn(origins..2 * origins, steps, |origin, _| 1.001 * series[origin]);
    let errors = skill::compact_errors(&series, &forecasts);
    let grid = vec![errors.as_slice(); configs.min(TESTED.2)];
    let over_grid = timed(|| skill::grid_p_value(&series, None, origins, steps, &grid, 1)).0 * configs as f64
        / grid.len() as f64;
    let of_choice = timed(|| {
        (skill::assess(&series, None, &forecasts, None), skill::intervals(&series, &forecasts, &forecasts))
    })
    .0;
    let tests = over_grid + of_choice * (1 + plan.design.groups().len()) as f64;
    linear.seconds().0 * fits as f64 + tests * (all_origins * plan.steps) as f64 / (origins * steps) as f64
}
