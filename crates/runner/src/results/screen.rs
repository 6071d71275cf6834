//! What the terminal shows at the end of a run.

use std::fmt;

use report::{Cell, Detail, Language, Study, Table};

use super::{Results, summary::Summary};
use crate::terminal::counted;

const MOST_CONFIGURATIONS: usize = 10;
const MOST_STEPS: usize = 5;
const MOST_SYMBOLS: usize = 30;

impl fmt::Display for Results {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { summary, study, .. } = self;
        writeln!(formatter, "{}", study.title)?;
        writeln!(
            formatter,
            "Trained {}; {} diverged.",
            counted(summary.networks, "network"),
            summary.diverged
        )?;
        writeln!(
            formatter,
            "Gradient check: the hand-written gradient agrees with burn's to {:e}.",
            autodiff::TOLERANCE
        )?;
        match (summary.series.as_slice(), &study.details[0]) {
            ([series], detail) => {
                let chosen = detail.configs.iter().filter(|config| config.chosen).count();
                let of_best =
                    if chosen > 1 { format!(" (in the best of the {chosen} chosen)") } else { String::new() };
                writeln!(formatter, "Inputs: {}{of_best}", series.inputs.join(", "))?;
                series.notes[series.early_notes..]
                    .iter()
                    .try_for_each(|note| writeln!(formatter, "note: {}", note.english))?;
                write!(formatter, "\n{}", best_configurations(study, detail))?;
                if !detail.groups.is_empty() {
                    write!(formatter, "\n{}", groups(detail).plain())?;
                }
                write!(formatter, "\nPast the last date:\n{}", next(detail).plain())?;
            }
            _ => write!(formatter, "\n{}", symbols(summary))?,
        }
        write!(formatter, "\n{}", summary.verdict)?;
        match study.language {
            Language::English => Ok(()),
            language => write!(formatter, "\n{}", report::overall_verdict(&study.symbols, language)),
        }
    }
}

fn best_configurations(study: &Study, detail: &Detail) -> String {
    let keys = study.swept_keys.iter().map(String::as_str);
    let mut table =
        Table::new(["rank"].into_iter().chain(keys).chain(["validation RMSE", "test RMSE", "chosen"]));
    for (rank, config) in (1_usize..).zip(&detail.configs).take(MOST_CONFIGURATIONS) {
        let values = config.values.iter().map(|value| Cell::from(value.as_deref()));
        let scores = [
            config.validation_rmse.into(),
            config.test_rmse.into(),
            if config.chosen { "*" } else { "" }.into(),
        ];
        table.push([rank.into()].into_iter().chain(values).chain(scores));
    }
    let fold = if detail.folds.len() > 1 { " in the last fold" } else { "" };
    let retrained = if study.method.retrain { ", before retraining" } else { "" };
    format!(
        "Best of {}{fold}{retrained}:\n{}",
        counted(detail.configs.len() as u64, "configuration"),
        table.plain()
    )
}

fn groups(detail: &Detail) -> Table {
    let mut table = Table::new(["group", "steps", "validation RMSE", "test RMSE", "ratio to the walk", "p"]);
    for group in &detail.groups {
        table.push([
            group.label.as_str().into(),
            group.forecasts.steps.into(),
            group.validation_rmse.into(),
            group.assessment.rmse.into(),
            group.assessment.rmse_ratio.map(Cell::Ratio).into(),
            group.p_value.map(Cell::PValue).into(),
        ]);
    }
    table
}

fn next(detail: &Detail) -> Table {
    let mut table = Table::new(["step", "forecast", "90% from", "to"]);
    for row in detail.next.iter().take(MOST_STEPS) {
        let (lower, upper) = row.bounds.unzip();
        table.push([row.step.into(), row.forecast.into(), lower.into(), upper.into()]);
    }
    table
}

fn symbols(summary: &Summary) -> String {
    let mut table =
        Table::new(["symbol", "ratio to the walk", "p", "p over the grid", "beats the walk", "notes"]);
    let mut ranked: Vec<_> = summary.series.iter().collect();
    let p_value = |p_value: Option<f64>| p_value.unwrap_or(f64::INFINITY);
    ranked.sort_by(|a, b| p_value(a.p_values.p_value).total_cmp(&p_value(b.p_values.p_value)));
    for series in ranked.iter().take(MOST_SYMBOLS) {
        let verdict = match series.p_values.p_value {
            None => "cannot tell",
            Some(_) if series.beats_random_walk => "yes",
            Some(_) => "no",
        };
        table.push([
            series.symbol.as_str().into(),
            series.rmse_ratio.map(Cell::Ratio).into(),
            series.p_values.p_value.map(Cell::PValue).into(),
            series.p_values.p_value_grid.map(Cell::PValue).into(),
            verdict.into(),
            series.notes.len().into(),
        ]);
    }
    let more = match ranked.len().saturating_sub(MOST_SYMBOLS) {
        0 => String::new(),
        more => format!("... and {}.\n", counted(more as u64, "more symbol")),
    };
    table.plain()
        + &more
        + "The p-values are corrected for the number of symbols. The report has the notes.\n"
}
