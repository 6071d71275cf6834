//! Every combination of the axes' values, as configurations that are ready to train.

use std::{collections::BTreeMap, sync::Arc};

use bp::{Activation, Algorithm, Architecture, Init, Training};
use features::{Features, Mode, Scale, Target};

use super::{
    axes::{self, Axis, Setting},
    document::{Document, bare},
};
use crate::error::Result;

/// The most configurations in one grid.
pub(crate) const MOST_CONFIGURATIONS: usize = 200_000;

/// How a series becomes a network's samples. Configurations with one recipe read the same rows.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Recipe {
    pub(crate) features: Features,
    pub(crate) scale: Scale,
    pub(crate) hybrid: bool,
    /// The output layer's activation, whose range the targets must fit.
    pub(crate) output: Activation,
}

impl Recipe {
    /// Whether its forecasts stay near the range of its training rows: a plain network on levels.
    pub(crate) fn is_bounded(&self) -> bool {
        !self.features.target.is_change() && !self.hybrid
    }
}

/// One point of the grid.
#[derive(Clone, Debug)]
pub(crate) struct Config {
    /// Its place in [`Grid::recipes`].
    pub(crate) recipe: usize,
    pub(crate) hidden: Vec<usize>,
    pub(crate) activation: Activation,
    pub(crate) init: Init,
    pub(crate) training: Training,
    /// Its value of each of [`Grid::swept_keys`]; none where its algorithm has no use for the key.
    pub(crate) labels: Vec<Option<Arc<str>>>,
}

impl Config {
    pub(crate) fn architecture(&self, recipe: &Recipe) -> Architecture {
        Architecture {
            inputs: recipe.features.input_count(),
            hidden: self.hidden.clone(),
            outputs: recipe.features.output_count(),
            activation: self.activation,
            output: recipe.output,
        }
    }
}

/// The configurations to try. Tables number them from 1.
pub(crate) struct Grid {
    pub(crate) configs: Vec<Config>,
    pub(crate) recipes: Vec<Recipe>,
    /// The bare names of the keys that were written as lists.
    pub(crate) swept_keys: Vec<String>,
    /// Every key in use, by its bare name, with its values.
    pub(crate) settings: Vec<(String, Vec<String>)>,
}

impl Grid {
    pub(super) fn read(
        document: &mut Document,
        horizon: impl FnOnce(&mut Document) -> Result<usize>,
    ) -> Result<Self> {
        let (algorithms, axes) = axes::read(document)?;
        let horizon = horizon(document)?;
        refuse_if_too_large(document, &axes, algorithms.len())?;
        let (mut configs, mut recipes) = (Vec::new(), BTreeMap::new());
        for (position, &algorithm) in algorithms.iter().enumerate() {
            for point in 0..combinations(&axes, position) as usize {
                let (mut config, recipe) = configuration(&axes, position, algorithm, point, horizon);
                bp::check(&config.architecture(&recipe), &config.training).map_err(|error| {
                    document
                        .place("network.hidden")
                        .error(error, "change network.hidden, or the inputs under [features]")
                })?;
                let next = recipes.len();
                config.recipe = *recipes.entry(recipe).or_insert(next);
                configs.push(config);
            }
        }
        let mut recipes: Vec<(Recipe, usize)> = recipes.into_iter().collect();
        recipes.sort_by_key(|&(_, position)| position);
        let swept_keys: Vec<String> =
            axes.iter().filter(|axis| axis.is_swept).map(|axis| bare(&axis.key).into()).collect();
        let values_of = |axis: &Axis| match swept_keys.iter().position(|key| key == bare(&axis.key)) {
            Some(column) => {
                distinct(configs.iter().filter_map(|config: &Config| config.labels[column].as_deref()))
            }
            None => distinct(axis.values.iter().flat_map(|values| values.iter().map(|(label, _)| &**label))),
        };
        let settings = axes.iter().map(|axis| (bare(&axis.key).to_owned(), values_of(axis))).collect();
        Ok(Self {
            configs,
            recipes: recipes.into_iter().map(|(recipe, _)| recipe).collect(),
            swept_keys,
            settings,
        })
    }

    /// The values that the key with this bare name takes.
    pub(crate) fn values_of(&self, key: &str) -> &[String] {
        self.settings.iter().find(|(name, _)| name == key).map_or(&[], |(_, values)| values)
    }

    /// The positions in [`Self::swept_keys`] of the keys that have several values.
    pub(crate) fn varied_columns(&self) -> Vec<usize> {
        (0..self.swept_keys.len())
            .filter(|&column| self.values_of(&self.swept_keys[column]).len() > 1)
            .collect()
    }

