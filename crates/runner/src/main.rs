//! The `bpcast` command.

fn main() -> std::process::ExitCode {
    // The reader turns a library's panic on a damaged file into an error, which says all there is to say.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !market::is_catching_panics() {
            report(panic);
        }
    }));
    bpcast::main()
}
