//! Being started from Windows' Explorer, by a double click or a dropped file. The working folder is then anyone's
//! guess, and the console closes when the program ends.

use std::{env, ffi::OsString, io, path::Path};

use crate::terminal::say;

#[cfg(windows)]
pub(crate) fn is_parent() -> bool {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

    let mut system = System::new();
    let mut look_up = |id| {
        system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&[id]),
            false,
            ProcessRefreshKind::nothing(),
        );
        system.process(id).map(|process| (process.parent(), process.name().to_owned()))
    };
    let parent = sysinfo::get_current_pid().ok().and_then(&mut look_up).and_then(|(parent, _)| parent);
    parent.and_then(look_up).is_some_and(|(_, name)| name.eq_ignore_ascii_case("explorer.exe"))
}

#[cfg(not(windows))]
pub(crate) fn is_parent() -> bool {
    false
}

/// Runs a dropped file in its own folder and opens the report; then keeps the console open to be read. `main` runs a
/// command line.
pub(crate) fn serve(arguments: Vec<OsString>, main: impl FnOnce(Vec<OsString>) -> u8) -> u8 {
    let code = match &arguments[..] {
        [program, dropped] if let Some(file) = enter_folder_of(Path::new(dropped)) => {
            main(vec![program.clone(), "run".into(), "--open".into(), "--".into(), file])
        }
        [_, dropped @ ..] if dropped.iter().all(|file| Path::new(file).is_absolute()) => {
            say("To forecast a file of prices, drop it on bpcast.exe. For several, drop their folder.\n\
                 The results are written beside it. For the other commands, run `bpcast --help` in a terminal.");
            crate::Fault::Input as u8
        }
        // A shortcut, or the Run box.
        _ => main(arguments),
    };
    say("\nPress Enter to close this window.");
    _ = io::stdin().read_line(&mut String::new());
    code
}

/// Gives the file's name there. Explorer gives whole paths.
fn enter_folder_of(file: &Path) -> Option<OsString> {
    let (folder, name) = file.parent().zip(file.file_name()).filter(|_| file.is_absolute())?;
    // From a folder that cannot be entered, the whole path lets `run` say what is wrong.
    Some(if env::set_current_dir(folder).is_ok() { name.into() } else { file.into() })
}
