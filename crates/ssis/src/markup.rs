//! Reads XML that the user supplied: project files, and settings that pass into a package.

use bscript_source::limits;
use quick_xml::events::Event;
use roxmltree::Document;

use crate::package::NAMESPACE;

/// Says what is wrong with markup that is to stand inside a package, if anything is.
pub fn check_fragment(markup: &str) -> Result<(), String> {
    let (document, _) = as_document(markup);
    let parsed = parse(&document)?;
    let mut texts = parsed
        .root_element()
        .children()
        .filter(|node| node.is_text());
    match texts.any(|node| node.text().is_some_and(|text| !text.trim().is_empty())) {
        true => Err("it has text outside its elements".to_owned()),
        false => Ok(()),
    }
}

/// A document that holds the fragment as a package does, and where in it the fragment starts.
pub fn as_document(fragment: &str) -> (String, usize) {
    let start = format!("<ObjectData xmlns:DTS=\"{NAMESPACE}\">");
    (format!("{start}{fragment}</ObjectData>"), start.len())
}

pub fn parse(text: &str) -> Result<Document<'_>, String> {
    // The tree's parser recurses, so the depth is found first by one that does not.
    let mut reader = quick_xml::Reader::from_str(text);
    let mut depth = 0_usize;
    loop {
        match reader.read_event() {
            Ok(Event::Start(_)) if depth == limits::XML_NESTING => {
                return Err(limits::exceeded("nested elements", depth).message);
            }
            Ok(Event::Start(_)) => depth += 1,
            Ok(Event::End(_)) => depth = depth.saturating_sub(1),
            Ok(Event::Eof) => return Document::parse(text).map_err(|error| error.to_string()),
            Ok(_) => {}
            Err(error) => {
                return Err(std::error::Error::source(&error)
                    .unwrap_or(&error)
                    .to_string());
            }
        }
    }
}
