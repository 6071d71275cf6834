//! What a results folder holds, as values in memory.

use std::collections::{BTreeMap, HashMap};

use market::{Cell, CellKind};

/// The results of a run, named as in its folder.
#[derive(Debug, Default)]
pub struct Contents {
    /// By the file's name without its ending: `forecasts`, `next`, and so on.
    pub tables: BTreeMap<String, Table>,
    /// Every other file: `summary.json`, `report.html`, `figures/forecast.svg`, and so on.
    pub files: BTreeMap<String, Vec<u8>>,
}

/// Named columns of one length.
#[derive(Debug)]
pub struct Table {
    /// In the order of the file.
    pub columns: Vec<(String, Values)>,
}

/// One column.
#[derive(Debug)]
pub enum Values {
    /// Symbols and dates repeat, so each different text is held once, with its number from 0.
    Texts(Vec<Option<usize>>, HashMap<String, usize>),
    /// Whole numbers.
    Integers(Vec<Option<i64>>),
    /// NaN where the file has nothing.
    Numbers(Vec<f64>),
    /// True or false.
    Flags(Vec<Option<bool>>),
}

impl Table {
    pub(crate) fn new(columns: &[(&str, CellKind)]) -> Self {
        let empty = |kind| match kind {
            CellKind::Text => Values::Texts(Vec::new(), HashMap::new()),
            CellKind::Integer => Values::Integers(Vec::new()),
            CellKind::Number => Values::Numbers(Vec::new()),
            CellKind::Flag => Values::Flags(Vec::new()),
        };
        Self { columns: columns.iter().map(|&(name, kind)| (name.to_owned(), empty(kind))).collect() }
    }

    pub(crate) fn push(&mut self, row: &[Cell]) {
        for ((_, values), cell) in self.columns.iter_mut().zip(row) {
            match (values, cell) {
                (Values::Texts(codes, texts), Cell::Text(text)) => {
                    let next = texts.len();
                    let known = texts.get(text).copied();
                    codes.push(Some(known.unwrap_or_else(|| *texts.entry(text.clone()).or_insert(next))));
                }
                (Values::Integers(integers), Cell::Integer(integer)) => integers.push(Some(*integer)),
                (Values::Numbers(numbers), Cell::Number(number)) => numbers.push(*number),
                (Values::Numbers(numbers), Cell::Integer(integer)) => numbers.push(*integer as f64),
                (Values::Flags(flags), Cell::Flag(flag)) => flags.push(Some(*flag)),
                (Values::Texts(codes, _), _) => codes.push(None),
                (Values::Integers(integers), _) => integers.push(None),
                (Values::Numbers(numbers), _) => numbers.push(f64::NAN),
                (Values::Flags(flags), _) => flags.push(None),
            }
        }
    }
}
