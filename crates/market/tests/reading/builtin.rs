use market::{BUILTINS, Source, read};

use super::*;

fn builtin(name: &str, options: &ReadOptions) -> Dataset {
    read(&Source::Builtin(name.into()), options).unwrap()
}

fn values(name: &str) -> Vec<f64> {
    builtin(name, &ReadOptions::default()).series.remove(0).values
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

#[test]
fn the_bundled_series_are_whole_and_raise_no_alarm() {
    let summaries =
        BUILTINS.map(|name| builtin(name, &ReadOptions::default()).summary(words::Language::English));
    let expected = [
        "builtin:csi300: close, 4,857 rows from 2006-01-06 to 2025-12-31",
        "builtin:sp500: close, 5,031 rows from 1999-01-04 to 2018-12-31",
        "builtin:sunspots: sunspots, 309 rows from 1700-01-01 to 2008-01-01",
        "builtin:random-walk: close, 5,000 rows without dates, taken as oldest first",
        "builtin:mackey-glass: value, 2,000 rows without dates, taken as oldest first",
        "builtin:panel: close, 12 symbols, 17,390 rows from 2018-01-01 to 2023-09-29, 1 warning",
    ];
    assert_eq!(summaries, expected);
    for name in ["csi300", "sp500"] {
        for wanted in ["range-volatility", "volume"] {
            assert_eq!(builtin(name, &column(wanted)).findings(name), [], "{name} {wanted}");
        }
    }
    let error = read(&Source::new("builtin:csi30", "".as_ref()), &ReadOptions::default()).unwrap_err();
    assert!(error.help.starts_with("did you mean \"csi300\""), "{error}");
}

#[test]
fn the_random_walk_has_independent_steps_of_one_per_cent() {
    let steps: Vec<f64> = values("random-walk").windows(2).map(|pair| libm::log(pair[1] / pair[0])).collect();
    let variance = mean(steps.iter().map(|step| step * step));
    let correlation = mean(steps.windows(2).map(|pair| pair[0] * pair[1])) / variance;
    assert!((variance.sqrt() - 0.01).abs() < 3e-4 && correlation.abs() < 0.045, "{variance} {correlation}");
}

#[test]
fn mackey_glass_fills_its_known_attractor() {
    let mut values = values("mackey-glass");
    values.sort_by(f64::total_cmp);
    let found = [values[0], mean(values.iter().copied()), values[values.len() - 1]];
    assert!(
        found.iter().zip([0.42, 0.93, 1.32]).all(|(found, known)| (found - known).abs() < 0.01),
        "{found:?}"
    );
}
