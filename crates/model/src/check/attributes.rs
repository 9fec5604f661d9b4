//! Attributes: unknown, invalid, given twice or missing.

use bscript_source::{Code, Fault, nearest};

use super::Checker;
use crate::vocabulary::{AttributeDef, ValueType};
use crate::{Attribute, Kind, Node, Word};

impl<'a> Checker<'a> {
    pub(super) fn attributes(&mut self, node: Node<'a>) {
        for attribute in node.attributes() {
            match attribute.def() {
                Some(def) => self.value(node, attribute, def),
                None if is_for_xml_tools(attribute.name()) => {}
                None => {
                    let fault = || unknown(node, attribute);
                    self.diagnostics.report(
                        (node, attribute.word()),
                        attribute.origin(),
                        Code::UnknownAttribute,
                        fault,
                    );
                }
            }
        }
        for def in node
            .kind()
            .attributes()
            .filter(|def| def.required && node.declared(def).is_none())
        {
            let mut unknown = node
                .attributes()
                .filter(|attribute| attribute.def().is_none());
            if !unknown
                .any(|attribute| meant(node.kind(), attribute.name()) == Some(def.name.as_str()))
            {
                self.diagnostics.report(
                    (node, def.name),
                    node.origin(),
                    Code::MissingAttribute,
                    || {
                        Fault::new(
                            Code::MissingAttribute,
                            format!("`{}` needs the attribute `{}`", node.element(), def.name),
                        )
                        .hint(format!("`{}`: {}", def.name, def.help))
                    },
                );
            }
        }
    }

    fn value(&mut self, node: Node<'a>, attribute: Attribute<'a>, def: &'static AttributeDef) {
        let value = attribute.value();
        let is_reference = matches!(def.value, ValueType::Reference(_) | ValueType::Output(_));
        let bad = |message| Err(Fault::new(Code::BadValue, message));
        let verdict = match value.trim_ascii().is_empty() {
            _ if attribute.word() != def.name && node.written(def.name).is_some() => bad(format!(
                "`{}` is another spelling of `{}`, which is given too",
                attribute.name(),
                def.name
            )),
            true if def.required && (is_reference || def.name == Word::Name) => {
                bad(format!("`{}` cannot be empty", def.name))
            }
            false if is_reference && node.resolve(def.name).is_err() => {
                return self.unresolved.push((node, def.name));
            }
            _ => def.validate(value),
        };
        if let Err(fault) = verdict {
            self.diagnostics.report(
                (node, def.name),
                attribute.value_origin(),
                Code::BadValue,
                || fault,
            );
        }
    }
}

fn is_for_xml_tools(name: &str) -> bool {
    name == "xmlns"
        || ["xmlns:", "xml:", "xsi:"]
            .iter()
            .any(|prefix| name.starts_with(prefix))
}

/// The attribute that was probably meant. A reference is often written without its `Name`.
fn meant(kind: Kind, wrong: &str) -> Option<&'static str> {
    let names = || kind.attributes().map(|def| def.name.as_str());
    nearest(wrong, names()).or_else(|| {
        names().find(|name| {
            name.strip_suffix("Name") == Some(wrong) || wrong.strip_suffix("Name") == Some(name)
        })
    })
}

fn unknown(node: Node, attribute: Attribute) -> Fault {
    let (element, name) = (node.element(), attribute.name());
    let mut fault = Fault::new(
        Code::UnknownAttribute,
        format!("`{element}` has no attribute `{name}`"),
    );
    if node.kind().child(attribute.word()).is_some() {
        return fault.hint(format!("write it as an element inside `{element}`"));
    }
    if let Some(right) = meant(node.kind(), name) {
        fault.suggestion = Some(Box::new((name.to_owned(), right.to_owned())));
        fault = fault.hint(format!("did you mean `{right}`?"));
    }
    fault
}
