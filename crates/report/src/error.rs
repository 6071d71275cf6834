//! What can go wrong in making a report.

/// Why a report could not be made.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A PNG needs a character that no installed font has.
    #[error(
        "cannot draw the PNG figures: no installed font has {0:?}; install one that does (on Debian or Ubuntu, \
         fonts-liberation, and fonts-noto-cjk for Chinese), or set report.png = false"
    )]
    NoFont(char),
    /// plotters or the PNG encoder failed.
    #[error("cannot draw a figure: {0}")]
    Drawing(String),
    /// The CSV writer failed.
    #[error("cannot write a table: {0}")]
    Table(#[from] csv::Error),
    /// The page's template failed.
    #[error("cannot write the page: {0}")]
    Page(#[from] askama::Error),
}
