//! The keys that may hold a list of values, and so be axes of the grid.

use std::{collections::BTreeSet, sync::Arc};

use bp::{Activation, Algorithm, Batch, Init, MAX_HIDDEN_LAYERS, Parameter, Precision};
use features::{Extra, MOST_LAGS, Mode, Scale, Target};
use toml::Value;

use super::{
    document::{Document, bare},
    values::{Convert, choice, count, flag, number, text},
};
use crate::error::Result;

const MOST_EPOCHS: usize = 1_000_000_000;
const RULE_OF_THUMB: &str = "rule-of-thumb";

/// One value of one axis.
#[derive(Clone, Debug)]
pub(super) enum Setting {
    Target(Target),
    Lags(usize),
    Extra(Vec<Extra>),
    Scale(Scale),
    Mode(Mode),
    Hidden(Vec<usize>),
    /// `round(√(inputs + outputs))` hidden units, and this many more.
    RuleOfThumb(usize),
    Activation(Activation),
    Output(Activation),
    Init(Init),
    Hybrid(bool),
    Algorithm(Algorithm),
    Parameter(Parameter, f64),
    Batch(Batch),
    Epochs(usize),
    Goal(f64),
    Patience(usize),
    Precision(Precision),
}

impl Setting {
    /// How it is shown in tables.
    pub(super) fn label(&self) -> String {
        match self {
            Self::Target(target) => target.name().into(),
            Self::Extra(extras) if extras.is_empty() => "none".into(),
            Self::Extra(extras) => extras.iter().map(Extra::to_string).collect::<Vec<_>>().join(" + "),
            Self::Scale(scale) => scale.name().into(),
            Self::Mode(mode) => mode.name().into(),
            // Not "8-4", which a spreadsheet reads as a date.
            Self::Hidden(layers) => layers.iter().map(usize::to_string).collect::<Vec<_>>().join("x"),
            Self::RuleOfThumb(more) => format!("{RULE_OF_THUMB}+{more}"),
            Self::Activation(activation) | Self::Output(activation) => activation.name().into(),
            Self::Init(init) => init.name().into(),
            Self::Hybrid(hybrid) => hybrid.to_string(),
            Self::Algorithm(algorithm) => algorithm.name().into(),
            Self::Parameter(_, number) | Self::Goal(number) => match *number {
                0.0 | 1e-6..1e6 => number.to_string(),
                _ => format!("{number:e}"),
            },
            Self::Batch(Batch::Full) => "full".into(),
            Self::Lags(count)
            | Self::Batch(Batch::Samples(count))
            | Self::Epochs(count)
            | Self::Patience(count) => count.to_string(),
            Self::Precision(precision) => precision.name().into(),
        }
    }
}

/// A key with its values.
pub(super) struct Axis {
    pub(super) key: String,
    /// Whether it was written as a list, and so has a column in the tables.
    pub(super) is_swept: bool,
    /// The values for each listed algorithm, in their order; none if the algorithm has no use for the key.
    pub(super) values: Vec<Values>,
}

pub(super) type Values = Arc<[(Arc<str>, Setting)]>;

/// A key, its default under each algorithm that uses it, and how to read one of its values.
struct Key {
    name: String,
    default: Box<dyn Fn(Algorithm) -> Option<Value>>,
    convert: Box<dyn Convert<Setting>>,
}

fn key(
    name: &str,
    default: impl Fn(Algorithm) -> Option<Value> + 'static,
    convert: impl Fn(&Value) -> Result<Setting, String> + 'static,
) -> Key {
    Key { name: name.to_owned(), default: Box::new(default), convert: Box::new(convert) }
}

fn always(default: impl Into<Value>) -> impl Fn(Algorithm) -> Option<Value> {
    let default = default.into();
    move |_| Some(default.clone())
}

const ALGORITHM: &str = "training.algorithm";

