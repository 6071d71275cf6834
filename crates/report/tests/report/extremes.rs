//! Studies at the limits: every figure stays whole, and the user's text stays text.

use std::fs;
use std::path::Path;

use chrono::{NaiveDate, TimeDelta};
use forecast::{Date, Extra, Key, Setting};
use report::{Language, Scale, Study, line_figure};
use resvg::usvg::roxmltree::Document;

use crate::made_up::{Plan, Random, files};

const HOSTILE: &str = "=cmd|<b>&_%$ {x}\\ \"q\" ~^#[1]*`../";

/// The study of `plan`, with `name` wherever a user's text can stand.
fn renamed(plan: Plan, name: &str) -> Study {
    let input = |lags| Setting::Extra(vec![format!("lags(\"{name}\", {lags})").parse::<Extra>().unwrap()]);
    let mut study = Plan { settings: vec![input(1), input(2)], by: vec![Key::Extra], ..plan }.study();
    (study.title, study.source, study.column) = (name.to_owned(), name.to_owned(), name.to_owned());
    study.headers.insert("volume".into(), name.to_owned());
    study.rejected.push((name.to_owned(), format!("{name}:12: the date appears twice")));
    study.notes.iter_mut().for_each(|notes| notes.push(name.to_owned()));
    for (at, row) in study.symbols.iter_mut().enumerate() {
        row.symbol = format!("{name}{at}");
        row.features.extra.push("volume".parse().unwrap());
    }
    study
}

fn with_dates(mut study: Study, dates: impl Iterator<Item = Date>) -> Study {
    study.details[0].series.dates = dates.collect();
    study
}

fn gallery(language: Language) -> Vec<(&'static str, Study)> {
    let usual = Plan { language, ..Plan::default() };
    let small = Plan { rows: 400, grid: vec![3, 3], ..usual.clone() };
    let busy = Plan { steps: 3, extras: true, by: vec![Key::Hidden], ..small.clone() };
    let opening = NaiveDate::from_ymd_opt(2024, 3, 1).unwrap().and_hms_opt(9, 30, 0).unwrap();
    let minutes = (0..400).map(|row| Date::Time(opening + TimeDelta::minutes(row)));
    let long = "A very long name 很长的名称 ".repeat(6) + &"W".repeat(80);
    vec![
        ("usual", usual.study()),
        (
            "everything",
            Plan {
                steps: 20,
                folds: 10,
                by: vec![Key::Algorithm],
                grid: vec![5, 4, 11, 5, 5, 4],
                ..usual.clone()
            }
            .study(),
        ),
        (
            "least",
            with_dates(Plan { rows: 60, grid: vec![], ..usual.clone() }.study(), (1..=60).map(Date::Row)),
        ),
        ("longest", Plan { rows: 100_000, volatility: 0.002, grid: vec![100, 100], ..usual.clone() }.study()),
        ("minutes", with_dates(Plan { grid: vec![6], ..small.clone() }.study(), minutes)),
        ("panel", Plan { symbols: 20, rows: 2000, ..small.clone() }.study()),
        ("market", Plan { symbols: 500, rows: 1000, ..small.clone() }.study()),
        ("hostile", renamed(Plan { symbols: 2, ..busy.clone() }, HOSTILE)),
        ("long_names", renamed(Plan { symbols: 2, ..busy.clone() }, &long)),
        ("flat", Plan { volatility: 0.0, ..busy.clone() }.study()),
        ("huge", Plan { level: 1e200, ..busy.clone() }.study()),
        ("tiny", Plan { level: -1e-12, ..busy.clone() }.study()),
        ("not_finite", Plan { accident: Some(f64::NAN), ..busy.clone() }.study()),
        ("exploding", Plan { accident: Some(1e30), ..busy }.study()),
    ]
}

/// Checks that the figure is well-formed XML, and that every coordinate is within it.
fn assert_whole(svg: &str, name: &str) {
    let document = Document::parse(svg).unwrap_or_else(|error| panic!("{name}: {error}"));
    let numbers = |text: &str| {
        text.split([' ', ',']).filter(|n| !n.is_empty()).map(|n| n.parse().unwrap()).collect::<Vec<f64>>()
    };
    let view = numbers(document.root_element().attribute("viewBox").unwrap());
    for node in document.descendants() {
        let attributes = ["points", "x", "y", "cx", "cy"].into_iter().filter_map(|name| node.attribute(name));
        for point in attributes.flat_map(numbers).collect::<Vec<_>>().chunks(2) {
            // A place that is not a number would be written as 0, where only the background starts.
            let least = if node.attribute("fill") == Some("#FFFFFF") { 0.0 } else { 1.0 };
            assert!(
                (least..=view[2]).contains(&point[0]) && (least..=view[3]).contains(&point[1]),
                "{name}: {}",
                &svg[node.range()]
            );
        }
    }
}

fn assert_sound(study: &Study, name: &str) {
    for (path, text) in files(study) {
        let name = format!("{name}/{path}");
        assert!(
            path.chars().all(|c| c.is_ascii_alphanumeric() || "_./".contains(c)) && !path.contains(".."),
            "{name}"
        );
        let mut words = text.split(|c: char| !c.is_ascii_alphanumeric());
        assert!(words.all(|word| !["NaN", "inf", "798e308"].contains(&word)), "{name}");
        if path.ends_with(".svg") {
            assert_whole(&text, &name);
            assert!(text.len() < 60_000, "{name} has {} bytes", text.len());
        }
    }
}

