//! One symbol's rows in order of time, within the start and the end.

use chrono::NaiveDate;

use super::calendar::Calendar;
use super::redate::{move_local_midnights, move_night_sessions};
use crate::Date;
use crate::read::error::{BOUNDS, ReadError, Result, refusal};
use crate::read::findings::Finding;
use crate::read::options::ReadOptions;
use crate::read::table::Origin;
use crate::read::time::{Stamp, micros, moment};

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
        if calendar.has_dates() && stamps.iter().any(|stamp| stamp.time() != 0) {
            findings.extend(move_night_sessions(&mut stamps).then_some(Finding::NightSessions));
            let has_moved = options.timezone.is_none() && move_local_midnights(&mut stamps)?;
            findings.extend(has_moved.then_some(Finding::LocalMidnights));
        }
        let period = |bound: Option<Date>| {
            bound.filter(|_| calendar.has_dates()).map(Date::period).transpose().map_err(bad_bound)
        };
        let start = period(options.start)?.map_or(i64::MIN, |period| micros(*period.start()));
        let end = period(options.end)?.map_or(i64::MAX, |period| micros(*period.end()));
        let all = rows.iter().copied().zip(stamps.iter().copied());
        let mut kept: Vec<(u32, Stamp)> =
            all.filter(|(_, stamp)| (start..=end).contains(&stamp.local)).collect();
        let days = || stamps.iter().map(|stamp| moment(stamp.local).date());
        if kept.is_empty()
            && let Some((first, last)) = days().min().zip(days().max())
        {
            return Err(refusal!(
                "no row lies between the start and the end; the series runs from {first} to {last}",
                "widen {BOUNDS}"
            ));
        }
        if !kept.is_sorted_by_key(|(_, stamp)| stamp.instant()) {
            let mut steps = kept
                .windows(2)
                .map(|pair| (pair[1].1.instant().cmp(&pair[0].1.instant()), pair[1].0))
                .filter(|(step, _)| step.is_ne());
            let direction = steps.next().map(|(step, _)| step);
            let turn = steps.find(|(step, _)| Some(*step) != direction);
            findings.push(
                turn.map_or(Finding::Reversed, |(_, row)| Finding::Unordered { line: origin.line(row) }),
            );
            kept.sort_by_key(|(_, stamp)| stamp.instant());
        }
        let day =
            |(_, stamp): &(u32, Stamp)| NaiveDate::from_epoch_days(stamp.day() as i32).unwrap_or_default();
        let days = kept.iter().map(day).collect();
        let (rows, stamps) = kept.into_iter().unzip();
        Ok(Self { rows, stamps, days, findings })
    }

    /// The dates of some of its places. With one row a day, only the days are kept.
    pub(super) fn dates(&self, places: &[usize]) -> Vec<Date> {
        if places.is_sorted_by(|&a, &b| self.days[a] < self.days[b]) {
            return places.iter().map(|&place| Date::Day(self.days[place])).collect();
        }
        // When summer time ends, a market that never closes writes one hour twice. Only those rows move:
        // shifting the rest would let an input be known an hour early.
        let mut latest = i64::MIN;
        let later = |&place: &usize| {
            latest = self.stamps[place].local.max(latest + 1);
            Date::Time(moment(latest))
        };
        places.iter().map(later).collect()
    }
}

pub(super) fn bad_bound(cause: String) -> ReadError {
    refusal!("{cause}", "set {BOUNDS} to dates, or to row numbers if there are none")
}
