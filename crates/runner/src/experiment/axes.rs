//! The keys that may hold a list of values, and so be axes of the grid.

use bp::{MAX_HIDDEN_LAYERS, Search};
use forecast::{
    Activation, Algorithm, Batch, Components, Config, Extra, Grid, Init, Key, Loss, Mode, Precision, Scale,
    Setting, Target, limits,
};
use toml::Value;

use super::{
    document::Document,
    values::{choice, count, flag, number, text},
};
use crate::error::Result;

const RULE_OF_THUMB: &str = "rule-of-thumb";

/// Every value that the document lists, and the keys that it writes as lists.
pub(super) fn read(document: &mut Document, implied: &[Setting]) -> Result<(Vec<Setting>, Vec<Key>)> {
    let algorithms = Grid::algorithms(&listed(document, Key::Algorithm)?);
    let inits = Grid::inits(&listed(document, Key::Init)?);
    let (mut settings, mut swept) = (Vec::new(), Vec::new());
    for key in Key::all() {
        let Some(value) = document.entry(&key.path()).map(|entry| entry.value.clone()) else {
            match implied.iter().find(|setting| setting.key() == key) {
                Some(setting) => document.record(&key.path(), &written(setting)),
                None => record_default(document, key, &algorithms, &inits),
            }
            continue;
        };
        document.record(&key.path(), &value);
        let values = listed(document, key)?;
        swept.extend((values.len() > 1 || split(key, &value) != std::slice::from_ref(&value)).then_some(key));
        settings.extend(values);
    }
    Ok((settings, swept))
}

pub(crate) fn listed(document: &Document, key: Key) -> Result<Vec<Setting>> {
    let path = key.path();
    let Some(entry) = document.entry(&path) else { return Ok(Vec::new()) };
    match split(key, &entry.value) {
        _ if key == Key::Hidden && entry.value.as_str() == Some(RULE_OF_THUMB) => {
            Ok((1..=10).map(Setting::RuleOfThumb).collect())
        }
        [] => Err(entry
            .place
            .error(format!("`{path}` lists no value"), "list at least one, or leave the key out")),
        values => values
            .iter()
            .map(|value| document.convert(&path, value, |value: &Value| setting(key, value)))
            .collect(),
    }
}

/// The values of an axis. One value of `extra` is a list itself.
fn split(key: Key, value: &Value) -> &[Value] {
    match value {
        Value::Array(values) if key != Key::Extra || values.iter().any(Value::is_array) => values,
        _ => std::slice::from_ref(value),
    }
}

fn setting(key: Key, value: &Value) -> Result<Setting, String> {
    match key {
        Key::Target => choice(&Target::ALL, Target::name)(value).map(Setting::Target),
        Key::Lags => count(limits::STEPS)(value).map(Setting::Lags),
        Key::Extra => extras(value),
        Key::Pca => components(value),
        Key::Scale => choice(&Scale::ALL, Scale::name)(value).map(Setting::Scale),
        Key::Mode => choice(&Mode::ALL, Mode::name)(value).map(Setting::Mode),
        Key::Hidden => hidden(value),
        Key::Activation => activation(value).map(Setting::Activation),
        Key::Output => activation(value).map(Setting::Output),
        Key::Init => choice(&Init::ALL, Init::name)(value).map(Setting::Init),
        Key::Hybrid => flag(value).map(Setting::Hybrid),
        Key::Algorithm => choice(&Algorithm::ALL, Algorithm::name)(value).map(Setting::Algorithm),
        Key::Search(parameter) => {
            checked(value, |number| parameter.check(number)).map(|number| Setting::Search(parameter, number))
        }
        Key::Parameter(parameter) => checked(value, |number| parameter.check(number))
            .map(|number| Setting::Parameter(parameter, number)),
        Key::Batch => {
            let full = choice(&[Batch::Full], |_| "full")(value);
            let batch = full.or_else(|_| count(1..=usize::MAX)(value).map(Batch::Samples));
            batch.map(Setting::Batch).map_err(|_| "1 or more samples for each update, or \"full\"".into())
        }
        Key::Shuffle => flag(value).map(Setting::Shuffle),
        Key::Loss => choice(&Loss::ALL, Loss::name)(value).map(Setting::Loss),
        Key::Epochs => count(limits::EPOCHS)(value).map(Setting::Epochs),
        Key::Goal => {
            number(value).ok().filter(|goal| *goal >= 0.0).map(Setting::Goal).ok_or("0 or more".into())
        }
        Key::Patience => count(0..=*limits::EPOCHS.end())(value).map(Setting::Patience),
        Key::Precision => choice(&Precision::ALL, Precision::name)(value).map(Setting::Precision),
    }
}

fn checked(value: &Value, check: impl Fn(f64) -> Result<(), &'static str>) -> Result<f64, String> {
    let number = number(value)?;
    check(number).map(|()| number).map_err(|range| format!("a number that is {range}"))
}

fn components(value: &Value) -> Result<Setting, String> {
    // 1.0 more likely means all the variance than one component.
    let keep = number(value).ok().filter(|_| value.as_float() != Some(1.0)).and_then(Components::new);
    keep.map(Setting::Pca).ok_or_else(|| {
        "a share of the variance below 1, such as 0.95, a number of components, or 0 for no PCA".into()
    })
}

/// A default as a file would have it.
pub(crate) fn written(setting: &Setting) -> Value {
    match (setting, setting.count(), setting.number()) {
        (Setting::Extra(extras), ..) => Vec::from_iter(extras.iter().map(Extra::to_string)).into(),
        (Setting::Hidden(layers), None, _) => {
            vec![Vec::from_iter(layers.iter().map(|&units| units as i64))].into()
        }
        _ if let Some(flag) = setting.flag() => flag.into(),
        (_, Some(count), _) => (count as i64).into(),
        (_, _, Some(number)) => number.into(),
        _ => setting.to_string().into(),
    }
}

fn record_default(document: &mut Document, key: Key, algorithms: &[Algorithm], inits: &[Init]) {
    let default = |&algorithm: &Algorithm| {
        let under =
            |&init: &Init| Config { search: Search::new(init), ..Config::new(algorithm) }.setting(key);
        Some((written(&inits.iter().find_map(under)?), algorithm.name()))
    };
    match Vec::from_iter(algorithms.iter().filter_map(default)).as_slice() {
        [] => {}
        [(first, _), others @ ..] if others.iter().all(|(other, _)| other == first) => {
            document.record(&key.path(), first);
        }
        // No one value stands for defaults that differ, so the key stays out and a comment gives them.
        defaults => {
            let each = defaults.iter().map(|(default, algorithm)| format!("{default} for {algorithm}"));
            document.record_comment(&key.path(), each.collect::<Vec<_>>().join(", "));
        }
    }
}

fn extras(value: &Value) -> Result<Setting, String> {
    let listed = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let extras = listed.iter().map(|value| text(value)?.parse()).collect::<Result<Vec<Extra>, String>>()?;
    if std::collections::BTreeSet::from_iter(&extras).len() < extras.len() {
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