fn keys() -> Vec<Key> {
    let parameters = Parameter::ALL.into_iter().map(|parameter| {
        let default = move |algorithm: Algorithm| algorithm.default_of(parameter).map(Value::from);
        key(&format!("training.{}", parameter.name()), default, move |value| {
            let number = number(value)?;
            parameter.check(number).map_err(|range| format!("a number that is {range}"))?;
            Ok(Setting::Parameter(parameter, number))
        })
    });
    let mut keys = vec![
        key("features.target", always("log-return"), |value| {
            choice(&Target::ALL, Target::name)(value).map(Setting::Target)
        }),
        key("features.lags", always(10), |value| count(1..=MOST_LAGS)(value).map(Setting::Lags)),
        key("features.extra", always(Value::Array(Vec::new())), extras),
        key("features.scale", always("zscore"), |value| {
            choice(&Scale::ALL, Scale::name)(value).map(Setting::Scale)
        }),
        key("forecast.mode", always("single-step"), |value| {
            choice(&Mode::ALL, Mode::name)(value).map(Setting::Mode)
        }),
        key("network.hidden", always(8), hidden),
        key("network.activation", always("sigmoid"), |value| activation(value).map(Setting::Activation)),
        key("network.output", always("linear"), |value| activation(value).map(Setting::Output)),
        key("network.init", always("nguyen-widrow"), |value| {
            choice(&Init::ALL, Init::name)(value).map(Setting::Init)
        }),
        key("network.hybrid", always(false), |value| flag(value).map(Setting::Hybrid)),
        key(ALGORITHM, always("bp"), |value| {
            choice(&Algorithm::ALL, Algorithm::name)(value).map(Setting::Algorithm)
        }),
    ];
    keys.extend(parameters);
    keys.extend([
        key("training.batch", default_batch, batch),
        key("training.epochs", always(200), |value| count(1..=MOST_EPOCHS)(value).map(Setting::Epochs)),
        key("training.goal", always(0), |value| {
            number(value)
                .ok()
                .filter(|goal| *goal >= 0.0)
                .map(Setting::Goal)
                .ok_or_else(|| "0 or more".into())
        }),
        key("training.patience", always(20), |value| count(0..=MOST_EPOCHS)(value).map(Setting::Patience)),
        key(
            "training.precision",
            |algorithm| Some(algorithm.default_precision().name().into()),
            |value| choice(&Precision::ALL, Precision::name)(value).map(Setting::Precision),
        ),
    ]);
    keys
}

pub(super) fn key_names() -> Vec<String> {
    keys().into_iter().map(|key| key.name).collect()
}

/// The listed algorithms, and every axis that one of them uses.
pub(super) fn read(document: &mut Document) -> Result<(Vec<Algorithm>, Vec<Axis>)> {
    let listed = document.entry(ALGORITHM).map_or_else(|| "bp".into(), |entry| entry.value.clone());
    let listed = split(ALGORITHM, &listed);
    let algorithms = listed
        .iter()
        .map(|value| document.convert(ALGORITHM, value, choice(&Algorithm::ALL, Algorithm::name)));
    let algorithms = algorithms.collect::<Result<Vec<_>>>()?;
    let mut axes = Vec::new();
    for key in keys() {
        axes.extend(match document.entry(&key.name).map(|entry| entry.value.clone()) {
            Some(value) => Some(key.as_written(document, &value, &algorithms)?),
            None => key.by_default(document, &algorithms)?,
        });
    }
    Ok((algorithms, axes))
}

impl Key {
    fn as_written(&self, document: &mut Document, value: &Value, algorithms: &[Algorithm]) -> Result<Axis> {
        let uses = |algorithm: &Algorithm| (self.default)(*algorithm).is_some();
        if !algorithms.is_empty() && !algorithms.iter().any(uses) {
            let names = |algorithms: &[Algorithm]| {
                algorithms.iter().map(|each| each.name()).collect::<Vec<_>>().join(", ")
            };
            let users: Vec<Algorithm> = Algorithm::ALL.into_iter().filter(uses).collect();
            return Err(document.place(&self.name).error(
                format!("`{}` is not used by {}", bare(&self.name), names(algorithms)),
                format!("remove it, or list an algorithm that uses it: {}", names(&users)),
            ));
        }
        document.record(&self.name, value);
        let values = self.values(document, value)?;
        let for_algorithm = |(position, algorithm)| match uses(algorithm) {
            true if self.name == ALGORITHM => values[position..=position].into(),
            true => values.clone(),
            false => Values::default(),
        };
        Ok(Axis {
            key: self.name.clone(),
            is_swept: values.len() > 1 || split(&self.name, value) != std::slice::from_ref(value),
            values: algorithms.iter().enumerate().map(for_algorithm).collect(),
        })
    }

