#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| tictac::fuzz::replies(bytes));
