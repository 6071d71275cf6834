//! An architecture with its weights.

use serde::{Deserialize, Serialize};

use crate::error::check_finite;
use crate::{Architecture, Error};

/// A network that can be simulated, trained and saved with any serde format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Network {
    pub(crate) architecture: Architecture,
    pub(crate) weights: Vec<f64>,
}

#[derive(Deserialize)]
#[serde(rename = "Network")]
struct Unchecked {
    architecture: Architecture,
    weights: Vec<f64>,
}

impl TryFrom<Unchecked> for Network {
    type Error = Error;

    fn try_from(network: Unchecked) -> Result<Self, Error> {
        Self::new(network.architecture, network.weights)
    }
}

impl Network {
    /// A network with these finite weights, in the order of [`weights`](Self::weights).
    pub fn new(architecture: Architecture, weights: Vec<f64>) -> Result<Self, Error> {
        architecture.check()?;
        let (expected, found) = (architecture.weight_count(), weights.len());
        if expected != found {
            return Err(Error::WeightCount { expected, found });
        }
        check_finite("weight", &weights)?;
        Ok(Self { architecture, weights })
    }

    /// The network's shape.
    pub fn architecture(&self) -> &Architecture {
        &self.architecture
    }

    /// Layer by layer and unit by unit: each unit's input weights, then its bias.
    /// The bias is added, so it is minus the textbook's threshold.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }
}
