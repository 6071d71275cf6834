//! Spreadsheets, through calamine.

use std::error::Error;
use std::io::{Cursor, Read};

use calamine::{Data, Dimensions, Reader, SheetVisible, Sheets, XlsxError};
use chrono::NaiveDate;
use polars::prelude::{DataType, TimeUnit};

use super::grid::{Grid, Head, schema};
use super::xls;
use crate::read::cell::Cell;
use crate::read::dates::DateStyle;
use crate::read::error::{Result, SHEET, catching, listed, quoted, refusal};
use crate::read::options::ReadOptions;
use crate::read::table::{MOST_COLUMNS, Table, TextRow};
use crate::read::time::{DAY, SECOND, Stamp, micros};

/// A workbook is compressed, so the size of its file does not bound its contents.
const MOST_CELLS: usize = 30_000_000;

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

/// A cell's row and column from 0, and its value.
type Placed = ((u32, u32), Data);

/// The sheet asked for, or else the first visible one that holds a table, as opposed to a few notes.
pub(super) fn open(bytes: &[u8], options: &ReadOptions) -> Result<Table> {
    let (vetted, formats) =
        bytes.starts_with(xls::SIGNATURE).then(|| guarded(|| xls::vetted(bytes))).transpose()?.unzip();
    let mut workbook = guarded(|| {
        Ok(calamine::open_workbook_auto_from_rs(Cursor::new(vetted.as_deref().unwrap_or(bytes)))?)
    })?;
    let (sheets, all) = (workbook.sheets_metadata().to_vec(), listed(workbook.sheet_names()));
    let is_wanted = |name: &str| {
        options.sheet.as_ref().is_some_and(|wanted| name.trim().eq_ignore_ascii_case(wanted.trim()))
    };
    let by_number = || sheets.get(options.sheet.as_ref()?.parse::<usize>().ok()?.checked_sub(1)?);
    let wanted = sheets.iter().find(|sheet| is_wanted(&sheet.name)).or_else(by_number);
    let visible =
        sheets.iter().filter(|sheet| options.sheet.is_none() && sheet.visible == SheetVisible::Visible);
    // Excel has no days before 1900. Its imitators count them back from 31 December, and others from the 30th.
    let is_like_excel = vetted.is_some() || part(bytes, "xl/workbook.xml").contains("appName=\"xl\"");
    let day_zero = if is_like_excel { -25_568 } else { -25_569 };
    let style = DateStyle::new(options)?;
    let height = |table: &Result<Table>| table.as_ref().map_or(0, |table| table.frame.height());
    let mut longest: Option<(Result<Table>, &str)> = None;
    for sheet in wanted.into_iter().chain(visible) {
        let table = table(&guarded(|| load(&mut workbook, &sheet.name))?, day_zero, &style);
        if longest.as_ref().is_none_or(|(longest, _)| height(&table) > height(longest)) {
            longest = Some((table, &sheet.name));
        }
        if longest.as_ref().is_some_and(|(longest, _)| height(longest) >= 10) {
            break;
        }
    }
    let wanted = options.sheet.as_deref().map_or("to be seen".into(), quoted);
    let (table, name) =
        longest.ok_or_else(|| refusal!("there is no sheet {wanted}", "set {SHEET} to one of {all}"))?;
    let (mut table, others) = (table?, format!(" of {all}; {SHEET} picks another"));
    table.origin.format =
        format!("workbook, sheet {}{}", quoted(name), if sheets.len() > 1 { &others } else { "" });
    // calamine does not tell which cells have which format, but 000000 serves only for codes.
    let formats = formats
        .unwrap_or_else(|| part(bytes, "xl/styles.xml").split("formatCode=\"").map(String::from).collect());
    let codes = formats
        .iter()
        .filter_map(|code| code.split('"').next())
        .filter(|code| code.bytes().all(|byte| byte == b'0'));
    table.origin.code_digits = codes.map(str::len).max().unwrap_or(0).min(20);
    Ok(table)
}

fn guarded<T>(read: impl FnOnce() -> Result<T, Box<dyn Error>>) -> Result<T> {
    catching(read).map_err(|cause| {
        refusal!(
            "cannot read this as a workbook: {cause}",
            "save it as xlsx or CSV, without a password; unpack a zip archive"
        )
    })
}

/// The start of one of an xlsx file's parts, or nothing.
fn part(bytes: &[u8], name: &str) -> String {
    let mut text = Vec::new();
    let _ = catching(|| {
        Ok(zip::ZipArchive::new(Cursor::new(bytes))?.by_name(name)?.take(1 << 20).read_to_end(&mut text)?)
    });
    String::from_utf8_lossy(&text).into()
}

