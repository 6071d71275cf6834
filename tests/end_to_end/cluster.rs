//! `cluster/sweep.sh`, with stand-ins for Slurm's commands.
#![cfg(unix)]

use std::{fs, os::unix::fs::PermissionsExt, process::Command};

use crate::harness::{Sandbox, in_repository};

#[test]
fn the_shards_are_cancelled_and_named_if_the_final_job_is_refused() {
    let sandbox = Sandbox::with_small();
    let sbatch = "cat >/dev/null; case $* in *--dependency*) exit 1;; *) echo 4711;; esac";
    for (name, script) in [("bin/sbatch", sbatch), ("bin/scancel", "echo $* >cancelled")] {
        sandbox.write(name, &format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(sandbox.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let output = Command::new(in_repository("cluster/sweep.sh"))
        .args(["2", "--", env!("CARGO_BIN_EXE_bpcast"), "run", "small.toml"])
        .env("PATH", format!("{}:{}", sandbox.path("bin").display(), std::env::var("PATH").unwrap()))
        .current_dir(sandbox.path(""))
        .output()
        .unwrap();
    assert!(!output.status.success() && String::from_utf8(output.stderr).unwrap().contains("job 4711"));
    assert_eq!(sandbox.read("cancelled"), "4711\n");
}
