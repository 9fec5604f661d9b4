//! The reader of rendered XML. What it accepts must come out well formed, and stay as it is then.
#![no_main]

use bscript::Project;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let has_nuggets = |text: &str| text.contains("<#") || text.contains("#>");
    if has_nuggets(text) {
        return;
    }
    let outcome = bscript_fuzz::run(text, Project::expand);
    bscript::model::check(&outcome.model, None);
    let is_biml = !outcome.expansions.iter().any(|input| input.is_standalone);
    if let Some(once) = outcome.text().filter(|once| is_biml && !has_nuggets(once)) {
        roxmltree::Document::parse(&once).unwrap();
        let again = bscript_fuzz::run(&once, Project::expand);
        assert_eq!(again.text(), Some(once));
    }
});
