//! Builds nodes from a template's output.

use std::borrow::Cow;

use bscript_source::{Diagnostic, OutputMap};

use super::characters::is_space;
use super::scan::{Event, Flaw, FlawData, Name, Scanner};
use crate::arena::{Aside, AttributeData, Region, Side, Source, Text};
use crate::node::placed;
use crate::{Kind, Model, Node, NodeId, Word};

/// What a template's output turned out to be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Document {
    /// Biml, now part of the model. These root lists gained items.
    Biml(Vec<Word>),
    /// Well-formed XML with another root. The model is as it was, and the text is handed back.
    OtherXml(String),
    /// Nothing but space and comments.
    Empty,
}

impl Model {
    /// Reads one input's output. `position` is the input's place in the order given, which the
    /// root lists keep whatever the order of reading. After an error the model is as it was.
    pub fn read(
        &mut self,
        text: String,
        map: OutputMap,
        position: usize,
    ) -> Result<Document, Box<Diagnostic>> {
        // Decoded copies can take as much room again.
        self.make_room(text.len() * 2)
            .map_err(|fault| placed(fault, map.origin(0..0)))?;
        // Growing copies an array and leaves the old one behind, while room costs nothing until it
        // is used. So there is room for this text, and as much again for merging and later files.
        let count = |byte| memchr::memchr_iter(byte, text.as_bytes()).count();
        reserve_twice(&mut self.nodes, count(b'<'));
        reserve_twice(&mut self.attributes, count(b'='));
        let before = (self.nodes.len(), self.attributes.len(), self.lists.len());
        let start = self.pool.len() as u32;
        let mut builder = Builder {
            model: self,
            text: &text,
            start,
            decoded: String::new(),
            open: Vec::new(),
            asides: Vec::new(),
        };
        let outcome = builder.document();
        let decoded = builder.decoded;
        let root = match outcome {
            Ok(Root::Biml(root)) => root,
            Ok(Root::Other) => return Ok(Document::OtherXml(text)),
            Ok(Root::None) => return Ok(Document::Empty),
            Err(flaw) => {
                self.nodes.truncate(before.0);
                self.attributes.truncate(before.1);
                self.lists.truncate(before.2);
                self.asides.retain(|(id, _), _| id.index() < before.0);
                return Err(Box::new(diagnostic(*flaw.0, &map)));
            }
        };
        let source = Source::Output {
            map,
            length: text.len() as u32,
            position,
        };
        self.regions.push(Region { start, source });
        match self.pool.is_empty() {
            true => self.pool = text,
            false => self.pool.push_str(&text),
        }
        self.pool.push_str(&decoded);
        self.add_default_schemas(root).map_err(Diagnostic::from)?;
        Ok(Document::Biml(self.merge(root, position)))
    }
}

fn reserve_twice<T>(array: &mut Vec<T>, more: usize) {
    if array.capacity() - array.len() <= more {
        array.reserve(more * 2);
    }
}

fn diagnostic(flaw: FlawData, map: &OutputMap) -> Diagnostic {
    let diagnostic = placed(flaw.fault, map.origin(flaw.range));
    match flaw
        .label
        .and_then(|(range, message)| Some((map.origin(range)?, message)))
    {
        Some((origin, message)) => diagnostic.label(origin.span, message),
        None => diagnostic,
    }
}

enum Root {
    Biml(NodeId),
    Other,
    None,
}

struct Builder<'a, 'm> {
    model: &'m mut Model,
    text: &'a str,
    /// Where the text will start in the pool.
    start: u32,
    /// Values that differ from their text, which will follow it in the pool.
    decoded: String,
    open: Vec<Open<'a>>,
    /// Comments and stray text that wait for the next tag.
    asides: Vec<Aside>,
}

struct Open<'a> {
    id: NodeId,
    kind: Kind,
    has_children: bool,
    /// The text since the last tag, and its offset.
    run: (Cow<'a, str>, usize),
    value: Cow<'a, str>,
}

fn append<'a>(text: &mut Cow<'a, str>, more: Cow<'a, str>) {
    match text.is_empty() {
        true => *text = more,
        false => text.to_mut().push_str(&more),
    }
}

