//! What a report holds.

use std::collections::BTreeMap;

use report::Language;
use resvg::usvg::roxmltree::Document;

use crate::made_up::{Plan, files};

fn names(files: &BTreeMap<String, String>, extension: &str) -> String {
    let names = files.keys().filter_map(|path| path.split_once('/')?.1.strip_suffix(extension));
    names.collect::<Vec<_>>().join(" ")
}

fn labels(svg: &str) -> Vec<String> {
    let document = Document::parse(svg).unwrap();
    document
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .filter_map(|node| node.text())
        .map(str::to_owned)
        .collect()
}

fn with_everything(language: Language) -> Plan {
    Plan { language, rows: 1000, steps: 3, folds: 2, groups: 3, grid: vec![3, 2, 2], ..Plan::default() }
}

#[test]
fn a_full_study_has_every_figure_and_each_table_in_three_forms() {
    let files = files(&with_everything(Language::English).study());
    assert_eq!(
        names(&files, ".svg"),
        "cumulative_gain data error_by_step folds forecast forecast_paths forecast_zoom group_curves group_errors \
         group_forecasts group_steps heat_map hidden_size learning_curves learning_rate postreg residual_histogram \
         residuals settings"
    );
    for extension in [".md", ".csv", ".tex"] {
        assert_eq!(
            names(&files, extension),
            "accuracy configurations diebold_mariano folds groups next settings split steps tests"
        );
    }
}

#[test]
fn the_page_opens_with_the_verdict_and_needs_no_other_file() {
    let study = Plan::default().study();
    let page = &files(&study)["report.html"];
    let verdict = report::verdict(&study.symbols[0], Language::English);
    assert!(page.find(verdict.split(':').next().unwrap()).unwrap() < page.find("<h2").unwrap());
    for reference in ["http:", "https:", "src=", "<script", "<link", "url(", "@import"] {
        assert!(!page.contains(reference), "{reference}");
    }
}

#[test]
fn a_usual_report_is_small_and_the_same_each_time() {
    let study = Plan::default().study();
    let bytes: usize = files(&study).values().map(String::len).sum();
    assert!(bytes < 300_000, "{bytes} bytes");
    assert_eq!(files(&study), files(&study));
}

#[test]
fn a_heat_map_cell_shows_the_best_of_its_configurations() {
    let mut study = Plan { rows: 100, grid: vec![2, 2, 1, 2], ..Plan::default() }.study();
    let configs = &mut study.details[0].configs;
    for config in configs.iter_mut() {
        let (hidden, rate, lags) = (config.number % 2, config.number / 2 % 2, config.number / 4);
        config.values[1] = Some(["0.1", "0.01"][rate].to_owned());
        config.validation_rmse = Some((100 + 10 * hidden + 50 * rate + lags) as f64);
    }
    configs.sort_by_key(|config| config.validation_rmse.map(f64::to_bits));
    // After the key come the cells, row by row with the smaller rate first, and then the axes.
    assert_eq!(
        labels(&files(&study)["figures/heat_map.svg"])[3..],
        ["150.00", "160.00", "100.00", "110.00", "2", "4", "0.01", "0.1", "Hidden units", "Learning rate"]
    );
}

#[test]
fn single_step_errors_are_not_set_beside_those_of_several_steps() {
    let mut study = Plan { rows: 100, steps: 3, grid: vec![2, 3], ..Plan::default() }.study();
    study.swept_keys[1] = "mode".to_owned();
    for config in &mut study.details[0].configs {
        let mode = config.number / 2;
        config.values[1] = Some(["single-step", "multi-step", "rolling"][mode].to_owned());
        config.validation_rmse = Some([11.0, 22.0, 33.0][mode]);
    }
    let files = files(&study);
    for path in ["figures/heat_map.svg", "tables/configurations.md"] {
        assert!(files[path].contains("22.000") && !files[path].contains("11.000"), "{path}");
    }
    assert!(files["report.html"].contains("Single-step configurations are left out"));
}

#[test]
fn groups_are_named_by_their_values() {
    let mut study = Plan { rows: 100, groups: 2, language: Language::Chinese, ..Plan::default() }.study();
    study.details[0].groups[1].label = "mode=rolling, hidden=8".to_owned();
    let table = &files(&study)["tables/groups.csv"];
    assert!(table.contains("\nbp,\"hidden=8, learning_rate=0.01\","), "{table}");
    assert!(table.contains("\n\"滚动预测, hidden=8\","), "{table}");
}

#[test]
fn tables_give_the_scores_with_every_digit() {
    let study = Plan { rows: 500, ..Plan::default() }.study();
    let (values, forecasts) = (&study.details[0].values, &study.details[0].choice.forecasts);
    let files = files(&study);
    let rmse = |model: &str| -> f64 {
        let row = files["tables/accuracy.csv"].lines().find(|line| line.starts_with(model)).unwrap();
        row.split(',').nth(1).unwrap().parse().unwrap()
    };
    assert_eq!(rmse("BP network"), forecasts.rmse(values));
    let walk = (values[424..].windows(2).map(|pair| (pair[1] - pair[0]) * (pair[1] - pair[0])).sum::<f64>()
        / 75.0)
        .sqrt();
    assert!((rmse("Random walk") - walk).abs() <= 1e-12 * walk);
    assert!(files["tables/split.csv"].ends_with("Test,2007-08-22,2007-12-04,75\n"));
}

#[test]
fn the_methods_follow_the_settings() {
    let mut study = Plan { rows: 100, grid: vec![3], ..Plan::default() }.study();
    let page = files(&study).remove("report.html").unwrap();
    for phrase in [
        "hidden size was 2, 4 or 6,",
        "by back-propagation (bp).",
        "after 20 epochs",
        "was retrained",
        "momentum 0.9",
    ] {
        assert!(page.contains(phrase), "{phrase}");
    }
    study.method.retrain = false;
    study.method.settings.retain(|(key, _)| key != "patience");
    study.method.settings.push(("patience".to_owned(), vec!["0".to_owned()]));
    let page = files(&study).remove("report.html").unwrap();
    for phrase in ["stopped early", "was retrained", "residuals of a linear model", "Holm"] {
        assert!(!page.contains(phrase), "{phrase}");
    }
}

#[test]
fn a_chinese_report_has_no_english_words_in_its_figures_or_headings() {
    let files = files(&Plan { symbols: 2, ..with_everything(Language::Chinese) }.study());
    let own_words = [
        "close",
        "postreg",
        "hidden",
        "learning",
        "rate",
        "algorithm",
        "adaptive",
        "adam",
        "trainlm",
        "trainbr",
    ];
    for (path, text) in &files {
        let text = match path.rsplit('.').next() {
            Some("svg") => labels(text).join(" "),
            Some("csv") => text.lines().next().unwrap().to_owned(),
            _ => continue,
        };
        let mut words = text.split(|c: char| !c.is_ascii_lowercase()).filter(|word| word.len() > 2);
        assert!(words.all(|word| own_words.contains(&word)), "{path}: {text}");
    }
}

#[test]
fn every_symbol_is_in_the_table_and_only_the_first_few_have_figures() {
    let files = files(&Plan { rows: 200, symbols: 90, grid: vec![2], ..Plan::default() }.study());
    assert_eq!(files["tables/symbols.csv"].lines().count(), 1 + 90);
    assert_eq!(files["tables/symbols.tex"].matches(".SH").count(), 90);
    assert_eq!(files["tables/symbols.tex"].matches("\\begin{table}").count(), 3);
    assert_eq!(files.keys().filter(|path| path.ends_with("_forecast.svg")).count(), report::DETAILED_SYMBOLS);
}
