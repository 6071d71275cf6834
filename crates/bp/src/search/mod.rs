//! Searching for starting weights. Fitness is the mean squared error on the training rows, from the kernel.

mod flock;
mod genetic;
mod swarm;

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use self::flock::Flock;
use crate::SearchParameter::{self, *};
use crate::{Architecture, Error, Init, Network, Samples, Simd};

/// A way to find starting weights, with its settings. Each search tries at most `population x generations`
/// starts; an [`Init`] that is no search just draws one.
///
/// ```
/// use std::ops::ControlFlow;
///
/// use bp::{Architecture, Init, Samples, Search, SearchParameter};
///
/// let samples = Samples::from_rows((0..20).map(|x| ([f64::from(x) / 20.0], [f64::from(x % 2)])))?;
/// let search = Search::new(Init::Ga).with(SearchParameter::Generations, 10.0)?;
/// let start = search.run(&Architecture::new(1, &[4], 1), &samples, 1, 0, &mut || ControlFlow::Continue(()))?;
/// assert!(start.errors[9] < start.errors[0]);
/// # Ok::<(), bp::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Search {
    init: Init,
    /// Each parameter's value; none if `init` has no use for it.
    values: [Option<f64>; SearchParameter::ALL.len()],
}

/// Starting weights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Start {
    /// Untrained.
    pub network: Network,
    /// The least error that the search had found by each generation; empty without a search.
    pub errors: Vec<f64>,
}

impl Init {
    /// The default value of `parameter`, or `None` if this start does not use it.
    pub fn default_of(self, parameter: SearchParameter) -> Option<f64> {
        match (self, parameter) {
            (Self::BestRandom | Self::Ga | Self::Pso, Population) => Some(40.0),
            (Self::BestRandom | Self::Ga | Self::Pso, Generations) => Some(50.0),
            (Self::Ga, Crossover) => Some(0.7),
            (Self::Ga, Mutation) => Some(0.1),
            (Self::Pso, Inertia) => Some(0.9),
            (Self::Pso, FinalInertia) => Some(0.4),
            (Self::Pso, OwnPull | SwarmPull) => Some(1.49445),
            (Self::Pso, MaxSpeed) => Some(0.1),
            _ => None,
        }
    }
}

impl Search {
    /// With its default settings.
    pub fn new(init: Init) -> Self {
        Self { init, values: SearchParameter::ALL.map(|parameter| init.default_of(parameter)) }
    }

    /// Its kind.
    pub fn init(&self) -> Init {
        self.init
    }

    /// Sets a parameter, if it is used and the value is in its range.
    pub fn with(mut self, parameter: SearchParameter, value: f64) -> Result<Self, Error> {
        self.get(parameter).ok_or(Error::UnusedSearchParameter { init: self.init, parameter })?;
        let setting = parameter.name();
        parameter.check(value).map_err(|expected| Error::OutOfRange { setting, expected, value })?;
        self.values[parameter as usize] = Some(value);
        Ok(self)
    }

    /// The value of a parameter, or `None` if it is not used.
    pub fn get(&self, parameter: SearchParameter) -> Option<f64> {
        self.values[parameter as usize]
    }

    fn value(&self, parameter: SearchParameter) -> f64 {
        self.get(parameter).unwrap_or(0.0)
    }

    /// The most starts whose fitness it finds.
    pub fn evaluations(&self) -> f64 {
        self.value(Population) * self.value(Generations)
    }

    /// The rough cost of one of those on so many rows, in the units of [`work_per_epoch`](crate::work_per_epoch).
    pub fn work_per_evaluation(architecture: &Architecture, rows: usize) -> f64 {
        /// Drawing or breeding a weight, which is not on vectors.
        const BREEDING: f64 = 300.0;
        let units: usize = architecture.layers().map(|layer| layer.units).sum();
        let weights = architecture.weight_count() as f64;
        rows as f64 * (0.6 * weights + 6.0 * units as f64) + BREEDING * weights
    }

    /// The best start that it finds on `samples`. Each `seed` and `repeat` gives its own, the same on any machine.
    /// `progress` is called after each evaluation, and may end the search early.
    pub fn run(
        &self,
        architecture: &Architecture,
        samples: &Samples,
        seed: u64,
        repeat: u64,
        progress: &mut dyn FnMut() -> ControlFlow<()>,
    ) -> Result<Start, Error> {
        Simd::best().search(self, architecture, samples, (seed, repeat), progress)
    }
}

impl Simd {
    /// [`Search::run`] on this instruction set.
    pub fn search(
        self,
        search: &Search,
        architecture: &Architecture,
        samples: &Samples,
        (seed, repeat): (u64, u64),
        progress: &mut dyn FnMut() -> ControlFlow<()>,
    ) -> Result<Start, Error> {
        architecture.check()?;
        samples.check_fit(architecture)?;
        let method = match search.init {
            Init::BestRandom => best_random,
            Init::Ga => genetic::evolve,
            Init::Pso => swarm::fly,
            init => {
                let network = Network::random(architecture, init, samples, seed, repeat);
                return Ok(Start { network, errors: Vec::new() });
            }
        };
        let mut flock = Flock::new(self, architecture, samples, (seed, repeat), progress);
        _ = method(search, &mut flock);
        Ok(flock.into_best())
    }
}

/// Every generation is drawn afresh.
fn best_random(search: &Search, flock: &mut Flock) -> ControlFlow<()> {
    (0..search.value(Generations) as usize).try_for_each(|_| flock.draw(search.value(Population) as usize))
}
