//! `XmlDocument` and its nodes.

use super::read::{Options, read_into};
use super::tree::{Kind, Name, Node, XML, XMLNS};
use super::write::{Style, to_text};
use super::{Handle, first_element, insert, node, related, selected, storage, valid};
use crate::prelude::{
    Args, List, Object, Rc, Record, Result, Type, Value, ValueExt, exception, handle, ok, row,
};
use crate::values::enumeration::named;

const DOM: &str = "System.Xml";

pub const TYPES: &[Type] = &[
    Type::new(
        DOM,
        "class XmlNode : IEnumerable<XmlNode>",
        &[
            row("string Name; string LocalName;", name),
            row("string Prefix;", |a| {
                ok(node(a)?.name.borrow().prefix.as_str())
            }),
            row("string NamespaceURI;", |a| {
                ok(node(a)?.name.borrow().namespace.as_str())
            }),
            row("XmlNodeType NodeType;", node_type),
            row("string Value;", |a| {
                ok(Some(node(a)?)
                    .filter(|node| !matches!(node.kind, Kind::Element | Kind::Document))
                    .map(|node| node.value()))
            })
            .set(set_text),
            row("string InnerText;", |a| ok(node(a)?.value())).set(set_text),
            row("string InnerXml;", |a| {
                ok(to_text(&node(a)?.child_list(), Style::PLAIN))
            })
            .set(|a| parse(a, &a.text(0)?)),
            row("string OuterXml;", |a| {
                ok(to_text([&node(a)?], Style::PLAIN))
            }),
            row("XmlNodeList ChildNodes;", |a| {
                Ok(handle(Parts(a.this()?, Kind::Element)))
            }),
            row("XmlAttributeCollection Attributes;", |a| {
                ok(node(a)?
                    .is_element()
                    .then_some(a.this()?)
                    .map(|this| handle(Parts(this, Kind::Attribute))))
            }),
            row("bool HasChildNodes;", |a| {
                ok(!node(a)?.children.borrow().is_empty())
            }),
            row("XmlNode FirstChild;", |a| {
                related(a, |node| node.children.borrow().first().cloned())
            }),
            row("XmlNode LastChild;", |a| {
                related(a, |node| node.children.borrow().last().cloned())
            }),
            row("XmlNode NextSibling;", |a| {
                related(a, |node| node.sibling(1))
            }),
            row("XmlNode PreviousSibling;", |a| {
                related(a, |node| node.sibling(-1))
            }),
            row("XmlNode ParentNode;", |a| {
                related(a, |node| {
                    node.parent().filter(|_| node.kind != Kind::Attribute)
                })
            }),
            row("XmlDocument OwnerDocument;", |a| {
                let owner = a.this::<Handle>()?.owner.clone();
                related(a, |node| (node.kind != Kind::Document).then_some(owner))
            }),
            row(
                "XmlElement Item(string name); XmlElement Item(string localName, string ns);",
                |a| {
                    let test = matcher(a, a.count())?;
                    related(a, |node| first_element(node, test))
                },
            ),
            row(
                "XmlNodeList SelectNodes(string xpath, XmlNamespaceManager nsmgr = null);",
                |a| Ok(List::of("XmlNodeList", selected(a)?)),
            ),
            row(
                "XmlNode SelectSingleNode(string xpath, XmlNamespaceManager nsmgr = null);",
                |a| ok(selected(a)?.first()),
            ),
            row("XmlNode AppendChild(XmlNode newChild);", |a| {
                add(a, usize::MAX)
            }),
            row("XmlNode PrependChild(XmlNode newChild);", |a| add(a, 0)),
            row(
                "XmlNode InsertBefore(XmlNode newChild, XmlNode refChild);",
                |a| {
                    add(
                        a,
                        if a.at(1).is_unit() {
                            usize::MAX
                        } else {
                            child(a, 1)?.1
                        },
                    )
                },
            ),
            row(
                "XmlNode InsertAfter(XmlNode newChild, XmlNode refChild);",
                |a| {
                    add(
                        a,
                        if a.at(1).is_unit() {
                            0
                        } else {
                            child(a, 1)?.1 + 1
                        },
                    )
                },
            ),
            row("XmlNode RemoveChild(XmlNode oldChild);", |a| {
                child(a, 0)?.0.detach();
                ok(a.at(0))
            }),
            row(
                "XmlNode ReplaceChild(XmlNode newChild, XmlNode oldChild);",
                |a| {
                    let (old, position) = child(a, 1)?;
                    old.detach();
                    add(a, position).and(ok(a.at(1)))
                },
            ),
            row("void RemoveAll();", |a| {
                node(a)?.clear(Kind::Attribute);
                node(a)?.clear(Kind::Element);
                ok(())
            }),
            row("XmlNode CloneNode(bool deep); XmlNode Clone();", |a| {
                let copy = node(a)?.copy(a.call, a.count() == 0 || a.flag(0)?)?;
                if copy.kind == Kind::Document {
                    Ok(handle(Handle::new(copy, false)))
                } else {
                    related(a, |_| Some(copy))
                }
            }),
            row(
                "void WriteTo(XmlWriter w); void WriteContentTo(XmlWriter w);",
                super::writer::write_to,
            ),
        ],
    ),
    Type::new(
        DOM,
        "class XmlDocument : XmlNode",
        &[
            row("void new();", |_| {
                Ok(handle(Handle::new(
                    Node::nameless(Kind::Document, ""),
                    false,
                )))
            }),
            row("void LoadXml(string xml);", |a| parse(a, &a.text(0)?)),
            row("void Load(dynamic pathStreamOrReader);", |a| {
                let text = storage::load(a)?;
                parse(a, &text)
            }),
            row("void Save(dynamic pathStreamOrWriter);", |a| {
                let document = node(a)?;
                storage::save(a, &document, !document.keeps_white_space.get())
            }),
            row("bool PreserveWhitespace;", |a| {
                ok(node(a)?.keeps_white_space.get())
            })
            .set(|a| {
                node(a)?.keeps_white_space.set(a.flag(0)?);
                ok(())
            }),
            row("XmlElement DocumentElement;", |a| {
                related(a, |node| first_element(node, |_| true))
            }),
            row("XmlNameTable NameTable;", |_| {
                Ok(Record::library("XmlNameTable", &[], []))
            }),
            row(
                "XmlElement CreateElement(string name, string namespaceURI = null); \
                 XmlElement CreateElement(string prefix, string localName, string namespaceURI);",
                |a| created(a, Node::new(Kind::Element, new_name(a, a.count())?, "")),
            ),
            row(
                "XmlAttribute CreateAttribute(string name, string namespaceURI = null); \
                 XmlAttribute CreateAttribute(string prefix, string localName, \
                     string namespaceURI);",
                |a| created(a, Node::new(Kind::Attribute, new_name(a, a.count())?, "")),
            ),
            row("XmlText CreateTextNode(string text);", |a| {
                created(a, Node::nameless(Kind::Text, &a.text_or_empty(0)?))
            }),
            row("XmlCDataSection CreateCDataSection(string data);", |a| {
                created(a, Node::nameless(Kind::CData, &a.text_or_empty(0)?))
            }),
            row("XmlComment CreateComment(string data);", |a| {
                created(a, Node::nameless(Kind::Comment, &a.text_or_empty(0)?))
            }),
            row(
                "XmlDeclaration CreateXmlDeclaration(string version, string encoding, \
                     string standalone);",
                |a| {
                    created(
                        a,
                        storage::declaration(&a.text_or_empty(1)?, &a.text_or_empty(2)?),
                    )
                },
            ),
            row("XmlNode ImportNode(XmlNode node, bool deep);", |a| {
                created(a, a.object::<Handle>(0)?.node.copy(a.call, a.flag(1)?)?)
            }),
            BY_TAG_NAME,
        ],
    )
    .help("A DOCTYPE is refused, so no entity is expanded and nothing is fetched."),
    Type::new(
        DOM,
        "class XmlElement : XmlNode",
        &[
            row(
                "string GetAttribute(string name); \
                 string GetAttribute(string localName, string namespaceURI);",
                |a| {
                    ok(attribute(a, a.count())?
                        .map(|attribute| attribute.value())
                        .unwrap_or_default())
                },
            ),
            row("XmlAttribute GetAttributeNode(string name);", |a| {
                let found = attribute(a, 1)?;
                related(a, |_| found)
            }),
            row(
                "bool HasAttribute(string name); \
                 bool HasAttribute(string localName, string namespaceURI);",
                |a| ok(attribute(a, a.count())?.is_some()),
            ),
            row(
                "void SetAttribute(string name, string value); \
                 void SetAttribute(string localName, string namespaceURI, string value);",
                |a| {
                    let (names, value) = (a.count() - 1, a.text_or_empty(a.count() - 1)?);
                    match attribute(a, names)? {
                        Some(old) => ok(old.set_value(&value)?),
                        None => {
                            node(a)?.add_attribute(new_name(a, names)?, &value);
                            ok(())
                        }
                    }
                },
            ),
            row(
                "XmlAttribute SetAttributeNode(XmlAttribute newAttr);",
                |a| set_attribute(a, &node(a)?),
            ),
            row(
                "void RemoveAttribute(string name); \
                 void RemoveAttribute(string localName, string namespaceURI);",
                |a| ok(attribute(a, a.count())?.map(|old| old.detach())),
            ),
            row("void RemoveAllAttributes();", |a| {
                node(a)?.clear(Kind::Attribute);
                ok(())
            }),
            row("bool HasAttributes;", |a| {
                ok(!node(a)?.attributes.borrow().is_empty())
            }),
            row("bool IsEmpty;", |a| ok(node(a)?.is_empty_element())),
            BY_TAG_NAME,
        ],
    ),
    Type::new(
        DOM,
        "class XmlAttribute : XmlNode",
        &[row("XmlElement OwnerElement;", |a| {
            related(a, |node| node.parent())
        })],
    ),
    Type::new(DOM, "class XmlText : XmlNode", &[]),
    Type::new(DOM, "class XmlCDataSection : XmlNode", &[]),
    Type::new(DOM, "class XmlComment : XmlNode", &[]),
    Type::new(DOM, "class XmlProcessingInstruction : XmlNode", &[]),
    Type::new(DOM, "class XmlDeclaration : XmlNode", &[]),
    Type::new(
        DOM,
        "class XmlNodeList : IReadOnlyList<XmlNode>",
        &[row("XmlNode Item(int index);", |a| {
            ok(crate::values::sequence::item(a.this, a.int(0)? as usize))
        })],
    ),
    Type::new(
        DOM,
        "class XmlAttributeCollection : IReadOnlyList<XmlAttribute>",
        &[
            row(
                "XmlAttribute Item(dynamic nameOrIndex); \
                 XmlAttribute Item(string localName, string namespaceURI); \
                 XmlAttribute GetNamedItem(string name);",
                |a| {
                    let parts = a.this::<Parts>()?;
                    match a.at(0).as_int() {
                        Ok(position) => parts
                            .item(position as usize)
                            .ok_or_else(exception::outside_array),
                        Err(_) => ok(parts
                            .0
                            .node
                            .attribute(matcher(a, a.count())?)
                            .map(|found| parts.0.to(found))),
                    }
                },
            ),
            row(
                "XmlAttribute Append(XmlAttribute node); XmlNode SetNamedItem(XmlNode node);",
                |a| set_attribute(a, &a.this::<Parts>()?.0.node),
            ),
            row("XmlAttribute Remove(XmlAttribute node);", |a| {
                let (element, old) = (
                    a.this::<Parts>()?.0.node.clone(),
                    a.at(0).downcast::<Handle>(),
                );
                let old = old.filter(|old| {
                    old.node
                        .parent()
                        .is_some_and(|parent| Rc::ptr_eq(&parent, &element))
                });
                ok(old.map(|old| old.node.detach()).map(|()| a.at(0)))
            }),
        ],
    ),
    Type::enumeration(
        DOM,
        "enum XmlNodeType",
        "None Element Attribute Text CDATA ProcessingInstruction=7 Comment Document Whitespace=13 \
         XmlDeclaration=17",
    ),
];

