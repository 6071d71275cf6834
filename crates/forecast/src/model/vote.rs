//! Several configurations' forecasts as one.

use skill::{Forecasts, moments::average};

use crate::spec::Combine;

/// One member's forecasts.
pub(crate) struct Vote {
    /// The mean over its networks.
    pub(crate) forecasts: Forecasts,
    /// Those of its first few networks alone.
    pub(crate) singles: Vec<Forecasts>,
    /// For each origin, whether it takes part there.
    pub(super) takes_part: Vec<bool>,
}

impl Vote {
    /// Its mean forecast one step ahead, and no more.
    pub(crate) fn into_first_step(self) -> Self {
        let forecasts =
            Forecasts::from_fn(self.forecasts.origins(), 1, |origin, step| self.forecasts.get(origin, step));
        Self { forecasts, singles: Vec::new(), ..self }
    }
}

/// At least one vote; all have the same origins and steps.
pub(crate) struct Ballot<'a>(pub(crate) Vec<&'a Vote>);

impl Ballot<'_> {
    /// The joint forecast of the members that take part at each origin, or else the random walk's. `of`
    /// picks the forecasts from a vote.
    pub(crate) fn combined(
        &self,
        how: Combine,
        series: &[f64],
        of: impl Fn(&Vote) -> &Forecasts,
    ) -> Forecasts {
        let first = &self.0[0].forecasts;
        Forecasts::from_fn(first.origins(), first.steps, |origin, step| {
            let mut values = Vec::from_iter(self.taking_part(origin).map(|vote| of(vote).get(origin, step)));
            match (values.len(), how) {
                (0, _) => series[origin],
                (_, Combine::Mean) => average(values.chunks(1))[0],
                (count, Combine::Robust) => {
                    values.sort_by(f64::total_cmp);
                    (values[(count - 1) / 2] + values[count / 2]) / 2.0
                }
            }
        })
    }

    /// The origins at which no member takes part.
    pub(crate) fn abandoned(&self) -> impl Iterator<Item = usize> {
        self.0[0].forecasts.origins().filter(|&origin| self.taking_part(origin).next().is_none())
    }

    fn taking_part(&self, origin: usize) -> impl Iterator<Item = &Vote> {
        self.0.iter().copied().filter(move |vote| vote.takes_part[origin - vote.forecasts.first_origin])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_members_that_take_part_are_combined_and_without_any_the_forecast_is_the_walks() {
        let vote = |value: f64, origins: usize| Vote {
            forecasts: Forecasts::from_fn(0..3, 1, |_, _| value),
            singles: Vec::new(),
            takes_part: (0..3).map(|origin| origin < origins).collect(),
        };
        let (series, votes) = ([7.0, 8.0, 9.0], [vote(1.0, 1), vote(100.0, 2), vote(2.0, 2), vote(3.0, 2)]);
        let ballot = Ballot(votes.iter().collect());
        let combined = |how| ballot.combined(how, &series, |vote| &vote.forecasts).values;
        assert_eq!(Combine::ALL.map(combined), [[26.5, 35.0, 9.0], [2.5, 3.0, 9.0]]);
        assert_eq!(Vec::from_iter(ballot.abandoned()), [2]);
    }
}
