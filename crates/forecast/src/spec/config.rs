//! One point of a grid, and the defaults.

use std::sync::Arc;

use bp::{Activation, Algorithm, Architecture, Init, Search, SearchParameter, Training};
use features::{Components, Features, Framing, MOST_PCA_INPUTS, Mode, Scale, Target};

use super::{
    limits::{self, MOST_WEIGHTS_IN_A_POPULATION},
    setting::{Key, Setting},
};
use crate::error::Refusal;

/// How rows become a network's samples. Configurations with one recipe learn from the same numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Recipe {
    /// Which principal components take the place of the inputs.
    pub pca: Components,
    /// Of the inputs and targets.
    pub scale: Scale,
    /// Whether the network is fitted to the residuals of a linear model.
    pub hybrid: bool,
    /// The output layer's activation, whose range the targets must fit.
    pub output: Activation,
    /// Whether the training rows are put in a random order.
    pub shuffle: bool,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            pca: Components::default(),
            scale: Scale::Zscore,
            hybrid: false,
            output: Activation::Linear,
            shuffle: false,
        }
    }
}

/// A network, its inputs and its training.
#[derive(Clone, Debug)]
pub struct Config {
    /// What it sees of a series.
    pub features: Arc<Features>,
    /// How that is prepared.
    pub recipe: Recipe,
    /// The units of each hidden layer.
    pub hidden: Vec<usize>,
    /// Of the hidden units.
    pub activation: Activation,
    /// How starting weights are drawn, or searched for.
    pub search: Search,
    /// The trainer and its settings.
    pub training: Training,
}

impl Config {
    /// The trainer of a grid that names none.
    pub const ALGORITHM: Algorithm = Algorithm::Bp;
    /// Its start.
    pub const INIT: Init = Init::NguyenWidrow;

    /// Every key at its default.
    pub fn new(algorithm: Algorithm) -> Self {
        let mut training = Training::new(algorithm);
        (training.epochs, training.patience) = (200, 20);
        let (target, mode) = (Target::LogReturn, Mode::SingleStep);
        Self {
            features: Features { target, lags: 10, extra: Vec::new(), mode, steps: 1, framing: None }.into(),
            recipe: Recipe::default(),
            hidden: vec![8],
            activation: Activation::Sigmoid,
            search: Search::new(Self::INIT),
            training,
        }
    }

    /// The defaults that follow from other settings. Unshuffled, a pooled network would end on its last symbol.
    pub fn implied(horizon: usize, pooled: bool) -> [Setting; 2] {
        [Setting::Mode(if horizon > 1 { Mode::Rolling } else { Mode::SingleStep }), Setting::Shuffle(pooled)]
    }

    /// Its value of `key`; none if its start or algorithm has no use for that.
    pub fn setting(&self, key: Key) -> Option<Setting> {
        let Self { features, recipe, training, .. } = self;
        let setting = match key {
            Key::Target => Setting::Target(features.target),
            Key::Lags => Setting::Lags(features.lags),
            Key::Extra => Setting::Extra(features.extra.clone()),
            Key::Pca => Setting::Pca(recipe.pca),
            Key::Scale => Setting::Scale(recipe.scale),
            Key::Mode => Setting::Mode(features.mode),
            Key::Hidden => Setting::Hidden(self.hidden.clone()),
            Key::Activation => Setting::Activation(self.activation),
            Key::Output => Setting::Output(recipe.output),
            Key::Init => Setting::Init(self.search.init()),
            Key::Search(parameter) => Setting::Search(parameter, self.search.get(parameter)?),
            Key::Hybrid => Setting::Hybrid(recipe.hybrid),
            Key::Algorithm => Setting::Algorithm(training.algorithm),
            Key::Parameter(parameter) => Setting::Parameter(parameter, training.get(parameter)?),
            Key::Batch => Setting::Batch(training.batch),
            Key::Shuffle => Setting::Shuffle(recipe.shuffle),
            Key::Loss => Setting::Loss(training.loss),
            Key::Epochs => Setting::Epochs(training.epochs),
            Key::Goal => Setting::Goal(training.goal),
            Key::Patience => Setting::Patience(training.patience),
            Key::Precision => Setting::Precision(training.precision),
        };
        key.applies_to(training.algorithm).then_some(setting)
    }

    /// Its values of those of `keys` that apply.
    pub fn settings(&self, keys: &[Key]) -> Vec<Setting> {
        keys.iter().filter_map(|&key| self.setting(key)).collect()
    }

