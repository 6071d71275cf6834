//! Fixed cases, against what `reference.py` gets from statsmodels, arch, scipy and pandas.

use serde_json::Value;
use skill::{Assessment, Baseline, Book, Compared, Description, Forecasts, TestResult, assess, holm};

use crate::simulation::grid_p_value;

const ROWS: usize = 1303;

fn noise(seed: usize) -> Vec<f64> {
    const MODULUS: u64 = (1 << 31) - 1;
    let states = std::iter::successors(Some(1), |state| Some(state * 48271 % MODULUS));
    states.skip(seed * ROWS).take(ROWS).map(|state| 2.0 * state as f64 / MODULUS as f64 - 1.0).collect()
}

struct Case {
    shocks: Vec<f64>,
    series: Vec<f64>,
}

impl Case {
    fn new() -> Self {
        let shocks: Vec<f64> =
            noise(1).iter().zip(0..).map(|(u, row)| u * f64::from(1 + row / 100 % 3)).collect();
        let series = shocks.iter().scan((200.0, 0.0), |(level, last), &shock| {
            (*level, *last) = (*level + 0.02 + shock + 0.15 * *last, shock);
            Some(*level)
        });
        Self { series: series.collect(), shocks }
    }

    fn forecast(&self, gain: f64, seed: usize, steps: usize) -> Forecasts {
        let noise = noise(seed);
        Forecasts::from_fn(300..1300, steps, |at, _| {
            self.series[at] + gain * self.shocks[at] + 0.1 * noise[at]
        })
    }
}

fn assessment() -> Assessment {
    let case = Case::new();
    let walk = Forecasts::random_walk(&case.series, 300..1300, 3);
    assess(&case.series, None, &case.forecast(0.15, 2, 3), Some(&walk))
}

fn reference(key: &str) -> Value {
    serde_json::from_str::<Value>(include_str!("reference.json")).unwrap()[key].take()
}

fn numbers(value: &Value) -> Vec<f64> {
    match value {
        Value::Array(items) => items.iter().flat_map(numbers).collect(),
        number => vec![number.as_f64().unwrap()],
    }
}

fn assert_matches(key: &str, ours: impl IntoIterator<Item = f64>) {
    let (ours, theirs) = (Vec::from_iter(ours), numbers(&reference(key)));
    assert_eq!(ours.len(), theirs.len());
    for (index, (ours, theirs)) in ours.iter().zip(theirs).enumerate() {
        assert!((ours - theirs).abs() <= 1e-8 * theirs.abs(), "{key}[{index}]: {ours}, not {theirs}");
    }
}

#[test]
fn measures_match_statsmodels_and_scipy() {
    let measures = assessment().steps.into_iter().flat_map(|step| {
        let (own, line) = (&step.forecast, step.forecast.postreg.unwrap());
        let optional =
            [own.mape, own.mase, own.rmse_ratio, own.r_squared, own.directions_right, own.always_up];
        [own.rmse, own.mae].into_iter().chain(optional.map(Option::unwrap)).chain([
            line.slope,
            line.intercept,
            line.r,
        ])
    });
    assert_matches("measures", measures);
}

#[test]
fn diebold_mariano_matches_statsmodels_at_every_step_and_baseline() {
    let assessment = assessment();
    let tests = assessment.steps.iter().flat_map(|step| &step.naive).map(|(_, scores)| scores.test.unwrap());
    assert_matches("diebold_mariano", tests.flat_map(|test| [test.statistic, test.p_value]));
    assert_matches("p_value", assessment.p_value);
}

#[test]
fn the_linear_baseline_is_scored_as_the_naive_ones_are() {
    let assessment = assessment();
    for step in &assessment.steps {
        assert_eq!(step.naive[0], (Baseline::RandomWalk, step.linear.clone().unwrap()));
    }
    let against_walk = assessment.steps.iter().map(|step| step.naive[0].1.test.unwrap().p_value);
    assert_eq!(assessment.p_value_linear, Some(3.0 * against_walk.fold(1.0, f64::min)));
}

#[test]
fn pesaran_timmermann_matches_statsmodels() {
    let test = assessment().direction.unwrap();
    assert_matches("pesaran_timmermann", [test.statistic, test.p_value]);
}

#[test]
fn spa_matches_arch_within_bootstrap_error() {
    let case = Case::new();
    for expected in reference("spa").as_array().unwrap() {
        let [gain, count, theirs] = ["gain", "count", "p_value"].map(|key| expected[key].as_f64().unwrap());
        let grid: Vec<_> = (2..2 + count as usize).map(|seed| case.forecast(gain, seed, 1)).collect();
        let ours = grid_p_value(&case.series, &grid, 1).unwrap();
        let standard_error = (theirs * (1.0 - theirs) / 2000.0).sqrt();
        assert!((ours - theirs).abs() <= 0.01 + 3.0 * standard_error, "{ours}, not {expected}");
    }
}

#[test]
fn holm_matches_statsmodels_and_skips_missing_tests() {
    let corrected = holm(&[Some(0.01), Some(0.04), None, Some(0.03), Some(0.005), Some(0.6), Some(0.7)]);
    assert_eq!(corrected, [Some(0.05), Some(0.12), None, Some(0.12), Some(0.03), Some(1.0), Some(1.0)]);
}

