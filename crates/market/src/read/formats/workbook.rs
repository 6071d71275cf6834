//! Spreadsheets, through calamine.

use std::error::Error;
use std::io::{Cursor, Read};

use calamine::{Data, DataType as _, ExcelDateTime, ExcelDateTimeType};
use calamine::{Reader, Sheet, SheetVisible, Sheets, XlsxError};
use chrono::{Datelike, NaiveDate, NaiveTime};
use polars::prelude::{DataType, TimeUnit};

use super::grid::{Grid, Head, schema};
use super::xls;
use crate::read::error::{ReadError, Result, SHEET, catching, listed, refusal};
use crate::read::notation::{Cell, DAY, DateStyle, micros, moment};
use crate::read::options::ReadOptions;
use crate::read::table::{MOST_COLUMNS, Table, TextRow};

/// A workbook is compressed, so the size of its file does not bound its contents.
const MOST_CELLS: usize = 30_000_000;
const LAST_OF_1899: i64 = -25_568 * DAY;

/// A cell's row and column from 0, and its value.
type Placed = ((u32, u32), Data);

/// The sheet asked for, or else the first visible one that holds a table, as opposed to a few notes.
pub(super) fn open(bytes: &[u8], options: &ReadOptions) -> Result<Table> {
    let vetted = bytes.starts_with(xls::SIGNATURE).then(|| catching(|| xls::vetted(bytes)));
    let (vetted, formats) = vetted.transpose().map_err(unreadable)?.unzip();
    let file = Cursor::new(vetted.as_deref().unwrap_or(bytes));
    let mut workbook = catching(|| Ok(calamine::open_workbook_auto_from_rs(file)?)).map_err(unreadable)?;
    let all = listed(workbook.sheet_names());
    let is_like_excel = vetted.is_some() || part(bytes, "xl/workbook.xml").contains("appName=\"xl\"");
    let absent = refusal!("there is no such sheet, or none to be seen", "set {SHEET} to one of {all}");
    let (mut best, style) = ((None, Err(absent)), DateStyle::new(options)?);
    for name in candidates(workbook.sheets_metadata(), options.sheet.as_deref()) {
        let cells = catching(|| load(&mut workbook, &name, is_like_excel)).map_err(unreadable)?;
        let table = table(&cells, &style, is_like_excel).map(|table| (table, name));
        let rows = Some(table.as_ref().map_or(0, |(table, _)| table.frame.height()));
        best = if rows > best.0 { (rows, table) } else { best };
        if rows >= Some(10) {
            break;
        }
    }
    let (mut table, name) = best.1?;
    table.origin.format = format!("workbook, sheet {name:?} of {all}");
    // calamine does not tell which cells have which format, but 000000 serves only for codes.
    let styles = || part(bytes, "xl/styles.xml").split("formatCode=\"").map(String::from).collect();
    let zeros =
        |code: &String| code.split('"').next().filter(|code| code.trim_matches('0').is_empty()).map(str::len);
    table.origin.code_digits =
        formats.unwrap_or_else(styles).iter().filter_map(zeros).max().unwrap_or(0).min(20);
    Ok(table)
}

fn candidates(sheets: &[Sheet], wanted: Option<&str>) -> Vec<String> {
    let visible = sheets.iter().filter(|sheet| sheet.visible == SheetVisible::Visible);
    let Some(wanted) = wanted.map(str::trim) else { return visible.map(|it| it.name.clone()).collect() };
    let by_name = sheets.iter().find(|sheet| sheet.name.trim().eq_ignore_ascii_case(wanted));
    let by_number = || sheets.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
    Vec::from_iter(by_name.or_else(by_number).map(|sheet| sheet.name.clone()))
}

fn unreadable(cause: String) -> ReadError {
    refusal!("cannot read this as a workbook: {cause}", "unzip it, or save it as xlsx without a password")
}

/// The start of one of an xlsx file's parts, or nothing.
fn part(bytes: &[u8], name: &str) -> String {
    let (mut text, file) = (Vec::new(), Cursor::new(bytes));
    let _ =
        catching(|| Ok(zip::ZipArchive::new(file)?.by_name(name)?.take(1 << 20).read_to_end(&mut text)?));
    String::from_utf8_lossy(&text).into()
}

