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

fn pass_in_browser(browser: &str, files: &[&str]) {
    let (variable, program) = if browser == "firefox" { ("FIREFOX", "firefox-esr") } else { ("CHROMIUM", "chromium") };
    if has_program("node", &["-e", "require.resolve('puppeteer-core', { paths: ['tests/browser'] })"])
        && has_program(&std::env::var(variable).unwrap_or(program.into()), &["--version"])
    {
        for file in files {
            pass(Command::new("node").args(["--test", file]).env("TICTAC_BROWSER", browser));
        }
    }
}

const PERSONS_TESTS: [&str; 4] = [
    "tests/browser/record.test.js",
    "tests/browser/player.test.js",
    "tests/browser/truth.test.js",
    "tests/browser/viewer.test.js",
];

#[test]
#[cfg_attr(not(unix), ignore = "it needs Unix")]
fn the_page_in_a_browser() {
    if has_python() {
        pass_in_browser("chrome", &["tests/browser/gui.test.js"]);
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs Unix")]
fn a_person_uses_the_page_in_chromium() {
    pass_in_browser("chrome", &PERSONS_TESTS);
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs Unix")]
fn a_person_uses_the_page_in_firefox() {
    pass_in_browser("firefox", &PERSONS_TESTS);
}

#[test]
fn the_javascript_client() {
    if has_program("node", &["-e", "require.resolve('puppeteer-core', { paths: ['tests/browser'] })"]) {
        pass(Command::new("node").args(["--test", "tests/browser/client.test.js"]));
    }
}