#[test]
fn the_description_matches_statsmodels_and_scipy() {
    let series = Case::new().series;
    let changes = Vec::from_iter(series.windows(2).map(|pair| pair[1] - pair[0]));
    let noisy = Vec::from_iter(noise(3).iter().zip(&series).map(|(noise, level)| noise + level / 9.0));
    let figures = |values: &[f64]| {
        let own = Description::of(values).unwrap();
        let (root, pair) =
            (own.dickey_fuller.unwrap(), |test: TestResult| vec![test.statistic, test.p_value]);
        let moments = vec![own.mean, own.standard_deviation, own.skewness.unwrap(), own.kurtosis.unwrap()];
        [
            moments,
            pair(own.jarque_bera.unwrap()),
            pair(root.test),
            vec![root.lags as f64],
            pair(own.ljung_box.unwrap()),
        ]
        .concat()
    };
    assert_matches(
        "description",
        [&series[..], &changes, &series[..25], &noisy].into_iter().flat_map(figures),
    );
    for exact in
        [vec![5.0; 30], (0..30).map(f64::from).collect(), (0..30).map(|row| f64::from(row % 3)).collect()]
    {
        assert_eq!(Description::of(&exact).unwrap().dickey_fuller, None);
    }
}

#[test]
fn the_comparison_matches_statsmodels() {
    let case = Case::new();
    let all =
        [(0.15, 2), (0.15, 3), (0.5, 4), (0.0, 5)].map(|(gain, seed)| case.forecast(gain, seed, seed - 1));
    let rows = skill::compare(&case.series, &all.each_ref().map(|own| (own, None)));
    let figures =
        |row: &Compared| [row.determination.unwrap(), row.test.unwrap().statistic, row.test.unwrap().p_value];
    assert_eq!(rows[0].test, None);
    assert_matches("comparison", rows[1..].iter().flat_map(figures));
}

#[test]
fn a_gap_that_the_random_starts_could_explain_is_no_win() {
    let case = Case::new();
    let both = [case.forecast(0.0, 5, 4), case.forecast(0.5, 4, 3)];
    let rmse = |own| skill::Measures::new(&case.series, own, 1).rmse;
    let p_value = |share: Option<f64>| {
        let repeats = |own| share.map(|share| skill::Repeats { count: 8, spread: share * rmse(own) });
        skill::compare(&case.series, &both.each_ref().map(|own| (own, repeats(own))))[1].test.unwrap().p_value
    };
    assert!(p_value(None) < 0.05);
    // With 8 repeats each, this is t = 2 on 7 degrees of freedom.
    let share = libm::log(rmse(&both[0]) / rmse(&both[1])).abs();
    assert!((p_value(Some(share)) - 0.085_619_328_562_976).abs() < 1e-9);
}

#[test]
fn a_panel_trades_only_on_dates_that_have_half_of_its_symbols() {
    let (mut book, days) = (Book::default(), Vec::from_iter(0..100));
    let closes = Vec::from_iter((0..100).map(|day| 100.0 + f64::from(day)));
    for (symbol, origins) in [20..30, 80..99, 80..99, 80..90, 85..99].into_iter().enumerate() {
        book.add(symbol, &days, &closes, &[], &Forecasts::random_walk(&closes, origins, 1));
    }
    let own = book.settle(0.0, |first, last| Some(f64::from(last - first) / 250.0)).unwrap();
    assert!(own.periods.iter().map(|period| period.origin).eq(80..99), "{:?}", own.periods);
    assert!((own.periods_a_year.unwrap() - 250.0).abs() < 1e-9);
}

#[test]
fn trading_matches_pandas() {
    let figures = |(symbols, has_opens): (usize, bool)| {
        let (mut book, days) = (Book::default(), Vec::from_iter(0..ROWS));
        for symbol in (0..symbols).rev() {
            let (shocks, mut closes) = (noise(10 + symbol), Vec::new());
            for row in 0..ROWS {
                let back = |rows: usize| row.checked_sub(rows).map_or(0.0, |row| shocks[row]);
                closes.push(
                    closes.last().unwrap_or(&100.0)
                        * (1.0 + 0.01 * (back(0) + 0.5 * back(1) + 0.4 * back(2))),
                );
            }
            let open = |row: usize| closes[row.saturating_sub(1)] * (1.0 + 0.002 * shocks[row]);
            let opens = Vec::from_iter((0..ROWS).filter(|_| has_opens).map(open));
            let forecasts = Forecasts::from_fn(300..ROWS - 1, 1, |at, _| closes[at] * (1.0 + shocks[at]));
            book.add(symbol, &days, &closes, &opens, &forecasts);
        }
        let own = book.settle(0.0002, |first, last| Some((last - first) as f64 / 250.0)).unwrap();
        assert_eq!(own.at_next_open, has_opens);
        let accounts = [&own.strategy, &own.buy_and_hold]
            .map(|one| [one.net_return, one.sharpe_ratio.unwrap(), one.drawdown]);
        let rest = [own.strategy.turnover, own.break_even_cost.unwrap(), own.p_value.unwrap()];
        accounts.into_iter().flatten().chain(rest).chain(own.rank_correlation)
    };
    assert_matches("trading", [(1, false), (1, true), (12, true)].into_iter().flat_map(figures));
}

#[test]
fn symbols_with_equal_forecasts_share_a_position_and_all_equal_take_none() {
    let mut book = Book::default();
    for (symbol, (first, close)) in [(2.0, 1.1), (2.0, 1.3), (1.5, 5.0), (0.5, 0.9)].into_iter().enumerate() {
        let forecasts = Forecasts { first_origin: 0, steps: 1, values: vec![first, close] };
        book.add(symbol, &[0, 1, 2], &[1.0, close, 7.0], &[], &forecasts);
    }
    let periods = book.settle(0.0, |_, _| None).unwrap().periods;
    assert!((periods[0].gross - 0.3).abs() < 1e-15, "{periods:?}");
    assert_eq!((periods[0].turnover, periods[1].turnover, periods[1].gross), (2.0, 2.0, 0.0));
}
