//! How one network is to be trained.

use crate::{Algorithm, Batch, Error, Loss, Network, Parameter, Precision};

/// An algorithm with its settings.
///
/// ```
/// use bp::{Algorithm, Parameter, Training};
///
/// let mut training = Training::new(Algorithm::Bp).with(Parameter::Momentum, 0.9)?;
/// training.epochs = 200;
/// assert_eq!(training.get(Parameter::LearningRate), Some(0.01));
/// assert!(training.with(Parameter::Mu, 0.1).is_err()); // a setting of trainlm
/// # Ok::<(), bp::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Training {
    /// The trainer.
    pub algorithm: Algorithm,
    /// The rows behind each update.
    pub batch: Batch,
    /// What is made small. MATLAB's trainers take only squares.
    pub loss: Loss,
    /// The most passes over the training rows; 0 leaves the network untrained.
    pub epochs: usize,
    /// Stop when the mean squared error on the training rows is this low; 0 for never.
    pub goal: f64,
    /// Stop when this many epochs since the best validation error have been worse than it;
    /// MATLAB's `max_fail`. With 0, the validation rows are not looked at.
    pub patience: usize,
    /// The floating-point type of the passes.
    pub precision: Precision,
    /// The values that replace the algorithm's defaults.
    parameters: [Option<f64>; Parameter::ALL.len()],
}

impl Training {
    /// The algorithm's defaults, with MATLAB's 1,000 epochs, no goal and a patience of 6.
    pub fn new(algorithm: Algorithm) -> Self {
        Self {
            algorithm,
            batch: algorithm.default_batch().unwrap_or(Batch::Full),
            loss: Loss::Squared,
            epochs: 1000,
            goal: 0.0,
            patience: 6,
            precision: algorithm.default_precision(),
            parameters: [None; _],
        }
    }

    /// Sets a parameter, if the algorithm uses it and the value is in its range.
    pub fn with(mut self, parameter: Parameter, value: f64) -> Result<Self, Error> {
        let algorithm = self.algorithm;
        let default =
            algorithm.default_of(parameter).ok_or(Error::UnusedParameter { algorithm, parameter })?;
        let setting = parameter.name();
        parameter.check(value).map_err(|expected| Error::OutOfRange { setting, expected, value })?;
        self.parameters[parameter as usize] = (value != default).then_some(value);
        Ok(self)
    }

    /// The value of a parameter, or `None` if the algorithm does not use it.
    pub fn get(&self, parameter: Parameter) -> Option<f64> {
        self.algorithm
            .default_of(parameter)
            .map(|default| self.parameters[parameter as usize].unwrap_or(default))
    }

    /// The value of a parameter, where not having it means 0.
    pub(crate) fn value(&self, parameter: Parameter) -> f64 {
        self.get(parameter).unwrap_or(0.0)
    }
}

/// A network to train.
#[derive(Clone, Debug, PartialEq)]
pub struct Job {
    /// The starting weights.
    pub start: Network,
    /// How to train them.
    pub training: Training,
}
