//! A forecast made at a date depends on nothing after it.

use crate::harness::{Row, Sandbox, date, noise, price_file, walk};

const ROWS: usize = 260;
const TEST_ROWS: usize = 70;

#[test]
fn changing_everything_after_a_date_changes_no_forecast_or_interval_made_by_then() {
    let own = "'ma(4)', 'ema(5)', 'rsi(6)', 'macd', 'volatility(7)'";
    let others = "'volume', 'lags(volume, 2)', 'return(index)'";
    let mut draws = noise(7).map(|draw| draw.to_bits() as usize >> 20);
    let targets = ["'level'", "'log'", "'difference'", "'log-return'", "['level', 'log-return']"];
    for (case, (target, mode)) in targets
        .iter()
        .flat_map(|target| ["single-step", "multi-step", "rolling"].map(|mode| (target, mode)))
        .enumerate()
    {
        for folds in [1, 2, 5] {
            let [cut, variant] = [TEST_ROWS - 4, 4].map(|choices| draws.next().unwrap() % choices);
            let cut = ROWS - TEST_ROWS - 1 + cut;
            let settings = [
                format!("features.target={target}"),
                format!("features.extra=[[], [{own}, {}]]", if mode == "rolling" { "" } else { others }),
                format!("features.scale={}", ["zscore", "minmax"][variant % 2]),
                format!("network.hybrid={}", variant > 1),
                format!("forecast.mode={mode}"),
                format!("forecast.horizon={}", if mode == "single-step" { 1 } else { 3 }),
                format!("split.folds={folds}"),
                format!("split.window={}", [150, 1000][case % 2]),
                format!("split.test={TEST_ROWS}"),
                "data.inputs.index=index.csv".into(),
                "training.learning_rate=0.003".into(),
                "select.top=8".into(),
            ];
            let made_by_cut = |future: &dyn Fn(usize, f64) -> f64| {
                let sandbox = Sandbox::with_small();
                for (name, seed) in [("prices.csv", 1), ("index.csv", 2)] {
                    let values = (0..)
                        .zip(walk(ROWS, seed))
                        .map(|(row, value)| if row > cut { future(row, value) } else { value });
                    sandbox.write(name, &price_file(&values.collect::<Vec<_>>()));
                }
                sandbox.run_small("out", &settings.each_ref().map(String::as_str));
                let (mut before, after): (Vec<Row>, Vec<Row>) =
                    sandbox.rows("out/forecasts.csv").into_iter().partition(|row| row["origin"] <= date(cut));
                before.iter_mut().for_each(|row| _ = row.remove("actual"));
                (before, after)
            };
            // Some of the new values are negative, which no logarithm can take.
            let (kept, changed) = (
                made_by_cut(&|_, value| value),
                made_by_cut(&|row, value| value * ((row * 7 % 23) as f64 - 0.5)),
            );
            assert!(!kept.0.is_empty() && kept.0 == changed.0, "{settings:?}, cut at row {cut}");
            assert_ne!(kept.1, changed.1);
        }
    }
}
