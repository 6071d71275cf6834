//! Doing whatever the cache lacks, on every thread of the pool.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, OnceLock},
};

use features::Series;

use crate::{
    cache::{Cache, Records, locked},
    conclude::{Concluded, conclude},
    error::{Refusal, Result},
    findings::{CONCLUDED, Findings, Summary},
    observer::{Event, Observer},
    overall::Overall,
    plan::{Plan, Pool, Shard, Unit},
    spec::Design,
    sweep::{Leaders, Step, try_unit},
};

/// Plans and runs `design` on `panel`. A series that cannot be forecast is left out, unless none is left.
pub fn run<'a>(
    design: &'a Design,
    panel: &'a [Series],
    cache: &'a dyn Cache,
    observer: &dyn Observer,
) -> Result<Findings<'a>> {
    let findings = Plan::new(design, panel).run(cache, observer)?;
    if findings.symbols.is_empty() {
        let first = findings.plan.refused.into_iter().chain(findings.failed).next();
        let empty = || Refusal::new("data.source", "the panel is empty", "give at least one series");
        return Err(first.map_or_else(empty, |(_, refusal)| refusal).into());
    }
    Ok(findings)
}

impl<'a> Plan<'a> {
    /// Trains, chooses and tests. Each pool is concluded as its last unit ends, so that only a few are
    /// ever in memory.
    pub fn run(self, cache: &'a dyn Cache, observer: &dyn Observer) -> Result<Findings<'a>> {
        let (ended, overall) = (Mutex::new(BTreeMap::new()), Overall::default());
        let is_panel = self.pools.iter().map(|pool| pool.symbols.len()).sum::<usize>() > 1;
        self.sweep(None, cache, observer, &|sweep| {
            let Concluded { networks, diverged, conclusion } = sweep.conclude()?;
            let mut summaries = Vec::new();
            for conclusion in conclusion.iter() {
                for (at, judged) in conclusion.symbols.iter().enumerate() {
                    summaries.push(Summary::new((sweep.place, at), sweep.pool, conclusion));
                    overall.add(sweep.pool, at, judged, is_panel);
                }
            }
            locked(&ended).insert(sweep.place, (networks, diverged, summaries));
            Ok(())
        })?;
        let (panel, trading) =
            overall.finish(self.pools.first().and_then(|pool| pool.design.spec().trading_cost));
        let (symbols, failed) = (Vec::new(), Vec::new());
        let mut findings =
            Findings { plan: self, symbols, panel, trading, failed, networks: 0, diverged: 0, cache };
        for (place, (networks, diverged, summaries)) in std::mem::take(&mut *locked(&ended)) {
            findings.networks += networks;
            findings.diverged += diverged;
            let failed = findings.plan.pools[place].symbols.iter().filter(|_| summaries.is_empty());
            findings.failed.extend(failed.map(|symbol| (symbol.series, Refusal::all_diverged())));
            findings.symbols.extend(summaries);
        }
        findings.panel = findings.panel.filter(|_| findings.symbols.len() > 1);
        findings.correct();
        Ok(findings)
    }

    /// Trains one shard's units into the cache, where [`Self::run`] will find them.
    pub fn train(&self, shard: Shard, cache: &dyn Cache, observer: &dyn Observer) -> Result<()> {
        self.sweep(Some(shard), cache, observer, &|_| Ok(()))
    }

    /// All threads draw from one queue. Were pools and units nested parallel loops, a thread that
    /// waits for help with a unit could take up a whole pool, and leave that unit unsaved.
    fn sweep(
        &self,
        shard: Option<Shard>,
        cache: &dyn Cache,
        observer: &dyn Observer,
        after_last_unit: &(dyn Fn(&Sweep) -> Result<()> + Sync),
    ) -> Result<()> {
        let failure = OnceLock::new();
        let turns = self.share(shard).enumerate().flat_map(|(place, (pool, units))| {
            let records = cache.open(&pool.position.to_string()).map_err(|error| failure.set(error.into()));
            let Ok(records) = records else { return Vec::new() };
            let sweep =
                Arc::new(Sweep { place, pool, records, leaders: Leaders::new(pool), cache, observer });
            units.into_iter().map(|unit| (sweep.clone(), unit)).collect()
        });
        let turns = Mutex::new(turns);
        let next_turn = || locked(&turns).next().filter(|_| failure.get().is_none());
        let take_turns = || {
            while let Some((sweep, unit)) = next_turn() {
                _ = sweep.train(unit).map_err(|error| failure.set(error));
                // Whoever holds the pool last has seen all its units end.
                if let Some(sweep) = Arc::into_inner(sweep).filter(|_| failure.get().is_none()) {
                    _ = after_last_unit(&sweep).map_err(|error| failure.set(error));
                }
            }
        };
        // The other threads then help with each unit's networks.
        if self.pools.iter().any(Pool::is_large) {
            take_turns()
        } else {
            drop(rayon::broadcast(|_| take_turns()))
        }
        drop(turns);
        failure.into_inner().map_or(Ok(()), Err)
    }
}

/// A pool that is being swept.
struct Sweep<'a> {
    place: usize,
    pool: &'a Pool<'a>,
    records: Box<dyn Records>,
    leaders: Leaders,
    cache: &'a dyn Cache,
    observer: &'a dyn Observer,
}

impl Sweep<'_> {
    /// The step whose result goes under `key`, unless that is there.
    fn begin(&self, key: &str, work: f64) -> Result<Option<Step<'_>>> {
        if self.records.contains(key) {
            self.observer.observe(Event::Skipped(work));
            return Ok(None);
        }
        Ok(Some(Step::new(self.cache.open(&format!("{}/{key}", self.pool.position))?, self.observer, work)))
    }

    fn train(&self, unit: Unit) -> Result<()> {
        let Self { pool, records, leaders, observer, .. } = self;
        let Some(step) = self.begin(&unit.name(), pool.work(unit))? else { return Ok(()) };
        let (sealed, tried) = try_unit(pool, unit, &step)?;
        records.write(&unit.name(), &sealed)?;
        step.finish();
        let outcomes = Vec::from_iter(sealed.into_iter().map(|sealed| sealed.outcome));
        observer.observe(Event::Trained { pool: pool.name(), fold: unit.fold, outcomes: &outcomes });
        let survivors =
            outcomes.iter().zip(tried).filter_map(|(outcome, own)| Some((outcome.survivor()?, own)));
        leaders.offer(pool, unit.fold, survivors.collect());
        Ok(())
    }

    fn conclude(&self) -> Result<Concluded> {
        let Self { pool, records, leaders, observer, .. } = self;
        let Some(step) = self.begin(CONCLUDED, pool.retraining_work())? else {
            return Ok(records.read(CONCLUDED)?);
        };
        let concluded = conclude(pool, &**records, leaders, &step)?;
        records.write(CONCLUDED, &concluded)?;
        step.finish();
        observer.observe(Event::Concluded { pool: pool.name() });
        Ok(concluded)
    }
}
