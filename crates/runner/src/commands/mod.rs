//! One file for each subcommand.

pub(crate) mod compare;
pub(crate) mod data;
pub(crate) mod explain;
pub(crate) mod init;
pub(crate) mod predict;
pub(crate) mod run;
pub(crate) mod verify;
