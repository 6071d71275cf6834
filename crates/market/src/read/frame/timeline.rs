//! One symbol's rows in order of time, within the start and the end.

use chrono::NaiveDate;

use super::calendar::Calendar;
use super::redate::{move_local_midnights, move_night_sessions};
use crate::Date;
use crate::read::error::{BOUNDS, ReadError, Result, refusal};
use crate::read::findings::Finding;
use crate::read::notation::{Stamp, micros, moment};
use crate::read::options::ReadOptions;
use crate::read::table::Origin;

pub(super) struct Timeline {
    pub(super) rows: Vec<u32>,
    pub(super) stamps: Vec<Stamp>,
    /// Worked out once for all the series of a wide table.
    days: Vec<NaiveDate>,
    pub(super) findings: Vec<Finding>,
}

impl Timeline {
    pub(super) fn new(
        rows: &[u32],
        calendar: &Calendar,
        origin: &Origin,
        options: &ReadOptions,
    ) -> Result<Self> {
        let mut stamps: Vec<Stamp> = rows.iter().filter_map(|&row| calendar.stamp(row)).collect();
        let mut findings = Vec::new();
        if calendar.has_dates && stamps.iter().any(|stamp| stamp.time() != 0) {
            findings.extend(move_night_sessions(&mut stamps).then_some(Finding::NightSessions));
            let has_moved = options.timezone.is_none() && move_local_midnights(&mut stamps)?;
            findings.extend(has_moved.then_some(Finding::LocalMidnights));
        }
        let period = |bound: Option<Date>| bound.filter(|_| calendar.has_dates).map(Date::period).transpose();
        let start =
            period(options.start).map_err(bad_bound)?.map_or(i64::MIN, |start| micros(*start.start()));
        let end = period(options.end).map_err(bad_bound)?.map_or(i64::MAX, |end| micros(*end.end()));
        let mut kept =
            Vec::from_iter((0..rows.len()).filter(|&at| (start..=end).contains(&stamps[at].local)));
        let day = |at: usize| NaiveDate::from_epoch_days(stamps[at].day() as i32).unwrap_or_default();
        if kept.is_empty() {
            let mut days = Vec::from_iter((0..rows.len()).map(day));
            days.sort();
            return Err(nothing_between(&format!("it runs from {} to {}", days[0], days[days.len() - 1])));
        } else if !kept.is_sorted_by_key(|&at| stamps[at].instant()) {
            let step = |pair: &[usize]| (stamps[pair[1]].instant().cmp(&stamps[pair[0]].instant()), pair[1]);
            let mut steps = kept.windows(2).map(step).filter(|(step, _)| step.is_ne());
            let direction = steps.next().map(|(step, _)| step);
            let line = steps.find(|(step, _)| Some(*step) != direction).map(|(_, at)| origin.line(rows[at]));
            findings.push(line.map_or(Finding::Reversed, |line| Finding::Unordered { line }));
            kept.sort_by_key(|&at| stamps[at].instant());
        }
        let (days, rows) =
            (kept.iter().map(|&at| day(at)).collect(), kept.iter().map(|&at| rows[at]).collect());
        Ok(Self { rows, days, stamps: kept.iter().map(|&at| stamps[at]).collect(), findings })
    }

    /// The dates of some of its places. With one row a day, only the days are kept.
    pub(super) fn dates(&self, places: &[usize]) -> Vec<Date> {
        if places.is_sorted_by(|&a, &b| self.days[a] < self.days[b]) {
            return places.iter().map(|&place| Date::Day(self.days[place])).collect();
        }
        // When summer time ends, a market that never closes writes one hour twice. Only those rows move:
        // shifting the rest would let an input be known an hour early.
        let mut clock = Vec::from_iter(places.iter().map(|&place| self.stamps[place].local));
        (1..clock.len()).for_each(|at| clock[at] = clock[at].max(clock[at - 1] + 1));
        clock.into_iter().map(|local| Date::Time(moment(local))).collect()
    }
}

/// Numbers the places of an undated series from 1, and keeps those between the start and the end.
pub(super) fn number_rows(places: &mut Vec<usize>, options: &ReadOptions) -> Result<Vec<Date>> {
    let number = |bound: Option<Date>| bound.map(Date::row_number).transpose().map_err(bad_bound);
    let (count, start) = (places.len() as u32, number(options.start)?.unwrap_or(1).max(1));
    let rows = start..=number(options.end)?.map_or(count, |end| end.min(count));
    *places = rows.clone().map(|row| places[row as usize - 1]).collect();
    let dates = Some(rows.map(Date::Row).collect()).filter(|_| !places.is_empty());
    dates.ok_or_else(|| nothing_between(&format!("it has {count} rows")))
}

fn nothing_between(extent: &str) -> ReadError {
    refusal!("the series has no row between the start and the end; {extent}", "widen {BOUNDS}")
}

fn bad_bound(cause: String) -> ReadError {
    refusal!("{cause}", "set {BOUNDS} to dates, or to row numbers if there are none")
}
