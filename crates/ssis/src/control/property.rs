//! Property expressions.

use bscript_model::Word;
use bscript_source::{Code, Fault};

use super::formula::{self, Purpose};
use crate::context::Context;
use crate::element::Element;
use crate::xml::Xml;

/// A property's name, as SSIS spells it, and its expression.
pub type Property = (String, String);

/// Reads and checks the `Expressions` of an element that stands for the SSIS object called `owner`.
pub fn read<'a>(cx: &Context<'a>, element: Element<'a>, owner: &str) -> Vec<Property> {
    let mut properties: Vec<Property> = Vec::new();
    for item in element.items(Word::Expressions) {
        let text = item.content().trim();
        formula::check(cx, item, None, item, Purpose::Value);
        match name(item, owner, element.kind() == Word::Dataflow) {
            Ok(name) if properties.iter().any(|(earlier, _)| *earlier == name) => {
                item.report(Fault::new(
                    Code::InvalidPackage,
                    format!("`{name}` already has an expression"),
                ));
            }
            Ok(name) => properties.push((name, text.to_owned())),
            Err(fault) => item.report(fault),
        }
    }
    properties
}

/// `PropertyName` may start with the owner's name or, in a data flow, with a component's.
pub fn name(item: Element, owner: &str, has_components: bool) -> Result<String, Fault> {
    let invalid = |message: String| Err(Fault::new(Code::InvalidPackage, message));
    let property = match (
        item.given(Word::ExternalProperty),
        item.given(Word::PropertyName),
    ) {
        (Some(external), None) => return Ok(external.to_owned()),
        (None, Some(property)) => property,
        _ => {
            return invalid(
                "an `Expression` needs either `PropertyName` or `ExternalProperty`".to_owned(),
            );
        }
    };
    match property.rsplit_once('.') {
        Some((scope, name)) if !property.starts_with('[') => {
            if scope
                .strip_suffix(owner)
                .is_some_and(|outer| outer.is_empty() || outer.ends_with('.'))
            {
                Ok(name.to_owned())
            } else if has_components {
                Ok(format!(
                    "[{}].[{name}]",
                    scope.rsplit('.').next().unwrap_or(scope)
                ))
            } else {
                invalid(format!(
                    "`{property}` is no property of `{owner}`; an expression goes in the element that it sets"
                ))
            }
        }
        _ => Ok(property.to_owned()),
    }
}

pub fn write(properties: &[Property], xml: &mut Xml) {
    for (name, text) in properties {
        xml.open("DTS:PropertyExpression")
            .attr("DTS:Name", name)
            .text(text)
            .close();
    }
}
