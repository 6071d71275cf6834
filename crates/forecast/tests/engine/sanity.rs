//! No absurd forecast, from a run or from a saved model.

use forecast::{Activation, Combine, Mode, Note, Series, Setting, Spec, Target, Top};

use crate::fixtures::{dated, noise, robust, run, small, walk};

fn ten_steps(mode: Mode) -> Spec {
    Spec { horizon: 10, ..robust(&[Setting::Mode(mode)]) }
}

#[test]
fn after_a_split_a_crash_or_a_typing_error_the_forecast_stays_near_the_last_price() {
    let accidents: [fn(&mut [f64]); 6] = [
        |last| last[39] /= 10.0,
        |last| last[39] *= 10.0,
        |last| last[35..].iter_mut().for_each(|price| *price /= 10.0),
        |last| (0..).zip(&mut last[34..]).for_each(|(day, price)| *price /= f64::from(1 + day * day)),
        |last| last[37] *= 10.0,
        |last| last[5] *= 100.0,
    ];
    for (case, accident) in (0..).zip(accidents) {
        let mut series = walk(400, case);
        accident(&mut series.values[360..]);
        let spec = ten_steps([Mode::Rolling, Mode::MultiStep][case as usize % 2]);
        for step in run(&spec, &series).1.next {
            let ratio = step.forecast / series.values[399];
            assert!((0.9..1.1).contains(&ratio) && step.bounds.unwrap().0 > 0.0, "case {case}: {step:?}");
        }
    }
}

#[test]
fn with_no_member_left_the_forecast_is_the_walks_and_says_so_however_they_are_combined() {
    let mut series = walk(300, 1);
    series.values[280..].iter_mut().for_each(|price| *price /= 2.0);
    series.values[299] /= 2.0;
    for combine in Combine::ALL {
        let (summary, detail, _) = run(&Spec { combine, top: Top::Best(4), ..small() }, &series);
        assert_eq!(
            (detail.next[0].forecast, detail.choice.forecasts.get(281, 1)),
            (series.values[299], series.values[281])
        );
        assert!(summary.notes.contains(&Note::NextIsTheWalks));
        assert!(
            summary.notes.contains(&Note::SatOut { origins: 3, first: series.dates[280] }),
            "{:?}",
            summary.notes
        );
    }
}

#[test]
fn a_series_gets_no_negative_forecast_or_bound_until_it_has_been_negative() {
    let bursts =
        (0..400).zip(noise(3)).map(|(row, draw)| (9.0 * libm::sin(f64::from(row) / 2.0) + draw).max(0.0));
    let mut series = Series::numbered("bursts", bursts.collect());
    let lowest = |series: &Series| {
        let detail = run(&ten_steps(Mode::Rolling), series).1;
        let bounds = detail.intervals.bounds.iter().chain(detail.next.iter().map(|step| &step.bounds));
        bounds.flatten().map(|bounds| bounds.0).chain(detail.choice.forecasts.values).fold(0.0, f64::min)
    };
    assert_eq!(lowest(&series), 0.0);
    series.values[0] = -1.0;
    assert!(lowest(&series) < 0.0);
}

#[test]
fn a_clearly_worse_configuration_stays_out_of_a_robust_forecast() {
    let logistic = std::iter::successors(Some(0.3), |x| Some(3.9 * x * (1.0 - x)));
    let mut spec = robust(&[Setting::Activation(Activation::Linear)]);
    spec.grid
        .retain(|setting| !matches!(setting, Setting::Target(_) | Setting::Lags(_) | Setting::Hybrid(_)));
    spec.grid.extend([Setting::Target(Target::Level), Setting::Lags(1)]);
    let summary = run(&spec, &Series::numbered("logistic", logistic.take(600).collect())).0;
    assert!(summary.chosen[0].len() == 1 && summary.assessment.rmse_ratio.unwrap() < 0.05, "{summary:?}");
    // On a random walk none is clearly worse than the tenth.
    assert_eq!(run(&robust(&[]), &walk(400, 1)).0.chosen[0].len(), 10);
}

#[test]
fn a_model_refuses_another_frequency_and_too_few_rows_for_its_indicators_to_settle() {
    let mut spec = small();
    spec.grid.push(Setting::Extra(vec!["macd".parse().unwrap(), "rsi(14)".parse().unwrap()]));
    let series = dated(walk(600, 1), 1);
    let (_, detail, model) = run(&spec, &series);
    let tail = |rows: usize| {
        model.predict(
            &dated(Series::numbered("", series.values[600 - rows..].to_vec()), 1),
            &Default::default(),
        )
    };
    assert!(tail(195).unwrap_err().cause.contains("196 to settle"));
    assert!((tail(196).unwrap().0[0].forecast / detail.next[0].forecast - 1.0).abs() < 1e-7);
    let weekly = model.predict(&dated(series.clone(), 7), &Default::default()).unwrap_err().cause;
    assert_eq!(weekly, "another frequency: the model steps by 1 day, and these rows by 7 days");

    let short = walk(150, 2);
    assert!(run(&spec, &short).2.predict(&short, &Default::default()).is_ok());
}

#[test]
fn on_another_scale_only_networks_on_log_returns_forecast() {
    let series = walk(400, 1);
    let (_, _, model) = run(&Spec { top: Top::Best(16), ..robust(&[]) }, &series);
    let ratios = [1e-9, 0.2, 5.0, 1e6].map(|times| {
        let scaled = Series::numbered("", series.values.iter().map(|value| value * times).collect());
        let (path, notes) = model.predict(&scaled, &Default::default()).unwrap();
        assert!(matches!(notes[..], [Note::OtherScale(_)]), "{notes:?}");
        path[0].forecast / scaled.values[399]
    });
    assert!(
        ratios.iter().all(|ratio| (ratio - ratios[0]).abs() < 1e-12 && (ratio - 1.0).abs() < 0.01),
        "{ratios:?}"
    );
}
