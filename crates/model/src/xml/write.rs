//! Writes nodes as evenly indented XML.

use std::borrow::Cow;
use std::fmt;

use super::characters::{Place, escape};
use crate::arena::{Aside, NAMESPACE, Side};
use crate::{Attribute, Kind, Model, Node, Target, Word};

const INDENT: &str = "  ";
/// How much is gathered before it is passed on.
const PIECE_BYTES: usize = 64 << 10;

impl Model {
    /// The merged document, with attributes and comments as they were written. Reading it and
    /// writing it again gives the same text.
    pub fn document(&self) -> String {
        self.to_string()
    }
}

/// Writes [`Model::document`] in pieces, without ever holding all of it.
impl fmt::Display for Model {
    fn fmt(&self, destination: &mut fmt::Formatter) -> fmt::Result {
        Writer::write(self.root(), true, destination)?;
        destination.write_str("\n")
    }
}

impl Node<'_> {
    /// Its XML, without comments, empty wrappers and attributes that are at their default.
    pub fn biml(self) -> String {
        let mut text = String::new();
        Writer::write(self, false, &mut text).expect("a string takes any text");
        text
    }
}

struct Writer<'d> {
    output: String,
    destination: &'d mut dyn fmt::Write,
    as_written: bool,
}

impl Writer<'_> {
    fn write(node: Node, as_written: bool, destination: &mut dyn fmt::Write) -> fmt::Result {
        let mut writer = Writer {
            output: String::new(),
            destination,
            as_written,
        };
        writer.element(node, 0, false)?;
        writer.destination.write_str(&writer.output)
    }

    fn new_line(&mut self, depth: usize) {
        self.output.push('\n');
        self.output.extend(std::iter::repeat_n(INDENT, depth));
    }

    fn asides<'a>(&self, node: Node<'a>, side: Side) -> &'a [Aside] {
        if self.as_written {
            node.model.asides(node.id, side)
        } else {
            &[]
        }
    }

    fn aside(&mut self, model: &Model, aside: Aside) {
        match aside {
            Aside::Markup(markup) => self.output.push_str(model.text(markup)),
            Aside::Stray { text, .. } => escape(&mut self.output, model.text(text), Place::Text),
        }
    }

    /// `inline` says that space around this element would become part of its parent's value.
    fn element(&mut self, node: Node, depth: usize, inline: bool) -> fmt::Result {
        if self.output.len() >= PIECE_BYTES {
            self.destination.write_str(&self.output)?;
            self.output.clear();
        }
        for &aside in self.asides(node, Side::Before) {
            self.aside(node.model, aside);
            if !inline {
                self.new_line(depth);
            }
        }
        self.start_tag(node);
        let as_written = self.as_written;
        let shown =
            |child: &Node| as_written || !child.kind().is_list() || !child.children().is_empty();
        let mut children = node.children().filter(shown).peekable();
        let (value, last) = (node.value(), self.asides(node, Side::End));
        if children.peek().is_none() && value.is_empty() && last.is_empty() {
            self.output.push_str(" />");
            return Ok(());
        }
        let inline = !value.is_empty() || (node.kind().holds_text() && children.peek().is_none());
        let separate = |writer: &mut Self, depth| {
            if !inline {
                writer.new_line(depth);
            }
        };
        self.output.push('>');
        escape(&mut self.output, value, Place::Text);
        for child in children {
            separate(self, depth + 1);
            self.element(child, depth + 1, inline)?;
        }
        for &aside in last {
            separate(self, depth + 1);
            self.aside(node.model, aside);
        }
        separate(self, depth);
        self.output.extend(["</", node.element_name(), ">"]);
        Ok(())
    }

    fn start_tag(&mut self, node: Node) {
        self.output.extend(["<", node.element_name()]);
        let is_root = node.kind() == Kind::Root;
        if is_root {
            self.attribute("xmlns", NAMESPACE);
        }
        for attribute in node
            .attributes()
            .filter(|attribute| !is_root || attribute.name() != "xmlns")
        {
            if self.as_written || !attribute.is_default() {
                self.attribute(attribute.name(), &current_value(node, attribute));
            }
        }
    }

    fn attribute(&mut self, name: &str, value: &str) {
        self.output.extend([" ", name, "=\""]);
        escape(&mut self.output, value, Place::Attribute);
        self.output.push('"');
    }
}

impl<'a> Node<'a> {
    /// The text of a reference, which follows its target if a script has renamed that.
    pub fn reference_text(self, name: Word) -> Option<Cow<'a, str>> {
        Some(current_value(self, self.attribute(name)?))
    }
}

fn current_value<'a>(node: Node<'a>, attribute: Attribute<'a>) -> Cow<'a, str> {
    let written = attribute.value();
    let links = &node.model.links;
    if links.is_empty()
        || !attribute
            .def()
            .is_some_and(|def| links.contains_key(&(node.id, def.name)))
    {
        return written.into();
    }
    let (target, output) = match node.resolve(attribute.word()) {
        Ok(Target::Node(target)) => (target, String::new()),
        Ok(Target::Output(output)) => (output.owner, format!(".{}", output.name)),
        _ => return written.into(),
    };
    let whole = target.scoped_name() + &output;
    match whole
        .strip_suffix(written)
        .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    {
        true => written.into(),
        false => (node.name_for(target) + &output).into(),
    }
}