    fn by_default(&self, document: &mut Document, algorithms: &[Algorithm]) -> Result<Option<Axis>> {
        let defaults: Vec<Option<Value>> =
            algorithms.iter().map(|&algorithm| (self.default)(algorithm)).collect();
        let Some(first) = defaults.iter().flatten().next() else { return Ok(None) };
        if defaults.iter().flatten().all(|default| default == first) {
            document.record(&self.name, first);
        } else {
            // No one value stands for defaults that differ, so the key stays out and a comment gives them.
            let each = defaults.iter().zip(algorithms);
            let each = each.filter_map(|(default, algorithm)| {
                Some(format!("{} for {}", default.as_ref()?, algorithm.name()))
            });
            document.record_line(
                &self.name,
                format!("# {}: {}", bare(&self.name), each.collect::<Vec<_>>().join(", ")),
            );
        }
        let values = defaults.iter().map(|default| {
            default.as_ref().map_or(Ok(Values::default()), |value| self.values(document, value))
        });
        Ok(Some(Axis { key: self.name.clone(), is_swept: false, values: values.collect::<Result<_>>()? }))
    }

    fn values(&self, document: &Document, value: &Value) -> Result<Values> {
        let settings: Vec<Setting> = if self.name == "network.hidden" && value.as_str() == Some(RULE_OF_THUMB)
        {
            (1..=10).map(Setting::RuleOfThumb).collect()
        } else {
            let listed = split(&self.name, value).iter();
            listed.map(|value| document.convert(&self.name, value, &self.convert)).collect::<Result<_>>()?
        };
        let values: Values = settings.into_iter().map(|setting| (setting.label().into(), setting)).collect();
        let (place, mut seen) = (document.place(&self.name), BTreeSet::new());
        if values.is_empty() {
            return Err(place.error(
                format!("`{}` lists no value", self.name),
                "list at least one, or leave the key out",
            ));
        }
        match values.iter().find(|(label, _)| !seen.insert(label)) {
            Some((label, _)) => {
                Err(place.error(format!("`{}` lists {label} twice", self.name), "list each value once"))
            }
            None => Ok(values.clone()),
        }
    }
}

/// The values of an axis. One value of `extra` is a list itself.
fn split<'a>(key: &str, value: &'a Value) -> &'a [Value] {
    match value {
        Value::Array(values) if key != "features.extra" || values.iter().any(Value::is_array) => values,
        _ => std::slice::from_ref(value),
    }
}

fn extras(value: &Value) -> Result<Setting, String> {
    let listed = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let extras = listed.iter().map(|value| text(value)?.parse()).collect::<Result<Vec<Extra>, String>>()?;
    if extras.iter().collect::<BTreeSet<_>>().len() < extras.len() {
        return Err("each input once".into());
    }
    Ok(Setting::Extra(extras))
}

fn hidden(value: &Value) -> Result<Setting, String> {
    let layers = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let sizes = layers.iter().map(count(1..=usize::MAX)).collect::<Result<Vec<_>, _>>().ok();
    sizes.filter(|sizes| (1..=MAX_HIDDEN_LAYERS).contains(&sizes.len())).map(Setting::Hidden).ok_or_else(|| {
        format!("1 or more units: 8, a list to try such as [4, 8], up to {MAX_HIDDEN_LAYERS} layers such as [[8, 4]], or \"{RULE_OF_THUMB}\"")
    })
}

pub(crate) fn activation(value: &Value) -> Result<Activation, String> {
    let matlab_name = value.as_str().and_then(|name| Activation::from_name(&name.to_lowercase()));
    matlab_name.map_or_else(|| choice(&Activation::ALL, Activation::name)(value), Ok)
}

fn default_batch(algorithm: Algorithm) -> Option<Value> {
    algorithm.default_batch().map(|batch| match batch {
        Batch::Samples(count) => (count as i64).into(),
        Batch::Full => "full".into(),
    })
}

fn batch(value: &Value) -> Result<Setting, String> {
    let full = choice(&[Batch::Full], |_| "full")(value);
    let batch = full.or_else(|_| count(1..=usize::MAX)(value).map(Batch::Samples));
    batch.map(Setting::Batch).map_err(|_| "1 or more samples for each update, or \"full\"".into())
}
