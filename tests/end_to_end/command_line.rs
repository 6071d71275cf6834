//! `bpcast FILE`, and `--open`.

use crate::harness::Sandbox;

#[test]
fn a_file_without_a_command_is_run() {
    let sandbox = Sandbox::with_small();
    sandbox.run_small("out", &[]);
    sandbox.succeeds(&["-v", "small.toml", "--threads", "1"]);
    sandbox.assert_same_results("out", "results/small");

    sandbox.write("stocks/one.csv", &sandbox.read("prices.csv"));
    for data in ["stocks", "builtin:sunspots"] {
        sandbox.succeeds(&[data, "--dry-run"]);
    }
    sandbox.fails(&["missing.csv"], 2, &["error: missing.csv: "]);
}

#[test]
fn a_command_is_not_taken_for_a_file() {
    let sandbox = Sandbox::with_small();
    sandbox.write("data/one.csv", "");
    assert!(sandbox.succeeds(&["data", "prices.csv"]).stdout.contains("300 rows"));
    sandbox.fails(&["verfy", "prices.csv"], 2, &["similar subcommand", "verify"]);
}

#[cfg(target_os = "linux")]
#[test]
fn open_hands_the_report_to_the_desktop_and_only_warns_if_there_is_none() {
    use std::{fs, os::unix::fs::PermissionsExt, thread, time::Duration};

    let sandbox = Sandbox::with_small();
    let run = || {
        let mut command = sandbox.command(&["small.toml", "--open", "--out", "my 报告"]);
        let output = command.env("PATH", sandbox.path("bin")).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(run().contains("could not be opened"));

    sandbox.write("bin/xdg-open", "#!/bin/sh\nprintf %s \"$1\" > opened\n");
    fs::set_permissions(sandbox.path("bin/xdg-open"), fs::Permissions::from_mode(0o755)).unwrap();
    assert!(!run().contains("could not be opened"));
    // The opener outlives the program.
    let opened = (0..200).find_map(|_| {
        thread::sleep(Duration::from_millis(50));
        fs::read_to_string(sandbox.path("opened")).ok().filter(|path| !path.is_empty())
    });
    let report = sandbox.path("my 报告/report.html").canonicalize().unwrap();
    assert_eq!(opened.as_deref(), report.to_str());
}
