//! The dates that will follow a series, by its own calendar. Holidays are unknown.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{Datelike, Days, Months, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};

use crate::series::Date;

/// The latest steps, which give the frequency and the day of the month.
const RECENT_ROWS: usize = 24;
/// The latest days, which give the days and hours of trading.
const RECENT_DAYS: i64 = 56;
const DAYS_IN_A_MONTH: f64 = 30.44;

/// The next `count` dates. There are fewer if `dates` give no step, or the calendar ends.
pub fn dates_after(dates: &[Date], count: usize) -> Vec<Date> {
    let Some(&last) = dates.last() else { return Vec::new() };
    if let Date::Row(row) = last {
        return (row..u32::MAX).map(|row| Date::Row(row + 1)).take(count).collect();
    }
    let latest = || dates.iter().rev().filter_map(|date| date.moment());
    let recent = Vec::from_iter(latest().take(RECENT_ROWS + 1));
    let mut steps = Vec::from_iter(recent.windows(2).map(|pair| pair[0] - pair[1]));
    steps.sort();
    let Some(&step) = steps.get(steps.len().saturating_sub(1) / 2) else { return Vec::new() };
    let evenly = || std::iter::successors(Some(recent[0]), |moment| moment.checked_add_signed(step)).skip(1);
    let moments: Vec<NaiveDateTime> = match step.num_days() {
        25.. => {
            monthly(&recent, (step.num_days() as f64 / DAYS_IN_A_MONTH).round() as u32).take(count).collect()
        }
        days @ (7 | 14 | 21) => weekly(&recent, days as u64).take(count).collect(),
        ..=1 if let Some(week) = Week::of(latest()) => week.after(recent[0]).take(count).collect(),
        _ => evenly().take(count).collect(),
    };
    let like_the_last = |moment: NaiveDateTime| match last {
        Date::Time(_) => Date::Time(moment),
        _ => Date::Day(moment.date()),
    };
    moments.into_iter().map(like_the_last).collect()
}

/// The value that comes most often; of several, the first.
fn commonest<T: PartialEq + Copy>(values: &[T]) -> T {
    let count = |value: &&T| values.iter().filter(|other| other == value).count();
    *values.iter().rev().max_by_key(count).expect("there is a date")
}

fn is_weekday(day: &NaiveDate) -> bool {
    day.weekday().num_days_from_monday() < 5
}

/// On whichever of a month's ends, first and last weekdays and fixed days most `recent` dates lie.
fn monthly(recent: &[NaiveDateTime], months: u32) -> impl Iterator<Item = NaiveDateTime> {
    let (last, usual) = (recent[0], commonest(&Vec::from_iter(recent.iter().map(Datelike::day))));
    let in_month_of = move |day: NaiveDate, rule: usize| {
        let mut days = (1..=31).filter_map(|number| day.with_day(number));
        match rule {
            0 => days.take(usual as usize).last(),
            1 => days.next_back(),
            2 => days.find(is_weekday),
            _ => days.rfind(is_weekday),
        }
    };
    let fits =
        |&rule: &usize| recent.iter().filter(|at| in_month_of(at.date(), rule) == Some(at.date())).count();
    let rule = [3, 2, 0, 1].into_iter().max_by_key(fits).unwrap_or(0);
    (1..).map_while(move |ahead: u32| {
        let month = last.date().checked_add_months(Months::new(ahead.checked_mul(months)?))?;
        Some(in_month_of(month, rule)?.and_time(last.time()))
    })
}

/// On the usual day of the week, even if a holiday moved the last row.
fn weekly(recent: &[NaiveDateTime], days: u64) -> impl Iterator<Item = NaiveDateTime> {
    let weekday = |moment: &NaiveDateTime| i64::from(moment.weekday().num_days_from_monday());
    let usual = commonest(&Vec::from_iter(recent.iter().map(weekday)));
    let anchor = recent[0].checked_add_signed(TimeDelta::days(usual - weekday(&recent[0])));
    (1..).map_while(move |ahead| anchor?.checked_add_days(Days::new(ahead * days)))
}

/// The usual times of each day, from Monday.
struct Week([BTreeSet<NaiveTime>; 7]);

