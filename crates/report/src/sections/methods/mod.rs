//! The method in words, written from the settings.

mod evaluation;
mod networks;
mod phrases;

use forecast::Key;
use words::say;

use self::evaluation::{judging, selection};
use self::networks::{model, training};
use self::phrases::{MOST_LISTED, phrase, rule_of_thumb};
use crate::block::{Block, Caption, Section};
use crate::{Study, Table, names};

pub(crate) fn section(study: &Study) -> Section<'_> {
    let paragraphs = [model, training, selection, judging];
    let paragraphs = &paragraphs[..if study.design.spec().split.has_no_test() { 3 } else { 4 }];
    let paragraphs =
        paragraphs.iter().map(|sentences| Some(Block::Paragraph(study.language.paragraph(sentences(study)))));
    Section::new(say!(study.language, "Methods", "方法"), paragraphs.chain([settings(study)]))
}

fn settings(study: &Study) -> Option<Block<'_>> {
    let language = study.language;
    let mut table = Table::new(language.pick(["Setting", "Key", "Values"], ["参数", "键名", "取值"]));
    for (&key, values) in &study.design.grid().values {
        let listed = || {
            values
                .iter()
                .map(|value| names::value_label(value, language))
                .collect::<Vec<_>>()
                .join(language.pick(", ", "、"))
        };
        let values = phrase(study, key)
            .filter(|_| {
                values.len() > 3 * MOST_LISTED || key == Key::Hidden && rule_of_thumb(study).is_some()
            })
            .unwrap_or_else(listed);
        let name =
            names::heading(key, language).unwrap_or(language.pick("Trainer parameter", "训练算法参数"));
        table.push([name.into(), key.name().into(), values.into()]);
    }
    Caption::new("settings", say!(language, "Settings of the experiment", "实验参数")).table(table)
}
