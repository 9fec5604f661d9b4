//! Text to a tree.

use std::borrow::Cow;

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::tree::{Kind, Name, Node, XMLNS};
use crate::prelude::{Call, Rc, Result, throw, unsupported};

#[derive(Clone, Copy)]
pub struct Options {
    pub keeps_white_space: bool,
    /// `XDocument` makes line breaks LF, and in attributes spaces. `XmlDocument` does not.
    pub normalises: bool,
}

/// Adds what `text` holds to a document or an element.
pub fn read_into(call: &Call, parent: &Rc<Node>, text: &str, options: Options) -> Result<()> {
    let text = if options.normalises && text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        Cow::from(text)
    };
    let mut events = quick_xml::Reader::from_str(&text);
    events.config_mut().check_comments = true;
    let mut builder = Builder {
        open: vec![parent.clone()],
        pending: String::new(),
        is_significant: false,
        options,
    };
    loop {
        call.tick()?;
        let offset = events.buffer_position() as usize;
        let step = match events.read_event() {
            Ok(Event::DocType(_)) => {
                return Err(unsupported("a DOCTYPE in XML that a script reads"));
            }
            Ok(event) => builder.take(event, offset)?,
            Err(error) => Err(error.to_string()),
        };
        match step {
            Ok(true) => {}
            Ok(false) => return Ok(()),
            Err(message) => {
                let before = &text[..text.floor_char_boundary(offset)];
                let (line, column) = (
                    before.matches('\n').count() + 1,
                    before
                        .chars()
                        .rev()
                        .take_while(|&last| last != '\n')
                        .count()
                        + 1,
                );
                return Err(throw(
                    "XmlException",
                    format!(
                        "{}. Line {line}, position {column}.",
                        message.trim_end_matches('.')
                    ),
                ));
            }
        }
    }
}

struct Builder {
    open: Vec<Rc<Node>>,
    /// Text since the last tag. It comes in pieces, around entities.
    pending: String,
    is_significant: bool,
    options: Options,
}

/// Whether there is more to read, or why the text is not XML.
type Step = std::result::Result<bool, String>;

impl Builder {
    fn take(&mut self, event: Event, offset: usize) -> Result<Step> {
        let parent = self.open[self.open.len() - 1].clone();
        match &event {
            Event::Text(text) => return Ok(self.text(text, !text.trim_ascii().is_empty())),
            Event::GeneralRef(name) => {
                return Ok(
                    unescaped(&format!("&{};", &**name)).and_then(|text| self.text(&text, true))
                );
            }
            _ => {}
        }
        let (text, is_significant) = (
            std::mem::take(&mut self.pending),
            std::mem::take(&mut self.is_significant),
        );
        if parent.kind == Kind::Document && (is_significant || matches!(event, Event::CData(_))) {
            return Ok(Err("Data at the root level is invalid".into()));
        }
        if !text.is_empty()
            && (is_significant || self.options.keeps_white_space || preserves_space(&parent))
        {
            parent.append(Node::nameless(Kind::Text, &text))?;
        }
        let has_root = || super::first_element(&parent, |_| true).is_some();
        let node = match &event {
            Event::Start(_) | Event::Empty(_) if parent.kind == Kind::Document && has_root() => {
                return Ok(Err("There are multiple root elements".into()));
            }
            Event::Start(tag) | Event::Empty(tag) => {
                let element = Node::new(Kind::Element, Name::qualified(tag.name().0, ""), "");
                element.has_end_tag.set(matches!(event, Event::Start(_)));
                parent.append(element.clone())?;
                self.open
                    .extend(element.has_end_tag.get().then(|| element.clone()));
                return Ok(self.name_and_attributes(&element, tag));
            }
            Event::End(_) => {
                self.open.pop();
                return Ok(Ok(true));
            }
            Event::CData(text) => Node::nameless(Kind::CData, text),
            Event::Comment(text) => Node::nameless(Kind::Comment, text),
            Event::PI(instruction) => Node::new(
                Kind::Instruction,
                Name::expanded(instruction.target()),
                instruction.content().trim_start(),
            ),
            Event::Decl(_) if offset > 0 || parent.is_element() => {
                return Ok(Err(
                    "Unexpected XML declaration. It must be the first node in the document".into(),
                ));
            }
            Event::Decl(declaration) => {
                let (encoding, standalone) = (
                    declaration.encoding().and_then(|text| text.ok()),
                    declaration.standalone().and_then(|text| text.ok()),
                );
                super::storage::declaration(
                    &encoding.unwrap_or_default(),
                    &standalone.unwrap_or_default(),
                )
            }
            _ if self.open.len() > 1 => {
                return Ok(Err(format!(
                    "Unexpected end of file: the element '{}' is not closed",
                    parent.name.borrow().to_qualified()
                )));
            }
            _ if parent.kind == Kind::Document && !has_root() => {
                return Ok(Err("Root element is missing".into()));
            }
            _ => return Ok(Ok(false)),
        };
        parent.append(node)?;
        Ok(Ok(true))
    }

    fn text(&mut self, text: &str, is_significant: bool) -> Step {
        self.pending.push_str(text);
        self.is_significant |= is_significant;
        Ok(true)
    }

    fn name_and_attributes(&self, element: &Rc<Node>, tag: &BytesStart) -> Step {
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(|error| error.to_string())?;
            if attribute.value.contains('<') {
                return Err("'<' is an invalid attribute character".into());
            }
            let value = if self.options.normalises {
                attribute.value.replace(['\n', '\t'], " ").into()
            } else {
                attribute.value
            };
            element.add_attribute(Name::qualified(attribute.key.0, ""), &unescaped(&value)?);
        }
        for node in element.attributes.borrow().iter().chain([element]) {
            let name = node.name.borrow().clone();
            let namespace = match name.prefix.as_str() {
                _ if !name.is_valid() => {
                    return Err(format!("'{}' is not a valid XML name", name.to_qualified()));
                }
                "xmlns" => XMLNS.into(),
                "" if !node.is_element() => String::new(),
                "" => element.namespace_of("").unwrap_or_default(),
                prefix => element
                    .namespace_of(prefix)
                    .ok_or_else(|| format!("'{prefix}' is an undeclared prefix"))?,
            };
            node.name.borrow_mut().namespace = namespace;
        }
        Ok(true)
    }
}

fn unescaped(text: &str) -> std::result::Result<String, String> {
    unescape(text)
        .map(Cow::into_owned)
        .map_err(|error| error.to_string())
}

fn preserves_space(element: &Rc<Node>) -> bool {
    let setting = element
        .lineage()
        .find_map(|node| node.attribute(|name| name.prefix == "xml" && name.local == "space"));
    setting.is_some_and(|setting| setting.value() == "preserve")
}
