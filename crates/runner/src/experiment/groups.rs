//! `select.by`: the parts of the grid that each get a choice of their own.

use std::collections::BTreeMap;

use super::{
    document::{Document, bare},
    grid::Grid,
    values::texts,
};
use crate::error::Result;

const MOST_GROUPS: usize = 1_000;

/// The groups that are shown side by side.
#[derive(Default)]
pub(crate) struct Groups {
    /// `algorithm=trainlm`, in the grid's order; none without `select.by`.
    pub(crate) labels: Vec<String>,
    of_config: Vec<usize>,
}

impl Groups {
    pub(super) fn read(document: &mut Document, grid: &Grid) -> Result<Self> {
        let mut keys = document.read("select.by", Vec::<String>::new(), texts)?;
        // Errors over one step and over several cannot be ranked together.
        let steps = grid.recipes[0].features.steps;
        if grid.recipes.iter().any(|recipe| recipe.features.steps != steps) {
            keys.push("mode".into());
        }
        let place = document.place("select.by");
        let mut columns = Vec::new();
        for key in keys {
            let column = grid.swept_keys.iter().position(|swept| swept == bare(&key)).ok_or_else(|| {
                let help = match grid.swept_keys.as_slice() {
                    [] => "give that key a list of values to compare".to_owned(),
                    swept => {
                        format!("give that key a list of values, or group by one of {}", swept.join(", "))
                    }
                };
                place.error(format!("`select.by` names \"{key}\", which is not swept"), help)
            })?;
            columns.extend((!columns.contains(&column)).then_some(column));
        }
        let (mut groups, mut positions) = (Self::default(), BTreeMap::new());
        for config in (0..grid.configs.len()).filter(|_| !columns.is_empty()) {
            let label = match grid.describe_by(config, &columns) {
                unused if unused.is_empty() => format!("no {}", grid.swept_keys[columns[0]]),
                label => label,
            };
            groups.of_config.push(*positions.entry(label.clone()).or_insert_with(|| {
                groups.labels.push(label);
                groups.labels.len() - 1
            }));
        }
        if groups.labels.len() > MOST_GROUPS {
            let cause =
                format!("`select.by` makes {} groups, and the limit is {MOST_GROUPS}", groups.labels.len());
            return Err(
                place.error(cause, "group by fewer keys; configs.csv has every configuration's errors")
            );
        }
        Ok(groups)
    }

    /// The position in [`Self::labels`] of a configuration's group.
    pub(crate) fn of(&self, config: usize) -> Option<usize> {
        self.of_config.get(config).copied()
    }
}
