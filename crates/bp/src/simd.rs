//! The choice of instruction set, and the calls that take it.

use crate::derivatives::Supplied;
use crate::objective::Objective;
use crate::plain::{self, Plain};
use crate::{Error, Job, Layout, Network, NormalEquations, Precision, Samples, Trained, train_with};

/// An instruction set that this CPU has. All give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd(());

impl Simd {
    /// The fastest one, which the free functions use.
    pub fn best() -> Self {
        Self(())
    }

    /// All of them, slowest first.
    pub fn available() -> Vec<Self> {
        vec![Self::best()]
    }

    /// `portable`, `avx2` or `neon`.
    pub fn name(self) -> &'static str {
        "portable"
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
        let train =
            |(index, job)| train_with(&mut Plain, job, training, validation, &mut |_, _| progress(index, 1));
        jobs.iter().enumerate().map(train).collect()
    }

    /// [`Network::simulate`] on this instruction set.
    pub fn simulate(self, network: &Network, inputs: &[f64]) -> Vec<f64> {
        plain::outputs(network, inputs)
    }

    /// The gradient of the mean of `E` over `samples`, from the code that trains in this layout.
    pub fn gradient(
        self,
        network: &Network,
        samples: &Samples,
        _layout: Layout,
        _precision: Precision,
    ) -> Result<Vec<f64>, Error> {
        samples.check_fit(network.architecture())?;
        Ok(plain::gradient(network, samples.inputs(), samples.targets()).1)
    }

    /// The normal equations over `samples`, from the code that `trainlm` and `trainbr` use.
    pub fn normal_equations(
        self,
        network: &Network,
        samples: &Samples,
        _precision: Precision,
    ) -> Result<NormalEquations, Error> {
        samples.check_fit(network.architecture())?;
        let mut objective = Supplied {
            derivatives: &mut Plain,
            network: network.clone(),
            training: samples,
            validation: None,
        };
        Ok(objective.normal_equations(network.weights()))
    }
}
