//! `XDocument` and its nodes.

use super::content::{nodes_of, place, text_of};
use super::names::{XName, name_of, namespace};
use super::read::{Options, read_into};
use super::tree::{Kind, Name, Node};
use super::write::{Style, to_text};
use super::{Handle, first_element, node, related, selected, storage, valid};
use crate::prelude::{
    Args, Member, Rc, Result, Type, Value, ValueExt, array, exception, handle, ok, row,
};
use crate::values::sequence;

const LINQ: &str = "System.Xml.Linq";

const VALUE: Member =
    row("string Value;", |a| ok(node(a)?.value())).set(|a| ok(node(a)?.set_value(&a.text(0)?)?));
const SET_VALUE: Member = row("void SetValue(object value);", |a| {
    let text = text_of(a.call, a.required(0)?)?;
    ok(node(a)?.set_value(&text)?)
});
const NAME: Member = row("XName Name;", |a| {
    Ok(handle(XName(node(a)?.name.borrow().clone())))
});
const SAVE: Member = row(
    "void Save(dynamic pathStreamOrWriter, SaveOptions options = 0);",
    |a| storage::save(a, &node(a)?, is_indented(a)),
);

pub const TYPES: &[Type] = &[
    Type::new(
        LINQ,
        "class XObject",
        &[
            row("XElement Parent;", |a| {
                related(a, |node| node.parent().filter(|parent| parent.is_element()))
            }),
            row("XDocument Document;", |a| {
                related(a, |node| {
                    Some(node.root()).filter(|root| root.kind == Kind::Document)
                })
            }),
            row("XmlNodeType NodeType;", super::dom::node_type),
            row("void Remove();", |a| {
                placed(a).and(node(a))?.detach();
                ok(())
            }),
        ],
    ),
    Type::new(
        LINQ,
        "class XNode : XObject",
        &[
            row("string ToString(SaveOptions options);", |a| {
                ok(text(&node(a)?, is_indented(a)))
            }),
            row("XNode NextNode;", |a| related(a, |node| node.sibling(1))),
            row("XNode PreviousNode;", |a| {
                related(a, |node| node.sibling(-1))
            }),
            row("IEnumerable<XElement> Ancestors(XName name = null);", axis),
            row(
                "IEnumerable<XElement> ElementsAfterSelf(XName name = null); \
                 IEnumerable<XElement> ElementsBeforeSelf(XName name = null);",
                axis,
            ),
            row(
                "void AddAfterSelf(params object[] content); \
                 void AddBeforeSelf(params object[] content); \
                 void ReplaceWith(params object[] content);",
                |a| {
                    let nodes = nodes_of(a.call, a.values)?;
                    let (parent, position) = placed(a)?;
                    if a.name == "ReplaceWith" {
                        node(a)?.detach();
                    }
                    place(
                        a.call,
                        &parent,
                        position + usize::from(a.name == "AddAfterSelf"),
                        nodes,
                    )
                },
            ),
            row(
                "XElement XPathSelectElement(string expression, \
                     XmlNamespaceManager resolver = null);",
                |a| ok(selected(a)?.first()),
            ),
            row(
                "IEnumerable<XElement> XPathSelectElements(string expression, \
                     XmlNamespaceManager resolver = null);",
                |a| selected(a).map(array),
            ),
            row("void WriteTo(XmlWriter writer);", super::writer::write_to),
        ],
    ),
    Type::new(
        LINQ,
        "class XContainer : XNode",
        &[
            row("XElement Element(XName name);", |a| {
                let name = name_of(a.at(0))?;
                related(a, |node| first_element(node, |found| found.is(&name)))
            }),
            row(
                "IEnumerable<XElement> Elements(XName name = null); \
                 IEnumerable<XElement> Descendants(XName name = null); \
                 IEnumerable<XNode> Nodes(); \
                 IEnumerable<XNode> DescendantNodes();",
                axis,
            ),
            row("XNode FirstNode;", |a| {
                related(a, |node| {
                    node.children
                        .borrow()
                        .iter()
                        .find(|child| child.kind != Kind::Declaration)
                        .cloned()
                })
            }),
            row("XNode LastNode;", |a| {
                related(a, |node| node.children.borrow().last().cloned())
            }),
            row(
                "void Add(params object[] content); \
                 void AddFirst(params object[] content); \
                 void ReplaceNodes(params object[] content); \
                 void RemoveNodes();",
                |a| {
                    let (this, nodes) = (node(a)?, nodes_of(a.call, a.values)?);
                    if a.name.ends_with("Nodes") {
                        this.clear(Kind::Element);
                        this.has_end_tag.set(false);
                    }
                    let start = usize::from(storage::declaration_of(&this).is_some());
                    place(
                        a.call,
                        &this,
                        if a.name == "AddFirst" {
                            start
                        } else {
                            usize::MAX
                        },
                        nodes,
                    )
                },
            ),
        ],
    ),
    Type::new(
        LINQ,
        "class XDocument : XContainer",
        &[
            row("void new(params object[] content);", |a| {
                construct(a, Node::nameless(Kind::Document, ""), a.values)
            }),
            row(
                "static XDocument Parse(string text, LoadOptions options = 0); \
                 static XDocument Load(dynamic pathStreamOrReader, LoadOptions options = 0);",
                |a| load(a).map(created),
            ),
            row("XElement Root;", |a| {
                related(a, |node| first_element(node, |_| true))
            }),
            row("XDeclaration Declaration;", |a| {
                related(a, |node| storage::declaration_of(node))
            }),
            SAVE,
        ],
    ),
    Type::new(
        LINQ,
        "class XElement : XContainer",
        &[
            row(
                "void new(XName name, params object[] content); void new(XElement other);",
                |a| match a.at(0).downcast::<Handle>() {
                    Some(other) => other.node.copy(a.call, true).map(created),
                    None => construct(
                        a,
                        Node::new(Kind::Element, name_of(a.at(0))?, ""),
                        a.from(1),
                    ),
                },
            ),
            row(
                "static XElement Parse(string text, LoadOptions options = 0); \
                 static XElement Load(dynamic pathStreamOrReader, LoadOptions options = 0);",
                |a| {
                    let root = first_element(&load(a)?, |_| true);
                    ok(root.map(created))
                },
            ),
            NAME.set(|a| {
                *node(a)?.name.borrow_mut() = name_of(a.at(0))?;
                ok(())
            }),
            VALUE,
            SET_VALUE,
            row("XAttribute Attribute(XName name);", |a| {
                let name = name_of(a.at(0))?;
                related(a, |node| node.attribute(|found| found.is(&name)))
            }),
            row(
                "IEnumerable<XAttribute> Attributes(XName name = null); \
                 IEnumerable<XElement> DescendantsAndSelf(XName name = null); \
                 IEnumerable<XElement> AncestorsAndSelf(XName name = null);",
                axis,
            ),
            row("XAttribute FirstAttribute;", |a| {
                related(a, |node| node.attributes.borrow().first().cloned())
            }),
            row("XAttribute LastAttribute;", |a| {
                related(a, |node| node.attributes.borrow().last().cloned())
            }),
            row("bool HasAttributes;", |a| {
                ok(!node(a)?.attributes.borrow().is_empty())
            }),
            row("bool HasElements;", |a| {
                ok(first_element(&node(a)?, |_| true).is_some())
            }),
            row("bool IsEmpty;", |a| ok(node(a)?.is_empty_element())),
            row("void SetAttributeValue(XName name, object value);", |a| {
                set_part(a, Kind::Attribute)
            }),
            row("void SetElementValue(XName name, object value);", |a| {
                set_part(a, Kind::Element)
            }),
            row("void RemoveAttributes(); void RemoveAll();", |a| {
                node(a)?.clear(Kind::Attribute);
                ok((a.name == "RemoveAll")
                    .then_some(node(a)?)
                    .map(|node| node.clear(Kind::Element)))
            }),
            row("XNamespace GetDefaultNamespace();", |a| {
                Ok(namespace(&node(a)?.namespace_of("").unwrap_or_default()))
            }),
            row("XNamespace GetNamespaceOfPrefix(string prefix);", |a| {
                ok(node(a)?
                    .namespace_of(&a.text(0)?)
                    .map(|found| namespace(&found)))
            }),
            SAVE,
        ],
    ),
    Type::new(
        LINQ,
        "class XAttribute : XObject",
        &[
            row("void new(XName name, object value);", |a| {
                Ok(created(Node::new(
                    Kind::Attribute,
                    name_of(a.at(0))?,
                    &text_of(a.call, a.required(1)?)?,
                )))
            }),
            NAME,
            VALUE,
            SET_VALUE,
            row("bool IsNamespaceDeclaration;", |a| {
                ok(node(a)?.name.borrow().declared_prefix().is_some())
            }),
            row("XAttribute NextAttribute;", |a| {
                related(a, |node| node.sibling(1))
            }),
        ],
    ),
    Type::new(
        LINQ,
        "class XText : XNode",
        &[
            row("void new(string value);", |a| {
                Ok(created(Node::nameless(Kind::Text, &a.text(0)?)))
            }),
            VALUE,
        ],
    ),
    Type::new(
        LINQ,
        "class XCData : XText",
        &[row("void new(string value);", |a| {
            Ok(created(Node::nameless(Kind::CData, &a.text(0)?)))
        })],
    ),
    Type::new(
        LINQ,
        "class XComment : XNode",
        &[
            row("void new(string value);", |a| {
                Ok(created(Node::nameless(Kind::Comment, &a.text(0)?)))
            }),
            VALUE,
        ],
    ),
    Type::new(
        LINQ,
        "class XProcessingInstruction : XNode",
        &[row("void new(string target, string data);", |a| {
            Ok(created(Node::new(
                Kind::Instruction,
                valid(Name::expanded(&a.text(0)?))?,
                &a.text(1)?,
            )))
        })],
    ),
    Type::new(
        LINQ,
        "class XDeclaration",
        &[row(
            "void new(string version, string encoding, string standalone);",
            |a| {
                Ok(created(storage::declaration(
                    &a.text_or_empty(1)?,
                    &a.text_or_empty(2)?,
                )))
            },
        )],
    ),
    Type::enumeration(LINQ, "[Flags] enum LoadOptions", "None PreserveWhitespace"),
    Type::enumeration(LINQ, "[Flags] enum SaveOptions", "None DisableFormatting"),
];

