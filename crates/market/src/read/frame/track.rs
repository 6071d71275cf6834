//! The columns of one series: its value, and those that adjust, check or accompany it.

use std::collections::HashMap;

use super::columns::{Columns, Headings, NO_CLOSE, find, headed, undecided, with_role};
use super::layout::{Heading, titles};
use super::shape::refuse_side_by_side;
use crate::read::error::{COLUMN, NAMES, ReadError, Result, refusal};
use crate::read::notation::{Name, Role};
use crate::read::options::{ReadOptions, Volatility};

pub(super) struct Track {
    /// In a wide table.
    pub(super) symbol: Option<String>,
    /// For a volatility this is the high.
    pub(super) value: usize,
    pub(super) measure: Measure,
    /// The high and the low.
    pub(super) range: Option<[usize; 2]>,
    /// The close before adjustment, where the value is the adjusted one.
    pub(super) raw_close: Option<usize>,
    /// The other prices before adjustment, which then follow the close.
    pub(super) raw_prices: Vec<usize>,
    /// A previous close or an open, which shows which way an undated file runs.
    pub(super) opening: Option<usize>,
    /// One for each that was asked for, unless the symbol lacks it.
    pub(super) extras: Vec<Option<usize>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Measure {
    Close,
    OtherPrice,
    Volatility(Volatility),
    Unknown,
}

/// The series that a table holds, and a name for their column that selects it again.
pub(super) fn tracks(columns: &Columns, options: &ReadOptions) -> Result<(Vec<Track>, String)> {
    let (usable, wanted) = (&columns.usable, options.column.as_deref());
    let volatility = options.volatility().filter(|_| wanted.is_some_and(|it| headed(it, usable).is_empty()));
    let values = match volatility {
        Some(_) => with_role(Role::High, false, usable),
        None => columns.values(wanted, !options.symbols.is_empty())?,
    };
    refuse_side_by_side(columns.layout, &columns.calendar.columns, &values)?;
    let owners = match (values.len(), with_role(Role::Close, true, usable)) {
        (0, _) => return Err(no_range(columns)),
        (1, closes) => columns.owners(&closes).filter(|_| closes.len() > 1),
        _ => {
            let owners = columns.owners(&values).filter(|_| columns.symbols.is_none());
            Some(owners.ok_or_else(|| undecided(NO_CLOSE, &values))?)
        }
    };
    let (owners, is_in_label) = owners.unwrap_or((vec![String::new(); columns.layout.headings.len()], true));
    let mut owned: HashMap<&str, Headings> = HashMap::from([("", Vec::new())]);
    usable.iter().for_each(|&one| owned.entry(&owners[one.column]).or_default().push(one));
    let anywhere = |name: &String| if is_in_label { headed(name, usable) } else { Vec::new() };
    let wanted_extras = Vec::from_iter(options.extra_columns.iter().map(|name| (name, anywhere(name))));
    let track = |value: &&Heading| {
        // A series may use its own columns and those of no symbol. Another's must be named with its symbol.
        let owner = &*owners[value.column];
        let family = [&owned[owner][..], if owner.is_empty() { &[] } else { &owned[""] }].concat();
        let track = Track::new(value, &family, volatility);
        let extras = extras(value, &family, &wanted_extras)?;
        let track = Track { symbol: (values.len() > 1).then(|| owner.into()), extras, ..track };
        if volatility.is_some() && track.range.is_none() { Err(no_range(columns)) } else { Ok(track) }
    };
    let are = |test: fn(&Name) -> bool| values.iter().all(|one| one.is(test));
    let column = match wanted {
        _ if let Some(volatility) = volatility => volatility.name(),
        _ if values.iter().all(|one| !one.label.is_empty() && one.label == values[0].label) => {
            &values[0].title()
        }
        Some(wanted) => wanted,
        None if are(|name| name.is_adjusted) => "adjusted close",
        None if are(|name| name.role == Role::Close && !name.is_adjusted) => "close",
        None => "value",
    };
    Ok((values.iter().map(track).collect::<Result<_>>()?, column.to_owned()))
}

fn no_range(columns: &Columns) -> ReadError {
    let all = titles(columns.usable.iter().copied());
    refusal!("a volatility needs a high and a low among {all}", "set {NAMES}, or change {COLUMN}")
}

/// The columns of a family that have the value's qualifier, or none.
fn relatives<'a>(value: &Heading, family: &[&'a Heading]) -> Headings<'a> {
    family.iter().copied().filter(|one| ["", value.qualifier()].contains(&one.qualifier())).collect()
}

