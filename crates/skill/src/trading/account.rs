//! What a strategy earned, and whether that could be luck.

use serde::Serialize;

use crate::diebold_mariano::minimum_origins;
use crate::distributions::student_tail;
use crate::moments::{finite, mean, standard_deviation};
use crate::verdict::is_win;

/// From one origin's trades to the next one's. Amounts are shares of the capital.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Period<Date> {
    /// When the forecasts were made.
    pub origin: Date,
    /// The amount held long.
    pub invested: f64,
    /// The return before costs.
    pub gross: f64,
    /// The amount bought and sold at its start.
    pub turnover: f64,
    /// The mean return of all symbols.
    pub market: f64,
    /// Spearman's, between the forecast and the real returns of a panel's symbols.
    pub rank_correlation: Option<f64>,
}

/// One way to invest, after costs.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Account {
    /// The capital after each period, from 1. Once lost, it stays lost.
    #[serde(skip)]
    pub curve: Vec<f64>,
    /// Over all periods.
    pub net_return: f64,
    /// The mean return over its standard deviation, with no interest: for a year, or without dates for a row.
    pub sharpe_ratio: Option<f64>,
    /// The largest fall from a peak.
    pub drawdown: f64,
    /// The mean amount traded in a period.
    pub turnover: f64,
}

/// A strategy beside the market.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Trading<Date> {
    /// Oldest first.
    #[serde(skip)]
    pub periods: Vec<Period<Date>>,
    /// Of each amount traded.
    pub cost: f64,
    /// Whether it is the top fifth against the bottom fifth, and not long or flat.
    pub is_panel: bool,
    /// Whether most positions changed at the next open, and not at the origin's close.
    pub at_next_open: bool,
    /// How many periods make a year; none without dates.
    pub periods_a_year: Option<f64>,
    /// Following the forecasts.
    pub strategy: Account,
    /// Buying at the start; for a panel, all symbols in equal shares.
    pub buy_and_hold: Account,
    /// The cost at which the gain vanishes, over cash and, for one symbol, over buy-and-hold. None without a gain.
    pub break_even_cost: Option<f64>,
    /// That the mean net return is above theirs: the larger p-value of the one-sided t-tests.
    pub p_value: Option<f64>,
    /// The mean over the periods that have one.
    pub rank_correlation: Option<f64>,
    /// That this is above zero.
    pub p_value_rank_correlation: Option<f64>,
}

/// Each period's return before costs, and its turnover.
struct Trades(Vec<(f64, f64)>);

impl Trades {
    fn net(&self, cost: f64) -> impl Iterator<Item = f64> {
        self.0.iter().map(move |(gross, turnover)| gross - cost * turnover)
    }

    fn curve(&self, cost: f64) -> impl Iterator<Item = f64> {
        self.net(cost).scan(1.0, |capital: &mut f64, net| {
            *capital = (*capital * (1.0 + net)).clamp(0.0, f64::MAX);
            Some(*capital)
        })
    }

    fn last(&self, cost: f64) -> f64 {
        self.curve(cost).last().unwrap_or(1.0)
    }

    fn account(&self, cost: f64, periods_a_year: Option<f64>) -> Account {
        let curve = Vec::from_iter(self.curve(cost));
        let fall = |(peak, deepest): (f64, f64), &capital: &f64| {
            (peak.max(capital), deepest.max(1.0 - capital / peak))
        };
        Account {
            net_return: self.last(cost) - 1.0,
            sharpe_ratio: mean_over_spread(&Vec::from_iter(self.net(cost)))
                .map(|ratio| ratio * periods_a_year.unwrap_or(1.0).sqrt()),
            drawdown: curve.iter().fold((1.0, 0.0), fall).1,
            turnover: mean(self.0.iter().map(|(_, turnover)| *turnover)),
            curve,
        }
    }
}

fn mean_over_spread(values: &[f64]) -> Option<f64> {
    finite(mean(values.iter().copied()) / standard_deviation(values)?)
}

/// The p-value of a mean above zero; none with too few values.
fn t_test(values: &[f64]) -> Option<f64> {
    let count = values.len() as f64;
    let statistic = mean_over_spread(values).map_or(0.0, |ratio| ratio * count.sqrt());
    (values.len() >= minimum_origins(1)).then(|| student_tail(statistic, count - 1.0))
}

impl<Date> Trading<Date> {
    /// Whether there is a gain after costs that luck does not explain.
    pub fn is_real(&self) -> bool {
        is_win(self.p_value) && self.break_even_cost.is_some_and(|limit| limit > self.cost)
    }

    pub(super) fn new(
        periods: Vec<Period<Date>>,
        cost: f64,
        is_panel: bool,
        at_next_open: bool,
        periods_a_year: Option<f64>,
    ) -> Self {
        let own = Trades(periods.iter().map(|period| (period.gross, period.turnover)).collect());
        let market = Trades(
            periods.iter().enumerate().map(|(at, period)| (period.market, f64::from(at == 0))).collect(),
        );
        // Against cash alone a rising market would pass for skill, and against buy-and-hold alone a falling one.
        let cash = Trades(vec![(0.0, 0.0); periods.len()]);
        let rivals = if is_panel { vec![&cash] } else { vec![&cash, &market] };
        let excess = |rival: &Trades| {
            Vec::from_iter(own.net(cost).zip(rival.net(cost)).map(|(own, theirs)| own - theirs))
        };
        let gains_at = |cost: f64| rivals.iter().all(|rival| own.last(cost) > rival.last(cost));
        let halved = |(low, high): (f64, f64), _| match low.midpoint(high) {
            middle if gains_at(middle) => (middle, high),
            middle => (low, middle),
        };
        let correlations = Vec::from_iter(periods.iter().filter_map(|period| period.rank_correlation));
        Self {
            cost,
            is_panel,
            at_next_open,
            periods_a_year,
            strategy: own.account(cost, periods_a_year),
            buy_and_hold: market.account(cost, periods_a_year),
            break_even_cost: gains_at(0.0).then(|| (0..50).fold((0.0, 1.0), halved).0),
            p_value: rivals.iter().filter_map(|rival| t_test(&excess(rival))).reduce(f64::max),
            rank_correlation: (!correlations.is_empty()).then(|| mean(correlations.iter().copied())),
            p_value_rank_correlation: t_test(&correlations),
            periods,
        }
    }
}
