//! One update as lines of working. Units are numbered straight through, from the first input.

use std::iter::{once, zip};

use autodiff::{Burn, TOLERANCE, check_gradient};
use bp::{
    Layer, Network, Parameter, Samples,
    plain::{self, Trace},
};

use super::{
    Example,
    working::{self, bracketed_sum, difference, joined, operand, product, rounded},
};

/// One number, and how it is reached.
pub(super) struct Line {
    /// Its number in `docs/backpropagation.md`.
    pub(super) equation: usize,
    pub(super) symbol: String,
    pub(super) working: String,
    /// By hand, then by burn.
    pub(super) values: [f64; 2],
}

pub(super) struct Step<'a> {
    /// Counted from 1.
    pub(super) sample: usize,
    pub(super) input: &'a [f64],
    pub(super) target: &'a [f64],
    /// Each stage's name and lines.
    pub(super) stages: [(&'static str, Vec<Line>); 4],
    /// Why no more steps can follow, and what to do.
    pub(super) failure: Option<(String, &'static str)>,
}

impl Step<'_> {
    /// The largest gap between the two values of a line, if all are within the tolerance.
    pub(super) fn agreement(&self) -> Option<f64> {
        let gap = |&Line { values: [hand, burn], .. }: &Line| {
            Some((hand - burn).abs()).filter(|gap| gap / hand.abs().max(1.0) <= TOLERANCE)
        };
        self.stages.iter().flat_map(|(_, lines)| lines).try_fold(0.0, |most, line| Some(gap(line)?.max(most)))
    }
}

/// The network between steps.
pub(super) struct Learner<'a> {
    example: &'a Example,
    network: Network,
    /// The last `ΔW`; none before the first step.
    changes: Option<Vec<f64>>,
    steps: usize,
}

impl<'a> Learner<'a> {
    pub(super) fn new(example: &'a Example) -> Self {
        Self { example, network: example.job.start.clone(), changes: None, steps: 0 }
    }

    /// Learns from the next sample.
    pub(super) fn step(&mut self) -> Step<'a> {
        let samples = &self.example.samples;
        let row = self.steps % samples.len();
        let input = &samples.inputs()[row * samples.input_count()..][..samples.input_count()];
        let target = &samples.targets()[row * samples.output_count()..][..samples.output_count()];
        let network = &self.network;
        let traces = [plain::trace(network, input, target), Burn.trace(network, input, target)];
        let pass = Pass { network, input, target, traces };
        let (update, changes) = self.update(&pass);
        let next =
            Network::new(network.architecture().clone(), update.iter().map(|line| line.values[0]).collect());
        let language = self.example.language;
        let stages = [
            (language.pick("Forward pass", "前向传播"), pass.forward()),
            (language.pick("Backward pass", "反向传播"), pass.backward()),
            (language.pick("Gradient", "梯度"), pass.gradient()),
            (language.pick("Update", "权值更新"), update),
        ];
        let failure = match next {
            Ok(next) if pass.traces[0].error.is_finite() => {
                let fault = pass.fault().map(|fault| (fault, "do not trust this build's results"));
                (self.network, self.changes, self.steps) = (next, Some(changes), self.steps + 1);
                fault
            }
            _ => Some(("the numbers overflow".into(), "use a smaller learning rate, inputs or weights")),
        };
        Step { sample: row + 1, input, target, stages, failure }
    }

    /// Equations (7) and (8): the new weights, and their changes.
    fn update(&self, pass: &Pass) -> (Vec<Line>, Vec<f64>) {
        let setting = |parameter| self.example.job.training.get(parameter).unwrap_or(0.0);
        let (rate, momentum) = (setting(Parameter::LearningRate), setting(Parameter::Momentum));
        let line = |(index, (symbol, _, _)): (usize, (String, f64, f64))| {
            let (weight, slopes) = (self.network.weights()[index], pass.both(|trace| trace.gradient[index]));
            let last = self.changes.as_ref().filter(|_| momentum > 0.0).map(|changes| changes[index]);
            let changes = slopes.map(|slope| -rate * slope + momentum * last.unwrap_or(0.0));
            let carried = last.map(|last| format!(" + {}", product(momentum, last))).unwrap_or_default();
            let working = format!("{} − {}{carried}", rounded(weight), product(rate, slopes[0]));
            let equation = if last.is_some() { 8 } else { 7 };
            (Line { equation, symbol, working, values: changes.map(|change| weight + change) }, changes[0])
        };
        pass.weights().into_iter().enumerate().map(line).unzip()
    }
}

/// One sample through the network and back.
struct Pass<'a> {
    network: &'a Network,
    input: &'a [f64],
    target: &'a [f64],
    /// By hand, then by burn.
    traces: [Trace; 2],
}

