//! Every reading of a column's days is tried, and checked against the days themselves.

use std::collections::BTreeSet;

use chrono::{Datelike, NaiveDate};

use crate::read::dates::{DateStyle, Day, EPOCHS, ERAS, Ymd};

/// 2030-01-01 and 2050-01-01. A short year is taken for this century before the first, and never after
/// the second. They are fixed because a reading must not depend on today's date.
const DOUBTFUL_FROM: i32 = 21_915;
const IMPOSSIBLE_FROM: i32 = 29_220;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// Indices into [`Day::by_order`] and [`ERAS`].
    Written { order: usize, era: usize },
    /// The name of one of [`EPOCHS`].
    Counted(&'static str),
}

pub(super) struct Reading {
    pub(super) form: Form,
    /// From 1970, for each day of the column that it fits.
    pub(super) days: Vec<Option<i32>>,
    /// The lowest is the most usual. A higher one must be shown by the days.
    rank: u8,
}

/// The readings that pass, which should be one. It may be one that fits nothing. `days` are distinct,
/// and in the order of the rows.
pub(super) fn passing(days: &[Day], style: &DateStyle) -> Vec<Reading> {
    let mut all: Vec<Reading> = Vec::new();
    let is_short = days.iter().flat_map(|day| day.by_order).flatten().any(|(year, ..)| year < 1000);
    let eras =
        (0..ERAS.len()).filter(|&era| style.era.map_or(is_short || era == 0, |given| given == ERAS[era].1));
    let orders = if days.iter().all(Day::is_plain) { 2..3 } else { 0..4 };
    let written = eras.flat_map(|era| orders.clone().map(move |order| written(days, order, era, style)));
    let epochs = EPOCHS.into_iter().filter(|(_, epoch)| style.epoch.is_none_or(|given| given == *epoch));
    let is_counted = days.iter().any(|day| day.count.is_some());
    for reading in written.chain(epochs.filter(|_| is_counted).map(|epoch| counted(days, epoch, style))) {
        if all.iter().all(|other| other.days != reading.days) {
            all.push(reading);
        }
    }
    // One mistyped date must not leave the field to a reading that fits everything but shuffles it.
    keep_best(&mut all, |reading| reading.fitted().count(), |count, most| 10 * count >= 9 * most);
    let shared = Vec::from_iter((0..days.len()).filter(|&at| all.iter().all(|one| one.days[at].is_some())));
    let order = |reading: &Reading| -(turns(shared.iter().filter_map(|&at| reading.days[at])) as i64);
    keep_best(&mut all, order, |order, best| order >= 2 * best);
    // With the year in the wrong place, days lie years apart. But years, read as days, crowd into one month.
    let is_year_first = |reading: &Reading| matches!(reading.form, Form::Written { order: 2, .. });
    let span = |wanted| all.iter().filter(|one| is_year_first(one) == wanted).map(Reading::span).min();
    if let (Some(first), Some(last)) = (span(true), span(false)) {
        let has_month_names = days.iter().all(|day| day.by_order[0] == day.by_order[1]);
        let is_first = first > 31 && last > 4 * first;
        if is_first || first > 4 * last || has_month_names && first >= last {
            all.retain(|reading| is_year_first(reading) == is_first);
        }
    }

    let usual = all.iter().map(|reading| reading.rank).min();
    let is_sole = all.iter().filter(|reading| Some(reading.rank) == usual).count() == 1;
    let passes = |reading: &Reading| match reading.week() {
        Week::Working => true,
        Week::Whole => Some(reading.rank) == usual,
        Week::SundayToThursday => Some(reading.rank) == usual && is_sole,
        Week::Broken => false,
    };
    if all.iter().any(passes) {
        all.retain(passes);
        // Some markets do trade from Sunday to Thursday, so that reading is not ruled out, but wins no tie.
        if all.iter().all(|reading| reading.week() != Week::SundayToThursday) {
            keep_best(&mut all, |reading| -i16::from(reading.rank), |rank, best| rank == best);
        }
    }
    let fits = |one: &Reading| (one.fitted().count(), Vec::from_iter(one.days.iter().map(Option::is_some)));
    keep_best(&mut all, fits, |fits, best| fits == best);
    all
}

fn keep_best<T: Ord + Clone>(
    all: &mut Vec<Reading>,
    score: impl Fn(&Reading) -> T,
    is_near: impl Fn(T, T) -> bool,
) {
    if let Some(best) = all.iter().map(&score).max() {
        all.retain(|reading| is_near(score(reading), best.clone()));
    }
}

impl Reading {
    fn fitted(&self) -> impl Iterator<Item = i32> + Clone {
        self.days.iter().flatten().copied()
    }

    fn span(&self) -> i32 {
        self.fitted().max().zip(self.fitted().min()).map_or(0, |(last, first)| last - first)
    }

