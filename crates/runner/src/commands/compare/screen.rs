//! The comparison in a few tables and sentences.

use autodiff::{DIFFERENCE_TOLERANCE, GradientStudy, Outcome, RUN_TOLERANCE, TOLERANCE};
use report::{Cell, Table};
use words::counted;

use super::{
    case::Finding,
    tables::outcome_name,
    timing::{SHARED, Timing},
};

pub(super) const FILE: &str = "summary.txt";
const MOST_ROWS: usize = 12;

pub(super) fn summary(title: &str, findings: &[Finding], timings: &[Timing]) -> String {
    let all = counted(findings.len(), "configuration");
    let verdict = match findings.iter().filter(|found| found.mismatch().is_some()).count() {
        0 => remark(findings, |_| true, "the hand-written gradient agrees with burn's"),
        wrong => format!("MISMATCH in {wrong} of {all}.\n"),
    };
    [report::printable(title) + "\n", gradients(findings), runs(findings), times(timings), verdict].join("\n")
}

/// The mismatches and the findings with the largest `gap`, in their order, and a remark if there are others.
fn worst<'a>(
    findings: &'a [Finding],
    gap: impl Fn(&Finding) -> f64,
    file: &str,
) -> (Vec<&'a Finding<'a>>, String) {
    let mut shown: Vec<&Finding> = findings.iter().collect();
    shown.sort_by(|a, b| gap(b).total_cmp(&gap(a)));
    shown.sort_by_cached_key(|found| found.mismatch().is_none());
    shown.truncate(MOST_ROWS);
    shown.sort_by_key(|found| found.case.config);
    let remark = format!("These are the {MOST_ROWS} worst; {file} has all {}.\n", findings.len());
    (shown, if findings.len() > MOST_ROWS { remark } else { String::new() })
}

/// A line about the configurations that `applies` to, if there are any.
fn remark(findings: &[Finding], applies: impl Fn(&Finding) -> bool, text: &str) -> String {
    match findings.iter().filter(|found| applies(found)).count() {
        0 => String::new(),
        _ if findings.len() == 1 => format!("Here {text}.\n"),
        count if count == findings.len() => format!("In all {count} configurations, {text}.\n"),
        count => format!("In {count} of {} configurations, {text}.\n", findings.len()),
    }
}

/// A gap that is not finite must not look like a missing one.
fn gap(value: f64) -> Cell {
    match value {
        0.0 => Cell::Count(0),
        _ if value.is_finite() => Cell::Scientific(value),
        _ => "not finite".into(),
    }
}

fn gradients(findings: &[Finding]) -> String {
    let exact =
        |versions: &autodiff::Versions| [&versions.kernel, &versions.burn].map(|each| each.relative_gap());
    let has_jacobian = findings.iter().any(|found| found.gradients.jacobian.is_some());
    let header = ["Config", "Settings", "Kernel", "burn", "Differences", "Jacobian"];
    let mut table = Table::new(header.into_iter().take(if has_jacobian { 6 } else { 5 }));
    let largest = |found: &Finding| exact(&found.gradients.gradient).into_iter().fold(0.0, f64::max);
    let (shown, others) = worst(findings, largest, "gradients.csv");
    for Finding { case, gradients: GradientStudy { gradient, differences, jacobian, .. }, .. } in shown {
        let has_estimates = differences.checked.iter().any(|&checked| checked > 0);
        let differences = has_estimates.then(|| gap(differences.comparison.relative_gap()));
        let jacobian = jacobian.as_ref().map(|jacobian| gap(exact(jacobian).into_iter().fold(0.0, f64::max)));
        let [kernel, burn] = exact(gradient).map(gap);
        table.push([
            case.config.into(),
            case.name.as_str().into(),
            kernel,
            burn,
            differences.into(),
            jacobian.into(),
        ]);
    }
    let is_sampled =
        |Finding { case, gradients: GradientStudy { gradient, differences, .. }, .. }: &Finding| {
            let tried = differences.checked.iter().sum::<usize>() + differences.skipped;
            differences.rows < gradient.rows || tried < case.architecture.weight_count()
        };
    let sampled = format!(
        "central differences{} take a sample: at most {} rows and {} weights",
        if has_jacobian { " and Jacobians" } else { "" },
        GradientStudy::SAMPLED_ROWS,
        GradientStudy::SAMPLED_WEIGHTS
    );
    [
        "Gradients at the starting weights: the largest gap from the plain version, over max(1, norm)\n"
            .into(),
        table.plain(),
        others,
        format!("A gap may be {TOLERANCE:e}, or {DIFFERENCE_TOLERANCE:e} for central differences.\n"),
        remark(findings, is_sampled, &sampled),
        remark(
            findings,
            |found| found.gradients.differences.skipped > 0,
            "central differences skip weights that are on a ReLU's kink, or whose effect is lost in rounding",
        ),
        remark(
            findings,
            |found| found.gradients.allowance.rows_on_kinks > 0,
            "rows are left out where rounding decides the slope of a ReLU",
        ),
        remark(
            findings,
            |found| found.gradients.allowance.halvings > 0,
            "the weights are made smaller first, since at the start rounding alone changes burn's gradient",
        ),
    ]
    .concat()
}

