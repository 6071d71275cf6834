//! A table to series: the one step that every source goes through.
//!
//! `layout` names the columns, `calendar` dates the rows, and `track` settles which columns make each series.
//! Then `rows` shares the rows out by symbol, and `timeline` and `assemble` sort and check each share.

mod assemble;
mod calendar;
mod cells;
mod checks;
mod columns;
mod date_columns;
mod decimal;
mod layout;
mod predictions;
mod readings;
mod redate;
mod rows;
mod shape;
mod timeline;
mod track;

use std::collections::{BTreeMap, BTreeSet};

use polars::prelude::DataFrame;

use super::dataset::{Reading, Rejected};
use super::error::{Result, no_rows, quoted};
use super::findings::Finding;
use super::notation::{Content, DateStyle, Mark, Name};
use super::options::ReadOptions;
use super::parallel;
use super::table::{Header, Origin, Table};
use assemble::{Assembler, Shared};
use calendar::Calendar;
use cells::Cells;
use columns::Columns;
use layout::{Heading, Layout, titles};
pub(crate) use predictions::predictions;
use rows::{Group, Rows};
use timeline::Timeline;
use track::Track;

/// `file` appears in messages, and `stem` is the symbol of a lone series.
pub(crate) fn interpret(table: Table, file: &str, stem: &str, options: &ReadOptions) -> Result<Reading> {
    let Table { frame, header, misfits, origin } = table;
    let mut cells = cells_of(frame, misfits);
    let mut layout = layout_of(&header, &cells, &origin, options)?;
    if options.column.as_ref().is_none_or(|column| column == "value") {
        layout.forget_names_in_titles();
    }
    shape::refuse_misshapen(&layout)?;
    let mut calendar = Calendar::new(&layout)?;
    options.timezone.iter().try_for_each(|zone| calendar.move_to(zone))?;
    let (columns, mut reading) = (Columns::new(&layout, &calendar), Reading::default());
    let tracks;
    (tracks, reading.dataset.column) = track::tracks(&columns, options)?;
    let rows = Rows::new(&columns, tracks.iter().map(|track| &layout.headings[track.value]).collect())?;
    let mut used: BTreeSet<usize> = tracks.iter().flat_map(Track::columns).collect();
    used.extend(tracks.iter().filter_map(|track| track.opening).filter(|_| !calendar.has_dates));
    let mark = options.decimal.map_or_else(|| decimal_mark(&columns, &used, &rows.groups), Ok)?;
    reading.dataset.choices = describe(&header, &columns, &tracks, &rows);
    reading.dataset.choices.extend((mark == Mark::Comma).then(|| ("numbers", "with decimal commas".into())));
    let titles: Vec<String> = layout.headings.iter().map(Heading::title).collect();
    for (at, name) in options.extra_columns.iter().enumerate() {
        reading
            .dataset
            .add_headers(name, tracks.iter().filter_map(|it| Some(titles[it.extras[at]?].clone())));
        reading.lacking.insert(name.clone(), columns.absent(name, "the inputs may use").in_file(file));
    }

    // The other columns go before the series come, which keeps the peak memory low.
    let (Rows { groups, second_table, .. }, size) = (rows, layout.height as usize * tracks.len());
    (0..cells.len()).filter(|column| !used.contains(column)).for_each(|at| cells[at] = Cells::default());
    let shared = &Shared { cells, titles, mark, calendar: &calendar, origin: &origin, options };
    let assemble = |Group { symbol, rows, fault }: Group| {
        let timeline = fault.map_or_else(|| Timeline::new(&rows, &calendar, &origin, options), Err);
        parallel::map(tracks.iter().collect(), size, |track| {
            let symbol = track.symbol.as_deref().or(symbol.as_deref()).unwrap_or(stem).to_owned();
            let series = |timeline| Assembler { shared, timeline, track }.series(&symbol);
            (options.wants(&symbol).then(|| timeline.as_ref().map_err(Clone::clone).and_then(series)), symbol)
        })
    };
    for (series, symbol) in parallel::map(groups, size, assemble).into_iter().flatten() {
        match series.map(|series| series.map_err(|error| error.in_file(file))) {
            None => reading.passed_over.push(symbol),
            Some(Err(error)) => reading.dataset.rejected.push(Rejected { symbol, error }),
            Some(Ok((series, mut findings))) => {
                findings.extend(second_table.map(|line| Finding::SecondTable { line }));
                reading.dataset.series.push(series);
                reading.dataset.findings.insert(symbol, findings);
            }
        }
    }
    Ok(reading)
}

