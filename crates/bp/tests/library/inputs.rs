//! Starting weights, settings, saved networks and what is refused.

use bp::{
    Activation, Algorithm, Architecture, Batch, Error, Init, Network, Parameter, Samples, Trained, Training,
};

use crate::fixtures::{Random, assert_close, job, training};

#[test]
fn nguyen_widrow_spreads_units_over_the_range_of_the_inputs() {
    // Ten tanh units on one input: MATLAB's slope of 14 on [-1, 1], centred at even steps.
    let samples = Samples::from_rows([([100.0], [0.0]), ([104.0], [0.0])]).unwrap();
    let architecture = Architecture::new(1, &[10], 1).with_activations(Activation::Tanh, Activation::Linear);
    let network = Network::random(&architecture, Init::NguyenWidrow, &samples, 1, 0);
    for (index, unit) in network.weights()[..20].chunks(2).enumerate() {
        assert_close(
            &[unit[0].abs(), -unit[1] / unit[0]],
            &[7.0, 104.0 - 4.0 * index as f64 / 9.0],
            1e-14,
            index,
        );
    }
}

#[test]
fn starts_are_finite_repeatable_and_distinct() {
    let samples =
        Samples::from_rows([([0.0, 5.0, -1e308, 1e-320], [0.0]), ([0.0, 5.0, 1e308, 0.0], [1.0])]).unwrap();
    let mut random = Random::new(1);
    for init in Init::ALL.repeat(10) {
        let architecture = random.architecture(4, 1);
        let start = |seed, repeat| Network::random(&architecture, init, &samples, seed, repeat);
        assert_eq!(Network::new(architecture.clone(), start(1, 0).weights().to_vec()), Ok(start(1, 0)));
        assert!(start(1, 0) != start(1, 1) && start(1, 1) != start(2, 0) && start(1, 0) != start(2, 0));
    }
}

#[test]
fn xavier_fills_its_bound_and_has_no_biases() {
    let samples = Random::new(2).samples(3, 50, 1, 0.0);
    let network = Network::random(&Architecture::new(50, &[100], 1), Init::Xavier, &samples, 1, 0);
    let hidden = &network.weights()[..5100];
    let (least, greatest) =
        hidden.iter().fold((0.0, 0.0), |(low, high), weight| (weight.min(low), weight.max(high)));
    assert_close(&[least, greatest], &[-0.2, 0.2], 1e-3, "√(6 / 150)");
    assert!(hidden.chunks(51).all(|unit| unit[50] == 0.0));
}

#[test]
fn results_survive_serialisation_and_damaged_networks_do_not() {
    let samples = Random::new(3).samples(10, 2, 1, 0.1);
    let job = job(&samples, 2, 0, &training(Algorithm::Trainlm, 3, &[]));
    let trained = job.start.train(&job.training, &samples, Some(&samples)).unwrap();
    let saved = serde_json::to_string(&trained).unwrap();
    assert_eq!(serde_json::from_str::<Trained>(&saved).unwrap(), trained);
    for (hidden, complaint) in
        [("[3]", "has 13 weights"), ("[0]", "at least one"), ("[18446744073709551615]", "past the limit")]
    {
        let error = serde_json::from_str::<Trained>(&saved.replace("[2]", hidden)).unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}

#[test]
fn ragged_empty_or_non_finite_samples_are_refused() {
    for (inputs, targets, input_count, output_count) in
        [(3, 1, 2, 1), (4, 3, 2, 1), (0, 0, 1, 1), (2, 2, 0, 1), (0, 2, 0, 1), (2, 2, 1, 0)]
    {
        let samples = Samples::new(vec![0.0; inputs], vec![0.0; targets], input_count, output_count);
        assert!(matches!(samples, Err(Error::RaggedSamples { .. })), "{samples:?}");
    }
    let samples = Samples::from_rows([([0.0], [1.0]), ([1.0], [f64::NAN])]);
    assert_eq!(samples, Err(Error::NotFinite { what: "target", index: 1 }));
}

#[test]
fn samples_of_another_shape_are_refused() {
    let (fitting, wider) = (Random::new(4).samples(5, 2, 1, 0.0), Random::new(4).samples(5, 3, 1, 0.0));
    let job = job(&fitting, 2, 0, &Training::new(Algorithm::Bp));
    let mismatch = Err(Error::ShapeMismatch { network: (2, 1), samples: (3, 1) });
    assert_eq!(job.start.train(&job.training, &wider, None), mismatch);
    assert_eq!(job.start.train(&job.training, &fitting, Some(&wider)), mismatch);
}

#[test]
fn impossible_sizes_and_settings_are_refused() {
    let (bp, lm) = (Training::new(Algorithm::Bp), Training::new(Algorithm::Trainlm));
    let check =
        |hidden: &[usize], training: &Training| bp::check(&Architecture::new(10, hidden, 1), training);
    assert_eq!(check(&[1_000_000_000], &bp), Err(Error::TooManyWeights(12_000_000_001)));
    assert_eq!(check(&[usize::MAX; 3], &bp), Err(Error::TooManyWeights(usize::MAX)));
    assert_eq!(check(&[1; 65], &bp), Err(Error::TooManyLayers(65)));
    assert_eq!(check(&[4, 0], &bp), Err(Error::EmptyLayer));
    assert_eq!((check(&[400], &bp), check(&[341], &lm)), (Ok(()), Ok(())));
    assert_eq!(
        check(&[400], &lm),
        Err(Error::MatrixTooLarge { algorithm: Algorithm::Trainlm, weights: 4801 })
    );

    let complaint = |mut training: Training, change: fn(&mut Training)| {
        change(&mut training);
        check(&[4], &training).unwrap_err().to_string()
    };
    assert_eq!(complaint(bp.clone(), |bp| bp.batch = Batch::Samples(0)), "batch must be at least 1, not 0");
    assert!(complaint(bp, |bp| bp.goal = f64::NAN).starts_with("goal must be"));
    assert!(complaint(lm, |lm| lm.batch = Batch::Samples(8)).starts_with("trainlm always"));
}

#[test]
fn every_parameter_has_a_user_a_valid_default_and_no_room_for_nan() {
    for parameter in Parameter::ALL {
        assert!(
            Algorithm::ALL.iter().any(|algorithm| algorithm.default_of(parameter).is_some()),
            "{parameter}"
        );
        for algorithm in Algorithm::ALL {
            let set = |value| Training::new(algorithm).with(parameter, value);
            match algorithm.default_of(parameter) {
                Some(default) => assert_eq!(set(default), Ok(Training::new(algorithm))),
                None => assert_eq!(set(0.5), Err(Error::UnusedParameter { algorithm, parameter })),
            }
            assert!([f64::NAN, f64::INFINITY, -1.0].into_iter().all(|value| set(value).is_err()));
        }
    }
}
