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
mod readings;
mod redate;
mod rows;
mod shape;
mod timeline;
mod track;

use std::collections::BTreeSet;

use super::content::{Content, no_rows};
use super::dataset::{Dataset, Reading, Rejected};
use super::dates::DateStyle;
use super::error::{Result, quoted};
use super::findings::Finding;
use super::numbers::Mark;
use super::options::ReadOptions;
use super::parallel;
use super::table::Table;
use assemble::Assembler;
use calendar::Calendar;
use cells::Cells;
use columns::Columns;
use layout::Layout;
use rows::{Group, Sorter};
use timeline::Timeline;
use track::{Measure, Track};

/// `file` appears in messages, and `stem` is the symbol of a lone series.
pub(crate) fn interpret(table: Table, file: &str, stem: &str, options: &ReadOptions) -> Result<Reading> {
    let Table { frame, header, misfits, origin } = table;
    let height =
        Some(frame.height() as u32).filter(|&height| height > 0 && frame.width() > 0).ok_or_else(no_rows)?;
    let mut cells: Vec<Cells> = frame.into_columns().iter().map(Cells::new).collect();
    misfits.into_iter().for_each(|((column, row), text)| _ = cells[column].misfits.insert(row, text));

    let style = DateStyle::new(options)?;
    let mut layout = Layout::new(&header, &cells, &style);
    if !options.names.is_empty() {
        layout.rename(&options.names)?;
    } else {
        layout.forget_names_of_tickers();
    }
    if options.column.as_ref().is_none_or(|column| column == "value") {
        layout.forget_names_in_titles();
    }
    shape::refuse_misshapen(&layout, &origin, &style, height)?;
    let mut calendar = Calendar::new(&layout, &style, &origin)?;
    options.timezone.iter().try_for_each(|zone| calendar.move_to(zone))?;
    let is_free =
        |column: usize| !calendar.columns.contains(&column) && layout[column].content != Content::Date;
    let symbols = shape::symbol_column(&layout, is_free, calendar.has_dates());
    let usable = layout.columns().filter(|&column| is_free(column) && Some(column) != symbols).collect();
    let columns = Columns {
        layout: &layout,
        usable,
        expects_symbols: !options.symbols.is_empty(),
        has_dates: calendar.has_dates(),
    };
    let (tracks, column) = track::tracks(&columns, options, symbols.is_none())?;
    let values: Vec<usize> = tracks.iter().map(|track| track.value).collect();
    shape::refuse_side_by_side(&layout, &calendar.columns, &values)?;

    let sorter = Sorter {
        layout: &layout,
        origin: &origin,
        calendar: &calendar,
        style: &style,
        symbols,
        values,
        height,
    };
    let rows = sorter.sort()?;
    let used: BTreeSet<usize> = tracks.iter().flat_map(Track::columns).collect();
    let numeric = columns.usable.iter().filter(|&&column| layout[column].content == Content::Number);
    let numerals = [
        Vec::from_iter(used.iter().map(|&column| &cells[column])),
        numeric.map(|&column| &cells[column]).collect(),
    ];
    let oldest_first = rows.groups.iter().flat_map(|group| calendar.oldest_first(&group.rows));
    let mark = options.decimal.map_or_else(|| decimal::mark(&numerals, oldest_first, &origin), Ok)?;

    let mut reading = Reading { dataset: Dataset { column, ..Dataset::default() }, ..Reading::default() };
    for (index, name) in options.extra_columns.iter().enumerate() {
        let found = tracks.iter().filter_map(|track| track.extras[index]);
        reading.dataset.add_headers(name, found.map(|input| layout.title(input.column)));
        reading
            .lacking
            .entry(name.clone())
            .or_insert_with(|| columns.absent(name, "the inputs may use").in_file(file));
    }
    let choices = &mut reading.dataset.choices;
    choices.push(("format", origin.format.clone()));
    choices.extend(describe(&columns, &calendar, &tracks, symbols));
    choices.extend((mark == Mark::Comma).then(|| ("numbers", "with decimal commas".into())));
    choices.extend(
        header
            .others
            .iter()
            .map(|row| ("above", format!("line {}: {}", row.line, quoted(row.cells.join(" ").trim())))),
    );
    choices.extend(rows.outsiders.iter().map(|&row| {
        (
            "footer",
            format!("line {}: {}", origin.line(row), quoted(&sorter.beginning(row).unwrap_or_default())),
        )
    }));

    // The other columns go before the series come, which keeps the peak memory low.
    let titles = layout.columns().map(|column| layout.title(column)).collect();
    cells
        .iter_mut()
        .enumerate()
        .filter(|(column, _)| !used.contains(column))
        .for_each(|(_, cells)| *cells = Cells::default());
    let (has_dates, is_ordered) = (calendar.has_dates(), !calendar.columns.is_empty());
    let assembler = Assembler { cells, titles, origin: &origin, options, mark, has_dates, is_ordered };
    let size = height as usize * tracks.len();
    let assemble = |Group { symbol, rows, fault }: Group| {
        let timeline = std::sync::LazyLock::new(|| {
            fault.map_or_else(|| Timeline::new(&rows, &calendar, &origin, options), Err)
        });
        parallel::map(tracks.iter().collect(), size, |track| {
            let symbol = track.symbol.as_deref().or(symbol.as_deref()).unwrap_or(stem).to_owned();
            let series = options
                .wants(&symbol)
                .then(|| assembler.series(&symbol, timeline.as_ref().map_err(Clone::clone)?, track));
            (symbol, series)
        })
    };
    for (symbol, series) in parallel::map(rows.groups, size, assemble).into_iter().flatten() {
        match series {
            None => reading.passed_over.push(symbol),
            Some(Err(error)) => {
                reading.dataset.rejected.push(Rejected { symbol, error: error.in_file(file) })
            }
            Some(Ok((series, mut findings))) => {
                findings.extend(rows.second_table.map(|line| Finding::SecondTable { line }));
                reading.dataset.series.push(series);
                reading.dataset.findings.insert(symbol, findings);
            }
        }
    }
    Ok(reading)
}

/// The role of every column, as (topic, choice).
fn describe(
    columns: &Columns,
    calendar: &Calendar,
    tracks: &[Track],
    symbols: Option<usize>,
) -> Vec<(&'static str, String)> {
    let (layout, track) = (columns.layout, &tracks[0]);
    let dates = layout.titles(calendar.columns.iter().copied());
    let date = match calendar.is_counter {
        _ if dates.is_empty() => "none: the rows are taken in the file's order".to_owned(),
        true => format!("none: the rows are ordered by {dates}"),
        false => dates + &calendar.remark,
    };
    let values: BTreeSet<usize> = tracks.iter().map(|track| track.value).collect();
    let value = match (track.measure, track.range) {
        (Measure::RangeVolatility, Some(range)) => {
            format!("Parkinson volatility from {}", layout.titles(range.map(|bound| bound.column)))
        }
        _ if track.raw_close.is_some() => {
            layout.titles(values.iter().copied()) + ", with open, high and low adjusted to match"
        }
        _ => layout.titles(values.iter().copied()),
    };
    let mut choices = vec![("date", date), ("symbol", layout.titles(symbols)), ("value", value)];
    choices.retain(|(_, choice)| !choice.is_empty());
    let others =
        columns.usable.iter().filter(|column| !values.contains(column) && !layout[**column].label.is_empty());
    choices.extend(others.map(|&column| {
        let usual =
            layout[column].name.as_ref().and_then(|name| name.usual()).map(|usual| format!(", as {usual}"));
        ("other", quoted(&layout.title(column)) + &usual.unwrap_or_default())
    }));
    choices
}
