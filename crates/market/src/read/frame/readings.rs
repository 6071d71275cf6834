//! Every reading of a column's days is tried, and checked against the days themselves.

use std::collections::BTreeSet;

use chrono::{Datelike, NaiveDate};

use crate::read::error::{Result, refusal};
use crate::read::notation::{DateStyle, Day, EPOCHS, ERAS, Ymd, split_time};

/// 2030-01-01 and 2050-01-01. A short year is taken for this century before the first, and never after
/// the second. They are fixed because a reading must not depend on today's date.
const DOUBTFUL_FROM: i32 = 21_915;
const IMPOSSIBLE_FROM: i32 = 29_220;

const MONDAY_TO_FRIDAY: [bool; 7] = [true, true, true, true, true, false, false];
const SUNDAY_TO_THURSDAY: [bool; 7] = [true, true, true, true, false, false, true];

pub(super) struct Reading {
    /// An index into [`Day::by_order`], unless the days are numbered.
    order: Option<usize>,
    /// The name of its era or its epoch.
    years: &'static str,
    /// From 1970, for each day of the column that it fits.
    pub(super) days: Vec<Option<i32>>,
    /// The highest is the most usual. Another must be shown by the weekdays.
    rank: i8,
}

/// The readings that pass: at least one, though it may fit nothing. `days` are distinct, and in the rows'
/// order.
pub(super) fn passing(days: &[Day], style: &DateStyle) -> Vec<Reading> {
    let is_short = days.iter().flat_map(|day| day.by_order).flatten().any(|(year, ..)| year < 1000);
    let eras = ERAS.into_iter().filter(|era| style.era.map_or(is_short || era.1 == 2000, |one| one == era.1));
    let orders = if days.iter().all(Day::is_plain) { 2..3 } else { 0..4 };
    let written = eras.flat_map(|era| orders.clone().map(move |order| written(days, order, era, style)));
    let is_counted = days.iter().any(|day| day.count.is_some());
    let epochs =
        EPOCHS.into_iter().filter(|epoch| is_counted && style.epoch.is_none_or(|one| one == epoch.1));
    let mut all: Vec<Reading> = Vec::new();
    for reading in written.chain(epochs.map(|epoch| counted(days, epoch, style))) {
        all.extend(all.iter().all(|other| other.days != reading.days).then_some(reading));
    }

    // One mistyped date must not leave the field to a reading that fits everything but shuffles it.
    keep(&mut all, |one| one.fitted().count(), |count, most| 10 * count >= 9 * most);
    let shared = Vec::from_iter((0..days.len()).filter(|&at| all.iter().all(|one| one.days[at].is_some())));
    let order = |one: &Reading| -(turns(shared.iter().filter_map(|&at| one.days[at])) as i64);
    keep(&mut all, order, |&order, best| order >= 2 * best);

    // With the year in the wrong place, days lie years apart. But years, read as days, crowd into one month.
    let span = |first| all.iter().filter(|one| (one.order == Some(2)) == first).map(Reading::span).min();
    if let (Some(first), Some(last)) = (span(true), span(false)) {
        let has_month_names = days.iter().all(|day| day.by_order[0] == day.by_order[1]);
        let is_year_first = first > 31 && last > 4 * first;
        if is_year_first || first > 4 * last || has_month_names && first >= last {
            all.retain(|one| (one.order == Some(2)) == is_year_first);
        }
    }

    // Some markets do trade from Sunday to Thursday, so a sole usual reading may. But then it wins no tie.
    let usual = all.iter().map(|one| one.rank).max().unwrap_or(0);
    let is_sole = all.iter().filter(|one| one.rank == usual).count() == 1;
    let passes = |one: &Reading| match one.weekdays() {
        [.., false, false] => true,
        SUNDAY_TO_THURSDAY => one.rank == usual && is_sole,
        used => one.rank == usual && (used[..5] == [true; 5] || used.iter().filter(|&&is| is).count() < 4),
    };
    keep(
        &mut all,
        |one| (one.rank == usual && one.weekdays() == MONDAY_TO_FRIDAY, passes(one)),
        PartialEq::eq,
    );
    if all.iter().all(|one| passes(one) && one.weekdays() != SUNDAY_TO_THURSDAY) {
        keep(&mut all, |one| one.rank, i8::eq);
    }
    let fits = |one: &Reading| (one.fitted().count(), Vec::from_iter(one.days.iter().map(Option::is_some)));
    keep(&mut all, fits, PartialEq::eq);
    all
}

/// Keeps the readings whose score is near enough to the best.
fn keep<T: Ord>(all: &mut Vec<Reading>, score: impl Fn(&Reading) -> T, is_near: impl Fn(&T, &T) -> bool) {
    let best = all.iter().map(&score).max();
    all.retain(|reading| best.as_ref().is_some_and(|best| is_near(&score(reading), best)));
}

impl Reading {
    fn fitted(&self) -> impl Iterator<Item = i32> + Clone {
        self.days.iter().flatten().copied()
    }

    fn span(&self) -> i32 {
        self.fitted().max().zip(self.fitted().min()).map_or(0, |(last, first)| last - first)
    }

