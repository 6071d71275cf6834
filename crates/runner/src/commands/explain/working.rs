//! Arithmetic written out as on a blackboard, with four digits to a number.

use bp::Activation;
use words::Language;

/// A longer list keeps its first terms and its last.
const MOST_TERMS: usize = 6;

pub(super) fn rounded(value: f64) -> String {
    let value = format!("{value:.3e}").parse().unwrap_or(value) + 0.0;
    format!("{value:?}").trim_end_matches(".0").replace('-', "−")
}

/// In brackets if it is negative, to stand after an operator.
pub(super) fn operand(value: f64) -> String {
    if value < 0.0 { format!("({})", rounded(value)) } else { rounded(value) }
}

pub(super) fn product(a: f64, b: f64) -> String {
    format!("{} × {}", operand(a), operand(b))
}

pub(super) fn difference(a: f64, b: f64) -> String {
    format!("({} − {})", rounded(a), operand(b))
}

/// In brackets if there are several terms, to stand as a factor.
pub(super) fn bracketed_sum(terms: Vec<String>) -> String {
    if terms.len() > 1 { format!("[{}]", joined(terms, " + ")) } else { terms.concat() }
}

pub(super) fn joined(mut terms: Vec<String>, separator: &str) -> String {
    if terms.len() > MOST_TERMS {
        terms.splice(MOST_TERMS - 2..terms.len() - 1, ["…".to_owned()]);
    }
    terms.join(separator)
}

pub(super) fn listed(values: &[f64]) -> String {
    joined(values.iter().copied().map(rounded).collect(), ", ")
}

/// `f(I)`.
pub(super) fn output(activation: Activation, net_input: f64) -> String {
    match activation {
        Activation::Sigmoid => format!("1 / (1 + exp({}))", rounded(-net_input)),
        Activation::Tanh => format!("tanh({})", rounded(net_input)),
        Activation::Relu => format!("max(0, {})", rounded(net_input)),
        Activation::Linear => rounded(net_input),
    }
}

/// `f′(I)`, from the unit's output.
pub(super) fn slope(activation: Activation, output: f64) -> String {
    match activation {
        Activation::Sigmoid => format!("{} × {}", rounded(output), difference(1.0, output)),
        Activation::Tanh => format!("(1 − {}²)", operand(output)),
        Activation::Relu | Activation::Linear => rounded(activation.slope(output)),
    }
}

/// `f` and `f′` in symbols.
pub(super) fn definition(activation: Activation, language: Language) -> &'static str {
    match activation {
        Activation::Sigmoid => "f(I) = 1 / (1 + exp(−I)), f′ = O (1 − O)",
        Activation::Tanh => "f(I) = tanh(I), f′ = 1 − O²",
        Activation::Relu => language.pick(
            "f(I) = max(0, I), f′ = 1 above 0 and else 0",
            "f(I) = max(0, I)，I > 0 时 f′ = 1，否则为 0",
        ),
        Activation::Linear => "f(I) = I, f′ = 1",
    }
}
