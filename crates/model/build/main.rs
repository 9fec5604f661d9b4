//! Compiles `grammar/vocabulary` to static tables, so that a run spends nothing on loading it.

mod emit;
#[path = "../src/vocabulary/hash.rs"]
mod hash;
mod parse;

use std::{env, fs, path::Path};

fn main() {
    println!("cargo::rerun-if-changed=build");
    let mut declarations = parse::Declarations::default();
    for (file, text) in bscript_grammar::VOCABULARY {
        declarations.read(file, text);
    }
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(
        Path::new(&out).join("vocabulary.rs"),
        emit::tables(&declarations),
    )
    .expect("OUT_DIR can be written");
}
