//! One point of a grid, and the defaults.

use std::sync::Arc;

use bp::{Activation, Algorithm, Architecture, Init, Training};
use features::{Features, Framing, Mode, Scale, Target};

use super::{
    limits,
    setting::{Key, Setting},
};
use crate::error::Refusal;

/// How rows become a network's samples. Configurations with one recipe learn from the same numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Recipe {
    /// Of the inputs and targets.
    pub scale: Scale,
    /// Whether the network is fitted to the residuals of a linear model.
    pub hybrid: bool,
    /// The output layer's activation, whose range the targets must fit.
    pub output: Activation,
    /// Whether the training rows are put in a random order.
    pub shuffle: bool,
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
    /// How starting weights are drawn.
    pub init: Init,
    /// The trainer and its settings.
    pub training: Training,
}

impl Config {
    /// The trainer of a grid that names none.
    pub const ALGORITHM: Algorithm = Algorithm::Bp;

    /// Every key at its default.
    pub fn new(algorithm: Algorithm) -> Self {
        let mut training = Training::new(algorithm);
        (training.epochs, training.patience) = (200, 20);
        let (target, mode) = (Target::LogReturn, Mode::SingleStep);
        Self {
            features: Features { target, lags: 10, extra: Vec::new(), mode, steps: 1, framing: None }.into(),
            recipe: Recipe {
                scale: Scale::Zscore,
                hybrid: false,
                output: Activation::Linear,
                shuffle: false,
            },
            hidden: vec![8],
            activation: Activation::Sigmoid,
            init: Init::NguyenWidrow,
            training,
        }
    }

    /// The defaults that follow from other settings. Unshuffled, a pooled network would end on its last symbol.
    pub fn implied(horizon: usize, pooled: bool) -> [Setting; 2] {
        [Setting::Mode(if horizon > 1 { Mode::Rolling } else { Mode::SingleStep }), Setting::Shuffle(pooled)]
    }

    /// Its value of `key`; none if its algorithm has no use for that.
    pub fn setting(&self, key: Key) -> Option<Setting> {
        let Self { features, recipe, training, .. } = self;
        let setting = match key {
            Key::Target => Setting::Target(features.target),
            Key::Lags => Setting::Lags(features.lags),
            Key::Extra => Setting::Extra(features.extra.clone()),
            Key::Scale => Setting::Scale(recipe.scale),
            Key::Mode => Setting::Mode(features.mode),
            Key::Hidden => Setting::Hidden(self.hidden.clone()),
            Key::Activation => Setting::Activation(self.activation),
            Key::Output => Setting::Output(recipe.output),
            Key::Init => Setting::Init(self.init),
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

    /// Its network between so many inputs and outputs.
    pub fn architecture(&self, (inputs, outputs): (usize, usize)) -> Architecture {
        Architecture::new(inputs, &self.hidden, outputs).with_activations(self.activation, self.recipe.output)
    }

    /// Whether its forecasts stay near the range of its training rows: a plain network on levels.
    pub(crate) fn is_bounded(&self) -> bool {
        !self.features.target.is_change() && self.features.framing.is_none() && !self.recipe.hybrid
    }

    /// Settings come in the order of their keys, so that the inputs are known before the rule of thumb.
    pub(super) fn apply(
        &mut self,
        setting: &Setting,
        horizon: usize,
        shape: &dyn Fn(&Features) -> (usize, usize),
    ) -> Result<(), Refusal> {
        let (features, training) = (Arc::make_mut(&mut self.features), &mut self.training);
        match *setting {
            Setting::Target(target) => features.target = target,
            Setting::Lags(lags) => features.lags = lags,
            Setting::Extra(ref extra) => features.extra = extra.clone(),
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
                self.hidden = vec![more.saturating_add(((inputs + outputs) as f64).sqrt().round() as usize)];
            }
            Setting::Activation(activation) => self.activation = activation,
            Setting::Output(output) => self.recipe.output = output,
            Setting::Init(init) => self.init = init,
            Setting::Hybrid(hybrid) => self.recipe.hybrid = hybrid,
            Setting::Algorithm(_) => {}
            Setting::Parameter(parameter, value) => {
                let refusal = |error| Refusal::new(setting.key().path(), error, "give another value");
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
