//! TOML values to typed ones. A failure says what was expected, to follow the word "give".

use std::ops::RangeInclusive;

use toml::Value;
use words::Language;

/// Converts one value, or says what it should have been.
pub(crate) trait Convert<T>: Fn(&Value) -> Result<T, String> {}

impl<T, F: Fn(&Value) -> Result<T, String>> Convert<T> for F {}

pub(crate) fn text(value: &Value) -> Result<String, String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        // A ticker such as 600519, or a year, is often typed without quotes.
        Value::Integer(number) => Ok(number.to_string()),
        _ => Err("text in quotes".into()),
    }
}

/// A list of texts, or one text with commas between them.
pub(crate) fn texts(value: &Value) -> Result<Vec<String>, String> {
    match value {
        Value::Array(values) => values.iter().map(text).collect(),
        _ => text(value).map(|text| text.split(',').map(|part| part.trim().to_owned()).collect()),
    }
    .map_err(|_| "a list of names in quotes".into())
}

pub(crate) fn flag(value: &Value) -> Result<bool, String> {
    value.as_bool().ok_or_else(|| "true or false".into())
}

pub(crate) fn number(value: &Value) -> Result<f64, String> {
    let number = value.as_float().or(value.as_integer().map(|whole| whole as f64));
    // Adding zero turns −0 into 0.
    number.filter(|number| number.is_finite()).map(|number| number + 0.0).ok_or_else(|| "a number".into())
}

pub(crate) fn count(range: RangeInclusive<usize>) -> impl Convert<usize> {
    move |value: &Value| {
        let whole = number(value).ok().filter(|number| number.fract() == 0.0 && *number >= 0.0);
        let count = whole.map(|number| number as usize).filter(|count| range.contains(count));
        count.ok_or_else(|| format!("a whole number from {} to {}", range.start(), range.end()))
    }
}

/// One of `choices`, by its name in any letter case.
pub(crate) fn choice<T: Copy>(choices: &[T], name: impl Fn(T) -> &'static str) -> impl Convert<T> {
    move |value: &Value| {
        let typed = value.as_str().unwrap_or_default().trim().to_lowercase().replace('_', "-");
        choices.iter().copied().find(|&choice| name(choice) == typed).ok_or_else(|| {
            let names: Vec<&str> = choices.iter().map(|&choice| name(choice)).collect();
            let guess =
                nearest(&typed, names.iter().copied()).map(|name| format!("; did you mean \"{name}\"?"));
            format!("one of \"{}\"{}", names.join("\", \""), guess.unwrap_or_default())
        })
    }
}

/// The candidate that `typed` most looks like, if it looks like any.
pub(crate) fn nearest<'a>(typed: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.to_lowercase().chars().take(64).collect();
    let scored = candidates.map(|candidate| (strsim::jaro_winkler(&typed, candidate), candidate));
    scored
        .filter(|(score, _)| *score > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

/// Our name for what MATLAB, or a thesis's script, calls so.
pub(crate) fn from_matlab(name: &str) -> &str {
    match name.to_lowercase().as_str() {
        "lr" => "learning_rate",
        "mc" => "momentum",
        "max_fail" => "patience",
        "trainfcn" => "algorithm",
        "hiddennum" => "hidden",
        "sizepop" => "population",
        "maxgen" => "generations",
        "pcross" => "crossover",
        "pmutation" => "mutation",
        _ => name,
    }
}

pub(crate) fn language(value: &Value) -> Result<Language, String> {
    choice(&[Language::English, Language::Chinese], |language| language.pick("en", "zh"))(value)
}

pub(crate) fn seed(value: &Value) -> Result<u64, String> {
    value
        .as_integer()
        .and_then(|seed| u64::try_from(seed).ok())
        .ok_or_else(|| "a whole number, 0 or more".into())
}
