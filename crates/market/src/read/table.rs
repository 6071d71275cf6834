//! A DataFrame, and what its source knows beside it.

use std::collections::BTreeMap;

use polars::prelude::{Column, DataFrame, DataType};

use super::error::{ReadError, Result, refusal};
use super::notation::{Name, trimmed};

pub(crate) const MOST_COLUMNS: usize = 20_000;

/// The rows below a header. Rows and columns count from 0.
#[derive(Default)]
pub(crate) struct Table {
    pub(crate) frame: DataFrame,
    pub(crate) header: Header,
    /// A column has one type. A cell of another is null in the frame, and its text is here, by column and
    /// row.
    pub(crate) misfits: BTreeMap<(usize, u32), String>,
    pub(crate) origin: Origin,
}

#[derive(Default)]
pub(crate) struct Header {
    /// One for each column. Unlike a frame's names, they may be empty or repeat.
    pub(crate) labels: Vec<String>,
    /// The other rows above the data: titles, units, tickers.
    pub(crate) others: Vec<TextRow>,
    /// The line of the labels, if there are any.
    pub(crate) line: Option<u32>,
}

#[derive(Clone)]
pub(crate) struct TextRow {
    pub(crate) line: u32,
    pub(crate) cells: Vec<String>,
}

/// Where the rows come from.
#[derive(Default)]
pub(crate) struct Origin {
    /// In words.
    pub(crate) format: String,
    /// What parts the cells, if the source is text.
    pub(crate) separator: Option<char>,
    /// A workbook shows whole numbers with leading zeros, to this many digits.
    pub(crate) code_digits: usize,
    /// The first row and the name of each file, where several make the table.
    pub(crate) files: Vec<(u32, String)>,
    /// The row and the line at which each run of consecutive lines starts.
    pub(crate) lines: Vec<(u32, u32)>,
    /// The rows of text that have the wrong number of fields, with that number and the right one.
    pub(crate) ragged: BTreeMap<u32, (usize, usize)>,
}

impl Table {
    /// A row's number, from 1, stands for its line.
    pub(crate) fn of_frame(frame: DataFrame, format: &str) -> Self {
        let mut names = Vec::from_iter(frame.columns().iter().map(|column| levels(column.name())));
        lead_with_known_names(&mut names);
        let level =
            |at: usize| names.iter().map(|name| name.get(at).copied().unwrap_or("").to_owned()).collect();
        let depth = names.iter().map(Vec::len).max().unwrap_or(0);
        let others = (1..depth).map(|at| TextRow { line: at as u32, cells: level(at) }).collect();
        let header = Header { labels: level(0), others, line: (depth > 1).then_some(0) };
        let origin = Origin { format: format.into(), lines: vec![(0, 1)], ..Origin::default() };
        Self { frame, header, misfits: BTreeMap::new(), origin }
    }

    /// Adds the rows of `more`, whose lines are `shift` further on than it says. Where the types of a
    /// column differ, it becomes text.
    pub(crate) fn append(&mut self, mut more: Self, shift: u32) -> Result<()> {
        let (top, origin) = (self.frame.height() as u32, &mut self.origin);
        self.misfits.extend(more.misfits.into_iter().map(|((at, row), text)| ((at, top + row), text)));
        origin.files.extend(more.origin.files.into_iter().map(|(row, name)| (top + row, name)));
        origin.lines.extend(more.origin.lines.iter().map(|(row, line)| (top + row, line + shift)));
        origin.ragged.extend(more.origin.ragged.into_iter().map(|(row, fields)| (top + row, fields)));
        let differs = || refusal!("its columns differ from those before it", "export the data again");
        for at in 0..self.frame.width().min(more.frame.width()) {
            if self.frame.columns()[at].dtype() != more.frame.columns()[at].dtype() {
                for frame in [&mut self.frame, &mut more.frame] {
                    frame.try_apply_at_idx(at, |it| it.cast(&DataType::String)).map_err(|_| differs())?;
                }
            }
        }
        let is_alike = self.header.labels == more.header.labels;
        if is_alike && self.frame.vstack_mut(&more.frame).is_ok() { Ok(()) } else { Err(differs()) }
    }

    /// Adds a column with one text throughout, unless there is one with its label.
    pub(crate) fn add_constant(&mut self, label: &str, text: &str) -> Result<()> {
        if !self.header.labels.iter().any(|other| other == label) {
            self.header.labels.resize(self.frame.width(), String::new());
            self.header.labels.push(label.into());
            let column =
                Column::new(format!("{label}=").into(), [text]).new_from_index(0, self.frame.height());
            self.frame.with_column(column).map_err(|error| refusal!("{error}", "export the data again"))?;
        }
        Ok(())
    }
}

/// pandas spells a header of several rows as `('Close', 'AAPL')`.
fn levels(name: &str) -> Vec<&str> {
    match name.strip_prefix("('").and_then(|name| name.strip_suffix("')")) {
        Some(levels) => levels.split("', '").map(trimmed).collect(),
        None => vec![trimmed(name)],
    }
}

/// Makes `('AAPL', 'Close')` read as `('Close', 'AAPL')` does.
fn lead_with_known_names(names: &mut [Vec<&str>]) {
    let mut pairs =
        Vec::from_iter(names.iter_mut().filter(|name| name.get(1).is_some_and(|it| !it.is_empty())));
    let known = |level: usize| pairs.iter().filter(|name| Name::of(name[level]).is_some()).count();
    if known(1) > known(0) {
        pairs.iter_mut().for_each(|name| name.swap(0, 1));
    }
}

impl TextRow {
    pub(crate) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

impl Origin {
    pub(crate) fn line(&self, row: u32) -> u32 {
        run_of(&self.lines, row).map_or(0, |(first, line)| line + (row - first))
    }

    pub(crate) fn blame(&self, row: u32, error: ReadError) -> ReadError {
        error.on_line(self.line(row)).in_file(run_of(&self.files, row).map_or("", |(_, name)| name))
    }

    pub(crate) fn refuse_ragged(&self, row: u32) -> Result<()> {
        let Some(&(fields, right)) = self.ragged.get(&row) else { return Ok(()) };
        let help = match fields > right {
            true => "put quotes around numbers and text that contain the separator, or save with semicolons",
            false => "complete the row or remove it",
        };
        let fields = words::counted(fields, "field");
        Err(self.blame(row, refusal!("the row has {fields}, but the table has {right}", "{help}")))
    }
}

fn run_of<T>(runs: &[(u32, T)], row: u32) -> Option<&(u32, T)> {
    runs[..runs.partition_point(|run| run.0 <= row)].last()
}
