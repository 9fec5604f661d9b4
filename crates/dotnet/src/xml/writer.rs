//! `XmlWriter`, which builds a tree and writes each top-level node as that ends, and `XmlReader`.

use super::content::text_of;
use super::read::{Options, read_into};
use super::tree::{Kind, Name, Node};
use super::write::{Style, to_text};
use super::{node, storage, valid};
use crate::NEW_LINE;
use crate::io::writers::{self, Writer};
use crate::prelude::{
    Args, Call, Cell, Object, Rc, Record, RefCell, Result, Text, Type, Value, ValueExt, exception,
    handle, ok, row, stored,
};
use crate::system::encoding::Encoding;
use crate::values::enumeration::{Constant, named};

const WIDEST_INDENT: usize = 100;
const XML: &str = "System.Xml";
const READ: fn(&mut Args) -> Result = |a| {
    Ok(Record::library(
        "XmlReader",
        &["source"],
        [a.required(0)?.clone()],
    ))
};

pub const TYPES: &[Type] = &[
    Type::new(
        XML,
        "class XmlWriter : IDisposable",
        &[
            row(
                "static XmlWriter Create(dynamic output, XmlWriterSettings settings = null);",
                create,
            ),
            row("void WriteStartDocument();", |a| {
                a.this::<XmlWriter>()?.declare(a.call).and_then(ok)
            }),
            row(
                "void WriteStartElement(string localName, string ns = null); \
                 void WriteStartElement(string prefix, string localName, string ns);",
                |a| {
                    a.this::<XmlWriter>()?
                        .start(name(a, a.count(), Kind::Element)?)
                        .and_then(ok)
                },
            ),
            row("void WriteEndElement(); void WriteFullEndElement();", |a| {
                a.this::<XmlWriter>()?
                    .end(a.call, a.name == "WriteFullEndElement")
                    .and_then(ok)
            }),
            row(
                "void WriteElementString(string localName, string value); \
                 void WriteElementString(string localName, string ns, string value);",
                |a| {
                    let (writer, text) = (a.this::<XmlWriter>()?, a.text_or_empty(a.count() - 1)?);
                    writer.start(name(a, a.count() - 1, Kind::Element)?)?;
                    if !text.is_empty() {
                        writer.add(a.call, Node::nameless(Kind::Text, &text))?;
                    }
                    writer.end(a.call, false).and_then(ok)
                },
            ),
            row(
                "void WriteAttributeString(string localName, string value); \
                 void WriteAttributeString(string localName, string ns, string value); \
                 void WriteAttributeString(string prefix, string localName, string ns, \
                     string value);",
                |a| {
                    let (element, name) = (
                        a.this::<XmlWriter>()?.innermost()?,
                        name(a, a.count() - 1, Kind::Attribute)?,
                    );
                    if !element.children.borrow().is_empty()
                        || element.attribute(|other| other.is(&name)).is_some()
                    {
                        return Err(exception::invalid_operation(format!(
                            "The attribute '{}' would result in an invalid XML document.",
                            name.local
                        )));
                    }
                    element.add_attribute(name, &a.text_or_empty(a.count() - 1)?);
                    ok(())
                },
            ),
            row(
                "void WriteString(string text); void WriteValue(object value);",
                |a| add_text(a, Kind::Text),
            ),
            row("void WriteCData(string text);", |a| {
                add_text(a, Kind::CData)
            }),
            row("void WriteComment(string text);", |a| {
                add_text(a, Kind::Comment)
            }),
            row("void WriteRaw(string data);", |a| {
                let (writer, holder) = (a.this::<XmlWriter>()?, Node::nameless(Kind::Element, ""));
                read_into(
                    a.call,
                    &holder,
                    &a.text_or_empty(0)?,
                    Options {
                        keeps_white_space: true,
                        normalises: false,
                    },
                )?;
                holder
                    .child_list()
                    .into_iter()
                    .try_for_each(|child| writer.add_copy(a.call, &child))
                    .and_then(ok)
            }),
            row("void Flush();", |a| {
                a.this::<XmlWriter>()?.output.flush().and_then(ok)
            }),
            row(
                "void WriteEndDocument(); void Close(); void Dispose();",
                |a| {
                    let writer = a.this::<XmlWriter>()?;
                    while writer.innermost().is_ok() {
                        writer.end(a.call, false)?;
                    }
                    writer.output.flush().and_then(ok)
                },
            ),
        ],
    )
    .help(
        "An element's text is written when the outermost element ends. `WriteRaw` takes \
         only well-formed XML.",
    ),
    Type::new(
        XML,
        "class XmlTextWriter : XmlWriter",
        &[
            row(
                "void new(TextWriter w); void new(dynamic pathOrStream, Encoding encoding);",
                create,
            ),
            row("int Indentation;", |a| {
                ok(a.this::<XmlWriter>()?.indent.borrow().len())
            })
            .set(|a| {
                let spaces = " ".repeat(a.size(0, WIDEST_INDENT)?);
                *a.this::<XmlWriter>()?.indent.borrow_mut() = spaces.into();
                ok(())
            }),
            row("Formatting Formatting;", |a| {
                Ok(named(
                    "Formatting",
                    if a.this::<XmlWriter>()?.is_indented.get() {
                        "Indented"
                    } else {
                        "None"
                    },
                ))
            })
            .set(|a| {
                a.this::<XmlWriter>()?
                    .is_indented
                    .set(a.option("Formatting") == Some(1));
                ok(())
            }),
        ],
    ),
    Type::new(
        XML,
        "class XmlWriterSettings",
        &[
            row("void new();", |_| {
                let usual = [
                    false.into(),
                    false.into(),
                    named("ConformanceLevel", "Document"),
                    handle(Encoding::Utf8 { has_mark: true }),
                    "  ".into(),
                    NEW_LINE.into(),
                    named("NewLineHandling", "Replace"),
                ];
                Ok(Record::library(
                    "XmlWriterSettings",
                    &[
                        "Indent",
                        "OmitXmlDeclaration",
                        "ConformanceLevel",
                        "Encoding",
                        "IndentChars",
                        "NewLineChars",
                        "NewLineHandling",
                    ],
                    usual,
                ))
            }),
            stored(
                "bool Indent; \
                 bool OmitXmlDeclaration; \
                 ConformanceLevel ConformanceLevel; \
                 Encoding Encoding; \
                 string IndentChars; \
                 string NewLineChars; \
                 NewLineHandling NewLineHandling;",
            ),
        ],
    ),
    Type::enumeration(XML, "enum NewLineHandling", "Replace"),
    Type::enumeration(XML, "enum Formatting", "None Indented"),
    Type::enumeration(XML, "enum ConformanceLevel", "Auto Fragment Document"),
    Type::new(
        XML,
        "class XmlReader : IDisposable",
        &[
            row("static XmlReader Create(dynamic input);", READ),
            row("void Close();", |_| ok(())),
        ],
    )
    .help("It can only be given to `Load`."),
    Type::new(
        XML,
        "class XmlTextReader : XmlReader",
        &[row("void new(dynamic input);", READ)],
    ),
];

