use forecast::{Activation, Algorithm, Error, Regressor, Samples, Setting};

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
    let regressor = Regressor { grid: [fixed, hidden(&[1, 8, 2])].concat(), repeats: 2, seed: 1 };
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
    for (grid, validation) in [(vec![Setting::Lags(2)], &rows), (Vec::new(), &narrow), (rates(&[1e3]), &rows)]
    {
        assert!(matches!(
            Regressor { grid, ..Regressor::default() }.fit(&rows, validation, &()),
            Err(Error::Refused(_))
        ));
    }
}
