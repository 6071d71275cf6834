//! Results to standard output, everything else to standard error.

use std::{
    cell::RefCell,
    fmt::Display,
    io::{self, BufWriter, ErrorKind, Write},
    path::Path,
    sync::mpsc::Sender,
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
    LISTENER.with_borrow(|listener| match listener {
        Some(listener) => _ = listener.send(harmless(text)),
        None => _ = writeln!(io::stderr(), "{}", harmless(text)),
    });
}

thread_local!(static LISTENER: RefCell<Option<Sender<String>>> = const { RefCell::new(None) });

/// While it lives, what this thread would [`say`] goes to a listener instead.
pub(crate) struct Diversion(Option<Sender<String>>);

impl Diversion {
    pub(crate) fn to(listener: Sender<String>) -> Self {
        Self(LISTENER.replace(Some(listener)))
    }
}

impl Drop for Diversion {
    fn drop(&mut self) {
        LISTENER.set(self.0.take());
    }
}

/// Text from a user's file must not steer the terminal.
fn harmless(text: impl Display) -> String {
    text.to_string()
        .trim_end()
        .replace(|letter: char| letter.is_control() && !"\n\t".contains(letter), "\u{fffd}")
}
