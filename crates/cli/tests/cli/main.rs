//! Tests of the real `bscript` binary. `tests/README.md` describes the case files.

mod cases;
mod interrupted;
mod limits;
mod lsp;
mod process;
mod watch;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

fn repository() -> PathBuf {
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR"));
    manifest.ancestors().nth(2).unwrap().to_owned()
}

fn bscript(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bscript"));
    command.current_dir(folder).stdin(Stdio::null());
    command.env("NO_COLOR", "1").env_remove("SOURCE_DATE_EPOCH");
    command
}
