//! Running the real binary, and reading the test data.

use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Output, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{fs, thread};

use sysinfo::{Pid, ProcessStatus, ProcessesToUpdate, System};
use tictac::game::{Game, Setup};
use tictac::protocol::{Info, Reply};

/// A path that Cargo names. Under Wine, the disk that the tests were built on is the drive Z.
macro_rules! cargo_path {
    ($name:literal) => {
        if cfg!(windows) && env!($name).as_bytes()[0] == b'/' { concat!("Z:", env!($name)) } else { env!($name) }
    };
}

pub const TICTAC: &str = cargo_path!("CARGO_BIN_EXE_tictac");
pub const LASTING_FOLDER: &str = cargo_path!("CARGO_TARGET_TMPDIR");
/// Only a hang comes near this; no test measures speed.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub fn project(path: &str) -> PathBuf {
    Path::new(cargo_path!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn rows<const COLUMNS: usize>(file: &str) -> Vec<[String; COLUMNS]> {
    let text = fs::read_to_string(project("tests/data").join(file)).unwrap();
    let row = |line: &str| line.split('\t').map(str::to_owned).collect::<Vec<_>>().try_into().unwrap();
    let rows: Vec<_> = text.lines().skip(1).map(row).collect();
    assert!(!rows.is_empty());
    rows
}

/// Whether the slow tests run too, as with `cargo test -- --include-ignored`. The others then take all their cases.
pub fn is_exhaustive() -> bool {
    std::env::args().any(|flag| flag.ends_with("-ignored"))
}

/// How many of some slow cases to take.
pub fn cases(all: usize) -> usize {
    if is_exhaustive() { all } else { all.div_ceil(8) }
}

/// That many of them, evenly spread.
pub fn sample<T>(all: Vec<T>) -> impl Iterator<Item = T> {
    let step = all.len() / cases(all.len());
    all.into_iter().step_by(step)
}

pub fn game(rule_set: &str, fen: &str) -> Game {
    Game::from_fen(Setup::new(rule_set.parse().unwrap()), fen).unwrap()
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// The binary, kept away from the user's own solved tables.
pub fn tictac() -> Command {
    let mut command = Command::new(TICTAC);
    let nowhere = Path::new(LASTING_FOLDER).join("no-cache");
    command.env("XDG_CACHE_HOME", &nowhere).env("LOCALAPPDATA", &nowhere).env_remove("RUST_LOG");
    command
}

pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "never happened: {what}");
        thread::sleep(Duration::from_millis(5));
    }
}

/// All that the engine prints for some input, after which it must exit with 0.
pub fn answers(input: impl AsRef<[u8]>) -> Vec<String> {
    let mut engine = Engine::start();
    engine.write(input.as_ref());
    engine.finish()
}

pub fn infos(lines: &[String]) -> Vec<Info> {
    let info = |line: &String| if let Reply::Info(info) = Reply::parse(line) { Some(info) } else { None };
    lines.iter().filter_map(info).filter(|info| info.score.is_some()).collect()
}

pub fn best_moves(lines: &[String]) -> Vec<&str> {
    lines.iter().filter_map(|line| line.strip_prefix("bestmove ")).collect()
}

pub struct Engine {
    pub child: Child,
    input: Option<ChildStdin>,
    lines: Receiver<String>,
}

impl Engine {
    pub fn start() -> Self {
        Self::of(tictac())
    }

    pub fn of(mut command: Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let output = BufReader::new(child.stdout.take().unwrap());
        thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { input: child.stdin.take(), child, lines }
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.input.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, lines: &str) {
        self.write(format!("{lines}\n").as_bytes());
    }

