//! Stamps that name the wrong day, which only a symbol's rows together can show.

use crate::read::error::{Result, TIMEZONE, refusal};
use crate::read::time::{DAY, HOUR, MINUTE, Stamp, moment};

/// Futures exchanges date an evening session by the next trading day. If the days run forwards, and the first
/// evenings come before their own mornings, all evenings move back a day. Tells whether they did.
pub(super) fn move_night_sessions(stamps: &mut [Stamp]) -> bool {
    let is_evening = |stamp: &Stamp| stamp.time() >= 18 * HOUR;
    let pairs = || stamps.windows(2).map(|pair| (&pair[0], &pair[1]));
    let turns = pairs().filter(|(a, b)| is_evening(a) != is_evening(b) && a.day() == b.day());
    let is_early = turns.take(5).map(|(first, _)| is_evening(first)).min() == Some(true)
        && pairs().find(|(a, b)| a.day() != b.day()).is_some_and(|(a, b)| a.day() < b.day());
    if is_early {
        stamps.iter_mut().filter(|stamp| is_evening(stamp)).for_each(|stamp| stamp.local -= DAY);
    }
    is_early
}

/// East of Greenwich, the midnight that dates a day falls on the day before in UTC. So a late hour may mean
/// either day, and the right one is that which spares the weekends. Tells whether the stamps moved.
pub(super) fn move_local_midnights(stamps: &mut [Stamp]) -> Result<bool> {
    // East of India, nearly every zone is a whole number of hours from UTC.
    let is_midnight = |stamp: &&Stamp| {
        stamp.time() >= 11 * HOUR
            && stamp.time() % if stamp.time() > 17 * HOUR { 15 * MINUTE } else { HOUR } == 0
    };
    let Some(&first) = stamps.iter().find(is_midnight) else { return Ok(false) };
    let is_late = |stamp: &Stamp| is_midnight(&stamp) && (stamp.time() - first.time()).abs() <= HOUR;
    let late: Vec<i64> = stamps.iter().filter(|stamp| is_late(stamp)).map(|stamp| stamp.day()).collect();
    let others = stamps.iter().filter(|stamp| !is_late(stamp) && stamp.time() != 0).count();
    let intraday = stamps
        .windows(2)
        .filter(|pair| (1..20 * HOUR).contains(&(pair[1].local - pair[0].local).abs()))
        .count();
    if 4 * others.max(intraday) > late.len() || late.len() < 5 {
        return Ok(false);
    }
    let has_weekends = |shift: i64| {
        20 * late.iter().filter(|&day| (day + shift + 3).rem_euclid(7) >= 5).count() > late.len()
    };
    let is_utc = first.offset == Some(0);
    match (has_weekends(0), has_weekends(1)) {
        (false, true) => return Ok(false),
        (true, false) if is_utc => {}
        (today, tomorrow) if today == tomorrow && !is_utc => return Ok(false),
        _ => {
            let (time, day) = (moment(first.local), moment(first.local + DAY).date());
            return Err(refusal!(
                "the time {time} could mean that day, or the midnight that begins {day} in a zone further east",
                "set {TIMEZONE} to the market's, such as Asia/Shanghai, or to UTC"
            ));
        }
    }
    stamps
        .iter_mut()
        .filter(|stamp| is_late(stamp))
        .for_each(|stamp| *stamp = Stamp::at((stamp.day() + 1) * DAY));
    Ok(true)
}