const BY_TAG_NAME: crate::table::Member = row(
    "XmlNodeList GetElementsByTagName(string name); \
     XmlNodeList GetElementsByTagName(string localName, string namespaceURI);",
    |a| {
        let (this, test) = (a.this::<Handle>()?, matcher(a, a.count())?);
        let found = this
            .node
            .descendants()
            .into_iter()
            .filter(|node| node.is_element() && test(&node.name.borrow()));
        Ok(List::of("XmlNodeList", found.map(|node| this.to(node))))
    },
);

/// The attributes of a node, or else its children. The list follows changes.
pub struct Parts(pub Rc<Handle>, pub Kind);

impl Object for Parts {
    fn type_name(&self) -> &str {
        if self.1 == Kind::Attribute {
            "XmlAttributeCollection"
        } else {
            "XmlNodeList"
        }
    }

    fn count(&self) -> Option<usize> {
        Some(self.0.node.list_for(self.1).borrow().len())
    }

    fn item(&self, position: usize) -> Option<Value> {
        Some(
            self.0
                .to(self.0.node.list_for(self.1).borrow().get(position)?.clone()),
        )
    }
}

fn name(a: &mut Args) -> Result {
    let node = node(a)?;
    let name = node.name.borrow();
    match node.kind {
        Kind::Document => ok("#document"),
        Kind::Text => ok("#text"),
        Kind::CData => ok("#cdata-section"),
        Kind::Comment => ok("#comment"),
        _ if a.name == "LocalName" => ok(name.local.as_str()),
        _ => ok(name.to_qualified()),
    }
}

