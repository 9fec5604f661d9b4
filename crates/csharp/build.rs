use std::{env, error::Error, fs, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(folder.join("csharp.lalrpop"), bscript_grammar::CSHARP)?;
    lalrpop::Configuration::new()
        .set_in_dir(&folder)
        .set_out_dir(&folder)
        .process()
}
