//! Stamps that name the wrong day, which only a symbol's rows together can show.

use crate::read::error::{Result, TIMEZONE, refusal};
use crate::read::notation::{DAY, HOUR, MINUTE, Stamp, moment};

/// Futures exchanges date an evening session by the next trading day. If the days run forwards, and the first
/// evenings come before their own mornings, all evenings move back a day. Tells whether they did.
pub(super) fn move_night_sessions(stamps: &mut [Stamp]) -> bool {
    let is_evening = |stamp: &Stamp| stamp.time() >= 18 * HOUR;
    let pairs = || stamps.iter().zip(stamps.iter().skip(1));
    let turns = pairs().filter(|(a, b)| is_evening(a) != is_evening(b) && a.day() == b.day());
    let is_early = turns.take(5).map(|(first, _)| is_evening(first)).min() == Some(true)
        && pairs().find(|(a, b)| a.day() != b.day()).is_some_and(|(a, b)| a.day() < b.day());
    stamps.iter_mut().filter(|stamp| is_early && is_evening(stamp)).for_each(|stamp| stamp.local -= DAY);
    is_early
}

/// East of Greenwich, the midnight that dates a day falls on the day before in UTC. So a late hour may mean
/// either day, and the right one is that which spares the weekends. Tells whether the stamps moved.
pub(super) fn move_local_midnights(stamps: &mut [Stamp]) -> Result<bool> {
    let is_midnight = |time| time >= 11 * HOUR && time % (15 * MINUTE) == 0;
    let Some(&first) = stamps.iter().find(|stamp| is_midnight(stamp.time())) else { return Ok(false) };
    let is_late = |stamp: &Stamp| is_midnight(stamp.time()) && (stamp.time() - first.time()).abs() <= HOUR;
    let late: Vec<i64> = stamps.iter().filter(|stamp| is_late(stamp)).map(|stamp| stamp.day()).collect();
    let others = stamps.iter().filter(|stamp| !is_late(stamp) && stamp.time() != 0).count();
    let intraday =
        stamps.windows(2).filter(|pair| (1..20 * HOUR).contains(&(pair[1].local - pair[0].local).abs()));
    let weekends = |shift: i64| late.iter().filter(|&day| (day + shift + 3).rem_euclid(7) >= 5).count();
    let [today, tomorrow] = [0, 1].map(|shift| 20 * weekends(shift) <= late.len());
    let is_daily = late.len() >= 5 && 4 * others.max(intraday.count()) <= late.len();
    // East of India few zones are half hours from UTC, while many a market closes at such a time.
    let is_likely = first.offset == Some(0) && (first.time() % HOUR == 0 || first.time() > 17 * HOUR);
    if !is_daily || today && !tomorrow || today == tomorrow && !is_likely {
        return Ok(false);
    } else if today == tomorrow || !is_likely {
        let (time, day) = (moment(first.local), moment(first.local + DAY).date());
        return Err(refusal!(
            "the time {time} could mean that day, or the midnight that begins {day} in a zone further east",
            "set {TIMEZONE} to the market's, such as Asia/Shanghai, or to UTC"
        ));
    }
    stamps.iter_mut().filter(|it| is_late(it)).for_each(|stamp| *stamp = Stamp::at((stamp.day() + 1) * DAY));
    Ok(true)
}
