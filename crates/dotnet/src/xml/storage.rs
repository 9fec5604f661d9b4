//! `Load` and `Save`.

use super::tree::{Kind, Name, Node};
use super::write;
use crate::NEW_LINE;
use crate::io::readers::Reader;
use crate::io::writers::Writer;
use crate::prelude::{Args, Rc, Record, Result, Text, Value, ValueExt, ok};
use crate::system::encoding::Encoding;

/// An XML declaration. Its empty parts are left out.
pub fn declaration(encoding: &str, standalone: &str) -> Rc<Node> {
    let parts = [
        ("version", "1.0"),
        ("encoding", encoding),
        ("standalone", standalone),
    ];
    let parts = parts.iter().filter(|(_, value)| !value.is_empty());
    let text: Vec<_> = parts
        .map(|(name, value)| format!("{name}=\"{}\"", quick_xml::escape::escape(*value)))
        .collect();
    Node::new(Kind::Declaration, Name::expanded("xml"), &text.join(" "))
}

pub fn declaration_of(document: &Node) -> Option<Rc<Node>> {
    document
        .children
        .borrow()
        .first()
        .filter(|first| first.kind == Kind::Declaration)
        .cloned()
}

/// A part of a declaration's text, such as its `encoding`.
pub fn declared<'a>(declaration: &'a str, part: &str) -> Option<&'a str> {
    declaration.split_once(part)?.1.split(['"', '\'']).nth(1)
}

/// The text in the first argument: a path, a stream, a `TextReader` or an `XmlReader`.
pub fn load(a: &mut Args) -> Result<Text> {
    let source = a
        .at(0)
        .downcast::<Record>()
        .map_or_else(|| a.at(0).clone(), |reader| reader.value("source"));
    if let Some(reader) = source.downcast::<Reader>() {
        return reader.read_to_end(a.call);
    }
    let a = Args {
        call: a.call,
        this: crate::prelude::NULL,
        values: &[source],
        owner: a.owner,
        name: a.name,
    };
    let reader = Reader::of_argument(&a, None)?;
    let encoding = reader
        .start()
        .strip_prefix("<?xml ")
        .and_then(|rest| Some(declared(rest.split_once("?>")?.0, "encoding")?.to_owned()));
    match encoding.map(|name| Encoding::named(&name)).transpose()? {
        Some(other @ Encoding::Other(_)) if crate::io::path_of(a.call, a.at(0)).is_some() => {
            Reader::of_argument(&a, Some(other))?.read_to_end(a.call)
        }
        _ => reader.read_to_end(a.call),
    }
}

/// Writes a node to the first argument: a path, a stream, a `TextWriter` or an `XmlWriter`.
pub fn save(a: &mut Args, node: &Rc<Node>, is_indented: bool) -> Result {
    if let Some(writer) = a.at(0).downcast::<super::writer::XmlWriter>() {
        return writer.write_document(a.call, node).and_then(ok);
    }
    let (is_linq, own) = (
        super::is_linq(a.this),
        declaration_of(node).map(|declaration| declaration.value()),
    );
    let part = |name| own.as_deref().and_then(|own| declared(own, name));
    let given = a.at(0).downcast::<Writer>();
    let is_declared = is_linq || own.is_some() || given.is_some();
    let names_encoding = is_linq || part("encoding").is_some() || given.is_some();
    let encoding =
        part("encoding").map_or(Ok(Encoding::Utf8 { has_mark: is_linq }), Encoding::named)?;
    let writer = given.map_or_else(|| Writer::to_argument(a, encoding).map(Rc::new), Ok)?;

    let mut text = String::new();
    if is_declared {
        let name = writer.encoding_name();
        let name = name.as_str();
        let name = part("encoding")
            .filter(|own| !is_linq && own.eq_ignore_ascii_case(name))
            .unwrap_or(name);
        let head = declaration(
            if names_encoding { name } else { "" },
            part("standalone").unwrap_or_default(),
        );
        text.extend([
            write::to_text([&head], write::Style::PLAIN).as_str(),
            if is_indented { NEW_LINE } else { "" },
        ]);
    }
    text += &write::to_text(
        &body(node),
        write::Style {
            is_indented,
            is_legacy: !is_linq,
            ..write::Style::PLAIN
        },
    );
    writer.write(a.call, &Value::from(writer.with_references(text)))?;
    writer.flush().and_then(ok)
}

/// A node, or what a document holds after its declaration.
pub fn body(node: &Rc<Node>) -> Vec<Rc<Node>> {
    match node.kind {
        Kind::Document => node
            .child_list()
            .into_iter()
            .filter(|child| child.kind != Kind::Declaration)
            .collect(),
        _ => vec![node.clone()],
    }
}