impl Week {
    /// From the moments, newest first. None if no time is usual.
    fn of(mut latest: impl Iterator<Item = NaiveDateTime>) -> Option<Self> {
        let last = latest.next()?;
        let mut days = BTreeMap::<NaiveDate, Vec<NaiveTime>>::from([(last.date(), vec![last.time()])]);
        for moment in latest.take_while(|moment| (last - *moment).num_days() < RECENT_DAYS) {
            days.entry(moment.date()).or_default().push(moment.time());
        }
        let weeks = (last.date() - *days.keys().next()?).num_days() as usize / 7;
        let times_on = |weekday: usize| {
            let is_own = |day: &NaiveDate| day.weekday().num_days_from_monday() as usize == weekday;
            // Under three weeks, every day is taken to be like the others.
            let alike = Vec::from_iter(days.iter().filter(|(day, _)| weeks < 3 || is_own(day)));
            let is_open =
                if weeks < 3 { weekday < 5 || days.keys().any(is_own) } else { 2 * alike.len() >= weeks };
            let mut counts = BTreeMap::<NaiveTime, usize>::new();
            alike
                .iter()
                .flat_map(|(_, times)| *times)
                .for_each(|&time| *counts.entry(time).or_default() += 1);
            counts
                .into_iter()
                .filter(|(_, count)| is_open && 2 * count >= alike.len())
                .map(|(time, _)| time)
                .collect()
        };
        // One day's rows do not show where it ends.
        Some(Self(std::array::from_fn(times_on)))
            .filter(|week| days.len() > 1 && week.0.iter().any(|times| !times.is_empty()))
    }

    fn after(self, last: NaiveDateTime) -> impl Iterator<Item = NaiveDateTime> {
        let moments = move |day: NaiveDate| {
            Vec::from_iter(
                self.0[day.weekday().num_days_from_monday() as usize].iter().map(|&time| day.and_time(time)),
            )
        };
        last.date().iter_days().flat_map(moments).filter(move |moment| *moment > last)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(dates: &str, count: usize) -> String {
        let dates = Vec::from_iter(dates.split(' ').map(|date| date.parse().unwrap()));
        Vec::from_iter(dates_after(&dates, count).iter().map(Date::to_string)).join(" ")
    }

    #[test]
    fn the_dates_ahead_keep_the_series_own_rhythm() {
        for (past, future) in [
            ("7 8 9", "10 11"),
            ("2024-01-02 2024-01-03 2024-01-04", "2024-01-05 2024-01-08"),
            ("2024-01-05 2024-01-06 2024-01-07 2024-01-08 2024-01-09 2024-01-12", "2024-01-13 2024-01-14"),
            ("2024-03-08 2024-03-15 2024-03-22 2024-03-28", "2024-04-05 2024-04-12"),
            ("2023-11-30 2023-12-31 2024-01-31", "2024-02-29 2024-03-31"),
            ("2023-12-29 2024-01-31 2024-02-29", "2024-03-29 2024-04-30"),
            ("2024-03-01 2024-04-01 2024-05-01", "2024-06-01 2024-07-01"),
            ("2023-04-03 2023-07-03 2023-10-02", "2024-01-01 2024-04-01"),
            ("2006-01-01 2007-01-01 2008-01-01", "2009-01-01 2010-01-01"),
            ("2024-01-01 2024-01-11 2024-01-21", "2024-01-31 2024-02-10"),
            (
                "2024-01-04T10:30 2024-01-04T11:30 2024-01-04T14:00 2024-01-05T10:30 2024-01-05T11:30",
                "2024-01-05T14:00:00 2024-01-08T10:30:00",
            ),
            ("2024-01-04T10:30 2024-01-04T10:31", "2024-01-04T10:32:00 2024-01-04T10:33:00"),
            ("2024-01-04", ""),
        ] {
            assert_eq!(after(past, 2), future, "after {past}");
        }
    }

    #[test]
    fn one_working_saturday_or_one_holiday_does_not_change_the_week() {
        let days = NaiveDate::from_ymd_opt(2024, 1, 1).unwrap().iter_days().take(61);
        let days = days.filter(|day| is_weekday(day) != [48, 57].contains(&day.ordinal()));
        let dates = dates_after(&Vec::from_iter(days.map(Date::Day)), 2);
        assert_eq!(Vec::from_iter(dates.iter().map(Date::to_string)), ["2024-03-04", "2024-03-05"]);
    }
}
