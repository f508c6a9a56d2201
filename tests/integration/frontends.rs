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
    if has_program("node", &["-e", "require.resolve('puppeteer-core', { paths: ['tests/browser'] })"])
        && has_program(&browser, &["--version"])
        && has_python()
    {
        pass(Command::new("node").args(["--test", "tests/browser/gui.test.js"]));
    }
}

#[cfg(unix)]
fn use_the_page_as_a_person(browser: &str, variable: &str, program: &str) {
    if has_program("node", &["-e", "require.resolve('puppeteer-core', { paths: ['tests/browser'] })"])
        && has_program(&std::env::var(variable).unwrap_or(program.into()), &["--version"])
    {
        for file in ["tests/browser/player.test.js", "tests/browser/viewer.test.js"] {
            pass(Command::new("node").args(["--test", file]).env("TICTAC_BROWSER", browser));
        }
    }
}

#[cfg(unix)]
#[test]
fn a_person_uses_the_page_in_chromium() {
    use_the_page_as_a_person("chrome", "CHROMIUM", "chromium");
}

#[cfg(unix)]
#[test]
fn a_person_uses_the_page_in_firefox() {
    use_the_page_as_a_person("firefox", "FIREFOX", "firefox-esr");
}

#[test]
fn the_javascript_client() {
    if has_program("node", &["-e", "require.resolve('puppeteer-core', { paths: ['tests/browser'] })"]) {
        pass(Command::new("node").args(["--test", "tests/browser/client.test.js"]));
    }
}
