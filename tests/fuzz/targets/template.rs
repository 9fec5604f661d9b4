//! Nuggets, directives, and the code in them.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    bscript_fuzz::run(text, bscript::Project::check);
});