pub fn node_type(a: &mut Args) -> Result {
    Ok(named(
        "XmlNodeType",
        match node(a)?.kind {
            Kind::Document => "Document",
            Kind::Element => "Element",
            Kind::Attribute => "Attribute",
            Kind::Text => "Text",
            Kind::CData => "CDATA",
            Kind::Comment => "Comment",
            Kind::Instruction => "ProcessingInstruction",
            Kind::Declaration => "XmlDeclaration",
        },
    ))
}

fn set_text(a: &mut Args) -> Result {
    match node(a)? {
        node if node.kind == Kind::Document || node.is_element() && a.name == "Value" => Err(
            exception::invalid_operation("Cannot set a value on this type of node."),
        ),
        node => ok(node.set_value(&a.text_or_empty(0)?)?),
    }
}

fn parse(a: &Args, text: &str) -> Result {
    let this = a.this::<Handle>()?;
    if !matches!(this.node.kind, Kind::Document | Kind::Element) {
        return Err(exception::invalid_operation(
            "The 'InnerXml' of this node cannot be set.",
        ));
    }
    this.node.clear(Kind::Element);
    this.node.has_end_tag.set(true);
    read_into(
        a.call,
        &this.node,
        text,
        Options {
            keeps_white_space: this.owner.keeps_white_space.get(),
            normalises: false,
        },
    )
    .and_then(ok)
}

