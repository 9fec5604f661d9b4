//! The expressions of derived columns and conditional splits.

use bscript_source::{Code, Fault};

use super::builder::Builder;
use super::pipeline::ColumnId;
use super::property::{Property, Value, property};
use super::stream::Stream;
use super::{DataType, mapping};
use crate::control::safe_name;
use crate::element::Element;
use crate::expression::{self, ColumnName};

pub struct Formula<'a> {
    pub result: Option<DataType>,
    /// `Expression` and `FriendlyExpression`.
    pub properties: Vec<Property<'a>>,
}

/// Checks the expression that is the text of `at`, and makes its columns input columns.
pub fn read<'a>(builder: &mut Builder<'_, 'a>, at: Element<'a>) -> Option<Formula<'a>> {
    let (stream, pipeline, text) = (builder.stream(), builder.pipeline, at.content().trim());
    let parsed = expression::parse(text)
        .map_err(|fault| at.report_in(None, fault))
        .ok()?;
    let columns = parsed
        .columns()
        .map(|name| column(stream, name, at))
        .collect::<Option<Vec<_>>>()?;
    let variables = parsed.variables().map(|read| {
        builder
            .cx
            .required_variable(at, None, at, read.namespace, read.name)
    });
    let variables = variables
        .map(|variable| Some(variable?.operand()))
        .collect::<Option<Vec<_>>>()?;
    let result = parsed.result_type(
        columns.iter().map(|&id| Some(pipeline[id].data_type)),
        variables,
    );
    let result = result.map_err(|fault| at.report_in(None, fault)).ok()?;
    for &id in &columns {
        builder.inputs[0].column(id).is_hidden = stream.find(&pipeline[id].name) != Some(id);
    }
    let bound = parsed.bind(columns.iter().map(|&id| pipeline.lineage_id(id)));
    let value = |text| Value::Typed {
        type_name: "String",
        text,
        has_ids: true,
    };
    let friendly = property("FriendlyExpression", value(text.into())).notifying();
    Some(Formula {
        result,
        properties: vec![property("Expression", value(bound.into())), friendly],
    })
}

fn column(stream: Stream, name: ColumnName, at: Element) -> Option<ColumnId> {
    let Some(component) = name.component else {
        let missing = || {
            mapping::missing(stream, name.name)
                .hint("a string takes double quotes, and a variable `@[User::Name]`")
        };
        return stream
            .find(name.name)
            .or_else(|| refuse_text(at, missing()));
    };
    let component = safe_name(component);
    let mut matches = stream.matches(name.name);
    matches
        .find(|id| stream.pipeline.components[id.output.component].name == component)
        .or_else(|| {
            let message = format!(
                "`{stream}` has no column `{}` that comes from `{component}`",
                name.name
            );
            refuse_text(at, Fault::new(Code::BadMapping, message))
        })
}

pub fn refuse_text<T>(at: Element, fault: Fault) -> Option<T> {
    at.report_in(None, fault);
    None
}
