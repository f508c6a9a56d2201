//! The `tictac` command.

fn main() -> std::process::ExitCode {
    tictac::cli::run()
}
