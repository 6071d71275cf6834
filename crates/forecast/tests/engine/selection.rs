use forecast::{Error, Memory, Series, Setting, Spec, Top};

use crate::fixtures::{rates, run, small, walk};

#[test]
fn the_least_validation_error_is_chosen_whatever_the_test_rows_hold() {
    let series = walk(300, 1);
    let (summary, detail, _) = run(&small(), &series);
    let errors = detail.configs.iter().filter_map(|tested| tested.outcome.validation_rmse);
    assert_eq!(summary.chosen[0][0].validation_rmse, errors.reduce(f64::min));

    let mut changed = series.clone();
    changed.values[detail.folds[0].test.range()].reverse();
    let (other, other_detail, _) = run(&small(), &changed);
    assert_eq!(other.chosen, summary.chosen);
    assert_ne!(other_detail.configs[0].test_rmse, detail.configs[0].test_rmse);
}

#[test]
fn a_configuration_that_diverges_is_recorded_and_never_chosen() {
    let spec = Spec { grid: [small().grid, rates(&[100.0])].concat(), top: Top::Best(6), ..small() };
    let (summary, detail, _) = run(&spec, &walk(300, 1));
    assert_eq!(summary.chosen[0].len(), 4);
    assert!(
        detail.configs[4..].iter().all(|tested| tested.outcome.diverged() > 0 && tested.test_rmse.is_none())
    );

    let design =
        Spec { grid: [vec![Setting::Lags(3)], rates(&[100.0])].concat(), ..small() }.check().unwrap();
    let panel = [walk(300, 1)];
    assert!(matches!(forecast::run(&design, &panel, &Memory::default(), &()), Err(Error::Refused(_))));
}

#[test]
fn a_symbol_has_the_same_forecasts_in_a_panel_as_alone_and_a_corrected_p_value() {
    let cycle = (0..).zip(walk(400, 9).values).map(|(row, price)| price + 9.0 * f64::from(row % 4));
    let panel = [walk(300, 1), Series::numbered("cycle", cycle.collect()), walk(250, 2)];
    let (design, cache) = (small().check().unwrap(), Memory::default());
    let findings = forecast::run(&design, &panel, &cache, &()).unwrap();
    let (alone, together) = (run(&small(), &panel[1]).0, &findings.symbols[1]);
    assert_eq!((&together.assessment, together.uncorrected), (&alone.assessment, alone.corrected));
    assert_eq!(together.corrected.p_value, alone.corrected.p_value.map(|p_value| 3.0 * p_value));
    assert_eq!(findings.networks, 3 * 12);
}

#[test]
fn the_model_gives_the_runs_own_next_forecast() {
    let series = walk(300, 3);
    let (_, detail, model) = run(&Spec { top: Top::Best(3), ..small() }, &series);
    assert_eq!(model.predict(&series, &Default::default()).unwrap().0, detail.next);
}