/// In order, and only the cells that are not empty: one far corner must not cost a whole grid.
fn load(workbook: &mut Workbook, name: &str) -> Result<Vec<Placed>, Box<dyn Error>> {
    let mut cells = Vec::new();
    let add = |cells: &mut Vec<Placed>, place: (u32, u32), data: Data| {
        cells.extend((data != Data::Empty && place.1 as usize <= MOST_COLUMNS).then_some((place, data)));
        if cells.len() > MOST_CELLS {
            Err(format!("it has over {MOST_CELLS} cells, the limit"))
        } else {
            Ok(())
        }
    };
    let merged = if let Sheets::Xlsx(xlsx) = workbook {
        let mut reader = match xlsx.worksheet_cells_reader(name) {
            Err(XlsxError::NotAWorksheet(_)) => return Ok(Vec::new()),
            reader => reader?,
        };
        loop {
            match reader.next_cell() {
                Ok(Some(cell)) => add(&mut cells, cell.get_position(), cell.get_value().clone().into())?,
                Ok(None) => break,
                // An error that is newer than calamine, such as #SPILL!, is as missing as the others.
                Err(XlsxError::CellError(_)) => {}
                Err(error) => return Err(error.into()),
            }
        }
        drop(reader);
        xlsx.merge_cells_by_sheet_name(name)?
    } else {
        let range = workbook.worksheet_range(name)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, data) in range.used_cells() {
            add(&mut cells, (top + row as u32, left + column as u32), data.clone())?;
        }
        if let Sheets::Xls(xls) = workbook { xls.merge_cells_by_sheet_name(name)? } else { Vec::new() }
    };
    cells.sort_by_key(|cell| cell.0);
    // A merged cell holds for each of its rows.
    let (written, bottom) = (cells.len(), cells.last().map_or(0, |cell| cell.0.0));
    for Dimensions { start, end } in merged {
        if let Ok(top) = cells[..written].binary_search_by_key(&start, |cell| cell.0) {
            let data = cells[top].1.clone();
            (start.0..=end.0.min(bottom))
                .skip(1)
                .try_for_each(|row| add(&mut cells, (row, start.1), data.clone()))?;
        }
    }
    cells.sort_by_key(|cell| cell.0);
    Ok(cells)
}

/// `day_zero` counts from 1970.
fn cell(data: &Data, day_zero: i64) -> Cell<'_> {
    match data {
        Data::Int(integer) => Cell::Number(*integer as f64),
        Data::Float(number) if !number.is_nan() => Cell::Number(*number),
        Data::String(text) | Data::DateTimeIso(text) => Cell::of_text(text),
        // As OpenDocument writes a time: PT09H30M00S.
        Data::DurationIso(text) => chrono::NaiveTime::parse_from_str(text, "PT%HH%MM%S%.fS")
            .map_or(Cell::of_text(text), |time| Cell::Time(micros(NaiveDate::default().and_time(time)))),
        Data::Bool(flag) => Cell::Text(if *flag { "true" } else { "false" }),
        Data::DateTime(moment) => {
            let time = |days: f64| (days * 86_400_000.0).round() as i64 * (SECOND / 1000);
            match moment.as_f64() {
                days @ -7e5..0.0 => Cell::Moment(Stamp::at(day_zero * DAY + time(days))),
                days @ 0.0..1.0 => Cell::Time(time(days)),
                days @ 1.0..2.9e6 => {
                    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
                    let day = NaiveDate::from_ymd_opt(year.into(), month.into(), day.into());
                    let seconds = 3600 * i64::from(hour) + 60 * i64::from(minute) + i64::from(second);
                    let time = seconds * SECOND + 1000 * i64::from(milli);
                    day.map_or(Cell::Number(days), |day| Cell::Moment(Stamp::at(micros(day) + time)))
                }
                _ => Cell::Text("<a date out of range>"),
            }
        }
        _ => Cell::Empty,
    }
}

/// Each column takes the type of most of its cells that are not text.
fn table(cells: &[Placed], day_zero: i64, style: &DateStyle) -> Result<Table> {
    let width = |row: &[Placed]| row[row.len() - 1].0.1 as usize + 1;
    let rows = || cells.chunk_by(|a, b| a.0.0 == b.0.0).map(|row| (row[0].0.0.saturating_add(1), row));
    let at = |row, column: usize| {
        let row: &[Placed] = row;
        row.binary_search_by_key(&(column as u32), |cell| cell.0.1)
            .map_or(Cell::Empty, |at| cell(&row[at].1, day_zero))
    };
    // With all rows equally wide, a short header is not taken for one that lacks its first name.
    let width = rows().take(1000).map(|(_, row)| width(row)).max().unwrap_or(0);
    let texts = |row| (0..width).map(|column| at(row, column).text().into_owned()).collect();
    let head = Head::new(rows().map(|(line, row)| TextRow { line, cells: texts(row) }), style)?;
    let body = || rows().skip_while(|(line, _)| *line < head.body[0].line);
    if body().count() * width > MOST_CELLS {
        return Err(refusal!("the sheet has over {MOST_CELLS} cells, the limit", "save it as CSV"));
    }
    let types = [
        DataType::String,
        DataType::Time,
        DataType::Datetime(TimeUnit::Microseconds, None),
        DataType::Float64,
    ];
    let mut counts = vec![[1, 0, 0, 0]; width];
    for ((_, column), data) in body().flat_map(|(_, row)| row).filter(|cell| (cell.0.1 as usize) < width) {
        match cell(data, day_zero) {
            Cell::Time(_) => counts[*column as usize][1] += 1,
            Cell::Moment(_) => counts[*column as usize][2] += 1,
            Cell::Number(_) => counts[*column as usize][3] += 1,
            Cell::Empty | Cell::Text(_) => {}
        }
    }
    let most = |counts: &[usize; 4]| types[(0..4).max_by_key(|&kind| counts[kind]).unwrap_or(0)].clone();
    let schema = schema(counts.iter().map(most));
    let mut grid = Grid::new(&schema);
    body().for_each(|(line, row)| grid.push(line, |column, _| at(row, column)));
    Ok(Table { header: head.header, ..grid.finish()? })
}
