//! A forecast made at a moment depends on nothing that was unknown then: a seeded property over
//! frequencies, joined inputs, zeros and modes.

use chrono::{Months, NaiveDate, NaiveDateTime, TimeDelta};

use crate::harness::{Row, Sandbox, noise, walk};

const ROWS: usize = 260;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bars {
    FiveMinutes,
    Hours,
    Days,
    Weeks,
    Months,
    /// Observations of a single day, the 15th of each month.
    MidMonths,
}

use Bars::{Days, FiveMinutes, Hours, MidMonths, Weeks};

/// The frequencies of the prices and of an input.
const PAIRS: [(Bars, Bars); 12] = [
    (FiveMinutes, FiveMinutes),
    (FiveMinutes, Hours),
    (Hours, FiveMinutes),
    (Hours, Days),
    (Days, Hours),
    (Days, Days),
    (Days, Weeks),
    (Days, Bars::Months),
    (Weeks, Days),
    (Weeks, Bars::Months),
    (Bars::Months, Bars::Months),
    (MidMonths, Bars::Months),
];

impl Bars {
    /// A bar is stamped when it opens.
    fn opens(self, row: usize) -> NaiveDateTime {
        let monday = NaiveDate::from_ymd_opt(2001, 1, 1).unwrap().and_hms_opt(0, 0, 0).unwrap();
        match self {
            FiveMinutes => monday + TimeDelta::minutes(5 * row as i64),
            Hours => monday + TimeDelta::hours(row as i64),
            Days => monday + TimeDelta::days(row as i64),
            Weeks => monday + TimeDelta::weeks(row as i64),
            Self::Months => monday + Months::new(row as u32),
            MidMonths => Self::Months.opens(row) + TimeDelta::days(14),
        }
    }

    fn closes(self, row: usize) -> NaiveDateTime {
        if self == MidMonths { self.opens(row) + TimeDelta::days(1) } else { self.opens(row + 1) }
    }

    fn stamp(self, row: usize) -> String {
        let opens = self.opens(row);
        if matches!(self, FiveMinutes | Hours) { format!("{opens:?}") } else { opens.date().to_string() }
    }

    /// Up to `end`, with one price of zero early on. Bars that close after `now` are what `future` makes them.
    fn file(
        self,
        seed: u64,
        end: NaiveDateTime,
        now: NaiveDateTime,
        future: fn(usize, f64) -> f64,
    ) -> String {
        let rows = (0..).take_while(|&row| self.opens(row) < end).count();
        let line = |(row, close): (usize, f64)| {
            let close = if row == 40 + seed as usize { 0.0 } else { close };
            let close = if self.closes(row) > now { future(row, close) } else { close };
            format!("{},{close},{}\n", self.stamp(row), 1000 + close.to_bits() % 977)
        };
        walk(rows, seed)
            .into_iter()
            .enumerate()
            .map(line)
            .fold("date,close,volume\n".into(), |text, line| text + &line)
    }
}

#[test]
fn changing_all_that_was_unknown_at_a_moment_changes_no_forecast_or_interval_made_by_then() {
    let own = "'ma(4)', 'ema(5)', 'rsi(6)', 'macd', 'volatility(7)'";
    let targets = ["'level'", "'log'", "'difference'", "'log-return'", "['level', 'log-return']"];
    let mut draws = noise(7).map(|draw| draw.to_bits() as usize >> 20);
    let mut draw = |choices: usize| draws.next().unwrap() % choices;
    for (bars, input) in PAIRS {
        for mode in ["single-step", "single-step", "multi-step", "rolling"] {
            let others = if mode == "rolling" { "" } else { "'volume', 'lags(volume, 2)', 'index'" };
            // Dropped rows must not move the folds, so the test is set by its first date.
            let (first_test, folds) = (190, [1, 2, 5][draw(3)]);
            let cut = first_test + draw(ROWS - first_test - 8);
            let settings = [
                format!("features.target={}", targets[draw(targets.len())]),
                format!("features.extra=[[], [{own}, {others}]]"),
                format!("features.scale={}", ["zscore", "minmax"][draw(2)]),
                format!("network.hybrid={}", draw(2) == 1),
                format!("forecast.mode={mode}"),
                format!("forecast.horizon={}", if mode == "single-step" { 1 } else { 3 }),
                format!("split={{ folds = {folds}, window = {}, validation = 30 }}", [150, 1000][draw(2)]),
                format!("split.test='{}'", bars.stamp(first_test)),
                format!("select={{ top = 8, combine = '{}' }}", ["mean", "robust"][draw(2)]),
                "data.inputs.index=index.csv".into(),
                "training.learning_rate=0.003".into(),
            ];
            let made_by_cut = |future: fn(usize, f64) -> f64| {
                let (sandbox, end, now) = (Sandbox::with_small(), bars.opens(ROWS), bars.closes(cut));
                sandbox.write("prices.csv", &bars.file(1, end, now, future));
                sandbox.write("index.csv", &input.file(2, end, now, future));
                sandbox.run_small("out", &settings.each_ref().map(String::as_str));
                let rows = sandbox.rows("out/forecasts.csv").into_iter();
                let (mut before, after): (Vec<Row>, Vec<Row>) =
                    rows.partition(|row| row["origin"] <= bars.stamp(cut));
                before.iter_mut().for_each(|row| _ = row.remove("actual"));
                (before, after)
            };
            // Some of the new values are negative, which no logarithm can take.
            let (kept, changed) = (
                made_by_cut(|_, value| value),
                made_by_cut(|row, value| value * ((row * 7 % 23) as f64 - 0.5)),
            );
            assert!(
                !kept.0.is_empty() && kept.0 == changed.0,
                "{bars:?} with {input:?}: {settings:?}, cut at row {cut}"
            );
            assert_ne!(kept.1, changed.1);
        }
    }
}
