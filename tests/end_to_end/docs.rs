//! The manual's examples work as they are written.

use std::fs;

use crate::harness::{SMALL, Sandbox, in_repository, price_file, walk};

/// Each page's path and text.
fn pages() -> Vec<(String, String)> {
    let docs = fs::read_dir(in_repository("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let paths = docs
        .map(|name| format!("docs/{name}"))
        .chain(["README.md", "README.zh.md", "results/README.md"].map(String::from));
    paths.map(|path| (path.clone(), fs::read_to_string(in_repository(&path)).unwrap())).collect()
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// The files that the examples speak of.
fn readers_folder() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.succeeds(&["init"]);
    for (seed, name) in (1..).zip(["prices.csv", "vix.csv"]) {
        sandbox.write(name, &price_file(&walk(400, seed)));
    }
    sandbox.write("study.toml", SMALL);
    sandbox.write("walks/1.csv", &price_file(&walk(200, 1)));
    for seed in 1..=2 {
        sandbox.write(&format!("stocks/{seed}.csv"), &price_file(&walk(2500, seed)));
    }
    sandbox
}

#[test]
fn every_experiment_in_the_manual_runs() {
    let (sandbox, mut runs) = (readers_folder(), 0);
    for (_, page) in pages() {
        for experiment in
            blocks(&page, "toml").filter(|block| block.lines().any(|line| line.starts_with("source =")))
        {
            sandbox.write("example.toml", experiment);
            sandbox.succeeds(&["run", "example.toml"]);
            runs += 1;
        }
    }
    assert!(runs >= 2, "{runs}");
}

#[test]
fn every_command_in_the_manual_succeeds() {
    let mut commands = 0;
    for (_, page) in pages() {
        let sandbox = readers_folder();
        for line in blocks(&page, "sh").flat_map(str::lines).filter_map(|line| line.strip_prefix("bpcast ")) {
            let words = line.split_whitespace().take_while(|word| !["#", ">", "|"].contains(word));
            sandbox.succeeds(&words.map(|word| word.trim_matches('\'')).collect::<Vec<_>>());
            commands += 1;
        }
    }
    assert!(commands >= 10, "{commands}");
}

#[test]
fn every_link_to_a_file_leads_to_one() {
    for (path, page) in pages() {
        let targets = page.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains("://")) {
            let file = std::path::PathBuf::from(in_repository(&path)).with_file_name(target);
            assert!(file.exists(), "{path} links to {target}");
        }
    }
}

#[test]
fn init_writes_every_file_of_the_experiments_folder() {
    let sandbox = readers_folder();
    assert_eq!(sandbox.results("experiments"), sandbox.results(&in_repository("experiments")));
}