pub struct XmlWriter {
    output: Rc<Writer>,
    is_legacy: bool,
    is_indented: Cell<bool>,
    indent: RefCell<Text>,
    new_line: Text,
    /// Whether a declaration may still be written. Only an `XmlTextWriter` waits to be asked.
    owes_declaration: Cell<bool>,
    has_written: Cell<bool>,
    open: RefCell<Vec<Rc<Node>>>,
}

impl Object for XmlWriter {
    fn type_name(&self) -> &str {
        if self.is_legacy {
            "XmlTextWriter"
        } else {
            "XmlWriter"
        }
    }
}

fn create(a: &mut Args) -> Result {
    let is_legacy = a.name == "new";
    let setting = |name| {
        a.any::<Record>()
            .map(|settings| settings.value(name))
            .unwrap_or_default()
    };
    let encoding = setting("Encoding").downcast().map_or(
        if is_legacy {
            writers::encoding(a)
        } else {
            Encoding::Utf8 { has_mark: true }
        },
        |encoding| *encoding,
    );
    let output = match (a.at(0).downcast(), a.at(0).downcast()) {
        (Some(writer), _) => writer,
        (_, Some(builder)) => Rc::new(Writer::to_builder(builder)),
        _ => Rc::new(Writer::to_argument(a, encoding)?),
    };
    let is_document =
        Constant::of(&setting("ConformanceLevel")).is_none_or(|level| level.value == 2);
    Ok(handle(XmlWriter {
        output,
        is_legacy,
        is_indented: Cell::new(setting("Indent").as_bool() == Ok(true)),
        indent: spacing(&setting("IndentChars"), "  ")?.into(),
        new_line: spacing(&setting("NewLineChars"), NEW_LINE)?,
        owes_declaration: Cell::new(
            is_document && setting("OmitXmlDeclaration").as_bool() != Ok(true),
        ),
        has_written: Cell::new(false),
        open: RefCell::default(),
    }))
}

/// A setting that goes between tags.
fn spacing(setting: &Value, usual: &str) -> Result<Text> {
    let text = setting.string().unwrap_or_else(|| usual.into());
    match text.len() <= WIDEST_INDENT && text.trim_ascii().is_empty() {
        true => Ok(text),
        false => Err(exception::argument(
            "Indents and line breaks must be a little white space.",
        )),
    }
}

