//! A setting's values within a sentence.

use forecast::{Key, Loss, Parameter, Setting};
use skill::moments::extent;
use words::say;

use crate::{Language, Study, names};

/// More values than this are given as a range.
pub(super) const MOST_LISTED: usize = 8;

/// The values of a setting: none if it does not apply.
pub(super) fn values(study: &Study, key: Key) -> &[Setting] {
    study.design.grid().values.get(&key).map_or(&[], Vec::as_slice)
}

/// The least and most units that are added to the rule of thumb, if it sets the hidden size.
pub(super) fn rule_of_thumb(study: &Study) -> Option<(f64, f64)> {
    let added =
        |setting: &Setting| if let Setting::RuleOfThumb(more) = setting { Some(*more as f64) } else { None };
    extent(study.design.spec().grid.iter().filter_map(added))
}

/// A setting's values as a phrase.
pub(super) fn phrase(study: &Study, key: Key) -> Option<String> {
    let (language, values) = (study.language, values(study, key));
    let number = values.len();
    if let Some((low, high)) = rule_of_thumb(study).filter(|_| key == Key::Hidden) {
        let (least, most) = extent(values.iter().filter_map(Setting::number))?;
        return Some(say!(
            language,
            "round(sqrt(inputs + outputs)) + a for a = {low} to {high}, that is {least} to {most}",
            "round(sqrt(输入数 + 输出数)) + a（a = {low} 至 {high}），即 {least} 至 {most}"
        ));
    }
    let numbers: Option<Vec<f64>> = values.iter().map(Setting::number).collect();
    (number > 0).then(|| match numbers.and_then(extent) {
        Some((low, high)) if number > MOST_LISTED => {
            say!(language, "{low} to {high} ({number} values)", "{low} 至 {high}（共 {number} 个取值）")
        }
        _ => language
            .alternatives(&values.iter().map(|value| names::value(value, language)).collect::<Vec<_>>()),
    })
}

/// The same, unless its only value is one that turns it off.
pub(super) fn in_use(study: &Study, key: Key) -> Option<String> {
    let is_off = |value: &Setting| match value {
        Setting::Parameter(Parameter::FinalRate, last) => *last == 1.0,
        Setting::Hybrid(false) | Setting::Shuffle(false) | Setting::Loss(Loss::Squared) => true,
        Setting::Extra(extra) => extra.is_empty(),
        _ => value.number() == Some(0.0),
    };
    phrase(study, key).filter(|_| !values(study, key).iter().all(is_off))
}

/// Chinese is set with a space where it meets Latin letters or digits, which a value may or may not begin with.
pub(super) fn spaced(sentence: &str, language: Language) -> String {
    let is_han = |c: char| language == Language::Chinese && ('\u{4e00}'..='\u{9fff}').contains(&c);
    let meet = |a: char, b: char| is_han(a) && b.is_ascii_alphanumeric();
    let (mut text, mut quoted) = (String::new(), false);
    for c in sentence.chars() {
        quoted = c == '“' || (quoted && c != '”');
        if !quoted && text.ends_with(|previous| meet(previous, c) || meet(c, previous)) {
            text.push(' ');
        }
        text.push(c);
    }
    text
}
