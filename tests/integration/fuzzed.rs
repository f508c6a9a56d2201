//! The inputs that are kept from fuzzing.

use std::fs;

use tictac::fuzz;

use crate::common::project;

#[test]
fn every_kept_input_passes() {
    macro_rules! run {
        ($($target:ident)+) => {$(
            let inputs = fs::read_dir(project(concat!("tests/data/fuzz/", stringify!($target)))).unwrap();
            assert!(inputs.map(|input| fuzz::$target(&fs::read(input.unwrap().path()).unwrap())).count() > 0);
        )+};
    }
    run!(commands replies fens moves scripts suites books journals pgns params table_headers);
}