    /// The lines up to and including the first that begins so.
    pub fn until(&mut self, prefix: &str) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(prefix)) {
            lines.push(self.lines.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("no '{prefix}' after {lines:?}")));
        }
        lines
    }

    /// Sends commands that end in a `go`, and returns its last line with a score, and its move.
    pub fn search(&mut self, commands: &str) -> (Info, String) {
        self.send(commands);
        let lines = self.until("bestmove");
        assert!(!lines.iter().any(|line| line.starts_with("info string")), "{lines:?}");
        (infos(&lines).pop().unwrap(), best_moves(&lines)[0].to_owned())
    }

    pub fn finish(mut self) -> Vec<String> {
        self.input = None;
        eventually("the engine exits", || self.child.try_wait().unwrap().is_some());
        assert_eq!(self.child.wait().unwrap().code(), Some(0));
        self.lines.iter().collect()
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// A number from a process's entry in `/proc`, such as `VmHWM` in kB.
#[cfg(target_os = "linux")]
pub fn process_status(process: u32, key: &str) -> u64 {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let line = status.lines().find(|line| line.starts_with(&format!("{key}:"))).unwrap();
    line.split_whitespace().nth(1).unwrap().parse().unwrap()
}

/// Sends a signal, such as `INT`, to a process that the test has started.
#[cfg(unix)]
pub fn signal(name: &str, process: u32) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {process}")]).status().unwrap().success());
}

/// Windows tells of Ctrl-C, or of a console that is closed, on a new thread in the process. After the second, it ends
/// the process as soon as that thread has ended.
#[cfg(windows)]
pub fn signal(name: &str, process: u32) {
    use std::ptr::{null, null_mut, without_provenance};

    use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_CLOSE_EVENT};
    use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleA, GetProcAddress};
    use windows_sys::Win32::System::Threading::*;

    // SAFETY: the routine is a thread's, and lies at the same address in every process.
    unsafe {
        let process = OpenProcess(PROCESS_ALL_ACCESS, 0, process);
        let mut status = 0;
        if name != "KILL" {
            let routine =
                GetProcAddress(GetModuleHandleA(c"kernelbase".as_ptr().cast()), c"CtrlRoutine".as_ptr().cast());
            let routine =
                std::mem::transmute::<unsafe extern "system" fn() -> isize, LPTHREAD_START_ROUTINE>(routine.unwrap());
            let event = if name == "INT" { CTRL_BREAK_EVENT } else { CTRL_CLOSE_EVENT };
            let thread =
                CreateRemoteThread(process, null(), 0, routine, without_provenance(event as usize), 0, null_mut());
            WaitForSingleObject(thread, INFINITE);
            GetExitCodeThread(thread, &mut status);
        }
        // A thread that ended with its process has the process's status.
        if name != "INT" && status <= 1 {
            TerminateProcess(process, 1);
        }
    }
}

/// One of the package's examples, which `cargo test` builds.
pub fn example(name: &str) -> String {
    let path = Path::new(TICTAC).with_file_name("examples").join(format!("{name}{}", std::env::consts::EXE_SUFFIX));
    assert!(path.exists(), "build it first, with cargo build --examples");
    path.display().to_string()
}

/// Whether a program that a test needs works here. If not, the test says that it is left out; in CI, it fails.
pub fn has_program(program: &str, args: &[&str]) -> bool {
    let found = Command::new(program).args(args).output().is_ok_and(|output| output.status.success());
    if !found {
        assert!(std::env::var_os("TICTAC_TEST_ALL").is_none(), "the test needs {program}");
        say_left_out(&format!("{program} {}", args.join(" ")));
    }
    found
}

pub fn say_left_out(need: &str) {
    let test = thread::current().name().unwrap_or_default().to_owned();
    // Written directly, since the harness hides what a passing test prints.
    writeln!(std::io::stderr(), "left out: {test}, which needs {need}").ok();
}

pub fn has_sandbox() -> bool {
    has_program("bwrap", &["--unshare-all", "--unshare-user", "--disable-userns", "--ro-bind", "/", "/", "true"])
}

/// A shell script that knows no rules, and runs `on_go` with the last of the legal moves in `$move`.
#[cfg(unix)]
pub fn shell_bot(on_go: &str) -> String {
    format!(
        "while read -r line; do move=${{line##* }}; case $line in ugi) echo 'option name Game type string'; echo ugiok;; \
         isready) echo readyok;; go*) {on_go};; quit) exit;; esac; done"
    )
}

