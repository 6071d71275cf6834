//! Derivatives from the very code that trains, for checking it.

use std::iter::zip;

use crate::kernel::Kernel;
use crate::layout::Routine;
use crate::matrix::add_multiple;
use crate::schedule::{Stage, stages};
use crate::update::Learner;
use crate::{
    Algorithm, Batch, Error, Job, Layout, Loss, Network, NormalEquations, Precision, Samples, Simd, Training,
    check,
};

impl Simd {
    /// The gradient of the mean of `E` over `samples`, once from each routine that `training` can run: in its
    /// precision, and with the code for its update rule. The samples may be a few of those trained on, so
    /// only [`Batch::Full`] counts as the full batch.
    pub fn gradients(
        self,
        network: &Network,
        samples: &Samples,
        training: &Training,
    ) -> Result<Vec<Vec<f64>>, Error> {
        check(network.architecture(), training)?;
        samples.check_fit(network.architecture())?;
        let (rows, mut gradient) = (samples.len(), vec![0.0; network.weights.len()]);
        if let Some(routine) = Routine::of(training, usize::MAX) {
            let job = Job { start: network.clone(), training: training.clone() };
            let kernels = self.all_kernels();
            let kernels: Vec<_> = kernels.iter().map(|kernels| kernels.of(training.precision)).collect();
            return Ok(from_lanes(&kernels, routine, &job, samples));
        }
        let mut objective = self.objective(network.architecture(), training.precision, samples, None);
        if training.algorithm.uses_jacobian() {
            // Jᵀe is minus the gradient of the summed error.
            add_multiple(
                &mut gradient,
                -1.0 / rows as f64,
                objective.normal_equations(&network.weights).vector(),
            );
        } else {
            objective.gradient(&network.weights, 0..rows, &mut gradient);
        }
        Ok(vec![gradient])
    }

    /// The first of the [`gradients`](Self::gradients) of standard back-propagation in this layout.
    pub fn gradient(
        self,
        network: &Network,
        samples: &Samples,
        layout: Layout,
        precision: Precision,
    ) -> Result<Vec<f64>, Error> {
        let mut training = Training::new(Algorithm::Bp);
        training.precision = precision;
        training.batch = match layout {
            Layout::PerSample => Batch::Samples(1),
            Layout::MiniBatch => Batch::Samples(32),
            Layout::FullBatch => Batch::Full,
        };
        Ok(self.gradients(network, samples, &training)?.swap_remove(0))
    }

    /// The normal equations over `samples`, from the code that `trainlm` and `trainbr` use.
    pub fn normal_equations(
        self,
        network: &Network,
        samples: &Samples,
        precision: Precision,
    ) -> Result<NormalEquations, Error> {
        check(network.architecture(), &Training::new(Algorithm::Trainlm))?;
        samples.check_fit(network.architecture())?;
        Ok(self
            .objective(network.architecture(), precision, samples, None)
            .normal_equations(network.weights()))
    }
}

/// Lanes never hand out a gradient, but the first update on each batch gives it away.
fn from_lanes(kernels: &[&dyn Kernel], routine: Routine, job: &Job, samples: &Samples) -> Vec<Vec<f64>> {
    /// So large that rounding a weight takes no digits from its change.
    const RATE: f64 = (1 << 30) as f64;
    let (architecture, rows, mut start) = (job.start.architecture(), samples.len(), Learner::new(job));
    (start.rate, start.weight_decay, start.loss) = (RATE, 0.0, Loss::Squared);
    let gradient = |Stage { kernel, lane, .. }| {
        let mut gradient = vec![0.0; start.weights.len()];
        for first in (0..rows).step_by(routine.batch()) {
            let batch = samples.part(first..first + routine.batch().min(rows - first));
            let mut lanes = kernel.lanes(architecture, routine, lane, &batch);
            lanes.load(0, &start);
            lanes.epoch(1);
            let end = lanes.save(0);
            let slopes = match job.training.algorithm {
                Algorithm::Adam => end.velocities,
                _ => zip(&start.weights, end.weights).map(|(start, end)| (start - end) / RATE).collect(),
            };
            add_multiple(&mut gradient, batch.len() as f64 / rows as f64, &slopes);
        }
        gradient
    };
    stages(kernels, architecture, routine).into_iter().map(gradient).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::{Lane, Lanes};
    use crate::objective::Objective;
    use crate::schedule::train_in_lanes;
    use crate::{Architecture, Init, Parameter};

    /// A kernel of which one routine learns the wrong targets.
    struct Faulty<'a>(&'a dyn Kernel, Option<(Routine, Lane)>);

    impl Kernel for Faulty<'_> {
        fn width(&self) -> usize {
            self.0.width()
        }

        fn simulate(&self, _: &Network, _: &[f64]) -> Vec<f64> {
            unreachable!()
        }

        fn objective<'a>(
            &self,
            _: &Architecture,
            _: &'a Samples,
            _: Option<&'a Samples>,
            _: Option<Box<dyn Objective + 'a>>,
        ) -> Box<dyn Objective + 'a> {
            unreachable!()
        }

        fn lanes(
            &self,
            architecture: &Architecture,
            routine: Routine,
            lane: Lane,
            samples: &Samples,
        ) -> Box<dyn Lanes> {
            let shift = f64::from(self.1 == Some((routine, lane)));
            let targets = samples.targets().iter().map(|target| target + shift).collect();
            let samples = Samples::new(samples.inputs().to_vec(), targets, architecture.inputs, 1).unwrap();
            self.0.lanes(architecture, routine, lane, &samples)
        }
    }

    #[test]
    fn a_fault_shows_in_the_gradients_exactly_if_it_changes_training() {
        let samples = Samples::from_rows((0..40).map(|row| ([f64::from(row) / 40.0; 9], [0.5]))).unwrap();
        let start = Network::random(&Architecture::new(9, &[24], 1), Init::Xavier, &samples, 1, 0);
        let bp = Training::new(Algorithm::Bp);
        let mut in_batches = bp.clone();
        in_batches.batch = Batch::Samples(32);
        let with = |parameter| bp.clone().with(parameter, 0.1).unwrap();
        let trainings = [
            with(Parameter::Momentum),
            with(Parameter::WeightDecay),
            bp,
            in_batches,
            Training::new(Algorithm::Adam),
        ];
        let routines = trainings.each_ref().map(|training| Routine::of(training, samples.len()).unwrap());

        let (kernels, mut found) = (Simd::best().kernels(), 0);
        for (mut training, routine) in zip(trainings, routines) {
            training.epochs = 1;
            let job = Job { start: start.clone(), training };
            let outcome = |fault| {
                let kernel = Faulty(kernels.of(Precision::F32), fault);
                let objective =
                    &mut *Simd::best().objective(start.architecture(), Precision::F32, &samples, None);
                // A full vector of networks, and one to spare.
                let jobs = vec![(0, &job); kernel.width() + 1];
                let trained =
                    train_in_lanes(&jobs, (&[&kernel], routine, &samples), objective, &mut |_, _| {});
                (trained, from_lanes(&[&kernel], routine, &job, &samples))
            };
            let sound = outcome(None);
            for fault in
                routines.into_iter().flat_map(|routine| [(routine, Lane::Network), (routine, Lane::Unit)])
            {
                let faulty = outcome(Some(fault));
                assert_eq!(faulty.0 != sound.0, faulty.1 != sound.1, "{fault:?} under {routine:?}");
                found += usize::from(faulty.1 != sound.1);
            }
        }
        assert!(found > routines.len(), "only {found} faults were met");
    }
}