/// What sequences of nodes have, beside LINQ.
pub const SEQUENCE_AXES: Member = row(
    "IEnumerable<XElement> Elements(XName name = null); \
     IEnumerable<XElement> Descendants(XName name = null); \
     IEnumerable<XElement> DescendantsAndSelf(XName name = null); \
     IEnumerable<XElement> Ancestors(XName name = null); \
     IEnumerable<XAttribute> Attributes(XName name = null); \
     IEnumerable<XNode> Nodes();",
    axis,
);
pub const SEQUENCE_REMOVE: Member = row("void Remove();", |a| {
    // From the back, where no siblings have to move up.
    for item in sequence::items(a.call, a.this)?.iter().rev() {
        a.call.tick()?;
        item.downcast::<Handle>()
            .ok_or_else(|| a.no_overload())?
            .node
            .detach();
    }
    ok(())
});

pub fn text(node: &Rc<Node>, is_indented: bool) -> String {
    to_text(
        &storage::body(node),
        Style {
            is_indented,
            is_legacy: false,
            ..Style::PLAIN
        },
    )
}

fn is_indented(a: &Args) -> bool {
    a.option("SaveOptions").unwrap_or(0) & 1 == 0
}

fn created(node: Rc<Node>) -> Value {
    handle(Handle::new(node, true))
}