/// Each name comes with the columns of any symbol that have it as their header.
fn extras(value: &Heading, family: &[&Heading], names: &[(&String, Headings)]) -> Result<Vec<Option<usize>>> {
    // "Volume BTC" goes with a plain "Close", and "Volume (lots)" with any, but `BB.Volume` not with
    // `AA.Close`.
    let mut kin = family.to_vec();
    kin.retain(|one| value.qualifier().is_empty() || one.is(|name| name.is_bracketed));
    let mut named = HashMap::new();
    let extra = |&(name, ref headed): &(&String, Headings)| {
        let searches = [find(name, &relatives(value, family)), find(name, &kin), headed.clone()];
        let found = searches.into_iter().find(|found| !found.is_empty()).unwrap_or_default();
        let (all, first) = (titles(found.iter().copied()), found.first().map(|one| one.column));
        match first.and_then(|column| named.insert(column, name.clone())).filter(|other| other != name) {
            _ if found.len() > 1 => Err(refusal!("{name:?} could be any of {all}", "give a whole header")),
            Some(other) => Err(refusal!("{other:?} and {name:?} are both the column {all}", "use one name")),
            None => Ok(first),
        }
    };
    names.iter().map(extra).collect()
}

impl Track {
    fn new(value: &Heading, family: &[&Heading], volatility: Option<Volatility>) -> Self {
        let measure = match &value.name {
            _ if let Some(volatility) = volatility => Measure::Volatility(volatility),
            Some(name) if name.role == Role::Close => Measure::Close,
            Some(name) if name.is_price() => Measure::OtherPrice,
            _ => Measure::Unknown,
        };
        let (relatives, is_adjusted) = (relatives(value, family), value.is(|name| name.is_adjusted));
        let is_raw = |one: &&Heading| one.is(|name| name.is_price() && !name.is_adjusted);
        let companion = |role, adjusted| with_role(role, adjusted, &relatives).first().copied();
        let raw_close = companion(Role::Close, false)
            .filter(|one| measure == Measure::Close && is_adjusted && is_raw(one));
        let raw_close = raw_close.map(|one| one.column);
        let raw_prices = family.iter().copied().filter(is_raw).map(|one| one.column);
        let raw_prices =
            raw_prices.filter(|&column| raw_close.is_some_and(|close| close != column)).collect();
        let is_comparable = |one: &&Heading| raw_close.is_some() || is_raw(one) != is_adjusted;
        let bound = |role| Some(companion(role, is_adjusted).filter(is_comparable)?.column);
        let range = bound(Role::High)
            .zip(bound(Role::Low))
            .filter(|_| measure == Measure::Close || volatility.is_some());
        let opening =
            companion(Role::PreviousClose, false).or(companion(Role::Open, false)).map(|one| one.column);
        let (value, range) = (value.column, range.map(Into::into));
        let opening = opening.filter(|&opening| opening != value && measure != Measure::Unknown);
        Self { symbol: None, value, measure, range, raw_close, raw_prices, opening, extras: Vec::new() }
    }

    /// Those that a dated table needs.
    pub(super) fn columns(&self) -> impl Iterator<Item = usize> {
        let inputs = self.range.iter().flatten().chain(self.extras.iter().flatten());
        inputs.copied().chain([self.value]).chain(self.raw_close)
    }
}