impl<'a> Builder<'a, '_> {
    fn document(&mut self) -> Result<Root, Flaw> {
        let mut scanner = Scanner::new(self.text)?;
        let mut root = Root::None;
        while let Some(event) = scanner.next()? {
            match event {
                Event::Start(name) if self.open.is_empty() && name.text != "Biml" => {
                    while scanner.next()?.is_some() {}
                    return Ok(Root::Other);
                }
                Event::Start(name) => {
                    let id = self.start(name, &mut scanner.attributes);
                    if matches!(root, Root::None) {
                        root = Root::Biml(id);
                    }
                }
                Event::End => self.end(),
                Event::Text(text, at) => self.text(text, at),
                Event::Aside(markup) if markup.starts_with("<!DOCTYPE") => {}
                Event::Aside(markup) => {
                    if self.open.last().is_some_and(|open| !open.kind.holds_text()) {
                        self.end_run();
                    }
                    let markup = self.store(markup);
                    self.asides.push(Aside::Markup(markup));
                }
            }
        }
        if let Root::Biml(root) = root {
            self.place_asides(root, Side::End);
        }
        Ok(root)
    }

    #[inline]
    fn store(&mut self, value: Cow<'a, str>) -> Text {
        let offset = match &value {
            _ if value.is_empty() => return Text::default(),
            Cow::Borrowed(part) => part.as_ptr().addr() - self.text.as_ptr().addr(),
            Cow::Owned(copy) => {
                self.decoded.push_str(copy);
                self.text.len() + self.decoded.len() - copy.len()
            }
        };
        let start = self.start + offset as u32;
        Text {
            start,
            end: start + value.len() as u32,
        }
    }

    fn place_asides(&mut self, id: NodeId, side: Side) {
        if !self.asides.is_empty() {
            self.model
                .asides
                .entry((id, side))
                .or_default()
                .append(&mut self.asides);
        }
    }

    fn start(&mut self, name: Name<'a>, attributes: &mut Vec<(Name<'a>, Cow<'a, str>)>) -> NodeId {
        self.end_run();
        let word = self.model.word(name.text);
        let parent = self.open.last().map(|parent| (parent.id, parent.kind));
        let (element, kind) = match parent {
            None => (word, Kind::Root),
            Some((_, kind)) => kind
                .child(word)
                .map_or((word, Kind::Unknown), |def| (def.name, def.kind)),
        };
        // A wrapper that comes again continues the first.
        let wrapper = parent
            .filter(|_| kind.is_list())
            .and_then(|(id, _)| self.model.node(id).child(element))
            .map(Node::id);
        let id = wrapper.unwrap_or_else(|| {
            self.model
                .add_node(element, kind, self.start + name.at as u32)
        });
        for (name, value) in attributes.drain(..) {
            let attribute = AttributeData {
                name: self.model.word(name.text),
                value: self.store(value),
                at: self.start + name.at as u32,
            };
            if wrapper.is_none() || self.model.node(id).written(attribute.name).is_none() {
                self.model.add_attribute(id, attribute);
            }
        }
        if wrapper.is_none() {
            self.place_asides(id, Side::Before);
            if let Some((parent, _)) = parent {
                self.model.attach(parent, None, &[id]);
            }
        }
        self.open.push(Open {
            id,
            kind,
            has_children: false,
            run: Default::default(),
            value: Cow::default(),
        });
        id
    }

    fn text(&mut self, text: Cow<'a, str>, at: usize) {
        if let Some(open) = self.open.last_mut() {
            if open.run.0.is_empty() {
                open.run.1 = at;
            }
            append(&mut open.run.0, text);
        }
    }

    /// Ends text that stands beside an element. If it is all space, it was only indentation.
    fn end_run(&mut self) {
        let Some(open) = self.open.last_mut() else {
            return;
        };
        open.has_children = true;
        let (run, at) = std::mem::take(&mut open.run);
        if run.bytes().all(is_space) {
            return;
        }
        if open.kind.holds_text() {
            return append(&mut open.value, run);
        }
        let indent = self.text[at..]
            .bytes()
            .take_while(|&byte| is_space(byte))
            .count();
        let text = self.store(Cow::Owned(run.trim_ascii().to_owned()));
        self.asides.push(Aside::Stray {
            text,
            at: self.start + (at + indent) as u32,
        });
    }

    fn end(&mut self) {
        if let Some(open) = self.open.last_mut()
            && !open.has_children
            && (open.kind.holds_text() || open.kind == Kind::Unknown || open.kind.is_later())
        {
            open.value = std::mem::take(&mut open.run.0);
        }
        self.end_run();
        if let Some(open) = self.open.pop() {
            self.model.nodes[open.id.index()].value = self.store(open.value);
            self.place_asides(open.id, Side::End);
        }
    }
}
