//! The gaps between the twin runs, by epoch.

use autodiff::{EpochGap, Outcome};
use report::{Scale, line_figure};

use super::case::Finding;
use crate::{
    error::{Error, Result},
    store::Staging,
};

pub(super) const FILES: [&str; 2] = ["figures/weight_gap.svg", "figures/loss_gap.svg"];
const MOST_LINES: usize = 5;

type Line = (String, Vec<(f64, f64)>);

pub(super) fn write(staging: &mut Staging, findings: &[Finding]) -> Result<()> {
    let shown = spread(findings);
    let lines = |gap: fn(&EpochGap) -> Option<f64>| -> Vec<Line> {
        shown
            .iter()
            .map(|found| line(format!("{}: {}", found.case.config, found.case.name), found, gap))
            .collect()
    };
    let mut weights = lines(|point| Some(point.weight_gap));
    let chaotic = shown.iter().rev().find(|found| found.runs.outcome == Outcome::Chaotic);
    weights.extend(chaotic.map(|found| {
        line(format!("{}: the control, without burn", found.case.config), found, |point| point.control_gap)
    }));
    let figures = [
        ("Largest gap in a weight", weights),
        ("Gap in mean squared error", lines(|point| Some(point.loss_gap()))),
    ];
    for (name, (label, mut lines)) in FILES.into_iter().zip(figures) {
        let scale = fit_to_axis(&mut lines);
        let svg =
            line_figure("Training by hand and on burn, from the same start", "Epoch", label, &lines, scale)
                .map_err(|error| Error::check(name, error, "the tables need no figure: please report this"))?;
        staging.write(name, svg.as_bytes())?;
    }
    Ok(())
}

/// A few findings, evenly from the smallest gap to the largest. Runs that diverged would dwarf the rest.
fn spread<'a>(findings: &'a [Finding]) -> Vec<&'a Finding<'a>> {
    let mut ranked: Vec<&Finding> =
        findings.iter().filter(|found| found.runs.outcome != Outcome::Diverged).collect();
    if ranked.is_empty() {
        ranked.extend(findings);
    }
    ranked.sort_by(|a, b| a.runs.burn_gap.total_cmp(&b.runs.burn_gap));
    let taken = ranked.len().min(MOST_LINES);
    (0..taken).map(|index| ranked[index * (ranked.len() - 1) / (taken - 1).max(1)]).collect()
}

/// A gap of 0 has no place on a logarithmic axis, so lines pass over it, unless every gap is 0.
fn fit_to_axis(lines: &mut [Line]) -> Scale {
    if lines.iter().flat_map(|(_, points)| points).all(|&(_, gap)| gap == 0.0) {
        return Scale::Linear;
    }
    lines.iter_mut().for_each(|(_, points)| points.retain(|&(_, gap)| gap > 0.0));
    Scale::Log
}

fn line(label: String, found: &Finding, gap: fn(&EpochGap) -> Option<f64>) -> Line {
    let point = |point: &EpochGap| Some((point.epoch as f64, gap(point)?));
    (label, found.runs.curve.iter().filter_map(point).collect())
}
