//! A fitted regression, as it is saved.

use bp::Network;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use skill::moments::average;

use super::preprocessor::Preprocessor;

/// Rows go through all the networks in blocks of about so many values, which stay in the CPU's cache.
const BLOCK: usize = 1 << 15;

/// Networks with their scalers. Any serde format saves it; check [`Self::is_whole`] after loading.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Predictor {
    pub(super) preprocessor: Preprocessor,
    /// One for each repeat. They work on scaled rows.
    pub networks: Vec<Network>,
}

impl Predictor {
    /// How many inputs and targets a row has.
    pub fn shape(&self) -> (usize, usize) {
        self.preprocessor.shape()
    }

    /// Whether its parts fit together.
    pub fn is_whole(&self) -> bool {
        self.preprocessor.fits(&self.networks)
    }

    /// The mean prediction of its networks. Both are row-major and unscaled. Many rows use the current rayon pool.
    ///
    /// # Panics
    /// If `inputs` is not a whole number of rows.
    pub fn predict(&self, inputs: &[f64]) -> Vec<f64> {
        let predict = |block: &[f64]| {
            let block = self.preprocessor.prepare(block.to_vec());
            average(self.networks.iter().map(|network| block.predict(Some(network))))
        };
        match inputs.len() <= self.block() {
            true => predict(inputs),
            false => inputs.par_chunks(self.block()).map(predict).collect::<Vec<_>>().concat(),
        }
    }

    /// The most input values that [`Self::predict`] takes without other threads; they are whole rows.
    pub fn block(&self) -> usize {
        let width = self.shape().0;
        (BLOCK / width).max(256) * width
    }
}