    /// Its network between so many inputs and outputs; under a share of the variance, the largest that may be.
    pub fn architecture(&self, (inputs, outputs): (usize, usize)) -> Architecture {
        Architecture::new(self.recipe.pca.at_most(inputs), &self.hidden, outputs)
            .with_activations(self.activation, self.recipe.output)
    }

    /// The relative cost of one repeat on so many rows: of its search, and of training to the last epoch.
    pub fn work(&self, architecture: &Architecture, rows: usize) -> (f64, f64) {
        let search = self.search.evaluations() * Search::work_per_evaluation(architecture, rows);
        (search, bp::work_per_epoch(architecture, &self.training, rows) * self.training.epochs as f64)
    }

    /// Whether its forecasts stay near the range of its training rows: a plain network on levels.
    pub(crate) fn is_bounded(&self) -> bool {
        !self.features.target.is_change() && self.features.framing.is_none() && !self.recipe.hybrid
    }

    /// Refuses a network that is too large between so many inputs and outputs, and else gives it.
    pub(super) fn check(&self, shape: (usize, usize)) -> Result<Architecture, Refusal> {
        let architecture = self.architecture(shape);
        let help = "change network.hidden, or the inputs under [features]";
        bp::check(&architecture, &self.training)
            .map_err(|error| Refusal::new("network.hidden", error, help))?;
        if self.recipe.pca != Components::default() && shape.0 > MOST_PCA_INPUTS {
            let cause = format!("PCA takes at most {MOST_PCA_INPUTS} inputs, and there are {}", shape.0);
            return Err(Refusal::new("features.pca", cause, "use fewer inputs, or no PCA"));
        }
        let members = self.search.get(SearchParameter::Population).unwrap_or(0.0) as usize;
        if members * architecture.weight_count() > MOST_WEIGHTS_IN_A_POPULATION {
            let cause =
                format!("the population passes the limit of {MOST_WEIGHTS_IN_A_POPULATION} weights in all");
            return Err(Refusal::new("network.population", cause, "use a smaller population or network"));
        }
        Ok(architecture)
    }

    /// Settings come in the order of their keys, so that the inputs are known before the rule of thumb.
    pub(super) fn apply(
        &mut self,
        setting: &Setting,
        horizon: usize,
        shape: &dyn Fn(&Features) -> (usize, usize),
    ) -> Result<(), Refusal> {
        let (features, training) = (Arc::make_mut(&mut self.features), &mut self.training);
        let refusal = |error| Refusal::new(setting.key().path(), error, "give another value");
        match *setting {
            Setting::Target(target) => features.target = target,
            Setting::Lags(lags) => features.lags = lags,
            Setting::Extra(ref extra) => features.extra = extra.clone(),
            Setting::Pca(keep) => self.recipe.pca = keep,
            Setting::Scale(scale) => {
                self.recipe.scale = scale;
                features.framing = (scale == Scale::Window).then_some(Framing::Window).or(features.framing);
            }
            Setting::Mode(mode) => {
                (features.mode, features.steps) = (mode, if mode == Mode::SingleStep { 1 } else { horizon })
            }
            Setting::Hidden(ref hidden) => self.hidden = hidden.clone(),
            Setting::RuleOfThumb(more) => {
                let (inputs, outputs) = shape(features);
                let inputs = self.recipe.pca.at_most(inputs);
                self.hidden = vec![more.saturating_add(((inputs + outputs) as f64).sqrt().round() as usize)];
            }
            Setting::Activation(activation) => self.activation = activation,
            Setting::Output(output) => self.recipe.output = output,
            Setting::Init(init) => self.search = Search::new(init),
            Setting::Search(parameter, value) => {
                self.search = self.search.clone().with(parameter, value).map_err(refusal)?
            }
            Setting::Hybrid(hybrid) => self.recipe.hybrid = hybrid,
            Setting::Algorithm(_) => {}
            Setting::Parameter(parameter, value) => {
                *training = training.clone().with(parameter, value).map_err(refusal)?;
            }
            Setting::Batch(batch) => training.batch = batch,
            Setting::Shuffle(shuffle) => self.recipe.shuffle = shuffle,
            Setting::Loss(loss) => training.loss = loss,
            Setting::Epochs(epochs) => training.epochs = epochs,
            Setting::Goal(goal) => training.goal = goal,
            Setting::Patience(patience) => training.patience = patience,
            Setting::Precision(precision) => training.precision = precision,
        }
        limits::check("features.lags", features.lags, limits::STEPS)?;
        limits::check("training.epochs", training.epochs, limits::EPOCHS)
    }
}
