//! Where a weight lies in its network.

use std::fmt;

use bp::Architecture;

/// A weight's place. Everything counts from 1, as in the textbooks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The layer that the weight leads into: 1 is the first after the inputs.
    pub layer: usize,
    /// The unit of that layer.
    pub unit: usize,
    /// The input or earlier unit that it comes from; `None` for the unit's bias.
    pub from: Option<usize>,
}

impl Place {
    /// The place of each weight, in the order of [`bp::Network::weights`].
    pub fn all(architecture: &Architecture) -> impl Iterator<Item = Self> {
        architecture.layers().zip(1..).flat_map(|(shape, layer)| {
            (1..=shape.units).flat_map(move |unit| {
                (1..=shape.inputs).map(Some).chain([None]).map(move |from| Self { layer, unit, from })
            })
        })
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { layer, unit, from } = *self;
        match from {
            None => write!(formatter, "layer {layer}, the bias of unit {unit}"),
            Some(from) if layer == 1 => {
                write!(formatter, "layer 1, the weight from input {from} to unit {unit}")
            }
            Some(from) => write!(
                formatter,
                "layer {layer}, the weight from unit {from} of layer {} to unit {unit}",
                layer - 1
            ),
        }
    }
}