/// One unit of a [`Pass`].
struct Unit<'a> {
    number: usize,
    /// Its layer's position, and its own within that layer.
    at: (usize, usize),
    layer: Layer,
    /// Its weights, then its bias.
    weights: &'a [f64],
    inputs: &'a [f64],
}

impl Pass<'_> {
    fn both(&self, value: impl Fn(&Trace) -> f64) -> [f64; 2] {
        self.traces.each_ref().map(value)
    }

    fn units(&self) -> Vec<Unit<'_>> {
        let feeds = once(self.input).chain(self.traces[0].layers.iter().map(|layer| &layer.outputs[..]));
        let mut units = Vec::new();
        for (position, (layer, inputs)) in zip(self.network.architecture().layers(), feeds).enumerate() {
            let weights = self.network.weights()[layer.weights()].chunks_exact(layer.weights_per_unit());
            for (index, weights) in weights.enumerate() {
                let number = self.input.len() + units.len() + 1;
                units.push(Unit { number, at: (position, index), layer, weights, inputs });
            }
        }
        units
    }

    /// Each weight's symbol, its unit's delta, and the value that it multiplies.
    fn weights(&self) -> Vec<(String, f64, f64)> {
        let mut weights = Vec::new();
        for Unit { number, at: (layer, index), inputs, .. } in self.units() {
            let delta = self.traces[0].layers[layer].deltas[index];
            let sources = zip(number - index - inputs.len().., inputs);
            weights.extend(sources.map(|(source, &input)| (format!("W{source},{number}"), delta, input)));
            weights.push((format!("b{number}"), delta, 1.0));
        }
        weights
    }

    /// Equations (1) to (3).
    fn forward(&self) -> Vec<Line> {
        let mut lines = Vec::new();
        for Unit { number, at: (position, index), layer, weights, inputs } in self.units() {
            let terms = zip(weights, inputs).map(|(&weight, &input)| product(weight, input));
            let working = joined(terms.chain([operand(weights[layer.inputs])]).collect(), " + ");
            let net_inputs = self.both(|trace| trace.layers[position].net_inputs[index]);
            lines.push(Line { equation: 1, symbol: format!("I{number}"), working, values: net_inputs });
            let working = working::output(layer.activation, net_inputs[0]);
            let values = self.both(|trace| trace.layers[position].outputs[index]);
            lines.push(Line { equation: 2, symbol: format!("O{number}"), working, values });
        }
        let outputs = &self.traces[0].layers[self.network.architecture().hidden.len()].outputs;
        let squares = zip(self.target, outputs).map(|(&target, &output)| difference(target, output) + "²");
        let working = format!("½ × {}", bracketed_sum(squares.collect()));
        lines.push(Line { equation: 3, symbol: "E".into(), working, values: self.both(|trace| trace.error) });
        lines
    }

    /// Equations (4) and (5).
    fn backward(&self) -> Vec<Line> {
        let (units, hand) = (self.units(), &self.traces[0].layers);
        let layers: Vec<&[Unit]> = units.chunk_by(|a, b| a.at.0 == b.at.0).collect();
        let line = |&Unit { number, at: (position, index), layer, .. }: &Unit| {
            let output = hand[position].outputs[index];
            let slope = working::slope(layer.activation, output);
            let (equation, working) = match layers.get(position + 1) {
                None => (4, format!("−{} × {slope}", difference(self.target[index], output))),
                Some(next) => {
                    let terms = zip(&hand[position + 1].deltas, *next);
                    let terms = terms.map(|(&delta, unit)| product(delta, unit.weights[index]));
                    (5, format!("{slope} × {}", bracketed_sum(terms.collect())))
                }
            };
            let values = self.both(|trace| trace.layers[position].deltas[index]);
            Line { equation, symbol: format!("δ{number}"), working, values }
        };
        layers.iter().rev().copied().flatten().map(line).collect()
    }

    /// Equation (6).
    fn gradient(&self) -> Vec<Line> {
        let line = |(index, (symbol, delta, input))| Line {
            equation: 6,
            symbol: format!("∂E/∂{symbol}"),
            working: product(delta, input),
            values: self.both(|trace| trace.gradient[index]),
        };
        self.weights().into_iter().enumerate().map(line).collect()
    }

    fn fault(&self) -> Option<String> {
        let sample = Samples::new(self.input.into(), self.target.into(), self.input.len(), self.target.len());
        let by_hand =
            |network: &Network, rows: &Samples| plain::gradient(network, rows.inputs(), rows.targets()).1;
        let checked = check_gradient(self.network, &sample.expect("it is a row of the example"), by_hand);
        checked.err().map(|fault| fault.to_string())
    }
}
