//! The steps set out for a terminal, or as a Markdown handout.

use std::{collections::BTreeSet, iter::zip};

use bp::{Parameter, Stop, Trained};
use report::{Cell, Table};
use words::counted;

use super::{
    Example,
    step::{Line, Step},
    working::{definition, listed, rounded},
};

/// Equations (1) to (8) of `docs/backpropagation.md`.
const EQUATIONS: [&str; 8] = [
    "Net input: Iⱼ = Σᵢ Wᵢⱼ Oᵢ + bⱼ",
    "Output: Oⱼ = f(Iⱼ)",
    "Error: E = ½ Σₖ (dₖ − Oₖ)²",
    "Output delta: δₖ = −(dₖ − Oₖ) f′(Iₖ)",
    "Hidden delta: δⱼ = f′(Iⱼ) Σₘ δₘ Wⱼₘ",
    "Gradient: ∂E/∂Wᵢⱼ = δⱼ Oᵢ, and a bias has the input 1",
    "New weight: W + ΔW, where ΔW = −η ∂E/∂W",
    "New weight: W + ΔW(t), where ΔW(t) = −η ∂E/∂W + α ΔW(t − 1)",
];
const MOST_SAMPLES_SHOWN: usize = 32;

/// Each part after the introduction starts with an empty line.
pub(super) struct Page<'a> {
    example: &'a Example,
    is_markdown: bool,
    digits: usize,
}

impl<'a> Page<'a> {
    pub(super) fn new(example: &'a Example, is_markdown: bool, digits: usize) -> Self {
        Self { example, is_markdown, digits }
    }

    pub(super) fn introduction(&self) -> String {
        let job = &self.example.job;
        let architecture = job.start.architecture();
        let units = |first: usize, count: usize| match count {
            1 => first.to_string(),
            _ => format!("{first} to {}", first + count - 1),
        };
        let mut layers = Table::new(["Layer", "Units", "Activation"]);
        layers.push(["input".into(), units(1, architecture.inputs).into(), "none".into()]);
        let mut first = architecture.inputs + 1;
        for (position, layer) in architecture.layers().enumerate() {
            let name = if position < architecture.hidden.len() { "hidden" } else { "output" };
            let activation = format!("{}: {}", layer.activation.name(), definition(layer.activation));
            layers.push([name.into(), units(first, layer.units).into(), activation.into()]);
            first += layer.units;
        }
        let setting = |parameter| job.training.get(parameter).unwrap_or(0.0);
        let momentum = Some(setting(Parameter::Momentum)).filter(|momentum| *momentum > 0.0);
        let notation = format!(
            "The learning rate is η = {}{}. Wi,j is the weight from unit i to unit j.\n\
             The bias b is added, so it is minus the threshold θ. d is a target.\n\
             \"By hand\" follows the equations; burn is given (1) to (3) and derives the rest.\n",
            rounded(setting(Parameter::LearningRate)),
            momentum
                .map(|momentum| format!(" and the momentum α = {}", rounded(momentum)))
                .unwrap_or_default(),
        );
        [self.heading(1, &self.title()), self.table(&layers), notation].join("\n")
    }

    pub(super) fn step(&self, number: usize, step: &Step) -> String {
        let (input, target) = (listed(step.input), listed(step.target));
        let heading = format!("Step {number}: sample {}, with O = ({input}) and d = ({target})", step.sample);
        let mut parts = vec![String::new(), self.heading(2, &heading)];
        for (name, lines) in &step.stages {
            parts.extend([self.heading(3, name), self.equations(lines), self.lines(lines)]);
        }
        let count: usize = step.stages.iter().map(|(_, lines)| lines.len()).sum();
        parts.extend(match (step.agreement(), &step.failure) {
            (_, Some(_)) => None,
            (Some(gap), None) => {
                Some(format!("burn agrees on all {count} numbers; the largest gap is {gap:.1e}."))
            }
            (None, None) => Some(
                "The columns differ, but only because rounding is magnified here, as on a ReLU's kink.\n\
                 Away from that point the gradients agree."
                    .into(),
            ),
        });
        parts.join("\n")
    }

    /// What the network has learnt by the end of training.
    pub(super) fn outcome(&self, trained: &Trained) -> String {
        let (samples, start) = (&self.example.samples, &self.example.job.start);
        let mut table = Table::new(["Inputs", "Target", "Output at the start", "Output at the end"]);
        let targets = samples.targets().chunks(samples.output_count());
        for (input, target) in
            zip(samples.inputs().chunks(samples.input_count()), targets).take(MOST_SAMPLES_SHOWN)
        {
            let row = [input, target, &start.simulate(input), &trained.network.simulate(input)];
            table.push(row.map(|values| listed(values).into()));
        }
        let mut remarks = match trained.stop {
            Stop::Diverged => "Training then diverged: use a smaller learning rate.".to_owned(),
            _ => format!("The mean squared error is {}.", rounded(trained.train_mse)),
        };
        if samples.len() > MOST_SAMPLES_SHOWN {
            remarks += &format!(" The first {MOST_SAMPLES_SHOWN} of {} samples are shown.", samples.len());
        }
        let heading = self.heading(2, &format!("After {}", counted(trained.epochs, "epoch")));
        [String::new(), heading, self.table(&table), remarks].join("\n")
    }

    fn title(&self) -> String {
        let title = report::printable(&self.example.title);
        if self.is_markdown { report::markdown_text(&title) } else { title }
    }

    fn heading(&self, level: usize, text: &str) -> String {
        match (self.is_markdown, level) {
            (true, _) => format!("{} {text}\n", "#".repeat(level)),
            (false, 2) => format!("{text}\n{}\n", "=".repeat(text.chars().count())),
            (false, 1) => format!("{text}\n"),
            (false, _) => text.to_owned(),
        }
    }

    fn equations(&self, lines: &[Line]) -> String {
        let used: BTreeSet<usize> = lines.iter().map(|line| line.equation).collect();
        let bullet = if self.is_markdown { "-" } else { " " };
        used.into_iter().map(|number| format!("{bullet} ({number}) {}\n", EQUATIONS[number - 1])).collect()
    }

    fn lines(&self, lines: &[Line]) -> String {
        let mut table = Table::new(["Eq.", "Value", "Working", "By hand", "burn"]);
        for Line { equation, symbol, working, values } in lines {
            let texts = [format!("({equation})"), symbol.clone(), working.clone()].map(Cell::from);
            table.push(texts.into_iter().chain(values.map(|value| Cell::Fixed(value, self.digits))));
        }
        self.table(&table)
    }

    fn table(&self, table: &Table) -> String {
        if self.is_markdown { table.markdown() } else { table.plain() }
    }
}
