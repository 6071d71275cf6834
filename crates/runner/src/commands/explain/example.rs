//! An example file: samples typed in, a small network, and perhaps its weights.

use std::iter::zip;

use bp::{Algorithm, Architecture, Init, Job, Network, Parameter, Precision, Samples, Search, Training};
use forecast::Worked;
use toml::Value;
use words::{Language, say};

use crate::{
    error::Result,
    experiment::{
        Document,
        axes::activation,
        values::{choice, count, language, number, seed, text},
    },
    saved::SavedModel,
};

const WEIGHTS: &str = "network.weights";
const BIASES: &str = "network.biases";
const HIDDEN: &str = "network.hidden";
const EPOCHS: &str = "training.epochs";
const RATE: &str = "training.learning_rate";
const MOMENTUM: &str = "training.momentum";
const LANGUAGE: &str = "report.language";
const KEYS: [&str; 14] = [
    "title",
    "seed",
    "inputs",
    "targets",
    HIDDEN,
    "network.activation",
    "network.output",
    "network.init",
    WEIGHTS,
    BIASES,
    RATE,
    MOMENTUM,
    EPOCHS,
    LANGUAGE,
];
const MOST_EPOCHS: usize = 10_000_000;

/// Standard BP, a sample at a time and in `f64`, on unscaled samples.
pub(crate) struct Example {
    pub(crate) title: String,
    pub(crate) job: Job,
    pub(crate) samples: Samples,
    /// Whether the file asks for a number of epochs.
    pub(super) has_epochs: bool,
    pub(super) language: Language,
    /// Where its one sample is a row of some data.
    pub(super) row: Option<Worked>,
}

/// Whether this is an example, and not an experiment.
pub(crate) fn is_example(document: &Document) -> bool {
    let has = |key| document.entry(key).is_some();
    (has("inputs") || has("targets")) && !has("data.source")
}

impl Example {
    pub(crate) fn read(document: &mut Document) -> Result<Self> {
        document.allow_only(&KEYS)?;
        let (samples, training) = (samples(document)?, training(document)?);
        let language = document.read(LANGUAGE, "en", language)?;
        Ok(Self {
            title: document.read(
                "title",
                language.pick("Back-propagation, step by step", "逐步演示误差反向传播"),
                text,
            )?,
            job: Job { start: network(document, &samples, &training)?, training },
            has_epochs: document.entry(EPOCHS).is_some(),
            samples,
            language,
            row: None,
        })
    }

    /// A saved model's first network, on the last row of the data that `document` describes.
    pub(super) fn of_model(model: &SavedModel, mut document: Document, is_given: bool) -> Result<Self> {
        let (training, language) = (training(&mut document)?, document.read(LANGUAGE, "en", language)?);
        [RATE, MOMENTUM, LANGUAGE].into_iter().for_each(|key| document.remove(key));
        let (symbol, row) = model.work_through(document, is_given)?;
        let [origin, date] = row.dates;
        Ok(Self {
            title: say!(
                language,
                "{symbol}: from {origin} to {date}, through the model's first network",
                "{symbol}：模型的第一个网络如何由 {origin} 预测 {date}"
            ),
            job: Job { start: row.network.clone(), training },
            samples: row.sample.clone(),
            has_epochs: false,
            language,
            row: Some(row),
        })
    }
}

/// A list of numbers, or of lists of numbers.
enum Numbers {
    Flat(Vec<f64>),
    Rows(Vec<Vec<f64>>),
}

impl Numbers {
    fn read(document: &mut Document, key: &str) -> Result<Self> {
        let convert = |value: &Value| {
            let flat = || numbers(value).or(number(value).ok().map(|alone| vec![alone])).map(Self::Flat);
            let expected = "numbers for one sample, such as [1, 0], or a list of such samples";
            flat().or_else(|| rows(value).map(Self::Rows)).ok_or_else(|| expected.to_owned())
        };
        let help = "give both `inputs` and `targets` at the top, as in inputs = [[0, 1]] and targets = [[1]]";
        document
            .optional(key, convert)?
            .ok_or_else(|| document.place(key).error(format!("`{key}` is missing"), help))
    }

    /// A flat list is one sample, unless the other list has several: then it has a number for each.
    fn into_rows(self, other_samples: usize) -> Vec<Vec<f64>> {
        match self {
            Self::Rows(rows) => rows,
            Self::Flat(values) if other_samples == 1 => vec![values],
            Self::Flat(values) => values.into_iter().map(|value| vec![value]).collect(),
        }
    }

    fn samples(&self) -> usize {
        if let Self::Rows(rows) = self { rows.len() } else { 1 }
    }
}

/// A list of one or more items.
fn list<T>(value: &Value, item: impl Fn(&Value) -> Option<T>) -> Option<Vec<T>> {
    value.as_array().filter(|items| !items.is_empty())?.iter().map(item).collect()
}

fn numbers(value: &Value) -> Option<Vec<f64>> {
    list(value, |value| number(value).ok())
}

fn rows(value: &Value) -> Option<Vec<Vec<f64>>> {
    list(value, numbers)
}

