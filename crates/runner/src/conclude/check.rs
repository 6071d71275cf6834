//! Every run holds its own gradient against burn's.

use crate::{
    error::{Error, Result},
    plan::Plan,
    sweep::Workbench,
};

/// The largest gap between the kernel's gradient and burn's, for a configuration's first repeat at
/// its starting weights, on the last fold's training rows. A mismatch is an error.
pub(super) fn gap_to_burn(plan: &Plan, config: usize) -> Result<f64> {
    let bench = Workbench::on_rows(plan, config, &plan.folds[plan.folds.len() - 1].training)
        .expect("it was trained on these rows");
    autodiff::check_kernel(&bench.start(config, 0), &bench.training, &plan.config(config).training).map_err(
        |mismatch| {
            let help = "do not trust this build's results; `bpcast compare` on this experiment shows more";
            Error::check(
                plan.experiment.grid.describe(config),
                format!("the gradient differs from burn's: {mismatch}"),
                help,
            )
        },
    )
}
