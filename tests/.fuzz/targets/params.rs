#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| tictac::cli::fuzz::params(bytes));
