//! The `bpcast` command.

fn main() -> std::process::ExitCode {
    bpcast::main(std::env::args_os()).into()
}
