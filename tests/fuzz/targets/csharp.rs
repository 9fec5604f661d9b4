//! C#, from its tokens to its results.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let template = format!("<#@ template language=\"C#\" #>{text}");
    bscript_fuzz::run(&template, bscript::Project::raw);
});
