//! Short series, and forecasts without a test.

use forecast::{Combine, Note, Series, Setting, Size, Spec, Split, TestPeriod, Top, Verdict};

use crate::fixtures::{robust, run, walk};

fn untested(spec: Spec) -> Spec {
    Spec { split: Split { test: TestPeriod::Last(Size::Count(0)), ..spec.split }, ..spec }
}

#[test]
fn without_a_test_the_latest_rows_choose_and_a_horizon_may_be_longer_than_they_are() {
    let season = |row: usize| 50.0 + row as f64 + 10.0 * libm::sin(row as f64 * std::f64::consts::TAU / 12.0);
    let series = Series::numbered("", (0..48).map(season).collect());
    let (summary, detail, _) = run(&untested(Spec { horizon: 18, ..robust(&[]) }), &series);
    assert_eq!((detail.folds[0].validation.range(), summary.verdict()), (41..48, Verdict::CannotTell));
    assert!(
        detail.next.len() == 18
            && detail.next.iter().all(|next| (next.forecast / season(47 + next.step) - 1.0).abs() < 0.05),
        "{:?}",
        detail.next
    );
}

#[test]
fn lags_shrink_to_the_most_that_a_short_series_can_bear() {
    // 28 training rows give 27 returns: 14 windows of 13 lags.
    let (summary, ..) = run(&Spec { grid: vec![Setting::Lags(36)], ..Spec::default() }, &walk(40, 1));
    assert_eq!(summary.features.lags, 13);
    let (design, panel) =
        (Spec { grid: vec![Setting::Lags(36)], ..Spec::default() }.check().unwrap(), [walk(40, 1)]);
    assert_eq!(forecast::Plan::new(&design, &panel).pools[0].notes, [Note::FewerLags(13)]);
}

#[test]
fn where_validation_is_too_short_to_rank_all_that_are_not_clearly_worse_forecast() {
    // 15% of the rows are 19 and 21 forecasts, either side of the fewest that are ever tested.
    let chosen =
        |rows| run(&Spec { combine: Combine::Mean, ..robust(&[]) }, &walk(rows, 1)).0.chosen[0].len();
    assert_eq!([130, 140].map(chosen), [16, Top::USUAL]);
}

#[test]
fn a_grid_that_forecasts_as_a_whole_needs_no_validation_rows() {
    let grid =
        |lags: &[usize]| lags.iter().map(|&lags| Setting::Lags(lags)).chain([Setting::Patience(0)]).collect();
    let split = Split { validation: Size::Count(0), ..Spec::default().split };
    let spec =
        |lags, top| Spec { grid: grid(lags), split: split.clone(), top: Top::Best(top), ..Spec::default() };
    let next = |spec: Spec| run(&spec, &walk(200, 1)).1.next[0].forecast;
    assert_eq!(next(spec(&[2, 4], 2)), (next(spec(&[2], 1)) + next(spec(&[4], 1))) / 2.0);
    assert_eq!(spec(&[2, 4], 1).check().unwrap_err().setting, "split.validation");
}
