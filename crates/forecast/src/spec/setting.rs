//! The keys that a grid may vary, and their values.

use std::fmt;

use bp::{Activation, Algorithm, Batch, Init, Loss, Parameter, Precision, SearchParameter};
use features::{Components, Extra, Mode, Scale, Target};
use serde::{Deserialize, Serialize};

/// Something that a grid may vary. [`Setting`] says what each is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "they are those of `Setting`")]
pub enum Key {
    Target,
    Lags,
    Extra,
    Pca,
    Scale,
    Mode,
    Hidden,
    Activation,
    Output,
    Init,
    Search(SearchParameter),
    Hybrid,
    Algorithm,
    Parameter(Parameter),
    Batch,
    Shuffle,
    Loss,
    Epochs,
    Goal,
    Patience,
    Precision,
}

impl Key {
    /// Every key, in the order of the tables. In a grid, the last turns fastest.
    pub fn all() -> impl Iterator<Item = Self> {
        use Key::*;
        [Target, Lags, Extra, Pca, Scale, Mode, Hidden, Activation, Output, Init]
            .into_iter()
            .chain(SearchParameter::ALL.map(Search))
            .chain([Hybrid, Algorithm])
            .chain(bp::Parameter::ALL.map(Parameter))
            .chain([Batch, Shuffle, Loss, Epochs, Goal, Patience, Precision])
    }

    /// Its name in an experiment file, without the section.
    pub fn name(self) -> &'static str {
        self.section_and_name().1
    }

    /// Its name with the section: `features.lags`.
    pub fn path(self) -> String {
        let (section, name) = self.section_and_name();
        format!("{section}.{name}")
    }

    fn section_and_name(self) -> (&'static str, &'static str) {
        match self {
            Self::Target => ("features", "target"),
            Self::Lags => ("features", "lags"),
            Self::Extra => ("features", "extra"),
            Self::Pca => ("features", "pca"),
            Self::Scale => ("features", "scale"),
            Self::Mode => ("forecast", "mode"),
            Self::Hidden => ("network", "hidden"),
            Self::Activation => ("network", "activation"),
            Self::Output => ("network", "output"),
            Self::Init => ("network", "init"),
            Self::Search(parameter) => ("network", parameter.name()),
            Self::Hybrid => ("network", "hybrid"),
            Self::Algorithm => ("training", "algorithm"),
            Self::Parameter(parameter) => ("training", parameter.name()),
            Self::Batch => ("training", "batch"),
            Self::Shuffle => ("training", "shuffle"),
            Self::Loss => ("training", "loss"),
            Self::Epochs => ("training", "epochs"),
            Self::Goal => ("training", "goal"),
            Self::Patience => ("training", "patience"),
            Self::Precision => ("training", "precision"),
        }
    }

    /// Whether `algorithm` has a use for it.
    pub fn applies_to(self, algorithm: Algorithm) -> bool {
        match self {
            Self::Parameter(parameter) => algorithm.default_of(parameter).is_some(),
            Self::Batch | Self::Loss => algorithm.default_batch().is_some(),
            _ => true,
        }
    }

    /// Whether a start of this kind has a use for it.
    pub fn applies_after(self, init: Init) -> bool {
        !matches!(self, Self::Search(parameter) if init.default_of(parameter).is_none())
    }
}

/// One value of one key. `Display` gives the value as the tables have it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Setting {
    /// The form in which the series enters and leaves a network.
    Target(Target),
    /// How many past values are inputs.
    Lags(usize),
    /// The further inputs.
    Extra(Vec<Extra>),
    /// Which principal components take the place of the inputs.
    Pca(Components),
    /// How inputs and targets are scaled.
    Scale(Scale),
    /// How later steps are forecast.
    Mode(Mode),
    /// The units of each hidden layer.
    Hidden(Vec<usize>),
    /// One hidden layer of `round(√(inputs + outputs))` units, and this many more.
    RuleOfThumb(usize),
    /// Of the hidden units.
    Activation(Activation),
    /// The activation of the output units.
    Output(Activation),
    /// How starting weights are drawn, or searched for.
    Init(Init),
    /// One of that search's parameters, such as its population.
    Search(SearchParameter, f64),
    /// Whether a linear model is fitted first, and the network to its residuals.
    Hybrid(bool),
    /// The trainer.
    Algorithm(Algorithm),
    /// One of the trainer's parameters, such as the learning rate.
    Parameter(Parameter, f64),
    /// The rows behind each update.
    Batch(Batch),
    /// Whether the rows are learnt in one random order, and not in their own.
    Shuffle(bool),
    /// What training makes small.
    Loss(Loss),
    /// The most passes over the training rows.
    Epochs(usize),
    /// Stop at this training error; 0 for never.
    Goal(f64),
    /// Stop after so many epochs without a better validation error; 0 for never.
    Patience(usize),
    /// The arithmetic of training.
    Precision(Precision),
}

