//! The choice of instruction set, and the calls that take it.

use std::collections::BTreeMap;
use std::iter::zip;

use fearless_simd::Level;

use crate::kernel::vector::{Doubles, Singles};
use crate::kernel::{Kernel, Routine};
use crate::objective::Objective;
use crate::schedule::train_in_lanes;
use crate::train::{check_job, train_alone};
use crate::{
    Algorithm, Architecture, Error, Job, Layout, Network, NormalEquations, Parameter, Precision, Samples,
    Trained, Training,
};

/// An instruction set that this CPU has. All give the same bits, so the choice is for tests and timings.
///
/// ```
/// use bp::{Architecture, Network, Simd};
///
/// let network = Network::new(Architecture::new(1, &[1], 1), vec![0.3, -0.2, 1.5, 0.1])?;
/// for simd in Simd::available() {
///     assert_eq!(simd.simulate(&network, &[0.7]), network.simulate(&[0.7]), "{}", simd.name());
/// }
/// # Ok::<(), bp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd {
    /// Otherwise the target's baseline. Wider sets would gain little, as a vector is fixed at 256 bits.
    is_avx2: bool,
}

fn kernel_for<S: fearless_simd::Simd, const NATIVE: bool>(simd: S, precision: Precision) -> Box<dyn Kernel> {
    match precision {
        Precision::F32 => Box::new(Singles::<S, NATIVE>::zero(simd)),
        Precision::F64 => Box::new(Doubles::<S, NATIVE>::zero(simd)),
    }
}

impl Simd {
    const BASELINE: Self = Self { is_avx2: false };

    /// The fastest one, which the free functions use.
    pub fn best() -> Self {
        cfg_select! {
            target_arch = "x86_64" => { Self { is_avx2: Level::new().as_avx2().is_some() } }
            _ => { Self::BASELINE }
        }
    }

    /// All of them, slowest first.
    pub fn available() -> Vec<Self> {
        let mut all = vec![Self::BASELINE, Self::best()];
        all.dedup();
        all
    }

    /// `avx2`, `sse2`, `neon` or `portable`. Under `sse2` the fused multiply-add is emulated, which is slow.
    pub fn name(self) -> &'static str {
        match std::env::consts::ARCH {
            _ if self.is_avx2 => "avx2",
            "x86_64" => "sse2",
            "aarch64" => "neon",
            _ => "portable",
        }
    }

    fn kernel(self, precision: Precision) -> Box<dyn Kernel> {
        let level = Level::new();
        cfg_select! {
            target_arch = "x86_64" => {
                match level.as_avx2().filter(|_| self.is_avx2) {
                    Some(avx2) => kernel_for::<_, true>(avx2, precision),
                    None => kernel_for::<_, false>(level.as_sse2().expect("x86-64 has SSE2"), precision),
                }
            }
            _ => { fearless_simd::dispatch!(level, simd => kernel_for::<_, true>(simd, precision)) }
        }
    }

    pub(crate) fn objective<'a>(
        self,
        architecture: &Architecture,
        precision: Precision,
        training: &'a Samples,
        validation: Option<&'a Samples>,
    ) -> Box<dyn Objective + 'a> {
        let exact = (precision != Precision::F64)
            .then(|| self.objective(architecture, Precision::F64, training, None));
        self.kernel(precision).objective(architecture, training, validation, exact)
    }

    /// [`train_many`](crate::train_many) on this instruction set.
    pub fn train_many(
        self,
        jobs: &[Job],
        training: &Samples,
        validation: Option<&Samples>,
    ) -> Result<Vec<Trained>, Error> {
        self.train_many_with(jobs, training, validation, &mut |_, _| {})
    }

    /// [`train_many_with`](crate::train_many_with) on this instruction set.
    pub fn train_many_with(
        self,
        jobs: &[Job],
        training: &Samples,
        validation: Option<&Samples>,
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<Vec<Trained>, Error> {
        let mut groups = BTreeMap::<_, Vec<(usize, &Job)>>::new();
        for (index, job) in jobs.iter().enumerate() {
            check_job(job, training, validation)?;
            let routine = Routine::of(&job.training, training.len());
            groups
                .entry((job.start.architecture(), job.training.precision, routine))
                .or_default()
                .push((index, job));
        }
        let mut results = BTreeMap::new();
        for ((architecture, precision, routine), jobs) in groups {
            let objective = &mut *self.objective(architecture, precision, training, validation);
            if let Some(routine) = routine {
                let mut lanes = self.kernel(precision).lanes(architecture, routine, training);
                results.extend(train_in_lanes(&jobs, &mut *lanes, objective, progress));
            } else {
                for (index, job) in jobs {
                    results.insert(index, train_alone(job, objective, &mut |_, _| progress(index, 1)));
                }
            }
        }
        Ok(results.into_values().collect())
    }

    /// [`Network::simulate`] on this instruction set.
    pub fn simulate(self, network: &Network, inputs: &[f64]) -> Vec<f64> {
        let (count, width) = (inputs.len(), network.architecture.inputs);
        assert!(count.is_multiple_of(width), "{count} inputs are not whole rows of {width}");
        self.kernel(Precision::F64).simulate(network, inputs)
    }

    /// The gradient of the mean of `E` over `samples`, from the very code that trains in this layout.
    pub fn gradient(
        self,
        network: &Network,
        samples: &Samples,
        layout: Layout,
        precision: Precision,
    ) -> Result<Vec<f64>, Error> {
        let architecture = network.architecture();
        samples.check_fit(architecture)?;
        let (rows, mut gradient) = (samples.len(), vec![0.0; network.weights.len()]);
        // Lanes never hand out a gradient, but at a rate of 1 their first ΔW is minus the gradient.
        let training = Training::new(Algorithm::Bp).with(Parameter::LearningRate, 1.0)?;
        let job = Job { start: network.clone(), training };
        let mut add_first_update = |routine, batch: &Samples| {
            let mut lanes = self.kernel(precision).lanes(architecture, routine, batch);
            lanes.load(0, &job);
            lanes.epoch(1);
            let share = batch.len() as f64 / rows as f64;
            zip(&mut gradient, lanes.last_changes(0)).for_each(|(slope, change)| *slope -= share * change);
        };
        match layout {
            Layout::PerSample => {
                (0..rows).for_each(|row| add_first_update(Routine::PerSampleWithMomentum, &samples.row(row)));
            }
            Layout::MiniBatch => add_first_update(Routine::MiniBatch { rows, is_adam: false }, samples),
            Layout::FullBatch => {
                self.objective(architecture, precision, samples, None).gradient(
                    &network.weights,
                    0..rows,
                    &mut gradient,
                );
            }
        }
        Ok(gradient)
    }

    /// The normal equations over `samples`, from the code that `trainlm` and `trainbr` use.
    pub fn normal_equations(
        self,
        network: &Network,
        samples: &Samples,
        precision: Precision,
    ) -> Result<NormalEquations, Error> {
        crate::check(network.architecture(), &Training::new(Algorithm::Trainlm))?;
        samples.check_fit(network.architecture())?;
        Ok(self
            .objective(network.architecture(), precision, samples, None)
            .normal_equations(network.weights()))
    }
}
