//! Several configurations' forecasts as one.

use skill::{Forecasts, moments::average};

use crate::spec::Combine;

/// One member's forecasts.
pub(crate) struct Vote {
    pub(crate) forecasts: Forecasts,
    /// For each origin, whether the series is where this member can follow it.
    pub(super) is_in_range: Vec<bool>,
}

/// Joins at least one vote on `series`; all have the same origins and steps.
pub(crate) fn combined<'a>(
    how: Combine,
    series: &[f64],
    votes: impl IntoIterator<Item = &'a Vote>,
) -> Forecasts {
    let votes = Vec::from_iter(votes);
    let first = &votes[0].forecasts;
    let median = |origin: usize, step| {
        let in_range = votes.iter().filter(|vote| vote.is_in_range[origin - first.first_origin]);
        let mut values: Vec<f64> = in_range.map(|vote| vote.forecasts.get(origin, step)).collect();
        values.sort_by(f64::total_cmp);
        match values.len() {
            0 => series[origin],
            count => (values[(count - 1) / 2] + values[count / 2]) / 2.0,
        }
    };
    match how {
        Combine::Mean => {
            Forecasts { values: average(votes.iter().map(|vote| &vote.forecasts.values)), ..*first }
        }
        Combine::Robust => Forecasts::from_fn(first.origins(), first.steps, median),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_robust_forecast_is_the_median_of_the_members_in_range_or_else_the_walk() {
        let vote = |value: f64, origins_in_range: usize| Vote {
            forecasts: Forecasts::from_fn(0..3, 1, |_, _| value),
            is_in_range: (0..3).map(|origin| origin < origins_in_range).collect(),
        };
        let (series, votes) = ([7.0, 8.0, 9.0], [vote(1.0, 1), vote(100.0, 2), vote(2.0, 2), vote(3.0, 2)]);
        assert_eq!(combined(Combine::Robust, &series, &votes).values, [2.5, 3.0, 9.0]);
        assert_eq!(combined(Combine::Mean, &series, &votes).values, [26.5; 3]);
    }
}
