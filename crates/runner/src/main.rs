//! The `bpcast` command.

fn main() -> std::process::ExitCode {
    bpcast::main()
}
