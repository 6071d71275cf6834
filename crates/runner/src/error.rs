//! What went wrong, where, and what to do about it.

use std::{fmt, io, path::Path};

/// The result of anything in the runner that can fail.
pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Which exit code an error gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// A check failed, or no network survived.
    Check = 1,
    /// A file or a setting cannot be used.
    Input = 2,
    /// A [`Control`](crate::Control) stopped the work.
    Cancelled = 130,
}

/// A file, a line of one, or an argument.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub(crate) name: String,
    /// The line's text.
    pub(crate) quote: Option<String>,
}

impl Place {
    pub(crate) fn named(name: impl fmt::Display) -> Self {
        Self { name: name.to_string(), quote: None }
    }

    /// Bad input at this place.
    pub(crate) fn error(&self, cause: impl fmt::Display, help: impl fmt::Display) -> Error {
        Error { fault: Fault::Input, place: self.clone(), cause: cause.to_string(), help: help.to_string() }
    }
}

/// An error with its place, its cause and its fix.
#[derive(Clone, Debug)]
pub struct Error {
    /// Whether the input or a check is at fault.
    pub fault: Fault,
    place: Place,
    cause: String,
    help: String,
}

impl Error {
    pub(crate) fn input(place: impl fmt::Display, cause: impl fmt::Display, help: impl fmt::Display) -> Self {
        Place::named(place).error(cause, help)
    }

    pub(crate) fn check(place: impl fmt::Display, cause: impl fmt::Display, help: impl fmt::Display) -> Self {
        Self { fault: Fault::Check, ..Self::input(place, cause, help) }
    }

    pub(crate) fn cancelled() -> Self {
        let help = "start it again; with a results folder, finished work is kept";
        Self { fault: Fault::Cancelled, ..Self::input("bpcast", forecast::Error::Cancelled, help) }
    }

    pub(crate) fn unwritable(path: &Path, error: impl fmt::Display) -> Self {
        let help =
            "check the folder's permissions and free space, then run the same command: finished work is kept";
        Self::input(path.display(), format!("cannot be written: {error}"), help)
    }

    /// Also shows the setting that the cause conflicts with.
    pub(crate) fn because_of(mut self, Place { name, quote }: &Place) -> Self {
        self.place.quote =
            Some(quote.as_ref().map_or_else(|| name.clone(), |line| format!("{name}: {line}")));
        self
    }

    /// Adds another way out.
    pub(crate) fn or_else(self, help: impl fmt::Display) -> Self {
        Self { help: format!("{}; {help}", self.help), ..self }
    }

    pub(crate) fn place(&self) -> &str {
        &self.place.name
    }

    /// The cause alone. It names no folder, so it may go into results.
    pub(crate) fn cause(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.place.name, self.cause)?;
        if let Some(quote) = &self.place.quote {
            write!(formatter, "\n     | {quote}")?;
        }
        write!(formatter, "\n help: {}", self.help)
    }
}

impl std::error::Error for Error {}

impl From<market::ReadError> for Error {
    fn from(error: market::ReadError) -> Self {
        Self::input(error.place, error.cause, error.help)
    }
}

/// Names the file that a failed read or write was about.
pub(crate) trait AtPath<T> {
    fn reading(self, path: &Path) -> Result<T>;
    fn writing(self, path: &Path) -> Result<T>;
}

impl<T> AtPath<T> for io::Result<T> {
    fn reading(self, path: &Path) -> Result<T> {
        self.map_err(|error| {
            Error::input(path.display(), format!("cannot be read: {error}"), "check the path")
        })
    }

    fn writing(self, path: &Path) -> Result<T> {
        self.map_err(|error| Error::unwritable(path, error))
    }
}
