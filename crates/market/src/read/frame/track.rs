//! The columns of one series: its value, and those that adjust, check or accompany it.

use std::collections::HashMap;

use super::columns::Columns;
use crate::read::error::{COLUMN, NAMES, ReadError, Result, quoted, refusal};
use crate::read::names::{Role, key};
use crate::read::options::ReadOptions;

const RANGE_VOLATILITY: &str = "range-volatility";

pub(super) struct Track {
    /// In a wide table.
    pub(super) symbol: Option<String>,
    /// Under range volatility this is the high.
    pub(super) value: usize,
    pub(super) measure: Measure,
    /// The high and the low.
    pub(super) range: Option<[Input; 2]>,
    /// The close before adjustment, where the value is the adjusted one.
    pub(super) raw_close: Option<usize>,
    /// A previous close or an open, which shows which way an undated file runs.
    pub(super) opening: Option<usize>,
    /// One for each that was asked for, unless the symbol lacks it.
    pub(super) extras: Vec<Option<Input>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Measure {
    Close,
    OtherPrice,
    RangeVolatility,
    Unknown,
}

#[derive(Clone, Copy)]
pub(super) struct Input {
    pub(super) column: usize,
    /// An unadjusted price beside an adjusted close.
    pub(super) needs_adjusting: bool,
}

/// Whose columns a series may use.
struct Family<'a> {
    /// Its own, and those of no symbol.
    columns: &'a [usize],
    /// Whether a label, such as `AAPL.Volume`, tells whose its column is, so that any series may ask for it.
    has_full_labels: bool,
}

/// The series that a table holds, and a name for their column that selects it again.
pub(super) fn tracks(
    columns: &Columns,
    options: &ReadOptions,
    may_be_wide: bool,
) -> Result<(Vec<Track>, String)> {
    let Columns { layout, usable, .. } = columns;
    let wanted = options.column.as_deref();
    let is_range = wanted.is_some_and(|wanted| {
        key(wanted) == key(RANGE_VOLATILITY) && columns.headed(wanted, usable).is_empty()
    });
    let values = match wanted {
        Some(_) if is_range => columns.with_role(Role::High, false, usable),
        Some(wanted) => columns.wanted_values(wanted)?,
        None => columns.usual_values()?,
    };
    let is_wide = values.len() > 1;
    let closes = columns.with_role(Role::Close, true, usable);
    let owners = match values.len() {
        0 => return Err(no_range(columns)),
        1 => columns.owners(&closes).filter(|_| closes.len() > 1),
        _ => Some(columns.owners(&values).filter(|_| may_be_wide).ok_or_else(|| columns.undecided(&values))?),
    };
    let (owners, has_full_labels) =
        owners.unwrap_or_else(|| (vec![String::new(); layout.headings.len()], true));
    let mut owned: HashMap<&str, Vec<usize>> = HashMap::new();
    usable.iter().for_each(|&column| owned.entry(&owners[column]).or_default().push(column));
    let track = |&value: &usize| {
        let shared = owned.get("").filter(|_| !owners[value].is_empty()).map_or(&[][..], Vec::as_slice);
        let family = Family { columns: &[&owned[&*owners[value]], shared].concat(), has_full_labels };
        let track = Track::new(columns, value, &family, is_range, options)?;
        Ok(Track { symbol: is_wide.then(|| owners[value].clone()), ..track })
    };
    let first = &layout[values[0]];
    let column = match (wanted, &first.name) {
        _ if is_range => RANGE_VOLATILITY,
        _ if !first.label.is_empty() && values.iter().all(|&value| layout[value].label == first.label) => {
            &layout.title(values[0])
        }
        (Some(wanted), _) => wanted,
        (None, Some(name))
            if name.is_adjusted
                && values
                    .iter()
                    .all(|&value| layout[value].name.as_ref().is_some_and(|name| name.is_adjusted)) =>
        {
            "adjusted close"
        }
        (None, Some(name)) if name.role == Role::Close && !name.is_adjusted => "close",
        (None, _) => "value",
    };
    Ok((values.iter().map(track).collect::<Result<_>>()?, column.to_owned()))
}

