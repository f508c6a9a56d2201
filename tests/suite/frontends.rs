//! Runs the tests of the Python client and of the page, where what they need is installed.

use std::process::Command;

use crate::common::*;

fn pass(command: &mut Command) {
    let output = command.env("TICTAC", TICTAC).env("MOCK", mock()).current_dir(project("")).output().unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{stdout}{stderr}");
}

#[test]
fn the_python_client() {
    if has_python() {
        pass(
            Command::new("python3")
                .args(["-B", "-m", "unittest", "tests/python/test_ugi.py"])
                .env("PYTHONPATH", "scripts"),
        );
    }
}

#[cfg(unix)]
#[test]
fn the_page_in_a_browser() {
    let browser = std::env::var("CHROMIUM").unwrap_or("chromium".into());
    if has_program("node", &["-e", "require.resolve('playwright-core', { paths: ['tests/browser'] })"])
        && has_program(&browser, &["--version"])
        && has_python()
    {
        pass(Command::new("node").args(["--test", "tests/browser/gui.test.js"]));
    }
}