#[cfg(unix)]
pub const ANSWER: &str = "echo bestmove $move";

pub fn has_python() -> bool {
    has_program("python3", &["-c", "import sys; assert sys.version_info >= (3, 10)"])
}

/// The interpreter itself, since a shim such as pyenv's takes longer to start than it does.
pub fn python() -> String {
    let output = Command::new("python3").args(["-c", "import sys; print(sys.executable, end='')"]).output();
    String::from_utf8(output.unwrap().stdout).unwrap()
}

pub fn mock() -> String {
    example("mock-engine")
}

/// A scratch folder to run subcommands in.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self::new();
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    /// Writes a shell script that may be run.
    pub fn write_program(&self, name: &str, script: &str) {
        self.write_executable(name, &format!("#!/bin/sh\n{script}\n"));
    }

    pub fn write_executable(&self, name: &str, text: &str) {
        self.write("draft", text);
        self.install(&self.path("draft"), name);
    }

    pub fn install(&self, program: &Path, name: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        if cfg!(windows) {
            fs::copy(program, self.path(name)).unwrap();
        } else {
            // No file of this process is open for writing it, which a child of another test could inherit and keep busy.
            assert!(Command::new("install").args([program, &self.path(name)]).status().unwrap().success());
        }
    }

    pub fn link(&self, name: &str, target: &str) {
        assert!(Command::new("ln").args(["-s", target]).arg(self.path(name)).status().unwrap().success());
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        match fs::read_to_string(self.path(name)) {
            Ok(text) => text,
            Err(error) => panic!("cannot read {name}: {error}"),
        }
    }

    /// What a process has written to a file so far, which is nothing if it has not yet made the file.
    pub fn written_so_far(&self, name: &str) -> String {
        match fs::read(self.path(name)) {
            // The end may be half a character.
            Ok(bytes) => String::from_utf8_lossy(&bytes).into_owned(),
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            Err(error) => panic!("cannot read {name}: {error}"),
        }
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = tictac();
        command.args(args).current_dir(self.0.path()).stdin(Stdio::null());
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args))
    }

    /// Runs a command line whose arguments hold no spaces.
    pub fn line(&self, line: &str) -> Run {
        self.run(&line.split(' ').collect::<Vec<_>>())
    }

    /// Waits until the processes listed in a file are gone.
    pub fn await_deaths(&self, list: &str) {
        let processes: Vec<Pid> = self.read(list).lines().map(|line| line.parse().unwrap()).collect();
        assert!(processes.len() >= 2);
        eventually("every process is gone", || {
            let mut system = System::new();
            system.refresh_processes(ProcessesToUpdate::Some(&processes), true);
            system.processes().values().all(|process| process.status() == ProcessStatus::Zombie)
        });
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if thread::panicking() {
            let entries = walkdir::WalkDir::new(self.0.path()).into_iter().flatten();
            for file in entries.filter(|entry| entry.file_type().is_file()) {
                show_system_errors(&fs::read(file.path()).unwrap_or_default());
            }
        }
    }
}

/// Adds the operating system's errors in an output or a log to what a test shows if it fails, whichever of its
/// assertions that is. `.ci/windows` looks there for Wine's failures to start a process.
fn show_system_errors(bytes: &[u8]) {
    // A program that a test has installed holds these words too.
    let Ok(text) = str::from_utf8(bytes) else { return };
    for line in text.lines().filter(|line| line.contains("(os error ") || line.contains("Os { code: ")) {
        eprintln!("seen during the test: {line}");
    }
}

#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        Self::ended(command.output().unwrap())
    }

    pub fn ended(output: Output) -> Self {
        show_system_errors(&output.stdout);
        show_system_errors(&output.stderr);
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn expect(&self, status: i32, part: &str) -> &Self {
        let said = self.stdout.contains(part) || self.stderr.contains(part);
        assert!(
            self.status == Some(status) && said,
            "wanted {status} and '{part}', got {:?}:\n{}{}",
            self.status,
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self, status: i32) -> serde_json::Value {
        serde_json::from_str(&self.expect(status, "{").stdout).unwrap()
    }
}
