//! A table of forecasts, in which a date may come once for each step.

use std::collections::{BTreeMap, BTreeSet};

use features::Prediction;

use super::calendar::Calendar;
use super::columns::{Columns, headed};
use super::decimal::not_a_number;
use super::layout::{Heading, titles};
use super::rows::{Group, Rows};
use super::timeline::Timeline;
use super::{cells_of, decimal_mark, layout_of};
use crate::Date;
use crate::read::error::{Result, refusal};
use crate::read::notation::{Content, is_in, key, moment, number};
use crate::read::options::ReadOptions;
use crate::read::table::Table;

const FORECAST: [&str; 9] =
    ["forecast", "prediction", "predicted", "pred", "y_pred", "yhat", "预测值", "预测", "预测价格"];
const STEP: [&str; 4] = ["step", "horizon", "步数", "预测步数"];
/// When a forecast was made, and what then came. Taken for its date or its value, either would give it the future.
const PASSED_OVER: &str = "origin forecastorigin origindate cutoff asof 预测起点 起点 \
    y ytrue ytest true truth actual actuals real observed 真实值 实际值 真实价格 实际价格";

/// The header of the forecasts, and each symbol's; without a column for it, the symbol is empty.
type Predictions = (String, BTreeMap<String, Vec<Prediction>>);

/// For a series that is not `dated`, a date is a row's number.
pub(crate) fn predictions(table: Table, options: &ReadOptions, dated: bool) -> Result<Predictions> {
    let Table { frame, header, misfits, origin } = table;
    let cells = cells_of(frame, misfits);
    let mut layout = layout_of(&header, &cells, &origin, options)?;
    for heading in layout.headings.iter_mut().filter(|one| is_in(PASSED_OVER, &key(&one.label))) {
        (heading.name, heading.content) = (None, Content::Nothing);
    }
    let mut calendar = Calendar::new(&layout)?;
    options.timezone.iter().try_for_each(|zone| calendar.move_to(zone))?;
    let Some(&date) = calendar.columns.first().filter(|_| calendar.has_dates || !dated) else {
        return Err(refusal!(
            "no column has dates",
            "add a column `date`, with the date that each forecast is for"
        ));
    };
    if let Some(other) = layout.holding(Content::Date).find(|one| !calendar.columns.contains(&one.column)) {
        let both = titles([&layout.headings[date], other]);
        return Err(refusal!(
            "two columns have dates: {both}",
            "keep the date that each forecast is for; head that on which it was made `origin`, or remove it"
        ));
    }
    let columns = Columns::new(&layout, &calendar);
    let named = |names: &[&str]| names.iter().find_map(|name| headed(name, &columns.usable).first().copied());
    let step = named(&STEP);
    let value = match &options.column {
        Some(name) => named(&[name]).ok_or_else(|| columns.absent(name, "set its `column` to one of"))?,
        None => named(&FORECAST).map_or_else(|| only_numbers(&columns, step), Ok)?,
    };
    let groups = Rows::new(&columns, vec![value])?.groups;
    let mark = options
        .decimal
        .map_or_else(|| decimal_mark(&columns, &BTreeSet::from([value.column]), &groups), Ok)?;
    let whole = |heading: &Heading, row: u32| {
        let (cell, title) = (heading.cells.get(row), heading.title());
        let count =
            number(cell).filter(|count| *count >= 1.0 && count.fract() == 0.0).map(|count| count as u32);
        let text = cell.text();
        count.ok_or_else(|| {
            origin.blame(row, refusal!("{title} is {text:?}", "give a whole number, counted from 1"))
        })
    };
    let of_symbol = |Group { symbol, rows, fault }: Group| {
        let Timeline { rows, stamps, .. } =
            fault.map_or_else(|| Timeline::new(&rows, &calendar, &origin, options), Err)?;
        let mut own = Vec::with_capacity(rows.len());
        for (row, stamp) in rows.into_iter().zip(stamps) {
            let cell = value.cells.get(row);
            let forecast =
                mark.value(cell).ok_or_else(|| origin.blame(row, not_a_number(cell, &value.title())))?;
            if !forecast.is_nan() {
                let date = if dated {
                    Date::Time(moment(stamp.local))
                } else {
                    Date::Row(whole(&layout.headings[date], row)?)
                };
                own.push(Prediction {
                    date,
                    step: step.map_or(Ok(1), |step| whole(step, row))? as usize,
                    value: forecast,
                });
            }
        }
        Ok((symbol.unwrap_or_default(), own))
    };
    Ok((value.title(), groups.into_iter().map(of_symbol).collect::<Result<_>>()?))
}

/// The one column of numbers that has a header and is not the `step`.
fn only_numbers<'a>(columns: &Columns<'a>, step: Option<&Heading>) -> Result<&'a Heading<'a>> {
    let has_header = columns.usable.iter().any(|one| !one.label.is_empty());
    let mut numeric = columns.usable.clone();
    numeric.retain(|one| {
        one.content == Content::Number
            && one.label.is_empty() != has_header
            && step.is_none_or(|step| step.column != one.column)
    });
    match numeric[..] {
        [only] => Ok(only),
        _ => {
            let all = titles(columns.usable.iter().copied());
            Err(refusal!(
                "no one column is plainly the forecast: {all}",
                "head it `forecast`, or name it as in {{ source = \"lstm.csv\", column = \"mean\" }}; \
                 several symbols go one below the other, with a column `symbol`"
            ))
        }
    }
}
