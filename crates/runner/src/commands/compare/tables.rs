//! The CSV files of a comparison.

use std::iter::zip;

use autodiff::{Outcome, Versions};
use market::{Cell, CellKind};

use super::{case::Finding, timing::Timing};
use crate::{
    error::Result,
    experiment::Format,
    results::tables::integer,
    store::{Staging, TableWriter},
};

pub(super) const FILES: [&str; 5] =
    ["gradients.csv", "jacobians.csv", "runs.csv", "epochs.csv", "timings.csv"];

pub(super) fn write(staging: &mut Staging, findings: &[Finding], timings: &[Timing]) -> Result<()> {
    let header = "config,layer,norm,kernel_gap,burn_gap,difference_gap";
    table(staging, "gradients", header, findings.iter().flat_map(gradient_rows))?;
    let jacobians =
        findings.iter().filter_map(|found| Some(layer_rows(found, found.gradients.jacobian.as_ref()?)));
    table(staging, "jacobians", "config,layer,norm,kernel_gap,burn_gap", jacobians.flatten())?;
    let header = "config,settings,rows,epochs,cut,kernel_gap,burn_gap,control_gap,loss_gap,outcome";
    table(staging, "runs", header, findings.iter().map(run_row))?;
    let header = "config,epoch,plain_mse,burn_mse,loss_gap,weight_gap,control_gap";
    table(staging, "epochs", header, findings.iter().flat_map(epoch_rows))?;
    let header =
        "config,network,algorithm,batch,rows,burn_seconds,plain_seconds,kernel_seconds,sweep_seconds";
    table(staging, "timings", header, timings.iter().map(timing_row))
}

pub(super) fn outcome_name(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Together => "together",
        Outcome::Chaotic => "chaotic",
        Outcome::Forked => "forked",
        Outcome::Diverged => "diverged",
        Outcome::Mismatch(..) => "mismatch",
    }
}

/// A table without rows is not written.
fn table(
    staging: &mut Staging,
    stem: &str,
    header: &str,
    rows: impl Iterator<Item = Vec<Cell>>,
) -> Result<()> {
    let mut rows = rows.peekable();
    if rows.peek().is_none() {
        return Ok(());
    }
    // CSV has no use for the kinds.
    let columns: Vec<_> = header.split(',').map(|name| (name, CellKind::Text)).collect();
    let mut writer = TableWriter::create(staging, stem, Format::Csv, &columns)?;
    rows.try_for_each(|row| writer.push(&row))?;
    writer.finish()
}

/// An infinite gap is spelt out, since an empty cell means that nothing was measured.
fn number(value: impl Into<Option<f64>>) -> Cell {
    match value.into() {
        Some(value) if value.is_finite() => Cell::Number(value),
        Some(value) => Cell::Text(value.to_string()),
        None => Cell::Empty,
    }
}

fn layer_rows(found: &Finding, versions: &Versions) -> impl Iterator<Item = Vec<Cell>> {
    zip(1.., zip(&versions.kernel.layers, &versions.burn.layers)).map(|(layer, (kernel, burn))| {
        vec![
            integer(found.case.config),
            integer(layer),
            number(burn.norm),
            number(kernel.gap),
            number(burn.gap),
        ]
    })
}

fn gradient_rows(found: &Finding) -> impl Iterator<Item = Vec<Cell>> {
    let differences = &found.gradients.differences;
    let gaps = zip(&differences.comparison.layers, &differences.checked);
    let gaps = gaps.map(|(layer, &checked)| number((checked > 0).then_some(layer.gap)));
    zip(layer_rows(found, &found.gradients.gradient), gaps).map(|(row, gap)| [row, vec![gap]].concat())
}

fn run_row(Finding { case, runs, size, is_cut, .. }: &Finding) -> Vec<Cell> {
    let (name, outcome) = (Cell::Text(case.name.clone()), Cell::Text(outcome_name(runs.outcome).into()));
    let gaps = [runs.kernel_gap, runs.burn_gap, runs.control_gap, runs.loss_gap].map(number);
    let first = [integer(case.config), name, integer(size.rows), integer(runs.epochs), Cell::Flag(*is_cut)];
    first.into_iter().chain(gaps).chain([outcome]).collect()
}

fn epoch_rows(found: &Finding) -> impl Iterator<Item = Vec<Cell>> {
    found.runs.curve.iter().map(|point| {
        let numbers = [point.plain_mse, point.burn_mse, point.loss_gap(), point.weight_gap].map(number);
        let first = [integer(found.case.config), integer(point.epoch)];
        first.into_iter().chain(numbers).chain([number(point.control_gap)]).collect()
    })
}

fn timing_row(timing: &Timing) -> Vec<Cell> {
    let (network, algorithm) =
        (Cell::Text(timing.network.clone()), Cell::Text(timing.algorithm.name().into()));
    let seconds = [timing.burn, timing.plain, timing.kernel, timing.sweep].map(number);
    let first = [integer(timing.config), network, algorithm, integer(timing.batch), integer(timing.rows)];
    first.into_iter().chain(seconds).collect()
}