impl Setting {
    /// The key whose value it is.
    pub fn key(&self) -> Key {
        match self {
            Self::Target(_) => Key::Target,
            Self::Lags(_) => Key::Lags,
            Self::Extra(_) => Key::Extra,
            Self::Pca(_) => Key::Pca,
            Self::Scale(_) => Key::Scale,
            Self::Mode(_) => Key::Mode,
            Self::Hidden(_) | Self::RuleOfThumb(_) => Key::Hidden,
            Self::Activation(_) => Key::Activation,
            Self::Output(_) => Key::Output,
            Self::Init(_) => Key::Init,
            Self::Search(parameter, _) => Key::Search(*parameter),
            Self::Hybrid(_) => Key::Hybrid,
            Self::Algorithm(_) => Key::Algorithm,
            Self::Parameter(parameter, _) => Key::Parameter(*parameter),
            Self::Batch(_) => Key::Batch,
            Self::Shuffle(_) => Key::Shuffle,
            Self::Loss(_) => Key::Loss,
            Self::Epochs(_) => Key::Epochs,
            Self::Goal(_) => Key::Goal,
            Self::Patience(_) => Key::Patience,
            Self::Precision(_) => Key::Precision,
        }
    }

    /// The value, if it is true or false.
    pub fn flag(&self) -> Option<bool> {
        match self {
            Self::Hybrid(flag) | Self::Shuffle(flag) => Some(*flag),
            _ => None,
        }
    }

    /// The value, if it is a count of something.
    pub fn count(&self) -> Option<usize> {
        match self {
            Self::Hidden(layers) if layers.len() == 1 => Some(layers[0]),
            Self::Pca(keep) if keep.value().fract() == 0.0 => Some(keep.value() as usize),
            Self::Search(SearchParameter::Population | SearchParameter::Generations, count) => {
                Some(*count as usize)
            }
            Self::Lags(count)
            | Self::Batch(Batch::Samples(count))
            | Self::Epochs(count)
            | Self::Patience(count) => Some(*count),
            _ => None,
        }
    }

    /// The value, if it is a number of any kind.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Parameter(_, number) | Self::Search(_, number) | Self::Goal(number) => Some(*number),
            Self::Pca(keep) => Some(keep.value()),
            _ => self.count().map(|count| count as f64),
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::Target(target) => target.name().into(),
            Self::Extra(extras) if extras.is_empty() => "none".into(),
            Self::Extra(extras) => extras.iter().map(Extra::to_string).collect::<Vec<_>>().join(" + "),
            Self::Scale(scale) => scale.name().into(),
            Self::Mode(mode) => mode.name().into(),
            // Not "8-4", which a spreadsheet reads as a date.
            Self::Hidden(layers) => layers.iter().map(usize::to_string).collect::<Vec<_>>().join("x"),
            Self::RuleOfThumb(more) => format!("rule-of-thumb+{more}"),
            Self::Activation(activation) | Self::Output(activation) => activation.name().into(),
            Self::Init(init) => init.name().into(),
            Self::Hybrid(flag) | Self::Shuffle(flag) => flag.to_string(),
            Self::Loss(loss) => loss.name().into(),
            Self::Algorithm(algorithm) => algorithm.name().into(),
            Self::Pca(keep) => keep.value().to_string(),
            Self::Parameter(_, number) | Self::Search(_, number) | Self::Goal(number) => match *number {
                0.0 | 1e-6..1e6 => number.to_string(),
                _ => format!("{number:e}"),
            },
            Self::Batch(Batch::Full) => "full".into(),
            Self::Lags(count)
            | Self::Batch(Batch::Samples(count))
            | Self::Epochs(count)
            | Self::Patience(count) => count.to_string(),
            Self::Precision(precision) => precision.name().into(),
        })
    }
}

/// `hidden=8, learning_rate=0.01`.
pub fn labelled<'a>(settings: impl IntoIterator<Item = &'a Setting>) -> String {
    let pairs = settings.into_iter().map(|setting| format!("{}={setting}", setting.key().name()));
    pairs.collect::<Vec<_>>().join(", ")
}
