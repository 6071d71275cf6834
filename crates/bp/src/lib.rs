//! Hand-written back-propagation for small networks, many at a time, with the same bits on every CPU.
//!
//! Build, train, simulate and save:
//!
//! ```
//! use bp::{Algorithm, Architecture, Init, Network, Samples, Training};
//!
//! let points = (-20..=20).map(|step| f64::from(step) / 20.0);
//! let samples = Samples::from_rows(points.map(|x| ([x], [x * x])))?;
//!
//! let start = Network::random(&Architecture::new(1, &[5], 1), Init::NguyenWidrow, &samples, 1, 0);
//! let trained = start.train(&Training::new(Algorithm::Trainlm), &samples, None)?;
//! assert!((trained.network.simulate(&[0.33])[0] - 0.33 * 0.33).abs() < 1e-3);
//!
//! let saved = serde_json::to_string(&trained.network)?;
//! assert_eq!(serde_json::from_str::<Network>(&saved)?, trained.network);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Train many at once, here 3 rates x 8 starts, and keep the best:
//!
//! ```
//! use bp::{Algorithm, Architecture, Init, Job, Network, Parameter, Samples, Training};
//!
//! let xor = [([0., 0.], [0.]), ([0., 1.], [1.]), ([1., 0.], [1.]), ([1., 1.], [0.])];
//! let samples = Samples::from_rows(xor)?;
//! let architecture = Architecture::new(2, &[4], 1);
//!
//! let mut jobs = Vec::new();
//! for rate in [0.03, 0.1, 0.3] {
//!     let training = Training::new(Algorithm::Bp).with(Parameter::LearningRate, rate)?;
//!     for repeat in 0..8 {
//!         let start = Network::random(&architecture, Init::NguyenWidrow, &samples, 1, repeat);
//!         jobs.push(Job { start, training: training.clone() });
//!     }
//! }
//! let results = bp::train_many(&jobs, &samples, None)?;
//! let best = results.iter().min_by(|a, b| a.train_mse.total_cmp(&b.train_mse)).unwrap();
//! assert!(best.train_mse < 1e-6);
//! # Ok::<(), bp::Error>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Choose a trainer and its settings | [`Algorithm`], [`Parameter`], [`Training`] |
//! | Find starting weights by a genetic algorithm or a swarm | [`Search`] |
//! | Read the textbook's equations as code | [`plain`] |
//! | Train on your own gradient | [`Derivatives`], [`train_with`] |
//! | Choose the instruction set | [`Simd`], whose methods mirror the free functions |
//! | Check the kernel | [`Simd::gradients`], [`Simd::normal_equations`] |
//! | Size a job before running it | [`check`], [`work_per_epoch`], [`memory_per_network`], [`networks_per_call`] |
//!
//! The crate starts no threads and touches no files. To use more cores, give each thread its own jobs.

mod activation;
mod algorithm;
mod architecture;
mod batch;
mod check;
mod cost;
mod derivatives;
mod error;
mod forms;
mod init;
mod inspect;
mod kernel;
mod layout;
mod least_squares;
mod limits;
mod loss;
mod matrix;
mod monitor;
mod network;
mod normal_equations;
mod objective;
mod parameter;
pub mod plain;
mod precision;
mod rate;
mod samples;
mod schedule;
mod search;
mod simd;
mod train;
mod trainers;
mod training;
mod update;

pub use activation::Activation;
pub use algorithm::Algorithm;
pub use architecture::{Architecture, Layer};
pub use batch::Batch;
pub use check::check;
pub use cost::{memory_per_network, networks_per_call, work_per_epoch};
pub use derivatives::{Derivatives, train_with};
pub use error::Error;
pub use init::Init;
pub use layout::Layout;
pub use limits::{MAX_HIDDEN_LAYERS, MAX_JACOBIAN_WEIGHTS, MAX_WEIGHTS};
pub use loss::Loss;
pub use monitor::{CurvePoint, Stop, Trained};
pub use network::Network;
pub use normal_equations::NormalEquations;
pub use parameter::{Parameter, SearchParameter};
pub use precision::Precision;
pub use samples::Samples;
pub use search::{Search, Start};
pub use simd::Simd;
pub use train::{train_many, train_many_with};
pub use training::{Job, Training};
