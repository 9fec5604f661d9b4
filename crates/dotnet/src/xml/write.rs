//! A tree as the text that .NET's writers make of it.

use std::rc::Rc;

use bscript_source::limits::OUTPUT_BYTES;

use super::tree::{Kind, Name, Node, XML};

#[derive(Clone, Copy)]
pub struct Style<'a> {
    pub is_indented: bool,
    /// `XmlDocument` and `XmlTextWriter` leave line breaks in text as they are, and give every
    /// end tag of an element without text its own line.
    pub is_legacy: bool,
    pub indent: &'a str,
    pub new_line: &'a str,
}

impl Style<'_> {
    /// That of `OuterXml`.
    pub const PLAIN: Self = Self {
        is_indented: false,
        is_legacy: true,
        indent: "  ",
        new_line: crate::NEW_LINE,
    };
}

struct Writer<'a> {
    style: Style<'a>,
    out: String,
    /// The prefixes that the text so far has declared, innermost last.
    scope: Vec<(String, String)>,
}

pub fn to_text<'a>(nodes: impl IntoIterator<Item = &'a Rc<Node>>, style: Style) -> String {
    let mut writer = Writer {
        style,
        out: String::new(),
        scope: Vec::new(),
    };
    nodes
        .into_iter()
        .for_each(|node| writer.node(node, style.is_indented.then_some(0)));
    writer.out
}

impl Writer<'_> {
    fn new_line(&mut self, depth: Option<usize>) {
        if let Some(depth) = depth.filter(|_| !self.out.is_empty()) {
            self.out.push_str(self.style.new_line);
            self.out.push_str(&self.style.indent.repeat(depth));
        }
    }

    fn escaped(&mut self, text: &str, in_attribute: bool) {
        for character in text.chars() {
            match character {
                '\n' if !in_attribute && !self.style.is_legacy && !self.out.ends_with('\r') => {
                    self.out.push_str(self.style.new_line)
                }
                '&' => self.out.push_str("&amp;"),
                '<' => self.out.push_str("&lt;"),
                '>' => self.out.push_str("&gt;"),
                '"' if in_attribute => self.out.push_str("&quot;"),
                '\t' | '\n' | '\r' if !in_attribute => self.out.push(character),
                ..' ' => self
                    .out
                    .push_str(&format!("&#x{:X};", u32::from(character))),
                _ => self.out.push(character),
            }
        }
    }

    fn attribute(&mut self, name: &str, value: &str) {
        self.out.extend([name, "=\""]);
        self.escaped(value, true);
        self.out.push('"');
    }

    /// `depth` is `None` where white space would change the content.
    fn node(&mut self, node: &Rc<Node>, depth: Option<usize>) {
        // Whoever takes this text refuses it.
        if self.out.len() > OUTPUT_BYTES {
            return;
        }
        let (name, text) = (node.name.borrow(), node.text.borrow());
        if !node.is_text() && node.kind != Kind::Document {
            self.new_line(depth);
        }
        match node.kind {
            Kind::Document => node
                .children
                .borrow()
                .iter()
                .for_each(|child| self.node(child, depth)),
            Kind::Element => self.element(node, depth),
            Kind::Attribute => {
                let name = self.spell(node, &name);
                self.attribute(&name, &text);
            }
            Kind::Text => self.escaped(&text, false),
            Kind::CData => {
                self.out
                    .extend(["<![CDATA[", &text.replace("]]>", "]]]]><![CDATA[>"), "]]>"])
            }
            Kind::Comment => {
                let end = if text.ends_with('-') { " -->" } else { "-->" };
                self.out
                    .extend(["<!--", &text.replace("--", "- -").replace("--", "- -"), end]);
            }
            Kind::Instruction | Kind::Declaration => {
                self.out
                    .extend(["<?", &name.local, " ", &text.replace("?>", "? >"), "?>"])
            }
        }
    }

    fn bound(&self, prefix: &str) -> &str {
        let binding = self
            .scope
            .iter()
            .rev()
            .find(|(declared, _)| declared == prefix);
        binding.map_or(if prefix == "xml" { XML } else { "" }, |(_, namespace)| {
            namespace
        })
    }

    /// The name with a prefix for its namespace, which is added to the scope if it is not there.
    fn spell(&mut self, node: &Rc<Node>, name: &Name) -> String {
        let is_attribute = node.kind == Kind::Attribute;
        if let Some(prefix) = name.declared_prefix().filter(|_| is_attribute) {
            return if prefix.is_empty() {
                "xmlns".into()
            } else {
                format!("xmlns:{prefix}")
            };
        }
        if is_attribute && name.namespace.is_empty() {
            return name.to_qualified();
        }
        let usable = |prefix: &&str| {
            self.bound(prefix) == name.namespace && !(is_attribute && prefix.is_empty())
        };
        let declared = self.scope.iter().rev().map(|(prefix, _)| prefix.as_str());
        let others = declared.chain(["xml"]).filter(|_| name.prefix.is_empty());
        let found = std::iter::once(name.prefix.as_str())
            .chain(others)
            .find(usable)
            .map(str::to_owned);
        let prefix = found.unwrap_or_else(|| {
            let made_up = is_attribute && name.prefix.is_empty();
            let prefix = if made_up {
                format!("p{}", self.scope.len() + 1)
            } else {
                name.prefix.clone()
            };
            self.scope.push((prefix.clone(), name.namespace.clone()));
            prefix
        });
        Name {
            prefix,
            ..name.clone()
        }
        .to_qualified()
    }

    fn element(&mut self, element: &Rc<Node>, depth: Option<usize>) {
        let outer = self.scope.len();
        let (attributes, children) = (element.attributes.borrow(), element.children.borrow());
        for attribute in attributes.iter() {
            self.scope.extend(
                attribute
                    .name
                    .borrow()
                    .declared_prefix()
                    .map(|prefix| (prefix.into(), attribute.value())),
            );
        }
        let declared = self.scope.len();
        let tag = self.spell(element, &element.name.borrow());
        self.out.extend(["<", &tag]);
        for attribute in attributes.iter() {
            self.out.push(' ');
            self.node(attribute, None);
        }
        for (prefix, namespace) in self.scope[declared..].to_vec().iter().rev() {
            self.attribute(
                &format!(" xmlns{}{prefix}", if prefix.is_empty() { "" } else { ":" }),
                namespace,
            );
        }
        if element.is_empty_element() {
            self.out.push_str(" />");
        } else {
            self.out.push('>');
            let mut depth = depth.filter(|_| !children.is_empty() || self.style.is_legacy);
            for child in children.iter() {
                depth = depth.filter(|_| !child.is_text());
                self.node(child, depth.map(|depth| depth + 1));
            }
            self.new_line(depth);
            self.out.extend(["</", &tag, ">"]);
        }
        self.scope.truncate(outer);
    }
}
