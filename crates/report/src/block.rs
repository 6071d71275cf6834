//! The pieces of a report. The page, `figures/` and `tables/` are all written from these.

use crate::plot::{Chart, Diagram, HeatMap};
use crate::{Error, Table};

pub(crate) struct Section<'a> {
    pub(crate) heading: String,
    pub(crate) blocks: Vec<Block<'a>>,
}

impl<'a> Section<'a> {
    /// A block that does not apply to this study is `None`.
    pub(crate) fn new(heading: String, blocks: impl IntoIterator<Item = Option<Block<'a>>>) -> Self {
        Self { heading, blocks: blocks.into_iter().flatten().collect() }
    }
}

pub(crate) enum Block<'a> {
    Paragraph(String),
    List(Vec<String>),
    /// A long list, closed on the page until its summary is clicked.
    Folded(String, Vec<String>),
    Figure(Caption, Drawing<'a>),
    Table(Caption, Table),
}

pub(crate) enum Drawing<'a> {
    Chart(Chart<'a>),
    HeatMap(HeatMap),
    Diagram(Diagram),
}

impl Drawing<'_> {
    pub(crate) fn svg(&self, title: &str) -> Result<String, Error> {
        match self {
            Self::Chart(chart) => chart.svg(title),
            Self::HeatMap(map) => map.svg(title),
            Self::Diagram(diagram) => diagram.svg(title),
        }
    }
}

pub(crate) struct Caption {
    /// The file's name without its extension. It never holds the user's text.
    pub(crate) name: String,
    /// What it is, as a thesis would caption it.
    pub(crate) title: String,
    /// How to read it; may be empty.
    pub(crate) note: String,
}

impl Caption {
    pub(crate) fn new(name: &str, title: String) -> Self {
        Self { name: name.to_owned(), title, note: String::new() }
    }

    pub(crate) fn note(self, note: String) -> Self {
        Self { note, ..self }
    }

    /// A figure with this caption, unless there is nothing to draw.
    pub(crate) fn chart(self, chart: Chart<'_>) -> Option<Block<'_>> {
        (!chart.is_empty()).then_some(Block::Figure(self, Drawing::Chart(chart)))
    }

    /// A table with this caption, unless it has no rows.
    pub(crate) fn table<'a>(self, table: Table) -> Option<Block<'a>> {
        let table = table.without_empty_columns();
        (!table.is_empty()).then_some(Block::Table(self, table))
    }
}
