//! What the report says, a file for each section. A figure or table is one function, listed in the
//! `section` of its file; its place on the page and its files follow from that.

mod data;
mod errors;
mod forecast;
mod groups;
mod heat;
mod learning;
mod levels;
pub(crate) mod methods;
mod search;
mod significance;
mod subject;
pub(crate) mod symbols;

use words::{Language, say};

use self::subject::Subject;
use crate::Study;
use crate::block::{Block, Section};

/// The sections about the symbol at this place, in the order of the page.
pub(crate) fn of_symbol(study: &Study, at: usize) -> Vec<Section<'_>> {
    let subject =
        Subject { study, detail: &study.details[at], row: &study.symbols[at], language: study.language };
    let sections = [
        data::section,
        search::section,
        learning::section,
        forecast::section,
        groups::section,
        errors::section,
        significance::section,
    ];
    sections
        .into_iter()
        .map(|section| section(subject))
        .chain([diagnoses(&study.notes[at], study.language)])
        .filter(|section| !section.blocks.is_empty())
        .collect()
}

fn diagnoses(notes: &[String], language: Language) -> Section<'_> {
    let block = match notes {
        [] => Block::Paragraph(say!(
            language,
            "The checks found nothing to point out.",
            "各项检查均未发现问题。"
        )),
        _ => Block::List(notes.to_vec()),
    };
    Section::new(say!(language, "Diagnoses", "诊断"), [Some(block)])
}
