//! Where an axis is marked. plotters' own key points use the platform's `pow` and `log`, whose last
//! bits vary, so they are found here.

use chrono::Datelike;
use forecast::Date;

use super::type_size::Label;
use crate::number::{self, fixed, magnitude, scientific};

/// A value on an axis and what is written there.
pub(crate) type Tick = (f64, Label);

/// The least of 1, 2, 5, 10, 20, ... times a power of ten that is at least `least`.
pub(crate) fn round_step(least: f64) -> f64 {
    let power = libm::pow(10.0, magnitude(least).into());
    [1.0, 2.0, 5.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|&step| step >= least)
        .unwrap_or(10.0 * power)
}

/// At most `most` round numbers from `low` to `high`, at least `least_step` apart.
pub(crate) fn linear(low: f64, high: f64, most: usize, least_step: f64) -> Vec<Tick> {
    let step = round_step(((high - low) / most as f64).max(least_step));
    // The nudge keeps a step of 0.09999999999999999 in the decade of 0.1.
    let (last_digit, first_digit) = (magnitude(step * 1.01), magnitude(low.abs().max(high.abs())));
    let write = |value: f64| match first_digit {
        _ if value == 0.0 => "0".to_owned(),
        -4..7 => fixed(value, (-last_digit).max(0) as usize),
        _ => scientific(value, (magnitude(value * 1.000_000_001) - last_digit).max(0) as usize),
    };
    let multiples = (low / step).ceil() as i64..=(high / step).floor() as i64;
    multiples
        .map(|multiple| multiple as f64 * step)
        .filter(|&value| drawable(value))
        .map(|value| (value, Label::number(&write(value))))
        .collect()
}

/// Powers of ten from `low` to `high`, with some of their multiples if there is room.
pub(crate) fn logarithmic(low: f64, high: f64, most: usize) -> Vec<Tick> {
    let decades = libm::log10(high) - libm::log10(low);
    if decades < 1.0 {
        return linear(low, high, most, 0.0);
    }
    let choices: [&[u8]; 3] = [&[1, 2, 3, 5, 7], &[1, 2, 5], &[1, 3]];
    let factors =
        choices.into_iter().find(|factors| factors.len() as f64 * decades <= most as f64).unwrap_or(&[1]);
    let stride = (decades / most as f64).ceil() as i32;
    let plain = low >= 1e-4 && high < 1e6;
    let mut ticks = Vec::new();
    for exponent in (magnitude(low)..=magnitude(high)).filter(|exponent| exponent % stride == 0) {
        for &factor in factors {
            let value = f64::from(factor) * libm::pow(10.0, exponent.into());
            let text = if plain {
                fixed(value, (-exponent).max(0) as usize)
            } else {
                format!("{factor}e{exponent}")
            };
            ticks.extend(
                ((low..=high).contains(&value) && drawable(value)).then(|| (value, Label::number(&text))),
            );
        }
    }
    ticks
}

/// Beyond this size, a difference of two values could overflow.
pub(crate) const LARGEST: f64 = 1e300;

pub(crate) fn drawable(value: f64) -> bool {
    value.abs() <= LARGEST
}

/// Ticks on the rows `first..=last`. Rows are evenly spaced, so weekends and nights leave no gaps.
pub(crate) fn dates(dates: &[Date], first: usize, last: usize) -> Vec<Tick> {
    let shown = &dates[first..=last];
    if let (Date::Row(low), Date::Row(high)) = (dates[first], dates[last]) {
        let row = |number: f64| first + shown.partition_point(|&earlier| earlier < Date::Row(number as u32));
        let ticks = linear(low.into(), high.into(), 8, 1.0);
        return ticks.into_iter().map(|(number, label)| (row(number) as f64, label)).collect();
    }
    month_starts(shown, first).unwrap_or_else(|| {
        let stride = shown.len().div_ceil(if matches!(dates[first], Date::Time(_)) { 4 } else { 5 });
        let rows = (first + stride / 2..=last).step_by(stride);
        rows.map(|row| (row as f64, number::date(dates[row]).into())).collect()
    })
}

/// The first row of every so many months or years; `None` if there are too few to mark an axis.
fn month_starts(dates: &[Date], first: usize) -> Option<Vec<Tick>> {
    let month =
        |date: &Date| date.day().map_or(0, |day| i64::from(day.year()) * 12 + i64::from(day.month0()));
    let (start, end) = (month(dates.first()?), month(dates.last()?));
    let years = round_step(((end - start) as f64 / 12.0 / 10.0).max(1.0)) as i64;
    let stride = [1, 2, 3, 6].into_iter().find(|stride| (end - start) / stride < 8).unwrap_or(12 * years);
    let tick = |period: i64| {
        let row = dates.partition_point(|date| month(date) < period * stride);
        // After a gap in the data, the label is that of the row, not of the boundary.
        let found = month(&dates[row.min(dates.len() - 1)]);
        let (year, month) = (found.div_euclid(12), found.rem_euclid(12) + 1);
        let text = if stride < 12 { format!("{year}-{month:02}") } else { year.to_string() };
        ((first + row) as f64, text.into())
    };
    let ticks: Vec<Tick> = (start.div_euclid(stride) + 1..=end.div_euclid(stride)).map(tick).collect();
    (ticks.len() >= if stride == 1 { 4 } else { 3 }).then_some(ticks)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(ticks: &[Tick]) -> Vec<String> {
        let text = |label: &Label| label.exponent.iter().fold(label.text.clone(), |text, up| text + "^" + up);
        ticks.iter().map(|(_, label)| text(label)).collect()
    }

    #[test]
    fn linear_ticks_are_round_and_distinct() {
        assert_eq!(texts(&linear(-0.13, 0.31, 5, 0.0)), ["−0.1", "0", "0.1", "0.2", "0.3"]);
        assert_eq!(texts(&linear(0.9991, 1.0012, 3, 0.0)), ["1.000", "1.001"]);
        assert_eq!(texts(&linear(0.9e12, 2.2e12, 3, 0.0)), ["1.0×10^12", "1.5×10^12", "2.0×10^12"]);
    }

    #[test]
    fn logarithmic_ticks_thin_out_as_the_range_grows() {
        assert_eq!(texts(&logarithmic(0.04, 1.1, 6)), ["0.05", "0.1", "0.2", "0.5", "1"]);
        assert_eq!(texts(&logarithmic(2e-17, 5e-5, 5)), ["10^−15", "10^−12", "10^−9", "10^−6"]);
    }

    #[test]
    fn a_year_is_marked_at_its_first_row() {
        let days = chrono::NaiveDate::from_ymd_opt(2019, 12, 30).unwrap().iter_days();
        let ticks = dates(&Vec::from_iter(days.map(Date::Day).take(1500)), 0, 1499);
        assert_eq!(texts(&ticks), ["2020", "2021", "2022", "2023", "2024"]);
        assert_eq!((ticks[0].0, ticks[1].0), (2.0, 368.0));
    }
}
