//! What the report says, a file for each section. A figure or table is one function, listed in the
//! `section` of its file; its place on the page and its files follow from that.

mod anatomy;
pub(crate) mod comparison;
mod data;
mod errors;
mod fit;
mod forecast;
mod groups;
mod heat;
mod learning;
mod levels;
pub(crate) mod methods;
mod search;
mod significance;
mod starts;
mod statistics;
mod subject;
pub(crate) mod symbols;
pub(crate) mod trading;

use words::{Language, say};

use self::subject::Subject;
use crate::Study;
use crate::block::{Block, Section};

/// The sections about the symbol at this place, in the order of the page.
pub(crate) fn of_symbol(study: &Study, at: usize) -> Vec<Section<'_>> {
    let subject = Subject::new(study, at);
    // A pool's symbols share their networks, so the search and the training are shown once.
    let (is_own, is_tested) = (at == 0 || !study.design.spec().pooled, subject.row.assessment.origins > 0);
    type Write = fn(Subject) -> Section;
    let sections: [(bool, Write); _] = [
        (true, data::section),
        (is_own, search::section),
        (is_own, learning::section),
        (true, forecast::section),
        (is_tested && comparison::is_wanted(subject), comparison::section),
        (is_tested, groups::section),
        (is_tested, errors::section),
        (is_tested, significance::section),
    ];
    sections
        .into_iter()
        .filter_map(|(applies, section)| applies.then_some(section))
        .map(|section| section(subject))
        .chain([diagnoses(&study.notes[at], study.language)])
        .filter(|section| !section.blocks.is_empty())
        .collect()
}

/// What only a thesis needs of that symbol.
pub(crate) fn appendix(study: &Study, at: usize) -> Vec<Block<'_>> {
    let subject = Subject::new(study, at);
    let (is_own, is_tested) = (at == 0 || !study.design.spec().pooled, subject.row.assessment.origins > 0);
    type Write = fn(Subject) -> Option<Block>;
    let blocks: [(bool, Write); _] = [
        (true, statistics::table),
        (is_own, anatomy::variances),
        (is_own, anatomy::loadings),
        (is_own, anatomy::diagram),
        (is_own, anatomy::weights),
        (true, fit::training),
        (is_tested && !comparison::is_wanted(subject), comparison::table),
        (is_tested, fit::relative_errors),
        (is_tested, fit::last_dates),
        (!forecast::leads_with_the_future(subject), forecast::future),
    ];
    blocks.into_iter().filter(|(applies, _)| *applies).filter_map(|(_, block)| block(subject)).collect()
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
