//! The embedding API, and the runtime through it.

mod api;
mod escaping;
mod library_page;
mod refusals;
mod scripts;

use bscript::{Engine, Error};

/// Renders template text with fast paths on and off, which must agree.
fn render(text: &str, properties: &serde_json::Value) -> Result<String, Error> {
    let [fast, plain] = [true, false].map(|are_on| {
        Engine::builder()
            .fast_paths(are_on)
            .build()
            .compile_text(text)?
            .render(properties)
    });
    let shown = |result: &Result<String, Error>| result.clone().map_err(|error| error.to_string());
    assert_eq!(
        shown(&fast),
        shown(&plain),
        "fast paths change the result of {text}"
    );
    fast
}