/// In order, and only the cells that are not empty: one far corner must not cost a whole grid.
fn load(
    workbook: &mut Sheets<Cursor<&[u8]>>,
    name: &str,
    is_like_excel: bool,
) -> Result<Vec<Placed>, Box<dyn Error>> {
    let mut cells = Vec::new();
    let add = |cells: &mut Vec<Placed>, place: (u32, u32), data: Data| {
        cells.extend((data != Data::Empty && place.1 as usize <= MOST_COLUMNS).then_some((place, data)));
        (cells.len() <= MOST_CELLS).then_some(()).ok_or("it has more cells than the limit")
    };
    let merged = if let Sheets::Xlsx(xlsx) = workbook {
        let mut reader = match xlsx.worksheet_cells_reader(name) {
            Err(XlsxError::NotAWorksheet(_)) => return Ok(Vec::new()),
            reader => reader?,
        };
        // An error that is newer than calamine, such as #SPILL!, is as missing as the others.
        let all = std::iter::from_fn(move || reader.next_cell().transpose());
        for cell in all.filter(|cell| !matches!(cell, Err(XlsxError::CellError(_)))) {
            let cell = cell?;
            add(&mut cells, cell.get_position(), cell.get_value().clone().into())?;
        }
        xlsx.merge_cells_by_sheet_name(name)?
    } else {
        let range = workbook.worksheet_range(name)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, data) in range.used_cells() {
            add(&mut cells, (top + row as u32, left + column as u32), data.clone())?;
        }
        if let Sheets::Xls(xls) = workbook { xls.merge_cells_by_sheet_name(name)? } else { Vec::new() }
    };
    // Excel has no days before 1900. Its imitators count them back from 31 December, and others from the
    // 30th.
    for (_, data) in cells.iter_mut().filter(|_| !is_like_excel) {
        if let Some(days @ ..0.0) = data.get_datetime().map(|moment| moment.as_f64()) {
            *data = Data::DateTime(ExcelDateTime::new(days - 1.0, ExcelDateTimeType::DateTime, false));
        }
    }
    // A merged cell holds for each of its rows.
    cells.sort_by_key(|cell| cell.0);
    let (written, bottom) = (cells.len(), cells.last().map_or(0, |cell| cell.0.0));
    for region in merged {
        let Ok(top) = cells[..written].binary_search_by_key(&region.start, |cell| cell.0) else { continue };
        let (data, below) = (cells[top].1.clone(), (region.start.0..=region.end.0.min(bottom)).skip(1));
        below.into_iter().try_for_each(|row| add(&mut cells, (row, region.start.1), data.clone()))?;
    }
    cells.sort_by_key(|cell| cell.0);
    Ok(cells)
}

fn cell(row: &[Placed], column: usize) -> Cell<'_> {
    let Ok(at) = row.binary_search_by_key(&column, |cell| cell.0.1 as usize) else { return Cell::Empty };
    match &row[at].1 {
        Data::Int(integer) => Cell::Number(*integer as f64),
        Data::Float(number) if !number.is_nan() => Cell::Number(*number),
        Data::String(text) | Data::DateTimeIso(text) => Cell::of_text(text),
        Data::Bool(flag) => Cell::Text(if *flag { "true" } else { "false" }),
        // As OpenDocument writes a time: PT09H30M00S.
        Data::DurationIso(text) => NaiveTime::parse_from_str(text, "PT%HH%MM%S%.fS")
            .map_or(Cell::of_text(text), |time| Cell::Time(micros(NaiveDate::default().and_time(time)))),
        Data::DateTime(moment) => dated(moment).unwrap_or(Cell::Number(moment.as_f64())),
        _ => Cell::Empty,
    }
}

fn dated(moment: &ExcelDateTime) -> Option<Cell<'static>> {
    let since = |days: f64| (days * 86_400_000.0).round() as i64 * 1000;
    match moment.as_f64() {
        days @ -7e5..0.0 => Some(Cell::of_moment(LAST_OF_1899 + since(days), None)),
        days @ 0.0..1.0 => Some(Cell::Time(since(days))),
        1.0..2.9e6 => {
            let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
            let day = NaiveDate::from_ymd_opt(year.into(), month.into(), day.into())?;
            let moment = day.and_hms_milli_opt(hour.into(), minute.into(), second.into(), milli.into())?;
            Some(Cell::of_moment(micros(moment), None))
        }
        _ => None,
    }
}

/// Each column takes the type of most of its cells that are not text.
fn table(cells: &[Placed], style: &DateStyle, is_like_excel: bool) -> Result<Table> {
    let rows =
        Vec::from_iter(cells.chunk_by(|a, b| a.0.0 == b.0.0).map(|row| (row[0].0.0.saturating_add(1), row)));
    // With all rows equally wide, a short header is not taken for one that lacks its first name.
    let width = rows.iter().take(1000).map(|(_, row)| row[row.len() - 1].0.1 as usize + 1).max().unwrap_or(0);
    if rows.len() * width > MOST_CELLS {
        return Err(unreadable("it has more cells than the limit".into()));
    }
    let texts = |row| (0..width).map(|column| cell(row, column).text().into_owned()).collect();
    let head = Head::new(rows.iter().map(|&(line, row)| TextRow { line, cells: texts(row) }), style)?;
    let body = &rows[rows.partition_point(|(line, _)| *line < head.body[0].line)..];
    let schema = schema((0..width).map(|column| {
        let count =
            |test: fn(&Cell) -> bool| body.iter().map(|(_, row)| cell(row, column)).filter(test).count();
        let times = (count(|cell| matches!(cell, Cell::Time(_))), DataType::Time);
        let moments = count(|cell| matches!(cell, Cell::Moment(_)));
        let moments = (moments, DataType::Datetime(TimeUnit::Microseconds, None));
        let numbers = (count(|cell| matches!(cell, Cell::Number(_))), DataType::Float64);
        [times, moments, numbers]
            .into_iter()
            .fold((0, DataType::String), |a, b| if b.0 > a.0 { b } else { a })
            .1
    }));
    let mut grid = Grid::new(&schema);
    // Among dates, day 0 is the last of 1899. But Excel's imitators also write it for the first of 1900.
    let ends_month = |cell| matches!(cell, Cell::Moment(stamp) if moment(stamp.local + DAY).day() == 1);
    let day_zero =
        |column| LAST_OF_1899 + DAY * i64::from(is_like_excel && !ends_month(cell(body[0].1, column)));
    for &(line, row) in body {
        grid.push(line, |column, dtype| match cell(row, column) {
            Cell::Time(time) if dtype.is_datetime() => Cell::of_moment(day_zero(column) + time, None),
            cell => cell,
        });
    }
    Ok(Table { header: head.header, ..grid.finish()? })
}
