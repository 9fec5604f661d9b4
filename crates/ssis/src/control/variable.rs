//! Variables.

use bscript_model::Word;
use bscript_source::{Code, Fault};

use super::Executable;
use super::formula::{self, Purpose};
use crate::context::Context;
use crate::element::Element;
use crate::expression;
use crate::scope::Variable;
use crate::secret;
use crate::setting::{self, Setting, flag};
use crate::value::{Value, ValueType};
use crate::xml::Xml;

const SETTINGS: &[Setting] = &[
    flag(Word::EvaluateAsExpression, "DTS:EvaluateAsExpression"),
    flag(Word::RaiseChangedEvent, "DTS:RaiseChangedEvent"),
    flag(Word::ReadOnly, "DTS:ReadOnly"),
];

/// A new `System.Object`, serialised.
const EMPTY_OBJECT: &str = concat!(
    r#"<SOAP-ENV:Envelope xmlns:clr="http://schemas.microsoft.com/soap/encoding/clr/1.0" "#,
    r#"xmlns:SOAP-ENC="http://schemas.xmlsoap.org/soap/encoding/" xmlns:SOAP-ENV="http://schemas.xmlsoap.org/soap/envelope/" "#,
    r#"xmlns:xsd="http://www.w3.org/2001/XMLSchema" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" "#,
    r#"SOAP-ENV:encodingStyle="http://schemas.xmlsoap.org/soap/encoding/">"#,
    r#"<SOAP-ENV:Body><xsd:anyType id="ref-1"></xsd:anyType></SOAP-ENV:Body></SOAP-ENV:Envelope>"#,
);

pub struct Declared<'a> {
    element: Element<'a>,
    data_type: &'static ValueType,
    variable: Variable<'a>,
    /// `None` for an expression whose value the build cannot know.
    value: Option<Value>,
}

impl<'a> Declared<'a> {
    fn expression(&self) -> Option<&'a str> {
        self.element
            .flag(Word::EvaluateAsExpression)
            .then(|| self.element.content())
    }

    fn enter(&mut self, cx: &Context<'a>, container: Element) {
        self.variable.value = self.value.as_ref().map(Value::in_expression);
        cx.scopes
            .borrow_mut()
            .declare(container, self.element.name(), self.variable.clone());
    }
}

/// Brings a container's variables into scope, with the values that they start with.
pub fn declare<'a>(cx: &Context<'a>, container: Executable<'a, '_>) -> Vec<Declared<'a>> {
    let mut declared: Vec<_> = container
        .element
        .items(Word::Variables)
        .filter_map(|element| read(cx, container, element))
        .collect();
    for variable in &mut declared {
        variable.enter(cx, container.element);
    }
    for index in evaluation_order(cx, &declared) {
        let this = &mut declared[index];
        let value_of = |name: expression::VariableName| {
            cx.find_variable(this.element, name.namespace, name.name)?
                .constant()
        };
        let text = this
            .expression()
            .and_then(|text| expression::parse(text).ok()?.evaluate(value_of));
        this.value = text.and_then(|text| this.data_type.parse(&text.to_string()).ok());
        this.enter(cx, container.element);
    }
    declared
}

fn read<'a>(cx: &Context<'a>, container: Executable, element: Element<'a>) -> Option<Declared<'a>> {
    let name = element.name();
    // Beyond ASCII, a word may need marks that are no letters.
    let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| {
            c.is_alphanumeric() || "_@$#".contains(c) || !(c.is_ascii() || c.is_whitespace())
        });
    if !is_name {
        let fault = Fault::new(
            Code::InvalidPackage,
            format!("SSIS does not allow `{name}` as the name of a variable"),
        );
        element.report_at(
            Word::Name,
            fault.hint("use letters, digits and `_`, and start with a letter or `_`"),
        );
    }
    let data_type = ValueType::named(element.text(Word::DataType)).or_else(|| {
        element.refuse();
        None
    })?;
    let qualified = format!("{}::{name}", element.text(Word::Namespace));
    let id = cx.id_of(
        element,
        "variable",
        &format!("{}.{qualified}", container.ref_id),
    );
    let value = (!element.flag(Word::EvaluateAsExpression))
        .then(|| secret::plain_text(cx.options.keep_passwords, element, element.content()));
    let value = value.and_then(|text| {
        data_type
            .parse(&text)
            .map_err(|fault| element.report(fault))
            .ok()
    });
    Some(Declared {
        element,
        data_type,
        variable: Variable {
            qualified,
            id,
            data_type: data_type.name,
            value: None,
        },
        value,
    })
}