#[test]
fn every_extreme_study_gives_whole_figures() {
    for language in [Language::English, Language::Chinese] {
        gallery(language).iter().for_each(|(name, study)| assert_sound(study, name));
    }
}

#[test]
fn random_studies_give_whole_figures() {
    let random = &mut Random::new(7);
    for _ in 0..150 {
        let plan = Plan {
            extras: random.pick(&[false, true]),
            language: random.pick(&[Language::English, Language::Chinese]),
            rows: random.pick(&[18, 20, 60, 61, 333]),
            steps: random.pick(&[1, 1, 2, 4]),
            folds: random.pick(&[1, 2, 3]),
            by: random.pick(&[vec![], vec![Key::Hidden], vec![Key::Algorithm]]),
            symbols: random.pick(&[1, 1, 1, 2]),
            grid: (0..random.pick(&[0, 1, 2, 3]))
                .map(|key| random.pick(&[1, 2, 5, if key == 2 { 11 } else { 23 }]))
                .collect(),
            settings: Vec::new(),
            level: random.pick(&[1.0, -40.0, 1e-310, 1e-200, 0.0, 7e8, 1e299, 1e307]),
            volatility: random.pick(&[0.0, 1e-15, 1e-7, 0.01]),
            accident: random.pick(&[
                None,
                None,
                Some(f64::NAN),
                Some(f64::INFINITY),
                Some(0.0),
                Some(-1e300),
            ]),
        };
        assert_sound(&plan.study(), &format!("{plan:?}"));
    }
}

#[test]
fn hostile_names_stay_text() {
    let study = renamed(Plan { rows: 400, symbols: 2, grid: vec![3, 3], ..Plan::default() }, HOSTILE);
    let files = files(&study);
    for (path, text) in &files {
        if path.ends_with(".csv") {
            let mut rows = csv::Reader::from_reader(text.strip_prefix('\u{feff}').unwrap().as_bytes());
            assert!(
                rows.records().all(|row| row.unwrap().iter().all(|cell| !cell.starts_with('='))),
                "{path}"
            );
        } else {
            assert!(!text.contains("<b>"), "{path}");
        }
    }
    let figure = Document::parse(&files["figures/symbol_1_data.svg"]).unwrap();
    assert!(figure.descendants().any(|node| node.has_tag_name("text") && node.text() == Some(HOSTILE)));
    assert!(
        files["tables/rejected.tex"]
            .replace(r"\penalty500{}", "")
            .contains(r"=cmd\textbar{}\textless{}b\textgreater{}\&\_\%\$ \{x\}\textbackslash{}")
    );
    assert!(files["tables/rejected.md"].contains(r"=cmd\|&lt;b&gt;&amp;\_%\$ {x}\\"));
}

#[test]
fn control_characters_reach_no_page_or_figure() {
    let study =
        renamed(Plan { rows: 100, grid: vec![2, 2], ..Plan::default() }, "a\0b\x1b[2J\u{202e}\u{ffff}");
    assert_sound(&study, "control");
    for (path, text) in files(&study).iter().filter(|(path, _)| !path.ends_with(".csv")) {
        assert!(!text.contains(['\0', '\x1b', '\u{202e}']), "{path}");
    }
}

#[test]
fn a_line_figure_takes_any_numbers_on_either_scale() {
    let random = &mut Random::new(3);
    let numbers =
        [0.0, 0.0, 1.0, -1.0, 2e-16, 5e-324, 1e-299, 1e300, f64::MAX, f64::MIN, f64::NAN, f64::INFINITY];
    for _ in 0..600 {
        let points =
            (0..random.pick(&[0, 1, 2, 3, 40])).map(|x| (f64::from(x), random.pick(&numbers))).collect();
        let (lines, scale) = ([(HOSTILE.to_owned(), points)], random.pick(&[Scale::Linear, Scale::Log]));
        assert_whole(
            &line_figure(HOSTILE, "x", "y", &lines, scale).unwrap(),
            &format!("{lines:?} {scale:?}"),
        );
    }
}

#[test]
fn zero_has_its_own_level_on_a_logarithmic_axis() {
    let lines = [("gap".to_owned(), vec![(1.0, 0.0), (2.0, 1e-16), (3.0, 1e-12)])];
    let svg = line_figure("", "", "", &lines, Scale::Log).unwrap();
    assert!(svg.contains(">0</text>") && svg.contains(">−16</text>"), "{svg}");
    assert_eq!(svg.matches("<circle").count(), 3 + 1, "a marker for each point, and one in the legend");
}

#[test]
#[ignore = "writes reports to look at"]
fn write_the_gallery() {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("gallery");
    for (language, code) in [(Language::English, "en"), (Language::Chinese, "zh")] {
        for (name, study) in gallery(language) {
            for (path, bytes) in report::render(&Study { png: name == "usual", ..study }).unwrap() {
                let path = root.join(format!("{name}_{code}")).join(path);
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, bytes).unwrap();
            }
        }
    }
    println!("{}", root.display());
}
