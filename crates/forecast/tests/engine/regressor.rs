use std::sync::Mutex;

use forecast::{
    Activation, Algorithm, Error, Event, Fitted, Observer, Predictor, Regressor, Samples, Setting, Size,
};

use crate::fixtures::{hidden, noise, rates};

/// Two targets of two inputs, in units far from 1.
fn table(rows: usize, seed: u64) -> Samples {
    let row = |(x, y): (f64, f64)| ([1e4 + 300.0 * x, 1e-3 * y], [50.0 * x * y, 7.0 + x - y]);
    Samples::from_rows(noise(seed).zip(noise(seed + 100)).map(row).take(rows)).unwrap()
}

fn rmse(predicted: &[f64], actual: &[f64]) -> f64 {
    let squares: f64 = predicted.iter().zip(actual).map(|(a, b)| (a - b) * (a - b)).sum();
    (squares / actual.len() as f64).sqrt()
}

#[test]
fn the_best_of_a_grid_predicts_unseen_rows_in_their_own_units() {
    let fixed = vec![Setting::Algorithm(Algorithm::Trainlm), Setting::Activation(Activation::Tanh)];
    let regressor =
        Regressor { grid: [fixed, hidden(&[1, 8, 2])].concat(), repeats: 2, ..Regressor::default() };
    let (validation, unseen) = (table(100, 2), table(100, 3));
    let fitted = regressor.fit(&table(400, 1), &validation, &()).unwrap();
    assert_eq!(Vec::from_iter(fitted.ranking.iter().map(|outcome| outcome.config)), [1, 2, 0]);
    let own = rmse(&fitted.predict(validation.inputs()), validation.targets());
    assert!((own / fitted.ranking[0].validation_rmse.unwrap() - 1.0).abs() < 1e-12);
    assert!(rmse(&fitted.predict(unseen.inputs()), unseen.targets()) < 1.0);
}

#[test]
fn the_linear_part_follows_a_line_far_beyond_the_training_rows() {
    let line = |xs: std::ops::Range<i32>| {
        Samples::from_rows(xs.map(|x| ([f64::from(x)], [f64::from(3 * x + 1)]))).unwrap()
    };
    let grid = vec![Setting::Hybrid(false), Setting::Hybrid(true)];
    let fitted = Regressor { grid, ..Regressor::default() }.fit(&line(0..50), &line(50..60), &()).unwrap();
    assert!((fitted.predict(&[1000.0])[0] - 3001.0).abs() < 1e-3);
}

#[test]
fn settings_of_series_other_columns_and_a_grid_that_diverges_are_refused() {
    let (rows, narrow) = (table(50, 1), Samples::from_rows([([1.0], [1.0])]).unwrap());
    let diverging = [rates(&[1e3]), vec![Setting::Algorithm(Algorithm::Bp)]].concat();
    for (grid, validation) in [(vec![Setting::Lags(2)], &rows), (Vec::new(), &narrow), (diverging, &rows)] {
        assert!(matches!(
            Regressor { grid, ..Regressor::default() }.fit(&rows, validation, &()),
            Err(Error::Refused(_))
        ));
    }
}

fn part(rows: &Samples, range: std::ops::Range<usize>) -> Samples {
    let values = 2 * range.start..2 * range.end;
    Samples::new(rows.inputs()[values.clone()].to_vec(), rows.targets()[values].to_vec(), 2, 2).unwrap()
}

fn fitted(regressor: Regressor, rows: &Samples) -> Fitted {
    regressor.hold_out(rows.clone()).unwrap().fit(&()).unwrap()
}

#[test]
fn rows_in_time_order_are_chosen_on_the_last_and_others_on_a_random_share() {
    let rows = table(100, 1);
    for shuffle in [false, true] {
        let grid = vec![Setting::Shuffle(shuffle)];
        let regressor =
            Regressor { grid, validation: Size::Share(0.2), retrain: false, ..Regressor::default() };
        let by_hand = regressor.fit(&part(&rows, 0..80), &part(&rows, 80..100), &()).unwrap();
        let held_out = fitted(regressor, &rows);
        assert_eq!(held_out.rows_learnt, 80);
        assert_eq!(held_out.predict(rows.inputs()) == by_hand.predict(rows.inputs()), !shuffle);
    }
}

#[test]
fn the_choice_learns_all_rows_for_its_best_epochs() {
    let (rows, one) = (table(100, 1), Regressor { repeats: 1, ..Regressor::default() });
    let searched = fitted(Regressor { grid: hidden(&[1, 6]), ..one.clone() }, &rows);
    let grid = [hidden(&[6]), vec![Setting::Epochs(searched.repeats[0].best_epoch), Setting::Patience(0)]];
    let direct = fitted(Regressor { grid: grid.concat(), ..one }, &rows);
    assert_eq!((searched.ranking[0].train_rows, direct.ranking[0].train_rows), (85, 100));
    assert_eq!(searched.predict(rows.inputs()), direct.predict(rows.inputs()));
}

#[test]
fn the_events_of_a_search_add_up_to_its_work() {
    struct Total(Mutex<f64>);
    impl Observer for Total {
        fn observe(&self, event: Event) {
            if let Event::Worked(work) | Event::Skipped(work) = event {
                *self.0.lock().unwrap() += work;
            }
        }
    }
    let grid = [hidden(&[1, 6]), vec![Setting::Patience(2)], rates(&[0.1])].concat();
    let (regressor, total) = (Regressor { grid, ..Regressor::default() }, Total(0.0.into()));
    let holdout = regressor.hold_out(table(100, 1)).unwrap();
    let work = holdout.work();
    assert!(holdout.fit(&total).unwrap().repeats.iter().any(|repeat| repeat.epochs < 500));
    let share = total.0.into_inner().unwrap() / work;
    assert!((share - 1.0).abs() < 1e-9, "{share}");
}

#[test]
fn a_saved_predictor_gives_each_row_the_same_bits_however_many_come_with_it() {
    let (original, many) = (fitted(Regressor::default(), &table(50, 1)), table(40_000, 2));
    let mut loaded: Predictor =
        serde_json::from_str(&serde_json::to_string(&original.predictor).unwrap()).unwrap();
    assert!(loaded.is_whole() && many.inputs().len() > loaded.block());
    let by_rows = many.inputs().chunks(14).flat_map(|rows| original.predict(rows));
    assert_eq!(loaded.predict(many.inputs()), Vec::from_iter(by_rows));
    loaded.networks.clear();
    assert!(!loaded.is_whole());
}

#[test]
fn a_split_that_leaves_nothing_to_learn_from_or_to_choose_on_is_refused() {
    for (validation, rows) in [(Size::Count(0), 50), (Size::Count(50), 50), (Size::Share(0.15), 1)] {
        let refusal = Regressor { validation, ..Regressor::default() }.hold_out(table(rows, 1)).unwrap_err();
        assert_eq!(refusal.setting, "split.validation");
    }
}

#[test]
fn a_constant_target_is_predicted_as_it_is() {
    let rows = |seed| Samples::from_rows(noise(seed).take(50).map(|x| ([x], [3.0, 0.0]))).unwrap();
    let predicted = Regressor::default().fit(&rows(1), &rows(2), &()).unwrap().predict(&[0.5]);
    assert!((predicted[0] - 3.0).abs() < 1e-5 && predicted[1].abs() < 1e-5, "{predicted:?}");
}
