//! Whether two engines wrote the same documents, whatever their spacing and choice of entities.

use std::hash::{DefaultHasher, Hash, Hasher};

/// A hash of every element below the roots of `text`, which may hold several documents.
pub fn fingerprint(text: &str) -> u64 {
    let wrapped = format!("<All>{text}</All>");
    let document = roxmltree::Document::parse(&wrapped).unwrap();
    let mut hasher = DefaultHasher::new();
    for element in document
        .descendants()
        .filter(|node| node.is_element() && node.tag_name().name() != "Biml")
    {
        (
            element.tag_name().name(),
            element.text().unwrap_or_default().trim(),
        )
            .hash(&mut hasher);
        element
            .attributes()
            .for_each(|attribute| (attribute.name(), attribute.value()).hash(&mut hasher));
    }
    hasher.finish()
}

/// Stops the benchmark unless all the named outputs agree.
pub fn assert_all<'a>(shape: &str, outputs: impl IntoIterator<Item = (&'a str, String)>) {
    let prints: Vec<_> = outputs
        .into_iter()
        .map(|(engine, text)| (engine, fingerprint(&text)))
        .collect();
    assert!(
        prints.iter().all(|(_, print)| *print == prints[0].1),
        "the engines differ on `{shape}`: {prints:?}"
    );
}
