//! The real binary, driven as a user drives it.

mod bad_input;
mod calibration;
mod cluster;
mod command_line;
mod docs;
mod folder;
mod harness;
mod interruption;
mod look_ahead;
mod main_job;
mod method;
mod panels;
mod predict;
mod released;
mod rivals;
mod same_bytes;
mod teaching;
mod thesis;
mod verdict;
mod verify;
