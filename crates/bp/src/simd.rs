//! The choice of instruction set, and the calls that take it.

use std::collections::BTreeMap;

use fearless_simd::Level;

use crate::check::check_job;
use crate::kernel::Kernels;
use crate::kernel::vector::{Doubles, Singles};
use crate::layout::Routine;
use crate::objective::Objective;
use crate::schedule::train_in_lanes;
use crate::trainers::train_alone;
use crate::{Architecture, Error, Job, Network, Precision, Samples, Trained};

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
pub struct Simd(Set);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Set {
    Baseline,
    Avx2,
    Avx512,
}

fn of_256_bits<S: fearless_simd::Simd, const REGISTERS: usize>(simd: S) -> Box<dyn Kernels> {
    Box::new((Singles::<S, REGISTERS>::zero(simd), Doubles::<S, REGISTERS>::zero(simd)))
}

impl Simd {
    /// The fastest one, which the free functions use.
    pub fn best() -> Self {
        match Level::new() {
            #[cfg(target_arch = "x86_64")]
            level if level.as_avx512().is_some() => Self(Set::Avx512),
            #[cfg(target_arch = "x86_64")]
            level if level.as_avx2().is_some() => Self(Set::Avx2),
            _ => Self(Set::Baseline),
        }
    }

    /// All of them, slowest first.
    pub fn available() -> Vec<Self> {
        [Set::Baseline, Set::Avx2, Set::Avx512][..=Self::best().0 as usize]
            .iter()
            .copied()
            .map(Self)
            .collect()
    }

    /// `avx512`, `avx2`, `sse2`, `neon` or `portable`. Under `sse2` the fused multiply-add is emulated, which is
    /// slow.
    pub fn name(self) -> &'static str {
        match (self.0, std::env::consts::ARCH) {
            (Set::Avx512, _) => "avx512",
            (Set::Avx2, _) => "avx2",
            (_, "x86_64") => "sse2",
            (_, "aarch64") => "neon",
            _ => "portable",
        }
    }

    pub(crate) fn kernels(self) -> Box<dyn Kernels> {
        let level = Level::new();
        cfg_select! {
            target_arch = "x86_64" => {
                use crate::kernel::vector::{WideDoubles, WideSingles};
                match (self.0, level.as_avx512(), level.as_avx2()) {
                    (Set::Avx512, Some(simd), _) => {
                        Box::new((WideSingles::<_, 32>::zero(simd), WideDoubles::<_, 32>::zero(simd)))
                    }
                    (Set::Avx2, _, Some(simd)) => of_256_bits::<_, 16>(simd),
                    _ => of_256_bits::<_, 0>(level.as_sse2().expect("x86-64 has SSE2")),
                }
            }
            _ => { fearless_simd::dispatch!(level, simd => of_256_bits::<_, 16>(simd)) }
        }
    }

    /// Its own kernels, then any narrower ones, which are faster for networks that fill only half a vector.
    pub(crate) fn all_kernels(self) -> Vec<Box<dyn Kernels>> {
        let narrower = (self.0 == Set::Avx512).then_some(Self(Set::Avx2));
        [self].into_iter().chain(narrower).map(Self::kernels).collect()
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
        self.kernels().of(precision).objective(architecture, training, validation, exact)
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
        let (kernels, mut results) = (self.all_kernels(), BTreeMap::new());
        for ((architecture, precision, routine), jobs) in groups {
            let objective = &mut *self.objective(architecture, precision, training, validation);
            if let Some(routine) = routine {
                let kernels: Vec<_> = kernels.iter().map(|kernels| kernels.of(precision)).collect();
                results.extend(train_in_lanes(&jobs, (&kernels, routine, training), objective, progress));
            } else {
                for (index, job) in jobs {
                    results.insert(
                        index,
                        train_alone(job, objective, kernels[0].algebra(), &mut |_, _| progress(index, 1)),
                    );
                }
            }
        }
        Ok(results.into_values().collect())
    }

    /// [`Network::simulate`] on this instruction set.
    pub fn simulate(self, network: &Network, inputs: &[f64]) -> Vec<f64> {
        let (count, width) = (inputs.len(), network.architecture.inputs);
        assert!(count.is_multiple_of(width), "{count} inputs are not whole rows of {width}");
        self.kernels().of(Precision::F64).simulate(network, inputs)
    }
}
