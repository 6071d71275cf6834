//! What a report holds.

use std::collections::BTreeMap;

use forecast::{Key, Mode, Parameter, Setting, Spec, TestedConfig};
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
    Plan {
        language,
        rows: 1000,
        steps: 3,
        folds: 2,
        by: vec![Key::Algorithm],
        grid: vec![3, 2, 3],
        extras: true,
        ..Plan::default()
    }
}

#[test]
fn a_full_study_has_every_figure_and_each_table_in_three_forms() {
    let files = files(&with_everything(Language::English).study());
    assert_eq!(
        names(&files, ".svg"),
        "cumulative_gain data error_by_step folds forecast forecast_paths forecast_zoom future group_curves group_errors \
         group_forecasts group_steps heat_map hidden_size learning_curves learning_rate network postreg relative_errors \
         residual_histogram residuals rivals search settings trading training_fit"
    );
    for extension in [".md", ".csv", ".tex"] {
        assert_eq!(
            names(&files, extension),
            "accuracy comparison configurations diebold_mariano folds groups next relative_errors settings split statistics \
             steps tests trading weights"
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
    assert!(bytes < 350_000, "{bytes} bytes");
    assert_eq!(files(&study), files(&study));
}

#[test]
fn a_heat_map_cell_shows_the_best_of_its_configurations() {
    let settings = [0.1, 0.01].map(|rate| Setting::Parameter(Parameter::LearningRate, rate)).to_vec();
    let mut study = Plan { rows: 100, grid: vec![2, 0, 1, 2], settings, ..Plan::default() }.study();
    let configs = &mut study.details[0].configs;
    for TestedConfig { outcome, .. } in configs.iter_mut() {
        let (lags, hidden, rate) = (outcome.config / 4, outcome.config / 2 % 2, outcome.config % 2);
        outcome.validation_rmse = Some((100 + 10 * hidden + 50 * rate + lags) as f64);
    }
    configs.sort_by_key(|tested| tested.outcome.validation_rmse.map(f64::to_bits));
    // After the key come the cells, row by row with the smaller rate first, and then the axes.
    assert_eq!(
        labels(&files(&study)["figures/heat_map.svg"])[3..],
        ["150.00", "160.00", "100.00", "110.00", "2", "4", "0.01", "0.1", "Hidden units", "Learning rate"]
    );
}

#[test]
fn single_step_errors_are_not_set_beside_those_of_several_steps() {
    let settings = vec![Setting::Mode(Mode::SingleStep), Setting::Mode(Mode::MultiStep)];
    let mut study = Plan { rows: 100, steps: 3, grid: vec![2], settings, ..Plan::default() }.study();
    for TestedConfig { outcome, .. } in &mut study.details[0].configs {
        outcome.validation_rmse = Some([33.0, 11.0, 22.0][outcome.config / 2]);
    }
    let files = files(&study);
    for path in ["figures/heat_map.svg", "tables/configurations.md"] {
        assert!(files[path].contains("22.000") && !files[path].contains("11.000"), "{path}");
    }
    assert!(files["report.html"].contains("Single-step configurations are left out"));
}

#[test]
fn groups_are_named_by_their_values() {
    let small =
        Plan { rows: 100, steps: 2, grid: vec![2, 0, 1], language: Language::Chinese, ..Plan::default() };
    let table = |by| files(&Plan { by, ..small.clone() }.study()).remove("tables/groups.csv").unwrap();
    let (by_algorithm, by_mode) = (table(vec![Key::Algorithm]), table(vec![Key::Mode, Key::Hidden]));
    assert!(by_algorithm.contains("\nbp,隐含层节点数=4,"), "{by_algorithm}");
    assert!(by_mode.contains("\n滚动预测，隐含层节点数=4,"), "{by_mode}");
}

#[test]
fn tables_give_the_scores_with_every_digit() {
    let study = Plan { rows: 500, ..Plan::default() }.study();
    let (values, forecasts) = (&study.details[0].series.values, &study.details[0].choice.forecasts);
    let files = files(&study);
    let rmse = |model: &str| -> f64 {
        let mut rows =
            csv::Reader::from_reader(files["tables/accuracy.csv"].as_bytes()).into_records().flatten();
        rows.find(|row| row[0].starts_with(model)).unwrap()[1].parse().unwrap()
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
    let settings = vec![Setting::Parameter(Parameter::Momentum, 0.9)];
    let plan = Plan { rows: 100, grid: vec![3], settings, ..Plan::default() };
    let mut study = plan.study();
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
    let spec = Plan { settings: vec![Setting::Patience(0)], ..plan }.spec();
    study.design = Spec { retrain: false, ..spec }.check().unwrap().into();
    let page = files(&study).remove("report.html").unwrap();
    for phrase in ["stopped early", "was retrained", "residuals of a linear model", "Holm"] {
        assert!(!page.contains(phrase), "{phrase}");
    }
}

#[test]
fn a_chinese_report_has_no_english_words_in_its_figures_or_headings() {
    let files = files(&Plan { symbols: 2, ..with_everything(Language::Chinese) }.study());
    let own_words = ["close", "postreg", "igmoid", "adaptive", "adam", "trainlm", "trainbr"];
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

#[test]
fn the_rule_of_thumb_is_given_as_a_formula() {
    let settings = (1..=10).map(Setting::RuleOfThumb).collect();
    let files = files(&Plan { rows: 100, grid: Vec::new(), settings, ..Plan::default() }.study());
    for path in ["report.html", "tables/settings.csv"] {
        assert!(
            files[path].contains("round(sqrt(inputs + outputs)) + a for a = 1 to 10, that is 4 to 13"),
            "{path}"
        );
    }
}

#[test]
fn each_exported_table_says_which_test_error_and_p_value_it_holds() {
    let files = files(&with_everything(Language::English).study());
    for (table, words) in [
        ("configurations", "Test RMSE before retraining"),
        ("groups", "Test RMSE, retrained"),
        ("groups", "Corrected p"),
        ("tests", "Corrected p"),
        ("steps", "Uncorrected p"),
        ("diebold_mariano", "Uncorrected p"),
        ("accuracy", "Out-of-sample R² against the walk"),
        ("accuracy", "BP network, retrained"),
    ] {
        assert!(files[&format!("tables/{table}.csv")].contains(words), "{table}: {words}");
    }
}

#[test]
fn the_groups_curves_are_those_of_one_start() {
    let mut study = with_everything(Language::English).study();
    let all = files(&study).remove("figures/group_curves.svg");
    study.details[0].groups.iter_mut().for_each(|group| group.curves.truncate(1));
    assert_eq!(files(&study).remove("figures/group_curves.svg"), all);
}
