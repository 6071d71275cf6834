//! The searches for starting weights.

use std::ops::ControlFlow;

use bp::SearchParameter::{Crossover, Generations, Population};
use bp::{Activation, Architecture, Init, Network, Samples, Search, Simd, Start, plain};

use crate::fixtures::Random;

const SEARCHES: [Init; 3] = [Init::BestRandom, Init::Ga, Init::Pso];

/// With the number of evaluations.
fn run(search: &Search, architecture: &Architecture, samples: &Samples, seed: u64) -> (Start, usize) {
    let mut evaluations = 0;
    let mut count = || {
        evaluations += 1;
        ControlFlow::Continue(())
    };
    (search.run(architecture, samples, seed, 0, &mut count).unwrap(), evaluations)
}

/// Parity through sigmoids, a smooth surface through two layers, and three noisy outputs of many inputs.
fn unlike_problems() -> [(Architecture, Samples); 3] {
    let bits = |row: u32| [0, 1, 2].map(|bit| f64::from(row >> bit & 1));
    let parity =
        Samples::from_rows((0..8).map(|row| (bits(row), [f64::from(row.count_ones() % 2)]))).unwrap();
    let shape = |inputs, hidden, outputs, activations: [Activation; 2]| {
        Architecture::new(inputs, hidden, outputs).with_activations(activations[0], activations[1])
    };
    [
        (shape(3, &[4], 1, [Activation::Sigmoid; 2]), parity),
        (
            shape(2, &[6, 4], 1, [Activation::Tanh, Activation::Linear]),
            Random::new(1).samples(200, 2, 1, 0.0),
        ),
        (
            shape(20, &[12], 3, [Activation::Relu, Activation::Linear]),
            Random::new(2).samples(150, 20, 3, 0.5),
        ),
    ]
}

#[test]
fn at_equal_evaluations_ga_and_pso_beat_the_best_random_start_on_most_seeds() {
    for (architecture, samples) in unlike_problems() {
        let error = |init, seed| {
            let (start, evaluations) = run(&Search::new(init), &architecture, &samples, seed);
            assert!(
                evaluations <= 2000 && (init != Init::BestRandom || evaluations == 2000),
                "{evaluations}"
            );
            start.network.mse(&samples).unwrap()
        };
        let errors = Vec::from_iter((0..25).map(|seed| SEARCHES.map(|init| error(init, seed))));
        let wins = [1, 2].map(|search| errors.iter().filter(|errors| errors[search] < errors[0]).count());
        println!("{architecture:?}: GA and PSO win on {wins:?} of 25 seeds");
        assert!(wins.iter().all(|&wins| wins >= 20), "{wins:?} on {architecture:?}");
    }
}

#[test]
fn a_search_ends_on_the_error_that_the_plain_version_finds_and_has_the_same_bits_everywhere() {
    let mut random = Random::new(3);
    for init in SEARCHES.repeat(6) {
        let (architecture, rows) = (random.architecture(3, 2), random.count(1, 90));
        let (samples, size) = (random.samples(rows, 3, 2, 0.1), random.count(2, 9) as f64);
        let search = Search::new(init).with(Population, size).unwrap().with(Generations, 7.0).unwrap();
        let (start, _) = run(&search, &architecture, &samples, 5);
        let mse = |network: &Network| plain::gradient(network, samples.inputs(), samples.targets()).0;
        assert!(start.errors.len() == 7 && start.errors.is_sorted_by(|a, b| a >= b), "{:?}", start.errors);
        assert!((start.errors[6] / mse(&start.network) - 1.0).abs() < 1e-3, "{init:?} on {architecture:?}");
        assert!(
            start.errors[0]
                <= 1.001 * mse(&Network::random(&architecture, Init::NguyenWidrow, &samples, 5, 0))
        );
        for simd in Simd::available() {
            let found =
                simd.search(&search, &architecture, &samples, (5, 0), &mut || ControlFlow::Continue(()));
            assert_eq!(found.as_ref(), Ok(&start), "{}", simd.name());
        }
    }
}

#[test]
fn rows_that_overflow_leave_the_ordinary_start_and_a_search_stops_when_asked() {
    let (architecture, huge) =
        (Architecture::new(1, &[2], 1), Samples::from_rows([([1.0], [1e200])]).unwrap());
    for init in SEARCHES {
        let (start, _) = run(&Search::new(init), &architecture, &huge, 1);
        assert_eq!(start.network, Network::random(&architecture, Init::NguyenWidrow, &huge, 1, 0));
        let stopped = Search::new(init).run(&architecture, &huge, 1, 0, &mut || ControlFlow::Break(()));
        assert!(stopped.unwrap().errors.is_empty());
    }
}

#[test]
fn a_search_takes_only_its_own_settings_within_their_ranges() {
    assert!(Search::new(Init::Pso).with(Crossover, 0.5).is_err());
    assert!([1.0, 2.5, 1e9].iter().all(|&size| Search::new(Init::Ga).with(Population, size).is_err()));
}
