//! One network over many symbols, and the verdict on a panel as a whole.

use forecast::{Detail, Memory, Mode, Scale, Series, Setting, Size, Spec, Split, Target, TestPeriod, Top};
use skill::{Baseline, PanelScores};

use crate::fixtures::{noise, robust, run, small, walk};

fn run_panel(spec: &Spec, panel: &[Series]) -> (Vec<Detail>, Option<PanelScores>) {
    let (design, cache) = (spec.clone().check().unwrap(), Memory::default());
    let findings = forecast::run(&design, panel, &cache, &()).unwrap();
    let details = |pool| findings.open(pool).unwrap().forecasts().unwrap().unwrap().0;
    ((0..findings.plan.pools.len()).flat_map(details).collect(), findings.panel.clone())
}

/// Whole; listed late, once inside the test; ended before the test; and halted across each fold's start.
fn ragged(seed: u64) -> Vec<Series> {
    let absences = [0..0, 0..120, 0..250, 200..300, 205..235, 260..275];
    let symbol = |(at, absence): (u64, std::ops::Range<usize>)| {
        let mut series = walk(300, 10 * seed + at);
        series.values.iter_mut().for_each(|value| *value *= f64::from(1 << (3 * at)));
        series.values.drain(absence.clone());
        series.dates.drain(absence);
        series
    };
    (0..).zip(absences).map(symbol).collect()
}

#[test]
fn on_a_ragged_panel_no_symbols_future_changes_an_earlier_forecast_of_any() {
    let mut draws = noise(3).map(|draw| draw.to_bits() as usize >> 20);
    let mut draw = |choices: usize| draws.next().unwrap() % choices;
    for case in 0..36 {
        let (mode, horizon) = [(Mode::SingleStep, 1), (Mode::MultiStep, 3), (Mode::Rolling, 3)][case % 3];
        let extra = if mode == Mode::Rolling {
            vec!["ma(4)"]
        } else {
            vec!["panel(ma(3))", "lags(negative(panel(ma(1))), 2)"]
        };
        let mut spec = Spec { horizon, pooled: case % 4 > 0, top: Top::Best(2), ..small() };
        spec.split = Split {
            test: TestPeriod::Last(Size::Count(if spec.pooled { 90 } else { 30 })),
            folds: 3,
            ..spec.split
        };
        spec.grid.extend([
            Setting::Mode(mode),
            Setting::Target(Target::ALL[draw(4)]),
            Setting::Scale(Scale::ALL[draw(3)]),
            Setting::Hybrid(draw(2) == 1),
            Setting::Extra(extra.iter().map(|text| text.parse().unwrap()).collect()),
        ]);
        let (panel, now) = (
            ragged(case as u64),
            forecast::Date::Row(if spec.pooled { 210 + draw(80) } else { 280 + draw(10) } as u32),
        );
        let mut changed = panel.clone();
        let victim = &mut changed[[0, 1, 4, 5][draw(4)]];
        for (row, (value, date)) in victim.values.iter_mut().zip(&victim.dates).enumerate() {
            *value *= if *date > now { 1.0 + (row % 5) as f64 / 50.0 } else { 1.0 };
        }
        let made = |panel: &[Series], is_wanted: &dyn Fn(forecast::Date) -> bool| {
            let of_symbol = |Detail { series, choice, intervals, .. }: Detail| {
                let count =
                    choice.forecasts.origins().filter(|&origin| is_wanted(series.dates[origin])).count()
                        * horizon;
                Vec::from_iter(choice.forecasts.values.into_iter().zip(intervals.bounds).take(count))
            };
            Vec::from_iter(run_panel(&spec, panel).0.into_iter().flat_map(of_symbol))
        };
        let before = made(&panel, &|date| date <= now);
        assert!(!before.is_empty() && before == made(&changed, &|date| date <= now), "{spec:?} at {now}");
        assert_ne!(made(&panel, &|_| true), made(&changed, &|_| true));
    }
}

/// Prices whose returns share half their variance, and have this autocorrelation.
fn correlated(symbols: u64, rows: usize, memory: f64, seed: u64) -> Vec<Series> {
    let symbol = |at: u64| {
        let next = |(price, change): &mut (f64, f64), (shared, own): (f64, f64)| {
            *change = memory * *change + 0.007 * (shared + own);
            *price *= 1.0 + *change;
            Some(*price)
        };
        let shocks = noise(1000 * seed).zip(noise(1000 * seed + at));
        Series::numbered(&at.to_string(), shocks.scan((at as f64, 0.0), next).take(rows).collect())
    };
    (1..=symbols).map(symbol).collect()
}

fn is_win(scores: Option<PanelScores>) -> bool {
    scores.unwrap().p_value.unwrap() < 0.05
}

#[test]
fn of_200_panels_of_correlated_random_walks_few_are_called_a_win() {
    let spec = |seed: u64| Spec { pooled: seed.is_multiple_of(2), repeats: 1, ..small() };
    let wins =
        (1..=200).filter(|&seed| is_win(run_panel(&spec(seed), &correlated(6, 300, 0.0, seed)).1)).count();
    println!("{wins} wins");
    assert!(wins <= 14, "{wins}");
}

#[test]
fn a_pool_finds_a_signal_that_is_too_faint_for_any_one_symbol() {
    let (details, scores) = run_panel(&Spec { pooled: true, ..small() }, &correlated(30, 1200, 0.3, 1));
    let alone =
        details.iter().filter(|detail| detail.choice.assessment.p_value.unwrap() < 0.05 / 30.0).count();
    assert!(is_win(scores) && alone < 10, "{alone}");
}

#[test]
fn a_volatility_forecast_must_beat_har() {
    // HAR's own law, so nothing can.
    let mut values = vec![0.0; 22];
    for shock in noise(5).take(1500) {
        let mean = |rows: usize| values[values.len() - rows..].iter().sum::<f64>() / rows as f64;
        values.push(0.2 * mean(1) + 0.4 * mean(5) + 0.35 * mean(22) + shock);
    }
    let series = Series::numbered("", values);
    let [plain, against_har] =
        [false, true].map(|is_volatility| run(&Spec { is_volatility, ..robust(&[]) }, &series).0.assessment);
    assert!(plain.p_value.unwrap() < 0.05 && against_har.p_value.unwrap() > 0.05);
    assert_eq!(against_har.hardest, Some(Baseline::Har));
    let har = against_har.steps[0].naive.last().unwrap().1.measures.rmse;
    assert!((har - 1.0).abs() < 0.1, "the shocks have a deviation of 1, not {har}");
}
