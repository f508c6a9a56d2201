//! What a file's ending says: how the file is run, or what its author must do first.

use std::path::Path;

/// Endings, and the command that runs such a file. The first `USUAL` rows are the languages that bots usually have.
const INTERPRETERS: [(&str, &[&str]); 8] = [
    ("py", &["python3"]),
    ("js mjs cjs", &["node"]),
    ("jar", &["java", "-jar"]),
    ("sh", &["bash"]),
    ("rb", &["ruby"]),
    ("pl", &["perl"]),
    ("lua", &["lua"]),
    ("php", &["php"]),
];
const USUAL: usize = 3;

/// The first `SOURCES` rows are for source code that must be compiled.
const ADVICE: [(&str, &str); 6] = [
    ("c cc cpp cxx rs go cs hs", "compile it to a program named bot"),
    ("java kt class", "compile it to a runnable jar named bot.jar"),
    ("ts", "compile it to a script named bot.js"),
    ("ipynb", "export it as a script named bot.py"),
    ("exe", "it is for Windows, so compile its source to a program named bot"),
    ("zip 7z rar tar gz tgz bz2 xz", "unpack it"),
];
const SOURCES: usize = 3;

fn look_up<T: Copy>(table: &[(&str, T)], file: &Path) -> Option<T> {
    let ending = file.extension()?;
    table.iter().find(|(endings, _)| endings.split(' ').any(|it| ending.eq_ignore_ascii_case(it))).map(|row| row.1)
}

pub(super) fn interpreter_for(file: &Path) -> Option<&'static [&'static str]> {
    look_up(&INTERPRETERS, file)
}

pub(super) fn is_in_usual_language(file: &Path) -> bool {
    look_up(&INTERPRETERS[..USUAL], file).is_some()
}

pub(super) fn is_source(file: &Path) -> bool {
    look_up(&ADVICE[..SOURCES], file).is_some()
}

pub(super) fn advice_for(file: &Path) -> Option<&'static str> {
    look_up(&ADVICE, file)
}
