//! From forecasts to positions: long or flat in one symbol, or the top fifth of a panel against its bottom fifth.

use std::collections::{BTreeMap, BTreeSet};

use super::account::{Period, Trading};
use crate::forecasts::Forecasts;
use crate::measures::Postreg;
use crate::moments::mean;

/// One symbol on one date.
#[derive(Clone, Copy)]
struct Bet {
    symbol: usize,
    /// The relative change that was forecast.
    forecast: f64,
    /// The return of a position from this origin's trade to the next one's.
    outcome: f64,
}

/// Every symbol's bets, by the date of their origin.
pub struct Book<Date> {
    bets: BTreeMap<Date, Vec<Bet>>,
    symbols: BTreeSet<usize>,
    /// How many bets were made at an open.
    at_opens: usize,
    /// The rows of the longest series, with its first and last date.
    longest: Option<(usize, Date, Date)>,
}

impl<Date> Default for Book<Date> {
    fn default() -> Self {
        Self { bets: BTreeMap::new(), symbols: BTreeSet::new(), at_opens: 0, longest: None }
    }
}

impl<Date: Copy + Ord> Book<Date> {
    /// Adds the symbol with this number, whose `closes` are positive. A position changes at the open after its
    /// origin, or where there is none, at the origin's close.
    pub fn add(
        &mut self,
        symbol: usize,
        dates: &[Date],
        closes: &[f64],
        opens: &[f64],
        forecasts: &Forecasts,
    ) {
        let next_open = |origin: usize| opens.get(origin + 1).copied().filter(|&open| open > 0.0);
        let price = |origin: usize| next_open(origin).unwrap_or(closes[origin]);
        self.longest = self.longest.max(dates.last().map(|&last| (dates.len(), dates[0], last)));
        for origin in forecasts.origins() {
            let (forecast, outcome) =
                (forecasts.get(origin, 1) / closes[origin] - 1.0, price(origin + 1) / price(origin) - 1.0);
            self.bets.entry(dates[origin]).or_default().push(Bet { symbol, forecast, outcome });
            self.at_opens += usize::from(next_open(origin).is_some());
            self.symbols.insert(symbol);
        }
    }

    /// The accounts at this `cost` of each amount traded; none without a bet. `years` is the time between two dates.
    /// A panel trades on the dates that have at least half as many symbols as its fullest.
    pub fn settle(mut self, cost: f64, years: impl Fn(Date, Date) -> Option<f64>) -> Option<Trading<Date>> {
        let ((rows, first, last), fullest) = (self.longest?, self.bets.values().map(Vec::len).max()?);
        let a_year = years(first, last).filter(|&years| years > 0.0).map(|years| (rows - 1) as f64 / years);
        let (is_panel, bets) = (self.symbols.len() > 1, self.bets.values().map(Vec::len).sum::<usize>());
        self.bets.retain(|_, bets| 2 * bets.len() >= fullest && bets.len() >= fullest.min(2));
        let mut held = BTreeMap::new();
        let period = |(origin, mut bets): (Date, Vec<Bet>)| {
            // The order in which symbols were added must change no bit.
            bets.sort_by_key(|bet| bet.symbol);
            let [forecasts, outcomes] = [|bet: &Bet| bet.forecast, |bet: &Bet| bet.outcome]
                .map(|of| Vec::from_iter(bets.iter().map(of)));
            let weights = if is_panel { fifths(&forecasts) } else { vec![f64::from(forecasts[0] > 0.0)] };
            let mut before = std::mem::replace(
                &mut held,
                bets.iter().map(|bet| bet.symbol).zip(weights.iter().copied()).collect(),
            );
            let changed: f64 = held
                .iter()
                .map(|(symbol, weight): (_, &f64)| (weight - before.remove(symbol).unwrap_or(0.0)).abs())
                .sum();
            Period {
                origin,
                invested: weights
                    .iter()
                    .filter(|&&weight| weight > 0.0)
                    .fold(0.0, |sum, weight| sum + weight),
                gross: weights
                    .iter()
                    .zip(&outcomes)
                    .fold(0.0, |sum, (weight, outcome)| sum + weight * outcome),
                turnover: before.values().fold(changed, |sum, weight| sum + weight.abs()),
                market: mean(outcomes.iter().copied()),
                rank_correlation: Postreg::fit(&ranks(&outcomes), &ranks(&forecasts)).map(|fit| fit.r),
            }
        };
        let periods = self.bets.into_iter().map(period).collect();
        Some(Trading::new(periods, cost, is_panel, 2 * self.at_opens > bets, a_year))
    }
}

/// For each value, the places in rising order that it shares with its equals.
fn places(values: &[f64]) -> impl Iterator<Item = (f64, f64)> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    values.iter().map(move |value| {
        (
            sorted.partition_point(|other| other < value) as f64,
            sorted.partition_point(|other| other <= value) as f64,
        )
    })
}

fn ranks(values: &[f64]) -> Vec<f64> {
    places(values).map(|(from, to)| (from + to) / 2.0).collect()
}

/// Weights that add up to 1 over the highest fifth, and to −1 over the lowest. Equal values share their places.
fn fifths(values: &[f64]) -> Vec<f64> {
    let (count, fifth) = (values.len() as f64, (values.len() / 5).max(1) as f64);
    let weight = |(from, to): (f64, f64)| {
        let (top, bottom) = ((to - from.max(count - fifth)).max(0.0), (to.min(fifth) - from).max(0.0));
        (top - bottom) / fifth / (to - from).max(1.0)
    };
    places(values).map(weight).collect()
}