fn cells_of(frame: DataFrame, misfits: BTreeMap<(usize, u32), String>) -> Vec<Cells> {
    let mut cells: Vec<Cells> = frame.into_columns().iter().map(Cells::new).collect();
    misfits.into_iter().for_each(|((column, row), text)| _ = cells[column].misfits.insert(row, text));
    cells
}

fn layout_of<'a>(
    header: &'a Header,
    cells: &'a [Cells],
    origin: &'a Origin,
    options: &'a ReadOptions,
) -> Result<Layout<'a>> {
    let mut layout = Layout::new(header, cells, origin, DateStyle::new(options)?);
    match &options.names[..] {
        _ if layout.height == 0 => return Err(no_rows()),
        [] => layout.forget_names_of_tickers(),
        names => layout.rename(names)?,
    }
    Ok(layout)
}

fn decimal_mark(columns: &Columns, used: &BTreeSet<usize>, groups: &[Group]) -> Result<Mark> {
    let used = used.iter().map(|&column| columns.layout.headings[column].cells).collect();
    let numeric = columns.usable.iter().filter(|one| one.content == Content::Number).map(|one| one.cells);
    let oldest_first = groups.iter().flat_map(|Group { rows, .. }| {
        let is_backwards = columns.calendar.runs_backwards(rows);
        (0..rows.len()).map(move |at| rows[if is_backwards { rows.len() - 1 - at } else { at }])
    });
    decimal::mark(&[used, numeric.collect()], oldest_first, columns.layout.origin)
}

/// The role of every column, and the lines that were passed over, as (topic, choice).
fn describe(
    header: &Header,
    columns: &Columns,
    tracks: &[Track],
    rows: &Rows,
) -> Vec<(&'static str, String)> {
    let Columns { layout: Layout { headings, origin, .. }, calendar, symbols, usable } = columns;
    let dates = titles(calendar.columns.iter().map(|&column| &headings[column]));
    let date = match &calendar.format {
        Some(format) => format!("{dates}, as {format}"),
        None if calendar.has_dates => dates,
        None => {
            format!("none: the rows are ordered by {}", if dates.is_empty() { "the file" } else { &dates })
        }
    };
    let values: BTreeSet<usize> = tracks.iter().map(|track| track.value).collect();
    let adjusted = tracks[0].raw_close.map_or("", |_| ", with open, high and low adjusted to match");
    let value = titles(values.iter().map(|&column| &headings[column])) + adjusted;
    let mut choices = vec![("format", origin.format.clone()), ("date", date)];
    choices
        .extend(symbols.map(|symbols| ("symbol", titles([symbols]))).into_iter().chain([("value", value)]));
    for other in usable.iter().filter(|one| !values.contains(&one.column) && !one.label.is_empty()) {
        let usual = other.name.as_ref().and_then(Name::usual).map(|usual| format!(", as {usual}"));
        choices.push(("other", titles([*other]) + &usual.unwrap_or_default()));
    }
    let line = |topic, line: u32, text: &str| (topic, format!("line {line}: {}", quoted(text.trim())));
    choices.extend(header.others.iter().map(|row| line("above", row.line, &row.cells.join(" "))));
    let footer = |&row: &u32| line("footer", origin.line(row), &rows.beginning(row).unwrap_or_default());
    choices.into_iter().chain(rows.outsiders.iter().map(footer)).collect()
}