fn construct(a: &mut Args, node: Rc<Node>, content: &[Value]) -> Result {
    let mut nodes = nodes_of(a.call, content)?;
    if let [other] = &nodes[..]
        && other.kind == Kind::Document
    {
        nodes = other.child_list();
    }
    place(a.call, &node, 0, nodes).map(|_| created(node))
}

fn load(a: &mut Args) -> Result<Rc<Node>> {
    let (document, text) = (
        Node::nameless(Kind::Document, ""),
        if a.name == "Load" {
            storage::load(a)?
        } else {
            a.text(0)?
        },
    );
    let options = Options {
        keeps_white_space: a.option("LoadOptions").unwrap_or(0) & 1 != 0,
        normalises: true,
    };
    read_into(a.call, &document, &text, options).map(|()| document)
}

fn placed(a: &Args) -> Result<(Rc<Node>, usize)> {
    node(a)?
        .place()
        .ok_or_else(|| exception::invalid_operation("The parent is missing."))
}

/// The nodes that the member's name says, from a node or from each of a sequence.
fn axis(a: &mut Args) -> Result {
    let (member, wanted) = (
        a.name.to_owned(),
        a.values.first().map(name_of).transpose()?,
    );
    let sources = if a.this.downcast::<Handle>().is_some() {
        array([a.this])
    } else {
        a.this.clone()
    };
    sequence::deferred(move |call| {
        let mut found = Vec::new();
        sequence::for_each(call, &sources, |_, source| {
            let node = source
                .downcast::<Handle>()
                .ok_or_else(|| source.mismatch("an `XElement`"))?
                .node
                .clone();
            let is_wanted = |node: &Rc<Node>| match node.kind {
                _ if member.ends_with("Nodes") => node.kind != Kind::Declaration,
                Kind::Element | Kind::Attribute => wanted
                    .as_ref()
                    .is_none_or(|wanted| wanted.is(&node.name.borrow())),
                _ => false,
            };
            found.extend(along(&member, node).into_iter().filter(is_wanted));
            crate::values::list::check_count(found.len())
        })?;
        Ok(Box::new(found.into_iter().map(created)))
    })
}