    /// Those that it uses, from Monday; all, if its days are too few to tell.
    fn weekdays(&self) -> [bool; 7] {
        let (mut counts, total) = ([0; 7], self.fitted().count());
        self.fitted().for_each(|day| counts[(day + 3).rem_euclid(7) as usize] += 1);
        counts.map(|count| total < 15 || 50 * count >= total)
    }

    /// What `date_format` would say for it, after the pattern of one date.
    pub(super) fn format(&self, text: &str) -> String {
        let date = split_time(text).0.trim();
        let mark = date.chars().find(|c| !c.is_alphanumeric()).map_or(String::new(), String::from);
        let is_long = !mark.is_empty() && date.split(|c: char| !c.is_ascii_digit()).any(|run| run.len() == 4);
        let (day, year) = ("%d", if is_long { "%Y" } else { self.years });
        let month = if date.contains(char::is_alphabetic) { "%b" } else { "%m" };
        let orders: [&[_]; 4] =
            [&[day, month, year], &[month, day, year], &[year, month, day], &["%Y", month]];
        self.order.map_or(self.years.into(), |order| orders[order].join(&mark))
    }

    /// A spreadsheet that opens another country's dates swaps each day up to the 12th with its month.
    pub(super) fn refuse_swapped_days(&self) -> Result<()> {
        let swap =
            |day: NaiveDate| NaiveDate::from_ymd_opt(day.year(), day.day(), day.month()).unwrap_or(day);
        let swapped = self.fitted().filter_map(NaiveDate::from_epoch_days).map(swap);
        let error = refusal!("days and months have changed places in some dates", "export the file afresh");
        if turns(self.fitted()) >= 4 && turns(swapped) == 0 { Err(error) } else { Ok(()) }
    }
}

fn written(days: &[Day], order: usize, (era, zero): (&'static str, i32), style: &DateStyle) -> Reading {
    let years: BTreeSet<i32> = days.iter().filter_map(|day| Some(day.by_order[order]?.0)).collect();
    // Short years run on from 99 to 00, so the first is the one after the widest gap.
    let short = Vec::from_iter(years.range(..100).copied());
    let gap = |&at: &usize| (short[at] - short[(at + short.len() - 1) % short.len()]).rem_euclid(100);
    let first = (0..short.len()).rev().max_by_key(gap).map_or(0, |at| short[at]);
    let is_buddhist = years.range(1000..).all(|year| (2400..2700).contains(year));
    let day = |(year, month, day): Ymd| {
        let whole = match year {
            1000.. => year - if is_buddhist { 543 } else { 0 },
            _ if era == "%Ey" => Some(zero + year).filter(|_| order == 2 || year >= 100)?,
            100.. => return None,
            _ => zero + year + if year < first { 100 } else { 0 },
        };
        epoch_days((whole, month, day))
            .filter(|&day| year >= 1000 || style.era.is_some() || day < IMPOSSIBLE_FROM)
    };
    let mut days: Vec<Option<i32>> = days.iter().map(|one| day(one.by_order[order]?)).collect();
    let is_monthly = if order == 3 { steps_by_months(&days) } else { keeps_its_day(&days) };
    if order == 3 && !is_monthly && !short.is_empty() {
        // "Jan 20" and "Jan 21" are days without their year.
        days.fill(None);
    }
    let is_usual =
        zero == 2000 || zero == 1900 && days.iter().flatten().any(|day| day + 36_525 >= DOUBTFUL_FROM);
    Reading { order: Some(order), years: era, days, rank: if is_usual { i8::from(is_monthly) } else { -1 } }
}

fn counted(days: &[Day], (program, epoch): (&'static str, i32), style: &DateStyle) -> Reading {
    let (rank, latest) = if epoch < 10_000 { (-1, IMPOSSIBLE_FROM) } else { (0, 60_000) };
    let day = |day: &Day| match day.count {
        Some(count) => {
            Some(count - epoch).filter(|day| style.epoch.is_some() || (-70_000..latest).contains(day))
        }
        None => epoch_days(day.by_order[0].filter(|_| day.is_plain())?),
    };
    let days: Vec<Option<i32>> = days.iter().map(day).collect();
    Reading { order: None, years: program, rank: rank + i8::from(rank == 0 && keeps_its_day(&days)), days }
}

/// Or by quarters.
fn steps_by_months(days: &[Option<i32>]) -> bool {
    let steps = days.windows(2).filter_map(|pair| Some((pair[1]? - pair[0]?).abs()));
    2 * steps.filter(|&step| step <= 92).count() >= days.len().max(2) - 1
}

/// Whether they fall on one day of the month for over a year, which no wrong reading does by chance.
fn keeps_its_day(days: &[Option<i32>]) -> bool {
    let of_month = days.iter().filter_map(|&day| Some(NaiveDate::from_epoch_days(day?)?.day()));
    days.len() > 12 && steps_by_months(days) && BTreeSet::from_iter(of_month).len() == 1
}

fn epoch_days((year, month, day): Ymd) -> Option<i32> {
    Some(NaiveDate::from_ymd_opt(year, month, day)?.to_epoch_days())
}

/// How often the days change direction.
fn turns<T: Ord>(days: impl Iterator<Item = T> + Clone) -> usize {
    let steps = days.clone().zip(days.skip(1)).map(|(a, b)| b.cmp(&a)).filter(|step| step.is_ne());
    steps.clone().zip(steps.skip(1)).filter(|(a, b)| a != b).count()
}
