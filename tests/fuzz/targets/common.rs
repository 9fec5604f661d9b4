//! What the targets share. Any result will do, but a panic, a hang or a broken promise.

use std::time::Duration;

use bscript::{Config, Engine, Format, MemoryFiles, Outcome, Project};

/// Runs `text` as a project's one file, and writes its diagnostics in every way that clips text.
pub fn run(text: &str, stage: fn(&Project) -> Outcome) -> Outcome {
    let mut config = Config::default();
    config.inputs = vec!["main.biml".into()];
    let engine = Engine::builder().files(MemoryFiles::new().with("main.biml", text));
    let outcome = stage(&engine.time_limit(Duration::from_millis(20)).project(&config));
    for format in [Format::Human, Format::Json] {
        bscript::report(&outcome.sources, &outcome.diagnostics, format, false);
    }
    outcome
}
