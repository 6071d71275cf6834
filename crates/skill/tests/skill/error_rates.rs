//! How often the tests claim a win: rarely without a signal, usually with one.

use skill::{Verdict, assess};

use crate::simulation::{NO_SIGNAL, Process, Random, Sample, grid_p_value};

#[derive(Clone, Copy)]
struct Study {
    /// The last 15% of the rows, as in the default split.
    origins: usize,
    steps: usize,
    configurations: usize,
    sloppiness: f64,
    runs: u64,
}

impl Study {
    /// The shares of runs in which the first configuration wins, and in which the grid does.
    fn wins(self, process: Process) -> [f64; 2] {
        let mut wins = [0.0; 2];
        for run in 0..self.runs {
            let random = &mut Random::for_run(process, run);
            let sample = Sample::new(process, self.origins * 100 / 15, random);
            let origins = sample.last_origins(self.origins, self.steps);
            let grid: Vec<_> = (0..self.configurations)
                .map(|_| sample.forecast(origins.clone(), self.steps, self.sloppiness, random))
                .collect();
            let p_values = [
                assess(&sample.series, None, &grid[0], None).p_value,
                grid_p_value(&sample.series, &grid, run),
            ];
            for (count, p_value) in wins.iter_mut().zip(p_values) {
                assert!(p_value.is_some());
                *count += f64::from(Verdict::of(p_value) == Verdict::BeatsRandomWalk);
            }
        }
        wins.map(|count| count / self.runs as f64)
    }
}

#[test]
fn series_without_signal_rarely_give_a_win() {
    for steps in [1, 5] {
        let study = Study { origins: 120, steps, configurations: 16, sloppiness: 0.02, runs: 80 };
        let rates = NO_SIGNAL.map(|process| study.wins(process));
        for test in 0..2 {
            let overall = rates.iter().map(|rates| rates[test]).sum::<f64>() / rates.len() as f64;
            assert!(overall <= 0.07 && rates.iter().all(|rates| rates[test] <= 0.13), "{steps}: {rates:?}");
        }
    }
}

#[test]
fn a_signal_that_explains_a_tenth_of_the_variance_is_found() {
    for steps in [1, 5] {
        let study = Study { origins: 1000, steps, configurations: 8, sloppiness: 0.05, runs: 20 };
        let rates = study.wins(Process::Signal);
        assert!(rates.iter().all(|&rate| rate >= 0.85), "{steps}: {rates:?}");
    }
}

#[test]
fn the_luckiest_of_many_noise_forecasts_passes_alone_but_not_as_a_grid() {
    let (mut alone, mut together) = (0, 0);
    for seed in 0..20 {
        let random = &mut Random::new(seed);
        let sample = Sample::new(Process::Walk, 1000, random);
        let origins = sample.last_origins(150, 1);
        let grid: Vec<_> = (0..200).map(|_| sample.forecast(origins.clone(), 1, 0.01, random)).collect();
        let against_walk = |forecasts| assess(&sample.series, None, forecasts, None).steps[0].naive[0].1.test;
        alone += usize::from(grid.iter().any(|forecasts| against_walk(forecasts).unwrap().p_value < 0.05));
        together += usize::from(grid_p_value(&sample.series, &grid, seed).unwrap() < 0.05);
    }
    assert!(alone >= 16 && together <= 2, "{alone} and {together} of 20");
}

/// Prints the table in `docs/verdict.md`.
#[test]
#[ignore = "takes minutes"]
fn error_rates_over_many_runs() {
    for (origins, steps) in [(20, 1), (100, 1), (100, 5), (1000, 1), (1000, 5)] {
        let study = Study { origins, steps, configurations: 32, sloppiness: 0.02, runs: 1000 };
        print!("| {origins} | {steps} |");
        for process in NO_SIGNAL.into_iter().chain([Process::Signal]) {
            let [chosen, grid] = study.wins(process);
            print!(" {:.1} / {:.1} |", 100.0 * chosen, 100.0 * grid);
        }
        println!();
    }
}