fn along(axis: &str, node: Rc<Node>) -> Vec<Rc<Node>> {
    let siblings = |step| {
        std::iter::successors(node.sibling(step), move |next| next.sibling(step))
            .collect::<Vec<_>>()
    };
    match axis {
        "Attributes" => node.attributes.borrow().clone(),
        "Descendants" | "DescendantNodes" => node.descendants(),
        "DescendantsAndSelf" => [vec![node.clone()], node.descendants()].concat(),
        "Ancestors" => node.lineage().skip(1).collect(),
        "AncestorsAndSelf" => node.lineage().collect(),
        "ElementsAfterSelf" => siblings(1),
        "ElementsBeforeSelf" => siblings(-1).into_iter().rev().collect(),
        _ => node.child_list(),
    }
}

/// Sets, adds or, for null, removes an attribute or a child element.
fn set_part(a: &mut Args, kind: Kind) -> Result {
    let (this, name) = (node(a)?, name_of(a.at(0))?);
    let old = if kind == Kind::Attribute {
        this.attribute(|found| found.is(&name))
    } else {
        first_element(&this, |found| found.is(&name))
    };
    if a.at(1).is_unit() {
        return ok(old.map(|old| old.detach()));
    }
    let (part, text) = (
        old.clone().unwrap_or_else(|| Node::new(kind, name, "")),
        text_of(a.call, a.at(1))?,
    );
    part.set_value(&text)?;
    if old.is_none() {
        ok(this.append(part)?)
    } else {
        ok(())
    }
}