fn samples(document: &mut Document) -> Result<Samples> {
    let (inputs, targets) = (Numbers::read(document, "inputs")?, Numbers::read(document, "targets")?);
    let counts = (inputs.samples(), targets.samples());
    let (inputs, targets) = (inputs.into_rows(counts.1), targets.into_rows(counts.0));
    if inputs.len() != targets.len() {
        let cause =
            format!("the samples number {} in `inputs` and {} in `targets`", inputs.len(), targets.len());
        return Err(document.place("targets").error(cause, "give each sample its targets"));
    }
    for (key, rows) in [("inputs", &inputs), ("targets", &targets)] {
        if let Some(odd) = rows.iter().position(|row| row.len() != rows[0].len()) {
            let (first, length) = (rows[0].len(), rows[odd].len());
            let cause = format!("the {key} number {first} in sample 1 and {length} in sample {}", odd + 1);
            return Err(document
                .place(key)
                .error(cause, format!("give every sample the same number of {key}")));
        }
    }
    let samples = Samples::new(inputs.concat(), targets.concat(), inputs[0].len(), targets[0].len());
    Ok(samples.expect("the rows are whole and finite"))
}

fn training(document: &mut Document) -> Result<Training> {
    let mut training = Training::new(Algorithm::Bp);
    for (parameter, default) in [(Parameter::LearningRate, 0.1), (Parameter::Momentum, 0.0)] {
        let convert = |value: &Value| {
            training
                .clone()
                .with(parameter, number(value)?)
                .map_err(|error| format!("another number: {error}"))
        };
        training = document.read(&format!("training.{parameter}"), default, convert)?;
    }
    training.epochs = document.read(EPOCHS, 100, count(1..=MOST_EPOCHS))?;
    training.precision = Precision::F64;
    Ok(training)
}

/// One number, or one for each layer; `[[3, 2]]` too, as experiments write it.
fn hidden(value: &Value) -> Result<Vec<usize>, String> {
    match value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
        [inner @ Value::Array(_)] => hidden(inner),
        layers => layers
            .iter()
            .map(count(1..=bp::MAX_WEIGHTS))
            .collect::<Result<_, _>>()
            .map_err(|_| "the hidden units: 2, or [3, 2] for two layers, or [] for none".to_owned()),
    }
}

fn network(document: &mut Document, samples: &Samples, training: &Training) -> Result<Network> {
    let weights = document.optional(WEIGHTS, |value: &Value| {
        let expected =
            "a list of layers, each a list of units, each a list of weights: [[[1, 2], [3, 4]], [[5, 6]]]";
        list(value, rows).ok_or_else(|| expected.to_owned())
    })?;
    let biases = document.optional(BIASES, |value: &Value| {
        rows(value)
            .ok_or_else(|| "a list of layers, each with a bias for each unit: [[1, 2], [3]]".to_owned())
    })?;
    let typed = [(WEIGHTS, weights.as_deref().map(lengths)), (BIASES, biases.as_deref().map(lengths))];
    let implied = typed.iter().find_map(|(_, units)| Some(units.as_ref()?.split_last()?.1.to_vec()));
    let architecture = Architecture {
        inputs: samples.input_count(),
        hidden: document.optional(HIDDEN, hidden)?.or(implied).unwrap_or_else(|| vec![2]),
        outputs: samples.output_count(),
        activation: document.read("network.activation", "sigmoid", activation)?,
        output: document.read("network.output", "linear", activation)?,
    };
    bp::check(&architecture, training)
        .map_err(|error| document.place(HIDDEN).error(error, "use a smaller network"))?;
    let needed: Vec<usize> = architecture.layers().map(|layer| layer.units).collect();
    for (key, units) in typed {
        if let Some(units) = units.filter(|units| *units != needed) {
            let cause = format!("`{key}` has layers of {units:?} units, but the network's have {needed:?}");
            let help = "list the hidden layers, then the output layer with a unit for each target";
            return Err(document.place(key).error(cause, help));
        }
    }
    let drawn = Vec::from_iter(Init::ALL.into_iter().filter(|&init| Search::new(init).evaluations() == 0.0));
    let init = document.read("network.init", "nguyen-widrow", choice(&drawn, Init::name))?;
    let mut values =
        Network::random(&architecture, init, samples, document.read("seed", 1, seed)?, 0).weights().to_vec();
    for (at, layer) in architecture.layers().enumerate() {
        for (unit, values) in zip(0.., values[layer.weights()].chunks_exact_mut(layer.weights_per_unit())) {
            if let Some(typed) = weights.as_ref().map(|weights| &weights[at][unit]) {
                if typed.len() != layer.inputs {
                    let (unit, at, length) = (unit + 1, at + 1, typed.len());
                    let cause =
                        format!("unit {unit} of layer {at} needs {} weights, not {length}", layer.inputs);
                    let help = "give it a weight for each value that feeds it; its bias goes in `biases`";
                    return Err(document.place(WEIGHTS).error(cause, help));
                }
                values.copy_from_slice(&[typed, &[0.0][..]].concat());
            }
            if let Some(biases) = &biases {
                values[layer.inputs] = biases[at][unit];
            }
        }
    }
    Network::new(architecture, values)
        .map_err(|error| document.place("inputs").error(error, "use smaller inputs"))
}

fn lengths<T>(lists: &[Vec<T>]) -> Vec<usize> {
    lists.iter().map(Vec::len).collect()
}