/// The computed variables, each after those that it reads.
fn evaluation_order<'a>(cx: &Context<'a>, declared: &[Declared<'a>]) -> Vec<usize> {
    let computed = || {
        declared
            .iter()
            .enumerate()
            .filter_map(|(index, this)| Some((index, this, this.expression()?)))
    };
    let positions: rustc_hash::FxHashMap<_, _> = computed()
        .map(|(index, this, _)| (this.variable.id, index))
        .collect();
    let mut edges = Vec::new();
    for (index, this, text) in computed() {
        let Ok(parsed) = expression::parse(text) else {
            continue;
        };
        let read = parsed
            .variables()
            .filter_map(|name| cx.find_variable(this.element, name.namespace, name.name));
        edges.extend(read.filter_map(|variable| Some((*positions.get(&variable.id)?, index))));
    }
    // SSIS lets a variable read itself, and gives it its stored value.
    edges.retain(|(read, reader)| read != reader);
    match crate::order::sorted(declared.len(), &edges) {
        Ok(order) => order
            .into_iter()
            .filter(|&index| declared[index].expression().is_some())
            .collect(),
        Err(cycle) => {
            let names: Vec<_> = cycle
                .iter()
                .map(|&index| declared[index].element.name())
                .collect();
            let message = format!(
                "the expressions of these variables depend on each other: {}",
                names.join(" -> ")
            );
            declared[cycle[0]]
                .element
                .report(Fault::new(Code::Cycle, message));
            Vec::new()
        }
    }
}

pub fn write<'a>(
    cx: &Context<'a>,
    container: Executable<'a, '_>,
    declared: &[Declared<'a>],
    xml: &mut Xml,
) {
    xml.open("DTS:Variables");
    if container.element.kind() == Word::Event
        && declared
            .iter()
            .all(|this| this.variable.qualified != "System::Propagate")
    {
        write_propagate(cx, container, xml);
    }
    for this @ Declared {
        element,
        data_type,
        variable,
        value,
    } in declared
    {
        let element = *element;
        if this.expression().is_some() {
            formula::check(cx, element, None, element, Purpose::Value);
        }
        // Real packages have only these two codes. Strings stay out of a dump, as they may be secret.
        let is_in_dump = match element.text(Word::IncludeInDebugDump) {
            "Automatic" => data_type.name != "String",
            chosen => chosen == "Include",
        };
        xml.open("DTS:Variable")
            .attr("DTS:CreationName", "")
            .attr_opt("DTS:Description", element.description())
            .attr("DTS:DTSID", variable.id)
            .attr_opt("DTS:Expression", this.expression())
            .attr(
                "DTS:IncludeInDebugDump",
                if is_in_dump { 6789 } else { 2345 },
            )
            .attr("DTS:Namespace", element.text(Word::Namespace))
            .attr("DTS:ObjectName", element.name());
        setting::write(cx, element, SETTINGS, xml);
        xml.open("DTS:VariableValue")
            .attr("DTS:DataType", data_type.in_package);
        if data_type.name == "Object" {
            xml.attr("DTS:DataSubType", "ManagedSerializable")
                .raw(EMPTY_OBJECT);
        } else {
            value
                .clone()
                .unwrap_or_else(|| data_type.zero())
                .write_as(Value::in_variable, xml);
        }
        xml.close().close();

        if element
            .given(Word::InheritFromPackageParentConfigurationString)
            .is_some_and(|parent| !parent.is_empty())
        {
            let path = format!(
                "\\{}.Variables[{}].Properties[Value]",
                container.ref_id, variable.qualified
            );
            cx.inherited.borrow_mut().push((element, path));
        }
    }
    xml.close_or_omit();
}

fn write_propagate(cx: &Context, handler: Executable, xml: &mut Xml) {
    xml.open("DTS:Variable")
        .attr("DTS:CreationName", "")
        .attr("DTS:Description", "The propagate property of the event")
        .attr("DTS:DTSID", cx.id.derive("propagate", handler.ref_id))
        .attr("DTS:IncludeInDebugDump", "6789")
        .attr("DTS:Namespace", "System")
        .attr("DTS:ObjectName", "Propagate");
    xml.open("DTS:VariableValue")
        .attr("DTS:DataType", ValueType::BOOLEAN.in_package)
        .text("True")
        .close()
        .close();
}
