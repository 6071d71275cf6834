//! Forecasts from elsewhere, set on the dates of the test.

use std::collections::BTreeMap;

use features::{Date, Prediction, Rival};
use skill::Forecasts;

use super::{panel::Plan, symbol::SymbolPlan};
use crate::{error::Refusal, spec::limits::LARGEST_VALUE};

impl Plan<'_> {
    /// Has the run judge `rival` too. It must forecast every test date of every symbol, at each step up to its last.
    pub fn add_rival(&mut self, rival: &Rival) -> Result<(), Refusal> {
        let Rival { name, predictions } = rival;
        let refusal = |cause: String, help: &str| Refusal::new(format!("rivals.{name}"), cause, help);
        if name.trim().is_empty() {
            return Err(refusal("a rival has no name".into(), "name it, as in rivals.lstm"));
        } else if self.pools.iter().any(|pool| pool.design.spec().split.has_no_test()) {
            let cause = "rivals are compared on the test rows, and there are none".into();
            return Err(refusal(cause, "leave [rivals] out, or set split.test above 0"));
        }
        let is_alone = predictions.len() == 1
            && self.pools.iter().map(|pool| pool.symbols.len()).sum::<usize>() + self.refused.len() == 1;
        let by_symbol = BTreeMap::from_iter(
            predictions.iter().map(|(symbol, own)| (symbol.to_uppercase(), own.as_slice())),
        );
        let reach = predictions.values().flatten().map(|prediction| prediction.step).max().unwrap_or(1);
        for pool in &mut self.pools {
            for symbol in &mut pool.symbols {
                let own = by_symbol
                    .get(&symbol.series.symbol.to_uppercase())
                    .or(by_symbol.values().next().filter(|_| is_alone));
                let forecasts = aligned(symbol, own.copied(), pool.steps, reach.min(pool.steps)).map_err(
                    |(cause, help)| {
                        let of =
                            if is_alone { String::new() } else { format!(" for {}", symbol.series.symbol) };
                        refusal(format!("the rival \"{name}\"{of} {cause}"), &help)
                    },
                )?;
                symbol.rivals.push((name.clone(), forecasts));
            }
        }
        Ok(())
    }
}

/// So many `steps` from each origin of a test with this `horizon`; or what is wrong, and the way out.
fn aligned(
    symbol: &SymbolPlan,
    predictions: Option<&[Prediction]>,
    horizon: usize,
    steps: usize,
) -> Result<Forecasts, (String, String)> {
    let (dates, origins) = (&symbol.series.dates, symbol.test_origins(horizon));
    let mut table = Forecasts::from_fn(origins.clone(), steps, |_, _| f64::NAN);
    if origins.is_empty() {
        return Ok(table);
    }
    let (first, last) = (dates[origins.start + 1], dates[origins.end - 1 + steps]);
    let help = format!(
        "give a forecast for each date from {first} to {last}, beside the date that it is for, as in forecasts.csv"
    );
    let fault = |cause: String| (cause, help.clone());
    for &Prediction { date, step, value } in predictions
        .ok_or_else(|| ("has no rows".into(), "give that symbol its rows, under a column `symbol`".into()))?
    {
        let date = like(first, date);
        if !(first..=last).contains(&date) || step > steps {
            continue;
        }
        let row = dates
            .binary_search(&date)
            .map_err(|_| fault(format!("has a forecast for {date}, which is no date of the series")))?;
        let Some(origin) = row.checked_sub(step).filter(|origin| step > 0 && origins.contains(origin)) else {
            continue;
        };
        let known = std::mem::replace(&mut table.values[(origin - origins.start) * steps + step - 1], value);
        if value.abs() > LARGEST_VALUE {
            return Err((
                format!("forecasts {value:e} for {date}, and the limit is {LARGEST_VALUE:e}"),
                "correct it".into(),
            ));
        } else if !known.is_nan() && known != value {
            return Err((
                format!("has two forecasts for {date}: {known} and {value}"),
                "give one model a file, with a column `step` or `symbol` if it has several".into(),
            ));
        }
    }
    let mut missing = table.values.iter().enumerate().filter(|(_, value)| value.is_nan());
    let Some((at, _)) = missing.next() else { return Ok(table) };
    let (step, more) = (at % steps + 1, missing.count());
    let has_steps = predictions.into_iter().flatten().any(|prediction| prediction.step > 1);
    let at_step = if has_steps { format!(" at step {step}") } else { String::new() };
    let more = if more > 0 { format!(", and lacks {more} more") } else { String::new() };
    Err(fault(format!("has no forecast for {}{at_step}{more}", dates[origins.start + at / steps + step])))
}

/// `date` as a day or a moment, whichever the series has.
fn like(own: Date, date: Date) -> Date {
    match (own, date.moment()) {
        (Date::Day(_), Some(moment)) => Date::Day(moment.date()),
        (Date::Time(_), Some(moment)) => Date::Time(moment),
        _ => date,
    }
}
