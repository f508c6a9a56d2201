//! Copies the UGI client to where maturin takes it from. A symbolic link would not survive a checkout on Windows.

use std::path::Path;

const CLIENT: &str = "../../scripts/ugi.py";

fn main() {
    println!("cargo::rerun-if-changed={CLIENT}");
    let folder = std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    std::fs::copy(CLIENT, Path::new(&folder).join("ugi.py")).expect("scripts/ugi.py can be copied");
}
