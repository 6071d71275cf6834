//! The columns of one series: its value, and those that adjust, check or accompany it.

use super::ReadOptions;
use super::columns::Columns;
use super::error::{ReadError, Result, quoted, setting};
use super::names::{Name, Role, key};

const RANGE_VOLATILITY: &str = "range-volatility";

pub(super) struct Track {
    /// In a wide table.
    pub(super) symbol: Option<String>,
    /// Under range volatility this is the high.
    pub(super) value: usize,
    pub(super) measure: Measure,
    /// The high and the low.
    pub(super) range: Option<(Input, Input)>,
    /// The close before adjustment, where the value is the adjusted one.
    pub(super) raw_close: Option<usize>,
    /// A previous close or an open, which shows which way an undated file runs.
    pub(super) opening: Option<usize>,
    pub(super) extras: Vec<Input>,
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
    let tracks = match values[..] {
        [] => return Err(no_range(columns)),
        [value] => vec![Track::new(columns, value, usable, is_range, options)?],
        _ => {
            let symbols =
                columns.symbols(&values).filter(|_| may_be_wide).ok_or_else(|| columns.undecided(&values))?;
            let track = |&value: &usize| {
                let family: Vec<usize> =
                    usable.iter().copied().filter(|&column| symbols[column] == symbols[value]).collect();
                let track = Track::new(columns, value, &family, is_range, options)?;
                Ok(Track { symbol: Some(symbols[value].clone()), ..track })
            };
            values.iter().map(track).collect::<Result<_>>()?
        }
    };
    let label = layout.label(values[0]);
    let column = match (wanted, layout.name(values[0])) {
        _ if is_range => RANGE_VOLATILITY,
        _ if !label.is_empty() && values.iter().all(|&value| layout.label(value) == label) => {
            &layout.title(values[0])
        }
        (Some(wanted), _) => wanted,
        (None, Some(Name { role: Role::Close, is_adjusted, .. })) => {
            if *is_adjusted {
                "adjusted close"
            } else {
                "close"
            }
        }
        (None, _) => "value",
    };
    Ok((tracks, column.to_owned()))
}

fn no_range(columns: &Columns) -> ReadError {
    let cause = format!(
        "{RANGE_VOLATILITY} needs a high and a low, but the columns are [{}]",
        columns.labels(&columns.usable)
    );
    ReadError::new(cause, format!("name them with {}, or change {}", setting("names"), setting("column")))
}

impl Track {
    /// `family` holds the columns that no header row gives to another symbol.
    fn new(
        columns: &Columns,
        value: usize,
        family: &[usize],
        is_range: bool,
        options: &ReadOptions,
    ) -> Result<Self> {
        let name = |column| columns.layout.name(column);
        let measure = match name(value) {
            _ if is_range => Measure::RangeVolatility,
            Some(name) if name.role == Role::Close => Measure::Close,
            Some(name) if name.is_price() => Measure::OtherPrice,
            _ => Measure::Unknown,
        };
        let is_adjusted = name(value).is_some_and(|name| name.is_adjusted);
        let is_raw_price = |column| name(column).is_some_and(|name| name.is_price() && !name.is_adjusted);
        let qualifier = |column| name(column).map_or("", |name| name.qualifier.as_str());
        let relatives: Vec<usize> = family
            .iter()
            .copied()
            .filter(|&column| ["", qualifier(value)].contains(&qualifier(column)))
            .collect();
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

        let extra = |wanted: &String| {
            let mut searches =
                [&relatives, family, &columns.usable].into_iter().map(|among| columns.find(wanted, among));
            match searches.find(|found| !found.is_empty()).unwrap_or_default()[..] {
                [column] => Ok(input(column)),
                [] => Err(columns.absent(wanted, "the inputs may use")),
                ref several => {
                    let cause = format!("{} could be any of {}", quoted(wanted), columns.labels(several));
                    Err(ReadError::new(
                        cause,
                        format!("give a whole header, or rename them with {}", setting("names")),
                    ))
                }
            }
        };
        Ok(Self {
            symbol: None,
            value,
            measure,
            range,
            raw_close,
            opening: opening.filter(|&opening| opening != value && measure != Measure::Unknown),
            extras: options.extra_columns.iter().map(extra).collect::<Result<_>>()?,
        })
    }

    /// The columns in which a stray word is an error. The others only serve checks.
    pub(super) fn needed(&self) -> impl Iterator<Item = usize> {
        let low = self.range.filter(|_| self.measure == Measure::RangeVolatility).map(|(_, low)| low.column);
        [self.value].into_iter().chain(low).chain(self.extras.iter().map(|input| input.column))
    }

    pub(super) fn columns(&self) -> impl Iterator<Item = usize> {
        let range = self.range.into_iter().flat_map(|(high, low)| [high.column, low.column]);
        self.needed().chain(range).chain(self.raw_close).chain(self.opening)
    }
}
