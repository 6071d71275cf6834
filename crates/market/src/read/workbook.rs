//! Spreadsheets, through calamine.

use std::error::Error;
use std::io::Cursor;

use calamine::{Data, Reader, Sheets};

use super::dates::DateStyle;
use super::error::{ReadError, Result, listed, quoted, setting};
use super::layout::Layout;
use super::table::{Field, HeadRow, MOST_COLUMNS, Row, Table, Visit, Width, head_of, trimmed};
use super::{ReadOptions, xls};

/// A workbook is compressed, so the size of its file does not bound its contents.
const MOST_CELLS: usize = 30_000_000;

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

pub(super) struct Sheet {
    description: String,
    /// By row, and only those that are not empty: one far corner must not cost a whole grid.
    cells: Vec<Placed>,
    head: Vec<HeadRow>,
}

struct Placed {
    line: u32,
    column: usize,
    value: Value,
}

enum Value {
    Number(f64),
    Text(Box<str>),
}

/// The sheet asked for, or else the first that holds a table, as opposed to a few notes.
pub(super) fn open(bytes: &[u8], options: &ReadOptions) -> Result<Sheet> {
    let vetted = bytes.starts_with(xls::SIGNATURE).then(|| guarded(|| xls::vetted(bytes))).transpose()?;
    let bytes = vetted.as_deref().unwrap_or(bytes);
    let mut workbook = guarded(|| Ok(calamine::open_workbook_auto_from_rs(Cursor::new(bytes))?))?;
    let names = workbook.sheet_names();
    let unknown = |cause: String| {
        ReadError::new(cause, format!("set {} to one of {}", setting("sheet"), listed(&names)))
    };
    if let Some(wanted) = &options.sheet {
        let by_name = names.iter().find(|name| name.trim().eq_ignore_ascii_case(wanted.trim()));
        let by_number = || names.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
        let name =
            by_name.or_else(by_number).ok_or_else(|| unknown(format!("there is no sheet {wanted:?}")))?;
        return Sheet::load(&mut workbook, name, &names);
    }
    let style = DateStyle::new(options)?;
    let mut longest: Option<(usize, Sheet)> = None;
    for name in &names {
        let sheet = Sheet::load(&mut workbook, name, &names)?;
        let rows = Layout::find(&sheet.head, &style, options).map_or(0, |layout| layout.body.len());
        if rows >= 10 {
            return Ok(sheet);
        }
        if longest.as_ref().is_none_or(|(most, _)| rows > *most) {
            longest = Some((rows, sheet));
        }
    }
    longest.map(|(_, sheet)| sheet).ok_or_else(|| unknown("the workbook has no sheets".into()))
}

/// calamine panics on some damaged files.
fn guarded<T>(read: impl FnOnce() -> Result<T, Box<dyn Error>>) -> Result<T> {
    super::error::catching(read).map_err(|cause| {
        let help =
            "open it in a spreadsheet and save it as xlsx or CSV, without a password; unpack a zip archive";
        ReadError::new(format!("cannot read this as a workbook: {cause}"), help)
    })
}

impl Sheet {
    fn load(workbook: &mut Workbook, name: &str, all: &[String]) -> Result<Self> {
        let mut cells = guarded(|| load_cells(workbook, name))?;
        cells.sort_by_key(|cell| cell.line);
        let head = head_of(cells.chunk_by(|a, b| a.line == b.line).map(|row| {
            let mut texts = vec![String::new(); row.iter().map(|cell| cell.column + 1).max().unwrap_or(0)];
            row.iter().for_each(|cell| texts[cell.column] = cell.field().text().into_owned());
            HeadRow { line: row[0].line, cells: texts }
        }))?;
        let mut description = format!("workbook, sheet {}", quoted(name));
        if all.len() > 1 {
            description += &format!(" of {}; {} picks another", listed(all), setting("sheet"));
        }
        Ok(Self { description, cells, head })
    }
}

fn load_cells(workbook: &mut Workbook, name: &str) -> Result<Vec<Placed>, Box<dyn Error>> {
    let mut cells = Vec::new();
    let mut add = |row: u32, column: usize, data: &Data| {
        let value = Value::of(data).filter(|_| column <= MOST_COLUMNS);
        cells.extend(value.map(|value| Placed { line: row.saturating_add(1), column, value }));
        if cells.len() > MOST_CELLS {
            Err(format!("it has over {MOST_CELLS} cells, the limit"))
        } else {
            Ok(())
        }
    };
    if let Sheets::Xlsx(xlsx) = workbook {
        let mut reader = match xlsx.worksheet_cells_reader(name) {
            Err(calamine::XlsxError::NotAWorksheet(_)) => return Ok(Vec::new()),
            reader => reader?,
        };
        while let Some(cell) = reader.next_cell()? {
            let (row, column) = cell.get_position();
            add(row, column as usize, &cell.get_value().clone().into())?;
        }
    } else {
        let range = workbook.worksheet_range(name)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, data) in range.used_cells() {
            add(top + row as u32, left as usize + column, data)?;
        }
    }
    Ok(cells)
}

impl Value {
    fn of(data: &Data) -> Option<Self> {
        let text = match data {
            Data::Int(integer) => return Some(Self::Number(*integer as f64)),
            Data::Float(number) => return Some(Self::Number(*number)),
            Data::DateTime(moment) if !(0.0..3e6).contains(&moment.as_f64()) => moment.as_f64().to_string(),
            Data::DateTime(moment) => {
                let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
                let date = format!("{year}-{month:02}-{day:02}");
                let time = format!("{hour:02}:{minute:02}:{second:02}.{milli:03}");
                match moment.as_f64() {
                    ..1.0 => time,
                    days if days.fract() == 0.0 => date,
                    _ => format!("{date} {time}"),
                }
            }
            _ => data.to_string(),
        };
        Some(trimmed(&text)).filter(|text| !text.is_empty()).map(|text| Self::Text(text.into()))
    }
}

impl Placed {
    fn field(&self) -> Field<'_> {
        match &self.value {
            Value::Number(number) => Field::Number(*number),
            Value::Text(text) => Field::Text(text),
        }
    }
}

impl Table for Sheet {
    fn head(&self) -> &[HeadRow] {
        &self.head
    }

    fn describe(&self) -> String {
        self.description.clone()
    }

    fn scan(&self, first_line: u32, columns: &[usize], visit: &mut Visit) -> Result<()> {
        let mut cells = vec![Field::EMPTY; columns[columns.len() - 1] + 1];
        for row in self.cells.chunk_by(|a, b| a.line == b.line).filter(|row| row[0].line >= first_line) {
            cells.fill(Field::EMPTY);
            for cell in row.iter().filter(|cell| columns.binary_search(&cell.column).is_ok()) {
                cells[cell.column] = cell.field();
            }
            if visit(&Row { line: row[0].line, width: Width::default(), cells: &cells }).is_break() {
                break;
            }
        }
        Ok(())
    }
}
