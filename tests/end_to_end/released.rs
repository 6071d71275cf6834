//! What a release saved opens, whole, in this version. `tests/released/` holds folders as it wrote them.

use crate::harness::{Sandbox, in_repository};

const FOLDER: &str = "tests/released/0.1.0";

/// What `predict` prints, as a `next.csv` from before it had its last column.
fn without_dates(printed: &str) -> String {
    printed.lines().fold("\u{feff}".to_owned(), |text, line| text + line.rsplit_once(',').unwrap().0 + "\n")
}

#[test]
fn a_model_of_format_1_gives_the_forecasts_that_it_gave() {
    for (run, data) in [("sunspots", "builtin:sunspots"), ("rolling", "builtin:csi300")] {
        let folder = in_repository(&format!("{FOLDER}/{run}"));
        let printed = Sandbox::new().succeeds(&["predict", &folder, data]).stdout;
        assert_eq!(without_dates(&printed), std::fs::read_to_string(format!("{folder}/next.csv")).unwrap());
    }
}

#[test]
fn its_folder_is_checked_against_its_manifest_and_its_experiment_runs_into_it() {
    let sandbox = Sandbox::new();
    for (name, bytes) in sandbox.results(&in_repository(&format!("{FOLDER}/sunspots"))) {
        let text = String::from_utf8(bytes).unwrap();
        ["out", "edited"]
            .iter()
            .for_each(|folder| sandbox.write(&format!("{folder}/{}", name.display()), &text));
    }
    let printed = sandbox.succeeds(&["verify", "out"]).stdout;
    assert!(printed.starts_with("Intact") && printed.contains("takes bpcast 0.1.0"), "{printed}");

    sandbox.succeeds(&["run", "edited/experiment.toml", "--out", "out"]);
    sandbox.assert_same_results("edited", "out/.history/0001");
    sandbox.write("edited/next.csv", "");
    sandbox.fails(&["verify", "edited"], 1, &["edited result: next.csv"]);
}

#[test]
fn a_column_of_format_1_stays_a_column_though_its_name_is_now_a_function() {
    let (sandbox, folder) = (Sandbox::new(), in_repository(&format!("{FOLDER}/columns")));
    let printed = sandbox.succeeds(&["predict", &folder, &format!("{folder}/prices.csv")]).stdout;
    assert_eq!(without_dates(&printed), std::fs::read_to_string(format!("{folder}/next.csv")).unwrap());
}