/// A test for the name in the first `count` arguments: qualified, or local with a namespace.
fn matcher(a: &Args, count: usize) -> Result<impl Fn(&Name) -> bool + use<>> {
    let (wanted, namespace) = (
        a.text(0)?,
        (count > 1).then(|| a.text_or_empty(1)).transpose()?,
    );
    let fits = |wanted: &str, found: &str| wanted == found || wanted == "*";
    Ok(move |name: &Name| match &namespace {
        Some(namespace) => fits(&wanted, &name.local) && fits(namespace, &name.namespace),
        None if name.prefix.is_empty() => fits(&wanted, &name.local),
        None => fits(&wanted, &name.to_qualified()),
    })
}

/// The name in the first `count` arguments.
fn new_name(a: &Args, count: usize) -> Result<Name> {
    let namespace = if count > 1 {
        a.text_or_empty(count - 1)?
    } else {
        "".into()
    };
    let mut name = match count {
        3 => Name {
            prefix: a.text_or_empty(0)?.into(),
            local: a.text(1)?.into(),
            namespace: namespace.into(),
        },
        _ => Name::qualified(&a.text(0)?, &namespace),
    };
    match name.prefix.as_str() {
        "xmlns" => name.namespace = XMLNS.into(),
        "xml" => name.namespace = XML.into(),
        _ if name.namespace.is_empty() => name.prefix.clear(),
        _ => {}
    }
    valid(name)
}

fn created(a: &Args, node: Rc<Node>) -> Result {
    related(a, |_| Some(node))
}

fn attribute(a: &Args, count: usize) -> Result<Option<Rc<Node>>> {
    Ok(node(a)?.attribute(matcher(a, count)?))
}

fn set_attribute(a: &Args, element: &Rc<Node>) -> Result {
    let new = Some(a.object::<Handle>(0)?.node.clone())
        .filter(|new| new.kind == Kind::Attribute)
        .ok_or_else(|| a.no_overload())?;
    if let Some(old) = element.attribute(|name| name.is(&new.name.borrow())) {
        old.detach();
    }
    insert(element, usize::MAX, new).and(ok(a.at(0)))
}

/// An argument that must be a child of the receiver, and where it stands.
fn child(a: &Args, position: usize) -> Result<(Rc<Node>, usize)> {
    let (this, child) = (node(a)?, a.object::<Handle>(position)?.node.clone());
    let place = child
        .place()
        .filter(|(parent, _)| Rc::ptr_eq(parent, &this));
    place
        .map(|(_, position)| (child, position))
        .ok_or_else(|| exception::argument("The node is not a child of this node."))
}

fn add(a: &Args, position: usize) -> Result {
    let (this, child) = (a.this::<Handle>()?, a.object::<Handle>(0)?);
    if !Rc::ptr_eq(&this.owner, &child.owner) {
        return Err(exception::argument(
            "The node to be inserted is from a different document context.",
        ));
    }
    if child.node.kind == Kind::Attribute {
        return Err(exception::invalid_operation(
            "The node to be inserted is of the wrong type.",
        ));
    }
    insert(&this.node, position, child.node.clone()).and(ok(a.at(0)))
}