    /// Whether its days are shuffled, but would be in order if each day up to the 12th changed places with
    /// its month. A spreadsheet does that to the dates of another country.
    pub(super) fn has_swapped_days(&self) -> bool {
        let swap =
            |day: NaiveDate| NaiveDate::from_ymd_opt(day.year(), day.day(), day.month()).unwrap_or(day);
        let swapped =
            self.fitted().filter_map(NaiveDate::from_epoch_days).map(|day| swap(day).to_epoch_days());
        turns(self.fitted()) >= 4 && turns(swapped) == 0
    }
}

fn written(days: &[Day], order: usize, era: usize, style: &DateStyle) -> Reading {
    let years: BTreeSet<i32> = days.iter().filter_map(|day| Some(day.by_order[order]?.0)).collect();
    // Short years run on from 99 to 00, so the first is the one after the widest gap.
    let short = Vec::from_iter(years.range(..100).copied());
    let gap = |&at: &usize| (short[at] - short[(at + short.len() - 1) % short.len()]).rem_euclid(100);
    let first = (0..short.len()).rev().max_by_key(gap).map_or(0, |at| short[at]);
    let is_buddhist = years.range(1000..).all(|year| (2400..2700).contains(year));
    let (is_taiwanese, zero) = (ERAS[era].0 == "%Ey", ERAS[era].1);
    let day = |(year, month, day): Ymd| {
        let whole = match year {
            1000.. => year - if is_buddhist { 543 } else { 0 },
            _ if is_taiwanese => Some(zero + year).filter(|_| order == 2 || year >= 100)?,
            100.. => return None,
            _ => zero + year + if year < first { 100 } else { 0 },
        };
        let day = NaiveDate::from_ymd_opt(whole, month, day)?.to_epoch_days();
        (year >= 1000 || style.era.is_some() || day < IMPOSSIBLE_FROM).then_some(day)
    };
    let mut days: Vec<Option<i32>> = days.iter().map(|one| day(one.by_order[order]?)).collect();
    let months =
        days.windows(2).filter_map(|pair| Some((pair[1]? - pair[0]?).abs())).filter(|&step| step <= 92);
    let is_monthly = order == 3 && 2 * months.count() >= days.len().max(2) - 1;
    if order == 3 && !is_monthly && !short.is_empty() {
        // "Jan 20" and "Jan 21" are days without their year.
        days.fill(None);
    }
    let reaches_doubt = days.iter().flatten().any(|day| day + 36_525 >= DOUBTFUL_FROM);
    let rank = if era == 0 || era == 1 && reaches_doubt { u8::from(!is_monthly) } else { 2 };
    Reading { form: Form::Written { order, era }, days, rank }
}

fn counted(days: &[Day], (name, epoch): (&'static str, i32), style: &DateStyle) -> Reading {
    let is_rare = epoch < 10_000;
    let is_likely = |day: &i32| {
        style.epoch.is_some() || (-70_000..if is_rare { IMPOSSIBLE_FROM } else { 60_000 }).contains(day)
    };
    let plain = |(year, month, day): Ymd| Some(NaiveDate::from_ymd_opt(year, month, day)?.to_epoch_days());
    let day = |day: &Day| match day.count {
        Some(count) => Some(count - epoch).filter(is_likely),
        None => plain(day.by_order[0].filter(|_| day.is_plain())?),
    };
    Reading { form: Form::Counted(name), days: days.iter().map(day).collect(), rank: 1 + u8::from(is_rare) }
}

/// How often the days change direction.
fn turns(days: impl Iterator<Item = i32> + Clone) -> usize {
    let steps = days.clone().zip(days.skip(1)).map(|(a, b)| b.cmp(&a)).filter(|step| step.is_ne());
    steps.clone().zip(steps.skip(1)).filter(|(a, b)| a != b).count()
}

/// The weekdays on which rows fall.
#[derive(PartialEq)]
enum Week {
    /// No weekends.
    Working,
    /// Nothing amiss, or too few days to tell.
    Whole,
    SundayToThursday,
    /// Weekends, while a working day is missing.
    Broken,
}

impl Reading {
    fn week(&self) -> Week {
        let mut counts = [0; 7];
        self.fitted().for_each(|day| counts[(day + 3).rem_euclid(7) as usize] += 1);
        let total: usize = counts.iter().sum();
        match counts.map(|count| 50 * count >= total) {
            _ if total < 15 => Week::Whole,
            [.., false, false] => Week::Working,
            [true, true, true, true, false, false, true] => Week::SundayToThursday,
            used if used[..5].contains(&false) && used.iter().filter(|&&used| used).count() >= 4 => {
                Week::Broken
            }
            _ => Week::Whole,
        }
    }
}