fn runs(findings: &[Finding]) -> String {
    let mut table =
        Table::new(["Config", "Rows", "Epochs", "Kernel", "burn", "Control", "Loss gap", "Outcome"]);
    let telling =
        |Finding { runs, .. }: &Finding| if runs.outcome == Outcome::Diverged { -1.0 } else { runs.burn_gap };
    let (shown, others) = worst(findings, telling, "runs.csv");
    for Finding { case, runs, size, .. } in shown {
        let counts = [case.config, size.rows, runs.epochs].map(Cell::from);
        let gaps = [runs.kernel_gap, runs.burn_gap, runs.control_gap, runs.loss_gap].map(gap);
        table.push(counts.into_iter().chain(gaps).chain([outcome_name(runs.outcome).into()]));
    }
    let meanings = [
        (Outcome::Together, &*format!("the runs end together, within {RUN_TOLERANCE:e}")),
        (
            Outcome::Chaotic,
            "training is chaotic: it magnifies rounding, so the control drifts too.\n  \
             This is no wrong gradient: at the same weights, the gradients agree along the way",
        ),
        (
            Outcome::Forked,
            "the runs fork: rounding can tip a yes-or-no decision, such as a sign or a kink.\n  \
             At the same weights, the gradients agree along the way",
        ),
        (Outcome::Diverged, "training diverges, so the last weights mean nothing: lower the learning rate"),
    ]
    .map(|(outcome, meaning)| remark(findings, |found| found.runs.outcome == outcome, meaning));
    [
        "Training in f64, without early stopping: the largest gap from the plain run's last weights\n".into(),
        table.plain(),
        others,
        "The control is the plain run again, with the last bits of its starting weights changed.\n".into(),
        meanings.concat(),
        remark(findings, |found| found.is_cut, "rows or epochs are cut to save time; --full runs them all"),
    ]
    .concat()
}

fn times(timings: &[Timing]) -> String {
    let header =
        ["Network", "Trainer", "Batch", "Rows", "burn", "Plain", "Kernel", "In a sweep", "burn/kernel"];
    let mut table = Table::new(header);
    for timing in timings.iter().take(MOST_ROWS) {
        let Timing { burn, plain, kernel, sweep, .. } = *timing;
        let names = [timing.network.as_str(), timing.algorithm.name()].map(Cell::from);
        let times =
            [burn, plain, kernel, sweep].map(|time| time.map(|time| Cell::Fixed(1e6 * time, 1)).into());
        let ratio = burn.zip(kernel).map(|(burn, kernel)| Cell::Fixed(burn / kernel, 1));
        table.push(
            names
                .into_iter()
                .chain([timing.batch.into(), timing.rows.into()])
                .chain(times)
                .chain([ratio.into()]),
        );
    }
    let others =
        (timings.len() > MOST_ROWS).then(|| format!("timings.csv has all {} rows.\n", timings.len()));
    format!(
        "Microseconds for one epoch of one network, on one core\n{}{}\
         All are in f64 but \"In a sweep\": one of {SHARED} networks trained together, as `bpcast run` does.\n",
        table.plain(),
        others.unwrap_or_default()
    )
}
