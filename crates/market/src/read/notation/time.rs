//! Moments as microseconds since 1970, and time zones.

use chrono::{DateTime, FixedOffset, NaiveDateTime, Offset, TimeZone};
use chrono_tz::Tz;

pub(crate) const SECOND: i64 = 1_000_000;
pub(crate) const MINUTE: i64 = 60 * SECOND;
pub(crate) const HOUR: i64 = 60 * MINUTE;
pub(crate) const DAY: i64 = 24 * HOUR;

/// A moment as it was written.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Stamp {
    /// On the writer's clock.
    pub(crate) local: i64,
    /// Minutes by which that clock is ahead of UTC, if it says.
    pub(crate) offset: Option<i16>,
    /// It names a zone's summer time, such as EDT, in place of an offset.
    pub(crate) is_summer: bool,
}

impl Stamp {
    pub(crate) fn at(local: i64) -> Self {
        Self { local, ..Self::default() }
    }

    /// What orders it among the stamps of one column.
    pub(crate) fn instant(self) -> i64 {
        let ahead = i64::from(self.offset.unwrap_or(0)) * MINUTE + i64::from(self.is_summer) * HOUR;
        self.local.saturating_sub(ahead)
    }

    /// Days since 1970.
    pub(crate) fn day(self) -> i64 {
        self.local.div_euclid(DAY)
    }

    pub(crate) fn time(self) -> i64 {
        self.local.rem_euclid(DAY)
    }
}

pub(crate) fn moment(micros: i64) -> NaiveDateTime {
    DateTime::from_timestamp_micros(micros).unwrap_or_default().naive_utc()
}

pub(crate) fn micros(moment: impl Into<NaiveDateTime>) -> i64 {
    moment.into().and_utc().timestamp_micros()
}

#[derive(Clone, Copy)]
pub(crate) enum Zone {
    Named(Tz),
    Fixed(FixedOffset),
}

impl Zone {
    /// `Asia/Shanghai`, `UTC` or `+08:00`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let named = chrono_tz::TZ_VARIANTS.into_iter().find(|zone| zone.name().eq_ignore_ascii_case(text));
        named.map(Self::Named).or_else(|| text.parse().ok().map(Self::Fixed))
    }

    /// What its clocks show at a moment of UTC.
    pub(crate) fn stamp(self, utc: i64) -> Stamp {
        let offset = match self {
            Self::Named(zone) => zone.offset_from_utc_datetime(&moment(utc)).fix(),
            Self::Fixed(offset) => offset,
        };
        let seconds = offset.local_minus_utc();
        Stamp { offset: Some((seconds / 60) as i16), ..Stamp::at(utc + i64::from(seconds) * SECOND) }
    }
}
