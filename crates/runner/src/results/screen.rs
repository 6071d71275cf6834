//! What the terminal shows at the end of a run.

use std::fmt;

use forecast::{Detail, Summary, TestedConfig, Verdict};
use report::{Cell, Study, Table};
use words::{Language, counted};

use super::summary;

const MOST_CONFIGURATIONS: usize = 10;
const MOST_STEPS: usize = 5;
const MOST_SYMBOLS: usize = 30;

pub(crate) struct Screen<'a>(pub(crate) &'a Study);

impl fmt::Display for Screen<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(study) = self;
        writeln!(formatter, "{}", study.title)?;
        writeln!(formatter, "Trained {}; {} diverged.", counted(study.networks, "network"), study.diverged)?;
        writeln!(
            formatter,
            "Gradient check: the hand-written gradient agrees with burn's to {:e}.",
            autodiff::TOLERANCE
        )?;
        let is_tested = !study.design.spec().split.has_no_test();
        match (study.symbols.as_slice(), &study.details[0]) {
            ([series], detail) => {
                let chosen = detail.configs.iter().filter(|config| config.is_chosen).count();
                let of_best =
                    if chosen > 1 { format!(" (in the best of the {chosen} chosen)") } else { String::new() };
                writeln!(formatter, "Inputs: {}{of_best}", study.inputs(series).join(", "))?;
                series
                    .notes
                    .iter()
                    .try_for_each(|note| writeln!(formatter, "note: {}", note.text(Language::English)))?;
                write!(formatter, "\n{}", best_configurations(study, detail))?;
                if is_tested && !detail.groups.is_empty() {
                    write!(formatter, "\n{}", groups(study, series).plain())?;
                }
                let steps = detail.next.len();
                let cut = if steps > MOST_STEPS {
                    format!(" (the first {MOST_STEPS} of {steps} steps; next.csv has all)")
                } else {
                    String::new()
                };
                write!(formatter, "\nPast the last date{cut}:\n{}", next(detail).plain())?;
            }
            (all, detail) => {
                if study.design.spec().pooled {
                    writeln!(formatter, "Inputs: {}", study.inputs(&all[0]).join(", "))?;
                    write!(formatter, "\n{}", best_configurations(study, detail))?;
                }
                match is_tested {
                    true => write!(formatter, "\n{}", symbols(study))?,
                    false => writeln!(
                        formatter,
                        "\nnext.csv has the forecasts of {}.",
                        counted(all.len(), "symbol")
                    )?,
                }
            }
        }
        if study.design.spec().retrains() {
            write!(formatter, "\nThe verdict, on the choice after retraining:")?;
        }
        write!(formatter, "\n{}", summary::verdict(study))?;
        match study.language {
            Language::English => Ok(()),
            language => write!(
                formatter,
                "\n{}",
                report::overall_verdict(&study.symbols, study.panel.as_ref(), language)
            ),
        }
    }
}

fn best_configurations(study: &Study, detail: &Detail) -> String {
    let grid = study.design.grid();
    let keys = grid.varied.iter().map(|key| key.name());
    let test = if study.design.spec().retrains() { "test RMSE before retraining" } else { "test RMSE" };
    let test = Some(test).filter(|_| !study.design.spec().split.has_no_test());
    let mut table =
        Table::new(["rank"].into_iter().chain(keys).chain(["validation RMSE"]).chain(test).chain(["chosen"]));
    for (rank, TestedConfig { outcome, test_rmse, is_chosen }) in
        (1_usize..).zip(&detail.configs).take(MOST_CONFIGURATIONS)
    {
        let values = grid.varied.iter().map(|&key| grid.configs[outcome.config].setting(key).into());
        let errors = [outcome.validation_rmse].into_iter().chain(test.map(|_| *test_rmse)).map(Cell::from);
        let mark = if *is_chosen { "*" } else { "" };
        table.push([rank.into()].into_iter().chain(values).chain(errors).chain([mark.into()]));
    }
    let fold = if detail.folds.len() > 1 { " in the last fold" } else { "" };
    format!("Best of {}{fold}:\n{}", counted(detail.configs.len(), "configuration"), table.plain())
}

fn groups(study: &Study, summary: &Summary) -> Table {
    let test = if study.design.spec().retrains() { "test RMSE, retrained" } else { "test RMSE" };
    let mut table =
        Table::new(["group", "steps", "validation RMSE", test, "ratio to the walk", "corrected p"]);
    for group in &summary.groups {
        table.push([
            study.design.group_label(group.group).into(),
            group.assessment.steps.len().into(),
            group.best.validation_rmse.into(),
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

fn symbols(study: &Study) -> String {
    let mut table = Table::new([
        "symbol",
        "ratio to the walk",
        "corrected p",
        "p over the grid",
        "beats the walk",
        "notes",
    ]);
    let mut ranked: Vec<_> = study.symbols.iter().zip(&study.notes).collect();
    let p_value = |p_value: Option<f64>| p_value.unwrap_or(f64::INFINITY);
    ranked.sort_by(|a, b| p_value(a.0.corrected.p_value).total_cmp(&p_value(b.0.corrected.p_value)));
    for (series, notes) in ranked.iter().take(MOST_SYMBOLS) {
        let verdict = match series.verdict() {
            Verdict::CannotTell => "cannot tell",
            Verdict::BeatsRandomWalk => "yes",
            Verdict::NoBetter => "no",
        };
        table.push([
            series.symbol.as_str().into(),
            series.assessment.rmse_ratio.map(Cell::Ratio).into(),
            series.corrected.p_value.map(Cell::PValue).into(),
            series.corrected.p_value_grid.map(Cell::PValue).into(),
            verdict.into(),
            notes.len().into(),
        ]);
    }
    let more = match ranked.len().saturating_sub(MOST_SYMBOLS) {
        0 => String::new(),
        more => format!("... and {}.\n", counted(more, "more symbol")),
    };
    table.plain()
        + &more
        + "The p-values are corrected for the number of symbols. The report has the notes.\n"
}
