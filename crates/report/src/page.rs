//! `report.html`: one page that needs no other file.

use std::ops::Range;

use askama::Template;
use skill::Verdict;
use words::{count, say};

use crate::block::{Block, Caption, Section};
use crate::files::Files;
use crate::number::{self, MISSING};
use crate::sections::{self, methods, symbols, trading};
use crate::table::Column;
use crate::text::printable;
use crate::verdict::median_ratio;
use crate::{Error, Study, names, overall_verdict, verdict};

#[derive(Template)]
#[template(path = "report.html", whitespace = "minimize")]
struct Page<'a> {
    study: &'a Study,
    verdict: String,
    won: bool,
    /// The main numbers, each with its name.
    headlines: Vec<(String, String)>,
    chapters: Vec<Chapter>,
}

/// A top-level heading and all that is under it.
struct Chapter {
    heading: String,
    parts: Vec<Part>,
    /// If it is closed until clicked, what it says meanwhile.
    folded: Option<String>,
}

/// A [`Block`] that is ready for the page.
enum Part {
    Heading(String),
    Paragraph(String),
    List(Vec<String>),
    Folded(String, Vec<String>),
    Figure(Caption, String),
    Table(Caption, Vec<Column>, Range<usize>),
}

/// `report.html`, `figures/*` and `tables/*`: each file's path, with `/` between folders, and its bytes.
///
/// # Panics
/// If a [`Detail`](forecast::Detail) contradicts itself, as with a forecast beyond the end of its series.
pub fn render(study: &Study) -> Result<Vec<(String, Vec<u8>)>, Error> {
    let mut files = Files::new(study.png);
    let page = write(study, &mut files)?;
    files.written.insert(0, ("report.html".to_owned(), page.into()));
    Ok(files.written)
}

/// The page. The figures and tables on it are added to `files`.
fn write(study: &Study, files: &mut Files) -> Result<String, Error> {
    let language = study.language;
    let mut chapters = vec![chapter(symbols::section(study), files)?];
    for (at, row) in study.symbols.iter().enumerate().take(study.details.len()) {
        let sections = sections::of_symbol(study, at);
        if study.symbols.len() == 1 {
            for section in sections {
                chapters.push(chapter(section, files)?);
            }
            continue;
        }
        let mut parts = vec![Part::Paragraph(verdict(row, language))];
        for Section { heading, blocks } in sections {
            parts.push(Part::Heading(heading));
            for block in blocks {
                parts.push(part(of_symbol(block, at + 1, &row.symbol, study), files)?);
            }
        }
        chapters.push(Chapter { heading: row.symbol.clone(), parts, folded: None });
    }
    // A panel's trading goes with its other results, and one symbol's after all of its own.
    let place = if study.symbols.len() > 1 { 1 } else { chapters.len() };
    chapters.insert(place, chapter(trading::section(study), files)?);
    chapters.extend([chapter(methods::section(study), files)?, appendix(study, files)?]);
    chapters.retain(|chapter| !chapter.parts.is_empty());

    let verdict = overall_verdict(&study.symbols, study.panel.as_ref(), language);
    let page =
        Page { study, verdict, won: wins(study) > 0, headlines: headlines(study), chapters }.render()?;
    Ok(page.lines().map(|line| printable(line) + "\n").collect())
}

fn appendix(study: &Study, files: &mut Files) -> Result<Chapter, Error> {
    let (language, mut parts) = (study.language, Vec::new());
    for (at, row) in study.symbols.iter().enumerate().take(study.details.len()) {
        for block in sections::appendix(study, at) {
            let block =
                if study.symbols.len() > 1 { of_symbol(block, at + 1, &row.symbol, study) } else { block };
            parts.push(part(block, files)?);
        }
    }
    let summary = say!(
        language,
        "For a thesis: descriptive statistics, the network and its weights, and errors by date",
        "论文用图表：描述性统计、网络结构与权值、逐期误差（点击展开）"
    );
    Ok(Chapter { heading: say!(language, "Appendix", "附录"), parts, folded: Some(summary) })
}

/// Names a symbol's files by its position, and its captions by its name.
fn of_symbol<'a>(mut block: Block<'a>, position: usize, symbol: &str, study: &Study) -> Block<'a> {
    if let Block::Figure(caption, _) | Block::Table(caption, _) = &mut block {
        let title = &caption.title;
        caption.title = say!(study.language, "{symbol}: {title}", "{symbol}：{title}");
        caption.name = format!("symbol_{position}_{}", caption.name);
    }
    block
}

fn chapter(section: Section, files: &mut Files) -> Result<Chapter, Error> {
    let parts = section.blocks.into_iter().map(|block| part(block, files)).collect::<Result<_, _>>()?;
    Ok(Chapter { heading: section.heading, parts, folded: None })
}

fn part(block: Block, files: &mut Files) -> Result<Part, Error> {
    Ok(match block {
        Block::Paragraph(text) => Part::Paragraph(text),
        Block::List(items) => Part::List(items),
        Block::Folded(summary, items) => Part::Folded(summary, items),
        Block::Figure(caption, drawing) => {
            let svg = drawing.svg(&caption.title)?;
            files.add_figure(&caption, &svg)?;
            // Within HTML the namespace is implied, and without it the page holds no address at all.
            Part::Figure(caption, svg.replacen(" xmlns=\"http://www.w3.org/2000/svg\"", "", 1))
        }
        Block::Table(caption, table) => {
            files.add_table(&caption, &table)?;
            let mut columns = table.columns();
            for column in columns.iter_mut().filter(|column| column.numeric) {
                column.cells.iter_mut().for_each(|cell| *cell = number::typeset(cell));
            }
            let rows = 0..columns[0].cells.len();
            Part::Table(caption, columns, rows)
        }
    })
}

fn wins(study: &Study) -> usize {
    study.symbols.iter().filter(|row| row.verdict() == Verdict::BeatsRandomWalk).count()
}

fn headlines(study: &Study) -> Vec<(String, String)> {
    let language = study.language;
    let shown = |value: Option<f64>, write: fn(f64) -> String| value.map_or(MISSING.to_owned(), write);
    let mut headlines = match &study.symbols[..] {
        rows if study.design.spec().split.has_no_test() => {
            vec![(count(rows.len()), say!(language, "Symbols forecast", "预测的标的数"))]
        }
        [row] => vec![
            (shown(row.assessment.rmse_ratio, number::ratio), names::ratio_axis(language)),
            (
                shown(row.corrected.p_value, number::p_value),
                say!(language, "p-value against naive baselines", "相对朴素基准的 p 值"),
            ),
            (shown(row.coverage[0], number::percent), names::coverage(language)),
        ],
        rows => vec![
            (count(rows.len()), say!(language, "Symbols forecast", "预测的标的数")),
            (count(wins(study)), say!(language, "Beat the random walk", "显著优于随机游走")),
            (
                shown(median_ratio(rows), number::ratio),
                say!(language, "Median ratio to the walk", "RMSE 比值的中位数"),
            ),
        ],
    };
    headlines.push((count(study.networks), say!(language, "Networks trained", "训练的网络数")));
    headlines
}
