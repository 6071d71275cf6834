//! What the report says, a file for each section. A figure or table is one function, listed in the
//! `section` of its file; its place on the page and its files follow from that.

mod data;
mod errors;
mod forecast;
mod groups;
mod heat;
mod learning;
pub(crate) mod methods;
mod search;
mod significance;
pub(crate) mod symbols;

use std::ops::Range;

use skill::{Baseline, Forecasts};
use words::say;

use crate::block::{Block, Section};
use crate::plot::palette::INK;
use crate::plot::{Axis, Chart, Layer, Point, Shape, Stroke, Units};
use crate::{Detail, Language, Study, SymbolRow, Timeline, names};

/// A close view shows this many forecasts.
const ZOOM: usize = 50;

/// One symbol within its study.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    study: &'a Study,
    detail: &'a Detail,
    row: &'a SymbolRow,
    language: Language,
}

/// The sections about one symbol, in the order of the page.
pub(crate) fn of_symbol<'a>(study: &'a Study, detail: &'a Detail, row: &'a SymbolRow) -> Vec<Section<'a>> {
    let subject = Subject { study, detail, row, language: study.language };
    let sections = [
        data::section,
        search::section,
        learning::section,
        forecast::section,
        groups::section,
        errors::section,
        significance::section,
        diagnoses,
    ];
    sections
        .into_iter()
        .map(|section| section(subject))
        .filter(|section| !section.blocks.is_empty())
        .collect()
}

fn diagnoses(Subject { row, language, .. }: Subject<'_>) -> Section<'_> {
    let block = match row.notes[..] {
        [] => Block::Paragraph(say!(
            language,
            "The checks found nothing to point out.",
            "各项检查均未发现问题。"
        )),
        _ => Block::List(row.notes.clone()),
    };
    Section::new(say!(language, "Diagnoses", "诊断"), [Some(block)])
}

impl<'a> Subject<'a> {
    /// An empty chart over the rows of the series.
    fn over_time(self, y_title: impl Into<String>) -> Chart<'a> {
        let title = match self.detail.timeline {
            Timeline::Rows(_) => self.language.pick("Observation", "序号"),
            Timeline::Days(_) => self.language.pick("Date", "日期"),
            Timeline::Times(_) => self.language.pick("Time", "时间"),
        };
        Chart::new(Axis::new(title, Units::Rows(&self.detail.timeline)), Axis::linear(y_title))
    }

    /// A measure's name with the series whose units it is in.
    fn in_units(self, measure: String) -> String {
        let column = &self.study.column;
        say!(self.language, "{measure} ({column})", "{measure}（{column}）")
    }

    fn series(self, rows: Range<usize>) -> Vec<Point> {
        rows.map(|row| (row as f64, self.detail.values[row])).collect()
    }

    fn actual(self, rows: Range<usize>, stroke: Stroke) -> Layer {
        Layer::new(self.language.pick("Actual", "实际值"), INK, Shape::Line(self.series(rows), stroke))
    }

    fn walk(self) -> String {
        names::baseline(Baseline::RandomWalk, self.language)
    }

    /// Says, where it matters, that a result is that of the last fold.
    fn last_fold(self) -> String {
        match self.detail.folds.len() {
            ..=1 => String::new(),
            _ => say!(self.language, "This is the last fold.", "此为最后一折的结果。"),
        }
    }
}

/// The one-step forecasts from these origins, each at the row that it is for.
fn one_step(forecasts: &Forecasts, origins: Range<usize>) -> Vec<Point> {
    origins.map(|origin| ((origin + 1) as f64, forecasts.get(origin, 1))).collect()
}

/// The last `count` of the origins.
fn latest(origins: Range<usize>, count: usize) -> Range<usize> {
    origins.end.saturating_sub(count).max(origins.start)..origins.end
}

/// The rows that one-step forecasts from these origins are for.
fn targets(origins: &Range<usize>) -> Range<usize> {
    origins.start + 1..origins.end + 1
}
