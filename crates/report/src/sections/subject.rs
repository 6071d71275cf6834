//! One symbol within its study, and what its sections share.

use std::ops::Range;

use forecast::{Date, Detail, Summary};
use skill::{Baseline, Forecasts};
use words::say;

use crate::plot::palette::INK;
use crate::plot::{Axis, Chart, Layer, Point, Shape, Stroke, Units};
use crate::{Language, Study, names};

/// A close view shows this many forecasts.
pub(super) const ZOOM: usize = 50;

#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub(super) study: &'a Study,
    pub(super) detail: &'a Detail,
    pub(super) row: &'a Summary,
    pub(super) language: Language,
}

impl<'a> Subject<'a> {
    /// An empty chart over the rows of the series.
    pub(super) fn over_time(self, y_title: impl Into<String>) -> Chart<'a> {
        let dates = &self.detail.series.dates;
        let title = match dates[0] {
            Date::Row(_) => self.language.pick("Observation", "序号"),
            Date::Day(_) => self.language.pick("Date", "日期"),
            Date::Time(_) => self.language.pick("Time", "时间"),
        };
        Chart::new(Axis::new(title, Units::Rows(dates)), Axis::linear(y_title))
    }

    /// A measure's name with the series whose units it is in.
    pub(super) fn in_units(self, measure: String) -> String {
        let column = &self.study.column;
        say!(self.language, "{measure} ({column})", "{measure}（{column}）")
    }

    pub(super) fn series(self, rows: Range<usize>) -> Vec<Point> {
        rows.map(|row| (row as f64, self.detail.series.values[row])).collect()
    }

    pub(super) fn actual(self, rows: Range<usize>, stroke: Stroke) -> Layer {
        Layer::new(self.language.pick("Actual", "实际值"), INK, Shape::Line(self.series(rows), stroke))
    }

    pub(super) fn walk(self) -> String {
        names::baseline(Baseline::RandomWalk, self.language)
    }

    /// Says, where it matters, that a result is that of the last fold.
    pub(super) fn last_fold(self) -> String {
        match self.detail.folds.len() {
            ..=1 => String::new(),
            _ => say!(self.language, "This is the last fold.", "此为最后一折的结果。"),
        }
    }
}

/// The one-step forecasts from these origins, each at the row that it is for.
pub(super) fn one_step(forecasts: &Forecasts, origins: Range<usize>) -> Vec<Point> {
    origins.map(|origin| ((origin + 1) as f64, forecasts.get(origin, 1))).collect()
}

/// The last `count` of the origins.
pub(super) fn latest(origins: Range<usize>, count: usize) -> Range<usize> {
    origins.end.saturating_sub(count).max(origins.start)..origins.end
}

/// The rows that one-step forecasts from these origins are for.
pub(super) fn targets(origins: &Range<usize>) -> Range<usize> {
    origins.start + 1..origins.end + 1
}
