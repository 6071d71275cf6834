//! Finished bpcast results as an HTML report, figures and tables.
