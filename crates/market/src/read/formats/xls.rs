//! Makes an `.xls` file safe to hand to calamine, which trusts its sizes and links. A damaged one
//! could make it loop for ever or ask for terabytes, and neither can be caught.

use std::collections::BTreeSet;
use std::error::Error;
use std::io::{Cursor, Read, Write};

use cfb::{CompoundFile, Version};

pub(super) const SIGNATURE: &[u8] = b"\xD0\xCF\x11\xE0";

// Record types of [MS-XLS].
const SHEET: u16 = 0x0085;
const DIMENSIONS: u16 = 0x0200;
const FORMAT: u16 = 0x041E;
const CELLS: [u16; 8] = [0x0006, 0x00BD, 0x00D6, 0x00FD, 0x0203, 0x0204, 0x0205, 0x027E];
const COLUMNS: u16 = 256;

/// The workbook's records, checked, in a container of our own making; and its formats of numbers.
pub(super) fn vetted(file: &[u8]) -> Result<(Vec<u8>, Vec<String>), Box<dyn Error>> {
    // Some writers leave the last sector short.
    let mut padded = file.to_vec();
    padded.resize(file.len().next_multiple_of(512), 0);
    let mut container = CompoundFile::open(Cursor::new(padded))?;
    let name = ["Workbook", "Book"].into_iter().find(|name| container.is_stream(name));
    let mut records = Vec::new();
    let stream = container.open_stream(name.ok_or("it holds no workbook, or has a password")?)?;
    stream.take(file.len() as u64).read_to_end(&mut records)?;
    let formats = vet(&mut records)?;
    let mut fresh = CompoundFile::create_with_version(Version::V3, Cursor::new(Vec::new()))?;
    let mut stream = fresh.create_stream("Workbook")?;
    stream.write_all(&records).and_then(|()| stream.flush())?;
    drop(stream);
    Ok((fresh.into_inner().into_inner(), formats))
}

/// A record is its type, its length and its body.
fn vet(records: &mut [u8]) -> Result<Vec<String>, &'static str> {
    let word = |bytes: &[u8], at: usize| bytes.get(at..)?.first_chunk().copied().map(u16::from_le_bytes);
    let (mut starts, mut sheets, mut start) = (BTreeSet::new(), BTreeSet::new(), 0);
    let mut formats = Vec::new();
    while let (Some(kind), Some(length)) = (word(records, start), word(records, start + 2)) {
        let end = start + 4 + usize::from(length);
        let Some(body) = records.get_mut(start + 4..end) else { break };
        match kind {
            SHEET => sheets.extend(body.first_chunk().map(|offset| u32::from_le_bytes(*offset) as usize)),
            FORMAT => {
                formats.extend(body.get(5..).map(|code| String::from_utf8_lossy(code).replace('\0', "")))
            }
            // It only sizes an allocation.
            DIMENSIONS => body.fill(0),
            _ if CELLS.contains(&kind) && word(body, 2) >= Some(COLUMNS) => return Err("it is damaged"),
            _ => {}
        }
        starts.insert(start);
        start = end;
    }
    // A sheet that started inside a record would be read as records that were never checked.
    if sheets.is_subset(&starts) { Ok(formats) } else { Err("it is damaged") }
}
