//! However a run is cut short, the same command ends with the bytes of one uninterrupted run.

use std::{
    fs::File,
    process::{Child, Command, Stdio},
    thread::sleep,
    time::Duration,
};

use crate::harness::{Sandbox, noise, small};

/// Starts a run that logs each step to the file `log`.
fn start(sandbox: &Sandbox, settings: &[&str]) -> Child {
    let log = File::create(sandbox.path("log")).unwrap();
    let mut command = sandbox.command(&small("out", settings));
    command.args(["-v", "--threads", "2"]).stdout(Stdio::null()).stderr(log).spawn().unwrap()
}

fn is_running(run: &mut Child) -> bool {
    run.try_wait().unwrap().is_none()
}

#[test]
fn runs_killed_while_training_writing_and_publishing_lose_nothing() {
    let (sandbox, settings) = (Sandbox::with_small(), ["split.folds=6", "seed=2"]);
    sandbox.run_small("whole", &settings);
    sandbox.run_small("earlier", &[]);
    sandbox.run_small("out", &[]);
    let mut killed = 0;
    let signs = [".journal", ".staging", ".ready", ".ready/.cleared"];
    for (sign, shock) in signs.into_iter().flat_map(|sign| [sign; 3]).zip(noise(1)) {
        let mut run = start(&sandbox, &settings);
        while is_running(&mut run) && !sandbox.path("out").join(sign).exists() {}
        sleep(Duration::from_secs_f64(shock.abs() * if sign.starts_with(".ready") { 1e-4 } else { 5e-3 }));
        run.kill().unwrap();
        let status = run.wait().unwrap();
        assert_ne!(status.code(), Some(2), "{}", sandbox.read("log"));
        killed += usize::from(!status.success());
    }
    assert!(killed > 0);
    sandbox.run_small("out", &settings);
    sandbox.assert_same_results("whole", "out");
    sandbox.assert_same_results("earlier", "out/.history/0001");
    assert!(!sandbox.path("out/.history/0002").exists() && !sandbox.path("out/.journal").exists());
}

#[test]
#[cfg(unix)]
fn a_write_that_fails_is_reported_and_leaves_the_earlier_results() {
    let (sandbox, settings) = (Sandbox::with_small(), ["split.folds=6"]);
    sandbox.run_small("whole", &settings);
    sandbox.run_small("earlier", &[]);
    sandbox.run_small("out", &[]);
    for (blocks, place) in [(1, ".journal"), (64, ".staging")] {
        let output = Command::new("sh")
            .args(["-c", &format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$@\""), "sh"])
            .arg(env!("CARGO_BIN_EXE_bpcast"))
            .args(small("out", &settings))
            .current_dir(sandbox.path(""))
            .output()
            .unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "{message}");
        assert!(message.contains(place) && message.contains("cannot be written"), "{message}");
        sandbox.assert_same_results("earlier", "out");
    }
    sandbox.run_small("out", &settings);
    sandbox.assert_same_results("whole", "out");
}
