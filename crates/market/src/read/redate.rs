//! Dates that would sort wrongly as they were written, which only all rows together can show.

use std::collections::BTreeSet;

use chrono::{Datelike, Months};

use super::collect::{Group, Place};
use super::dates::{DAY, moment};

/// Two-digit years that run from 49 into 50 were read as 2049 and 1950. Those after the widest gap
/// belong to the century before.
pub(super) fn rejoin_century(groups: &mut [Group]) {
    let places = groups.iter().flat_map(|group| &group.places);
    let years = Vec::from_iter(places.map(|place| moment(place.local).year()).collect::<BTreeSet<_>>());
    let widest = years.windows(2).max_by_key(|pair| pair[1] - pair[0]);
    let (&[1950, .., 2049], Some(&[last, _])) = (&years[..], widest) else { return };
    for place in groups.iter_mut().flat_map(|group| &mut group.places) {
        if moment(place.local).year() > last {
            place.local = (moment(place.local) - Months::new(1200)).and_utc().timestamp_micros();
        }
    }
}

/// Futures exchanges date an evening session by the next trading day. If the days run forwards and
/// every evening comes before its own morning, the evenings move back a day. Tells whether they did.
pub(super) fn move_night_sessions(places: &mut [Place]) -> bool {
    let day = |place: &Place| place.local.div_euclid(DAY);
    let is_evening = |place: &Place| place.local.rem_euclid(DAY) >= DAY / 24 * 18;
    let turns = |from_evening: bool| {
        places.windows(2).any(|pair| {
            is_evening(&pair[0]) == from_evening
                && is_evening(&pair[1]) != from_evening
                && day(&pair[0]) == day(&pair[1])
        })
    };
    let runs_forwards = || places.is_sorted_by_key(day) && places.first().map(day) < places.last().map(day);
    let is_early = turns(true) && !turns(false) && runs_forwards();
    if is_early {
        places.iter_mut().filter(|place| is_evening(place)).for_each(|place| place.local -= DAY);
    }
    is_early
}
