//! One symbol within its study, and what its sections share.

use std::{borrow::Cow, ops::Range};

use forecast::{Date, Detail, Portrait, Summary};
use skill::{Baseline, Forecasts};
use words::say;

use crate::plot::palette::{INK, SERIES};
use crate::plot::{Axis, Chart, Layer, Point, Shape, Stroke, Units};
use crate::{Language, Study, names};

/// A close view shows this many forecasts.
pub(super) const ZOOM: usize = 50;

#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub(super) study: &'a Study,
    pub(super) detail: &'a Detail,
    pub(super) row: &'a Summary,
    pub(super) portrait: Option<&'a Portrait>,
    pub(super) language: Language,
}

impl<'a> Subject<'a> {
    /// The symbol at this place among those that are shown in full.
    pub(super) fn new(study: &'a Study, at: usize) -> Self {
        let (detail, row, portrait) = (&study.details[at], &study.symbols[at], study.portraits.get(at));
        Self { study, detail, row, portrait, language: study.language }
    }

    /// An empty chart over the rows of the series.
    pub(super) fn over_time(self, y_title: impl Into<String>) -> Chart<'a> {
        over_dates(self.detail.series.dates.as_slice().into(), y_title, self.language)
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

    /// The linear baseline, as a table names it.
    pub(super) fn linear(self) -> String {
        names::linear_model_on(self.detail.linear_inputs.as_ref(), self.language)
    }

    /// The chosen forecast, named by its search if it had one.
    pub(super) fn network(self) -> String {
        let search = &self.study.design.grid().configs[self.detail.choice.best.config].search;
        match search.evaluations() > 0.0 {
            true => names::started(search.init(), self.language),
            false => names::network(self.language),
        }
    }

    /// A line for each of the first rivals, in colours and markers that the network and its baselines leave free.
    pub(super) fn rival_lines(self, points: impl Fn(&Forecasts) -> Vec<Point>) -> Vec<Layer> {
        let line = |(at, (name, forecasts)): (usize, &(String, Forecasts))| {
            Layer::series(at, name, points(forecasts))
        };
        (3..SERIES.len()).zip(&self.detail.rivals).map(line).collect()
    }

    /// Says, where it matters, that a result is that of the last fold.
    pub(super) fn last_fold(self) -> String {
        match self.detail.folds.len() {
            ..=1 => String::new(),
            _ => say!(self.language, "This is the last fold.", "此为最后一折的结果。"),
        }
    }
}

/// An empty chart over at least one date.
pub(super) fn over_dates(
    dates: Cow<'_, [Date]>,
    y_title: impl Into<String>,
    language: Language,
) -> Chart<'_> {
    Chart::new(Axis::new(date_heading(dates[0], language), Units::Rows(dates)), Axis::linear(y_title))
}

pub(super) fn date_heading(date: Date, language: Language) -> &'static str {
    match date {
        Date::Row(_) => language.pick("Observation", "序号"),
        Date::Day(_) => language.pick("Date", "日期"),
        Date::Time(_) => language.pick("Time", "时间"),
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