    /// `hidden=8, learning_rate=0.01`: a configuration's values in some columns.
    pub(crate) fn describe_by(&self, config: usize, columns: &[usize]) -> String {
        let labels = &self.configs[config].labels;
        let pairs = columns
            .iter()
            .filter_map(|&column| Some(format!("{}={}", self.swept_keys[column], labels[column].as_ref()?)));
        pairs.collect::<Vec<_>>().join(", ")
    }

    /// What tells a configuration from the others.
    pub(crate) fn describe(&self, config: usize) -> String {
        match self.describe_by(config, &self.varied_columns()) {
            alone if alone.is_empty() => {
                format!("hidden={}", Setting::Hidden(self.configs[config].hidden.clone()).label())
            }
            description => description,
        }
    }
}

/// Each text once, in order of first appearance.
fn distinct<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut seen = std::collections::BTreeSet::new();
    texts.filter(|text| seen.insert(*text)).map(str::to_owned).collect()
}

/// As a float, since a careless grid can overflow any integer.
fn combinations(axes: &[Axis], algorithm: usize) -> f64 {
    axes.iter().map(|axis| axis.values[algorithm].len().max(1) as f64).product()
}

fn refuse_if_too_large(document: &Document, axes: &[Axis], algorithms: usize) -> Result<()> {
    let total: f64 = (0..algorithms).map(|algorithm| combinations(axes, algorithm)).sum();
    if total <= MOST_CONFIGURATIONS as f64 {
        return Ok(());
    }
    let longest = axes.iter().max_by_key(|axis| axis.values.iter().map(|values| values.len()).max());
    Err(document.place(longest.map_or("", |axis| &axis.key)).error(
        format!(
            "the grid is too large: it has {total} configurations, and the limit is {MOST_CONFIGURATIONS}"
        ),
        "list fewer values, or split the study over several experiment files",
    ))
}

/// The configuration at `point` among those of the algorithm at `position`; the last axis turns fastest.
fn configuration(
    axes: &[Axis],
    position: usize,
    algorithm: Algorithm,
    point: usize,
    horizon: usize,
) -> (Config, Recipe) {
    // Every field but the trainer's parameters has an axis, which overwrites what stands here.
    let features =
        Features { target: Target::Level, lags: 0, extra: Vec::new(), mode: Mode::SingleStep, steps: 1 };
    let mut recipe = Recipe { features, scale: Scale::Zscore, hybrid: false, output: Activation::Linear };
    let (activation, init, training) = (Activation::Linear, Init::Uniform, Training::new(algorithm));
    let mut config = Config { recipe: 0, hidden: Vec::new(), activation, init, training, labels: Vec::new() };
    let mut stride = combinations(axes, position) as usize;
    for axis in axes {
        let values = &axis.values[position];
        stride /= values.len().max(1);
        let label = values.get(point / stride % values.len().max(1)).map(|(label, setting)| {
            apply(setting, &mut config, &mut recipe, horizon);
            match setting {
                Setting::RuleOfThumb(_) => config.hidden[0].to_string().into(),
                _ => label.clone(),
            }
        });
        if axis.is_swept {
            config.labels.push(label);
        }
    }
    (config, recipe)
}

fn apply(setting: &Setting, config: &mut Config, recipe: &mut Recipe, horizon: usize) {
    let (features, training) = (&mut recipe.features, &mut config.training);
    match setting.clone() {
        Setting::Target(target) => features.target = target,
        Setting::Lags(lags) => features.lags = lags,
        Setting::Extra(extra) => features.extra = extra,
        Setting::Scale(scale) => recipe.scale = scale,
        Setting::Mode(mode) => {
            (features.mode, features.steps) = (mode, if mode == Mode::SingleStep { 1 } else { horizon })
        }
        Setting::Hidden(hidden) => config.hidden = hidden,
        Setting::RuleOfThumb(more) => {
            let ends = (features.input_count() + features.output_count()) as f64;
            config.hidden = vec![ends.sqrt().round() as usize + more];
        }
        Setting::Activation(activation) => config.activation = activation,
        Setting::Output(output) => recipe.output = output,
        Setting::Init(init) => config.init = init,
        Setting::Hybrid(hybrid) => recipe.hybrid = hybrid,
        Setting::Algorithm(algorithm) => *training = Training::new(algorithm),
        Setting::Parameter(parameter, value) => {
            *training = training.clone().with(parameter, value).expect("checked when the axis was read");
        }
        Setting::Batch(batch) => training.batch = batch,
        Setting::Epochs(epochs) => training.epochs = epochs,
        Setting::Goal(goal) => training.goal = goal,
        Setting::Patience(patience) => training.patience = patience,
        Setting::Precision(precision) => training.precision = precision,
    }
}
