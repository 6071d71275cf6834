//! Caches, observers, shards and threads change no result.

use std::sync::Mutex;

use forecast::{Batch, Error, Event, Findings, Memory, Observer, Plan, Setting, Spec, Split, Top};
use rayon::ThreadPoolBuilder;

use crate::fixtures::{small, walk};

#[derive(Clone, Copy, Default)]
struct Tally {
    work: f64,
    units: usize,
    saved: usize,
    restored: usize,
    /// Of the pool that the events came from.
    threads: usize,
}

/// Counts events, and cancels once the count passes a test.
struct Counter(Mutex<Tally>, fn(&Tally) -> bool);

impl Counter {
    fn until(is_enough: fn(&Tally) -> bool) -> Self {
        Self(Mutex::default(), is_enough)
    }

    fn tally(&self) -> Tally {
        *self.0.lock().unwrap()
    }
}

impl Observer for Counter {
    fn observe(&self, event: Event) {
        let mut tally = self.0.lock().unwrap();
        tally.threads = rayon::current_num_threads();
        match event {
            Event::Worked(work) | Event::Skipped(work) => tally.work += work,
            Event::Trained { .. } => tally.units += 1,
            Event::Saved(networks) => tally.saved += networks,
            Event::Restored(networks) => tally.restored += networks,
            Event::Concluded { .. } => {}
        }
    }

    fn is_cancelled(&self) -> bool {
        self.1(&self.tally())
    }
}

/// Debug output has every bit of a number.
fn everything(findings: &Findings) -> String {
    let of_symbol = |place| {
        let (details, model) = findings.open(place).unwrap().forecasts().unwrap().unwrap();
        format!("{:?}{model:?}", Vec::from_iter(details))
    };
    format!(
        "{:?}{:?}{}",
        findings.symbols,
        findings.panel,
        (0..findings.plan.pools.len()).map(of_symbol).collect::<String>()
    )
}

fn on_threads<T: Send>(threads: usize, task: impl FnOnce() -> T + Send) -> T {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(task)
}

fn in_folds() -> Spec {
    Spec { split: Split { folds: 3, ..small().split }, top: Top::Best(2), ..small() }
}

#[test]
fn a_run_uses_the_pool_that_it_is_called_from_and_reports_all_its_planned_work() {
    let (design, panel) = (in_folds().check().unwrap(), [walk(300, 1), walk(200, 2)]);
    let results = [1, 5].map(|threads| {
        let (cache, counter) = (Memory::default(), Counter::until(|_| false));
        let findings = on_threads(threads, || forecast::run(&design, &panel, &cache, &counter).unwrap());
        assert_eq!(counter.tally().threads, threads);
        assert!((counter.tally().work / findings.plan.work(None) - 1.0).abs() < 1e-9);
        everything(&findings)
    });
    assert_eq!(results[0], results[1]);
}

#[test]
fn cancelled_runs_and_shards_leave_their_units_to_the_next_run() {
    [false, true].into_iter().for_each(cancel_shard_and_resume);
}

fn cancel_shard_and_resume(pooled: bool) {
    let (design, panel) = (Spec { pooled, ..in_folds() }.check().unwrap(), [walk(300, 1), walk(200, 2)]);
    let (fresh, whole) = (Memory::default(), Counter::until(|_| false));
    let expected = everything(&forecast::run(&design, &panel, &fresh, &whole).unwrap());

    let (cache, cut) = (Memory::default(), Counter::until(|tally| tally.units >= 2));
    let cancelled = on_threads(1, || forecast::run(&design, &panel, &cache, &cut).map(drop));
    assert!(matches!(cancelled, Err(Error::Cancelled)));
    let [shard, rest] = [(); 2].map(|()| Counter::until(|_| false));
    Plan::new(&design, &panel).train("2/3".parse().unwrap(), &cache, &shard).unwrap();
    assert_eq!(everything(&forecast::run(&design, &panel, &cache, &rest).unwrap()), expected);
    let units = [cut, shard, rest].map(|counter| counter.tally().units);
    assert!(
        units.iter().all(|&units| units > 0) && units.iter().sum::<usize>() == whole.tally().units,
        "{units:?}"
    );
}

#[test]
fn the_finished_networks_of_a_long_unit_are_not_trained_again() {
    let grid = vec![
        Setting::Batch(Batch::Full),
        Setting::Hidden(vec![32]),
        Setting::Epochs(2000),
        Setting::Patience(0),
    ];
    let design = Spec { grid, repeats: 12, retrain: false, ..Spec::default() }.check().unwrap();
    let (panel, fresh, cache) = ([walk(1000, 1)], Memory::default(), Memory::default());
    let (cut, rest) = (Counter::until(|tally| tally.saved > 0), Counter::until(|_| false));
    assert!(matches!(
        on_threads(1, || forecast::run(&design, &panel, &cache, &cut).map(drop)),
        Err(Error::Cancelled)
    ));
    let resumed = forecast::run(&design, &panel, &cache, &rest).unwrap();
    assert_eq!(rest.tally().restored, cut.tally().saved);
    assert_eq!(everything(&resumed), everything(&forecast::run(&design, &panel, &fresh, &()).unwrap()));
}
