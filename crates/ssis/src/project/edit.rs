//! Changes a list in an XML file, and leaves every other byte as it was.

use std::ops::Range;

use roxmltree::Node;

use super::manifest::NAMESPACE;
use crate::xml::Xml;

pub struct Edits<'t> {
    text: &'t str,
    changes: Vec<(Range<usize>, String)>,
}

impl<'t> Edits<'t> {
    pub fn new(text: &'t str) -> Self {
        Self {
            text,
            changes: Vec::new(),
        }
    }

    pub fn remove(&mut self, item: Node) {
        self.changes
            .push((self.with_indentation(item), String::new()));
    }

    pub fn replace(&mut self, item: Node, write: impl FnOnce(&mut Xml)) {
        if let Some(list) = item.parent() {
            self.changes
                .push((self.with_indentation(item), self.markup(list, write)));
        }
    }

    /// Adds items at the end of a list. This is done once for a list.
    pub fn append(&mut self, list: Node, write: impl FnOnce(&mut Xml)) {
        let items = self.markup(list, write);
        if items.is_empty() {
            return;
        }
        let Range { start, end } = list.range();
        let element = &self.text[start..end];
        self.changes.push(match element.strip_suffix("/>") {
            Some(tag) => {
                let name = tag[1..].split_whitespace().next().unwrap_or_default();
                (
                    start + tag.trim_end().len()..end,
                    format!(
                        ">{items}{}</{name}>",
                        self.line_ends(format!("\n{}", "  ".repeat(depth(list))))
                    ),
                )
            }
            None => {
                let at = start
                    + element[..element.rfind("</").unwrap_or_default()]
                        .trim_end()
                        .len();
                (at..at, items)
            }
        });
    }

    pub fn apply(mut self) -> String {
        self.changes
            .sort_by_key(|(range, _)| (range.start, range.end));
        let mut result = String::with_capacity(self.text.len());
        let mut copied = 0;
        for (range, text) in &self.changes {
            result.extend([&self.text[copied..range.start], text]);
            copied = range.end;
        }
        result + &self.text[copied..]
    }

    fn with_indentation(&self, item: Node) -> Range<usize> {
        self.text[..item.range().start].trim_end().len()..item.range().end
    }

    fn markup(&self, list: Node, write: impl FnOnce(&mut Xml)) -> String {
        let mut xml = Xml::fragment(depth(list) + 1);
        write(&mut xml);
        let mut markup = xml.finish();
        // A file that another tool has saved may call the namespace something else.
        if list.lookup_namespace_uri(Some("SSIS")) != Some(NAMESPACE) {
            for item in [
                "Parameter",
                "Package",
                "PackageMetaData",
                "ConnectionManager",
            ] {
                markup = markup.replace(
                    &format!("<SSIS:{item} "),
                    &format!("<SSIS:{item} xmlns:SSIS=\"{NAMESPACE}\" "),
                );
            }
        }
        self.line_ends(markup)
    }

    fn line_ends(&self, text: String) -> String {
        let is_crlf = self
            .text
            .split_once('\n')
            .is_some_and(|(first, _)| first.ends_with('\r'));
        if is_crlf {
            text.replace('\n', "\r\n")
        } else {
            text
        }
    }
}

fn depth(element: Node) -> usize {
    element
        .ancestors()
        .filter(Node::is_element)
        .count()
        .saturating_sub(1)
}
