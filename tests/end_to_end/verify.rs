//! Proving a results folder.

use std::fs;

use sha2::{Digest, Sha256};

use crate::harness::{Sandbox, price_file, walk};

const VERIFY: [&str; 2] = ["verify", "out"];

fn finished() -> Sandbox {
    let sandbox = Sandbox::with_small();
    sandbox.run_small("out", &[]);
    sandbox
}

#[test]
fn results_verify_after_they_move_with_their_data_or_apart_from_it() {
    let sandbox = finished();
    fs::create_dir(sandbox.path("moved")).unwrap();
    for name in ["out", "prices.csv"] {
        fs::rename(sandbox.path(name), sandbox.path(&format!("moved/{name}"))).unwrap();
    }
    assert!(sandbox.succeeds(&["verify", "moved/out"]).stdout.starts_with("Verified"));
    fs::rename(sandbox.path("moved/prices.csv"), sandbox.path("renamed.csv")).unwrap();
    sandbox.fails(&["verify", "moved/out"], 2, &["prices.csv", "--data"]);
    sandbox.succeeds(&["verify", "moved/out", "--data", "renamed.csv"]);
}

#[test]
fn one_changed_digit_in_a_result_is_found_even_if_the_manifest_is_forged() {
    let sandbox = finished();
    let honest = sandbox.read("out/configs.csv");
    let edited = honest.replacen("0.03", "0.04", 1);
    sandbox.write("out/configs.csv", &edited);
    sandbox.fails(&VERIFY, 1, &["edited result: configs.csv", "line 3"]);
    let hash = |text| format!("{:x}", Sha256::digest(text));
    sandbox
        .write("out/manifest.json", &sandbox.read("out/manifest.json").replace(&hash(honest), &hash(edited)));
    sandbox.fails(&VERIFY, 1, &["edited result: configs.csv", "line 3"]);
}

#[test]
fn changed_data_a_missing_file_and_another_version_are_told_apart() {
    let sandbox = finished();
    let mut prices = walk(300, 1);
    prices[17] += 0.001;
    sandbox.write("prices.csv", &price_file(&prices));
    sandbox.fails(&VERIFY, 1, &["changed data", "prices.csv"]);

    let sandbox = finished();
    fs::remove_file(sandbox.path("out/next.csv")).unwrap();
    sandbox.fails(&VERIFY, 1, &["missing result: next.csv"]);

    let sandbox = finished();
    sandbox.write(
        "out/manifest.json",
        &sandbox.read("out/manifest.json").replace(env!("CARGO_PKG_VERSION"), "0.0.1"),
    );
    sandbox.fails(&VERIFY, 1, &["another program version", "0.0.1"]);
}

#[test]
fn a_wrong_hash_beside_an_intact_file_is_blamed_on_the_manifest() {
    let sandbox = finished();
    let hash = format!("{:x}", Sha256::digest(sandbox.read("out/trials.csv")));
    sandbox.write("out/manifest.json", &sandbox.read("out/manifest.json").replace(&hash, &"0".repeat(64)));
    sandbox.fails(&VERIFY, 1, &["manifest.json has a wrong entry for trials.csv"]);
}

#[test]
fn a_run_with_pngs_is_verified_without_drawing_them() {
    // No font has this private character, so drawing it would fail.
    let sandbox = Sandbox::with_small();
    sandbox.write("prices.csv", &price_file(&walk(300, 1)).replace("close", "close\u{10fffd}"));
    sandbox.run_small("out", &["data.column=close\u{10fffd}"]);
    let hash = |text: &str| format!("{:x}", Sha256::digest(text));
    let plain = sandbox.read("out/experiment.toml");
    let with_pngs = plain.replace("png = false", "png = true");
    sandbox.write("out/experiment.toml", &with_pngs);
    sandbox.write(
        "out/manifest.json",
        &sandbox.read("out/manifest.json").replace(&hash(&plain), &hash(&with_pngs)),
    );
    sandbox.fails(
        &["run", "out/experiment.toml", "--set", "data.source=prices.csv"],
        2,
        &["no installed font"],
    );
    sandbox.succeeds(&VERIFY);
}