impl XmlWriter {
    fn innermost(&self) -> Result<Rc<Node>> {
        self.open
            .borrow()
            .last()
            .cloned()
            .ok_or_else(|| exception::invalid_operation("There was no XML start tag open."))
    }

    fn declare(&self, call: &mut Call) -> Result<()> {
        if self.owes_declaration.take() {
            self.emit(
                call,
                &storage::declaration(&self.output.encoding_name(), ""),
            )
        } else {
            Ok(())
        }
    }

    fn emit(&self, call: &mut Call, node: &Rc<Node>) -> Result<()> {
        let indent = self.indent.borrow().clone();
        let style = Style {
            is_indented: self.is_indented.get(),
            is_legacy: self.is_legacy,
            indent: &indent,
            new_line: &self.new_line,
        };
        let gap = if self.has_written.replace(true) && style.is_indented && !node.is_text() {
            style.new_line
        } else {
            ""
        };
        self.output.write(
            call,
            &self
                .output
                .with_references(format!("{gap}{}", to_text([node], style)))
                .into(),
        )
    }

    fn add(&self, call: &mut Call, node: Rc<Node>) -> Result<()> {
        match self.innermost() {
            Ok(parent) => Ok(parent.append(node)?),
            Err(_) if self.is_legacy => self.emit(call, &node),
            Err(_) => self.declare(call).and_then(|()| self.emit(call, &node)),
        }
    }

    fn start(&self, name: Name) -> Result<()> {
        let element = Node::new(Kind::Element, name, "");
        if let Ok(parent) = self.innermost() {
            parent.append(element.clone())?;
        }
        self.open.borrow_mut().push(element);
        Ok(())
    }

    fn end(&self, call: &mut Call, has_end_tag: bool) -> Result<()> {
        let element = self.innermost()?;
        element.has_end_tag.set(has_end_tag);
        self.open.borrow_mut().pop();
        if self.open.borrow().is_empty() {
            self.add(call, element)
        } else {
            Ok(())
        }
    }

    pub fn write_document(&self, call: &mut Call, node: &Rc<Node>) -> Result<()> {
        self.declare(call)?;
        storage::body(node)
            .iter()
            .try_for_each(|node| self.add_copy(call, node))?;
        self.output.flush()
    }

    fn add_copy(&self, call: &mut Call, node: &Rc<Node>) -> Result<()> {
        let copy = node.copy(call, true)?;
        self.add(call, copy)
    }
}

/// `WriteTo` and `WriteContentTo`.
pub fn write_to(a: &mut Args) -> Result {
    let (writer, node) = (a.object::<XmlWriter>(0)?, node(a)?);
    let nodes = if a.name == "WriteContentTo" || node.kind == Kind::Document {
        node.child_list()
    } else {
        vec![node]
    };
    for node in nodes {
        match node.kind {
            Kind::Declaration if !writer.is_legacy => writer.declare(a.call)?,
            _ => writer.add_copy(a.call, &node)?,
        }
    }
    ok(())
}

fn add_text(a: &mut Args, kind: Kind) -> Result {
    let text = text_of(a.call, a.at(0))?;
    a.this::<XmlWriter>()?
        .add(a.call, Node::nameless(kind, &text))
        .and_then(ok)
}

/// The name in the first `count` arguments. With no namespace, an element stays in its parent's.
fn name(a: &Args, count: usize, kind: Kind) -> Result<Name> {
    let (prefix, local) = if count == 3 {
        (a.text_or_empty(0)?, a.text(1)?)
    } else {
        ("".into(), a.text(0)?)
    };
    let mut name = Name::qualified(
        &if prefix.is_empty() {
            local.into()
        } else {
            format!("{prefix}:{local}")
        },
        "",
    );
    let open = a.this::<XmlWriter>()?.innermost().ok();
    let inherited = |parent: Rc<Node>| {
        let named = parent.lineage().find(|above| {
            above.name.borrow().prefix == name.prefix && !above.name.borrow().namespace.is_empty()
        });
        parent
            .namespace_of(&name.prefix)
            .or(named.map(|above| above.name.borrow().namespace.clone()))
    };
    name.namespace = match Some(a.at(count - 1)).filter(|given| count > 1 && !given.is_unit()) {
        Some(given) => Value::expect_text(given)?.into(),
        None if kind == Kind::Attribute && name.prefix.is_empty() => String::new(),
        None => open.and_then(inherited).unwrap_or_default(),
    };
    valid(name)
}
