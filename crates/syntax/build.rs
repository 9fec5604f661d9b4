use std::{env, error::Error, fs, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(folder.join("template.lalrpop"), bscript_grammar::TEMPLATE)?;
    lalrpop::Configuration::new()
        .set_in_dir(&folder)
        .set_out_dir(&folder)
        .process()
}
