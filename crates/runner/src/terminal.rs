//! Results to standard output, everything else to standard error.

use std::{
    fmt::Display,
    io::{self, BufWriter, ErrorKind, Write},
    path::Path,
};

use crate::error::{AtPath, Result};

/// Writes results. A reader that has seen enough, such as `head`, is no error.
pub(crate) fn write_results(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.writing(Path::new("standard output")),
    }
}

/// Prints results meant for a person.
pub(crate) fn print(text: impl Display) -> Result<()> {
    write_results(|out| writeln!(out, "{}", harmless(text)))
}

/// Prints progress or a warning. With standard error closed there is nobody left to tell.
pub(crate) fn say(text: impl Display) {
    _ = writeln!(io::stderr(), "{}", harmless(text));
}

/// Text from a user's file must not steer the terminal.
fn harmless(text: impl Display) -> String {
    text.to_string()
        .trim_end()
        .replace(|letter: char| letter.is_control() && !"\n\t".contains(letter), "\u{fffd}")
}