fn no_range(columns: &Columns) -> ReadError {
    let all = columns.layout.titles(columns.usable.iter().copied());
    refusal!(
        "{RANGE_VOLATILITY} needs a high and a low among {all}",
        "name them with {NAMES}, or change {COLUMN}"
    )
}

impl Track {
    fn new(
        columns: &Columns,
        value: usize,
        family: &Family,
        is_range: bool,
        options: &ReadOptions,
    ) -> Result<Self> {
        let layout = columns.layout;
        let name = |column: usize| layout[column].name.as_ref();
        let measure = match name(value) {
            _ if is_range => Measure::RangeVolatility,
            Some(name) if name.role == Role::Close => Measure::Close,
            Some(name) if name.is_price() => Measure::OtherPrice,
            _ => Measure::Unknown,
        };
        let is_adjusted = name(value).is_some_and(|name| name.is_adjusted);
        let is_raw_price = |column| name(column).is_some_and(|name| name.is_price() && !name.is_adjusted);
        let own = layout[value].qualifier();
        let among = |admit: &dyn Fn(usize) -> bool| {
            Vec::from_iter(family.columns.iter().copied().filter(|&column| admit(column)))
        };
        let relatives = among(&|column| ["", own].contains(&layout[column].qualifier()));
        let companion =
            |role, prefers_adjusted| columns.with_role(role, prefers_adjusted, &relatives).first().copied();

        let raw_close = companion(Role::Close, false)
            .filter(|&close| measure == Measure::Close && is_adjusted && is_raw_price(close));
        let input = |column| Input {
            column,
            needs_adjusting: raw_close.is_some_and(|close| close != column) && is_raw_price(column),
        };
        let is_comparable = |&column: &usize| raw_close.is_some() || is_raw_price(column) != is_adjusted;
        let bound = |role| companion(role, is_adjusted).filter(is_comparable).map(input);
        let range = bound(Role::High).zip(bound(Role::Low)).filter(|_| measure == Measure::Close || is_range);
        if is_range && range.is_none() {
            return Err(no_range(columns));
        }
        let opening = companion(Role::PreviousClose, false).or(companion(Role::Open, false));

        // "Volume BTC" goes with a plain "Close", and "Volume (lots)" with any, but `MSFT.Volume` not with `AAPL.Close`.
        let kin = among(&|column| own.is_empty() || name(column).is_some_and(|name| name.is_bracketed));
        let extra = |wanted: &String| {
            let mut found = [&relatives, &kin]
                .into_iter()
                .map(|among| columns.find(wanted, among))
                .find(|found| !found.is_empty());
            if found.is_none() {
                let mut headed = columns.headed(wanted, &columns.usable);
                headed.retain(|&column| {
                    family.has_full_labels
                        || key(&layout[column].label) != key(wanted) && layout[column].name.is_none()
                });
                found = Some(headed);
            }
            match found.unwrap_or_default()[..] {
                [] => Ok(None),
                [column] => Ok(Some(input(column))),
                ref several => {
                    let (wanted, all) = (quoted(wanted), layout.titles(several.iter().copied()));
                    Err(refusal!(
                        "{wanted} could be any of {all}",
                        "give a whole header, or rename them with {NAMES}"
                    ))
                }
            }
        };
        let extras: Vec<Option<Input>> = options.extra_columns.iter().map(extra).collect::<Result<_>>()?;
        let mut named = HashMap::new();
        for (name, input) in
            options.extra_columns.iter().zip(&extras).filter_map(|(name, input)| Some((name, (*input)?)))
        {
            if let Some(other) = named.insert(input.column, name).filter(|other| *other != name) {
                let title = quoted(&layout.title(input.column));
                return Err(refusal!(
                    "the inputs {other:?} and {name:?} are both the column {title}",
                    "call it by one name"
                ));
            }
        }
        let opening =
            opening.filter(|&opening| opening != value && measure != Measure::Unknown && !columns.has_dates);
        Ok(Self { symbol: None, value, measure, range: range.map(Into::into), raw_close, opening, extras })
    }

    pub(super) fn columns(&self) -> impl Iterator<Item = usize> {
        let inputs = self.range.iter().flatten().chain(self.extras.iter().flatten());
        inputs.map(|input| input.column).chain([self.value]).chain(self.raw_close).chain(self.opening)
    }
}
