//! The sentence that a run ends with.

use forecast::Summary;
use report::{Language, overall_verdict, verdict};
use skill::Forecasts;

use crate::made_up::{Random, summary};

fn scored(series: &[f64], origins: usize, forecast: impl Fn(usize) -> f64) -> Summary {
    let last = series.len() - 1;
    let forecasts = Forecasts::from_fn(last - origins..last, 1, |origin, _| forecast(origin));
    summary("X", skill::assess(series, None, &forecasts, None))
}

fn zigzag() -> Vec<f64> {
    (0..200).map(|row| f64::from(row % 2 * 2 - 1)).collect()
}

/// A forecast of the zigzag whose error is `ratio` times the walk's.
fn zigzag_forecast(origins: usize, ratio: f64) -> Summary {
    let series = zigzag();
    scored(&series, origins, |origin| series[origin + 1] + 2.0 * ratio)
}

fn english(row: &Summary) -> String {
    verdict(row, Language::English)
}

#[test]
fn a_win_and_a_loss_give_their_ratio_and_p_value() {
    assert_eq!(
        english(&zigzag_forecast(100, 0.25)),
        "The forecast beats the random walk: its test error is 0.2500 times the walk's (p < 0.001); \
         over the whole grid p < 0.001; 7 of 8 single repeats also win."
    );
    assert_eq!(
        verdict(&zigzag_forecast(100, 1.5), Language::Chinese),
        "预测未能优于随机游走：测试误差为随机游走的 1.5000 倍（p = 1.000）。"
    );
}

#[test]
fn a_short_test_cannot_tell_however_good_the_ratio() {
    let sentence = english(&zigzag_forecast(9, 0.25));
    assert!(sentence.starts_with("Cannot tell") && sentence.ends_with("there were only 9."), "{sentence}");
}

#[test]
fn beating_the_walk_on_white_noise_is_not_called_a_win() {
    let random = &mut Random::new(1);
    let noise: Vec<f64> = (0..1000).map(|_| random.normal()).collect();
    let sentence = english(&scored(&noise, 500, |_| 0.2));
    assert!(sentence.contains("does not") && sentence.contains("beat the historical mean"), "{sentence}");
}

#[test]
fn a_lower_error_without_significance_is_called_luck() {
    let mut row = zigzag_forecast(100, 0.25);
    (row.corrected.p_value, row.assessment.hardest) = (Some(0.2), Some(skill::Baseline::RandomWalk));
    assert!(english(&row).ends_with("a gap that luck could explain (p = 0.200)."));
}

#[test]
fn a_baseline_that_is_hardly_better_than_the_walk_is_not_blamed() {
    let mut row = zigzag_forecast(100, 0.9971);
    row.corrected.p_value = Some(0.2);
    (row.assessment.hardest, row.assessment.hardest_ratio) = (Some(skill::Baseline::Drift), Some(0.9974));
    assert!(english(&row).contains("luck"), "{}", english(&row));
}

#[test]
fn a_missing_ratio_is_explained() {
    assert!(english(&scored(&[5.0; 100], 50, |_| 5.1)).contains("did not move"));
    assert!(english(&scored(&zigzag(), 50, |_| f64::NAN)).contains("not finite"));
}

#[test]
fn many_symbols_are_counted() {
    let rows = [zigzag_forecast(100, 0.25), zigzag_forecast(100, 1.5), zigzag_forecast(9, 1.25)];
    assert_eq!(
        overall_verdict(&rows, None, Language::English),
        "The forecast beats the random walk on 1 of the 3 symbols, after correcting for their number; \
         of those, 0 beat the linear model too and 1 pass over the whole grid, and 7 of their 8 single repeats also win; \
         1 had too few test rows to tell; the median test error is 1.2500 times the walk's."
    );
    assert_eq!(overall_verdict(&rows[..1], None, Language::English), english(&rows[0]));
}

#[test]
fn a_win_says_whether_the_linear_model_does_as_well() {
    let mut row = zigzag_forecast(100, 0.25);
    for (p_value, words) in
        [(0.4, "; the linear model does as well"), (0.01, "; it beats the linear model too (p = 0.010);")]
    {
        row.corrected.p_value_linear = Some(p_value);
        assert!(english(&row).contains(words), "{}", english(&row));
    }
}

#[test]
fn a_test_that_is_void_gives_its_cause() {
    let mut row = zigzag_forecast(100, 0.25);
    (row.corrected.p_value, row.notes) = (None, vec![forecast::Note::Interpolated(None)]);
    assert!(english(&row).starts_with("Cannot tell") && english(&row).contains("interpolated"));
    assert!(
        overall_verdict(&[row.clone(), row], None, Language::English).contains("2 had interpolated values")
    );
}
