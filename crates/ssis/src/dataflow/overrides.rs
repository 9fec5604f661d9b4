//! Changes to a finished component: `ErrorHandling`, `DataflowOverrides` and property expressions.

use bscript_model::Word;
use bscript_source::{Code, Fault};

use super::builder::Builder;
use super::names::NameIndex;
use super::pipeline::{Handling, Output, OutputColumn, Pipeline};
use super::property::{Property, Value};
use super::{mapping, refuse};
use crate::control::property;
use crate::control::safe_name;
use crate::element::Element;

pub fn apply(builder: &mut Builder) -> Option<()> {
    if let Some(errors) = builder.element.child(Word::ErrorHandling) {
        // What a lookup does with a miss is said by `NoMatchBehavior`, if that is given.
        let miss = builder.outputs.first().map(|output| output.handling);
        dispose(errors, builder.handlings());
        let can_fail = builder
            .handlings()
            .any(|handling| !(handling.error.is_empty() && handling.truncation.is_empty()));
        if !can_fail && errors.has(Word::ErrorRowDisposition) {
            let message = format!(
                "`ErrorHandling` changes nothing, as no row can fail in `{}`",
                builder.name
            );
            errors.warn(Fault::new(Code::LostRows, message));
        }
        if let Some(miss) = miss.filter(|miss| {
            miss.operation == "Lookup" && builder.element.given(Word::NoMatchBehavior).is_some()
        }) {
            builder.outputs[0].handling = miss;
        }
        errors
            .items(Word::Inputs)
            .try_for_each(|input| change_input(builder, input, Word::InputName))?;
        errors
            .items(Word::Outputs)
            .try_for_each(|output| change_output(builder, output, Word::OutputName))?;
    }
    for change in builder.element.items(Word::DataflowOverrides) {
        match change.kind() {
            Word::InputPath => change_input(builder, change, Word::InputPathName)?,
            Word::OutputPath => change_output(builder, change, Word::OutputPathName)?,
            _ => change_component(builder, change)?,
        }
    }
    Some(())
}

/// Changes the dispositions that exist. Biml requires both, also where rows cannot be truncated.
fn dispose<'h, 'a: 'h>(
    change: Element<'a>,
    handlings: impl IntoIterator<Item = &'h mut Handling<'a>>,
) {
    let stated = |attribute| change.has(attribute).then(|| change.text(attribute));
    let (error, truncation) = (
        stated(Word::ErrorRowDisposition),
        stated(Word::TruncationRowDisposition),
    );
    for handling in handlings {
        for (current, given) in [
            (&mut handling.error, error),
            (&mut handling.truncation, truncation),
        ] {
            *current = given.filter(|_| !current.is_empty()).unwrap_or(current);
        }
    }
}

/// What components, ports and columns all have.
fn change_common<'a>(
    change: Element<'a>,
    description: &mut &'a str,
    properties: &mut [Property<'a>],
) -> Option<()> {
    *description = change.given(Word::Description).unwrap_or(description);
    for given in change.items(Word::Properties) {
        let (name, text) = (given.text(Word::PropertyName), given.content());
        let Some(property) = properties.iter_mut().find(|property| property.name == name) else {
            let fault = Fault::new(
                Code::BadMapping,
                format!("there is no property `{name}` to override"),
            );
            return refuse(
                given,
                Word::PropertyName,
                fault.suggest(name, properties.iter().map(|property| property.name)),
            );
        };
        let (value, wanted) = match property.value {
            Value::Boolean(_) => (
                bscript_model::vocabulary::parse_boolean(text).map(Value::from),
                "`true` or `false`",
            ),
            Value::Integer(_) => (
                text.trim().parse::<i32>().ok().map(Value::from),
                "a whole number",
            ),
            Value::Null | Value::Text(_) => (Some(text.into()), ""),
            Value::Typed {
                type_name, has_ids, ..
            } => (
                Some(Value::Typed {
                    type_name,
                    text: text.into(),
                    has_ids,
                }),
                "",
            ),
            _ => (None, "a value that bscript works out itself"),
        };
        let wrong = || {
            refuse(
                given,
                Word::PropertyName,
                Fault::new(Code::BadMapping, format!("`{name}` holds {wanted}")),
            )
        };
        property.value = value.or_else(wrong)?;
    }
    Some(())
}

fn change_operation<'a>(change: Element<'a>, handling: &mut Handling<'a>) {
    handling.operation = change
        .given(Word::ErrorOrTruncationOperation)
        .unwrap_or(handling.operation);
}

fn change_component<'a>(builder: &mut Builder<'_, 'a>, change: Element<'a>) -> Option<()> {
    let own = builder.element.name();
    if change
        .given(Word::ComponentName)
        .is_some_and(|name| !is_named(name, own))
    {
        let fault = Fault::new(
            Code::BadMapping,
            format!("an override in `{own}` can change only `{own}`"),
        );
        return refuse(change, Word::ComponentName, fault);
    }
    dispose(change, builder.handlings());
    let component = &mut **builder;
    change_common(
        change,
        &mut component.description,
        &mut component.properties,
    )
}

/// Whether a reference, which may start with the names of scopes, ends in `name`.
fn is_named(reference: &str, name: &str) -> bool {
    reference
        .strip_suffix(name)
        .is_some_and(|scopes| scopes.is_empty() || scopes.ends_with('.'))
}

fn change_input<'a>(
    builder: &mut Builder<'_, 'a>,
    change: Element<'a>,
    attribute: Word,
) -> Option<()> {
    let name = change.text(attribute);
    let named = builder
        .inputs
        .iter()
        .take(builder.streams.len())
        .position(|input| input.name == name);
    // Biml makes up the names of inputs, so an only one answers to any.
    let Some(position) = named.or((builder.streams.len() == 1).then_some(0)) else {
        let fault = Fault::new(
            Code::BadPath,
            format!("`{}` has no input `{name}`", builder.name),
        );
        return refuse(
            change,
            attribute,
            fault.hint("an input gets its name from the `SsisName` of its `InputPath`"),
        );
    };
    let stream = builder.streams[position].0;
    let input = &mut builder.inputs[position];
    dispose(change, input.handlings());
    change_operation(change, &mut input.handling);
    change_common(change, &mut input.description, &mut input.properties)?;
    for change in change.items(Word::Columns) {
        let id = mapping::column(stream, change, Word::ColumnName)?;
        if input.position(id).is_none() {
            let message = format!("this input does not use `{}`", stream.pipeline[id].name);
            return refuse(
                change,
                Word::ColumnName,
                Fault::new(Code::BadMapping, message),
            );
        }
        let column = input.column(id);
        dispose(change, [&mut column.handling]);
        change_operation(change, &mut column.handling);
        change_common(change, &mut column.description, &mut column.properties)?;
        column.alias = change.given(Word::OutputAlias).unwrap_or(column.alias);
        column.is_written = change.text(Word::UsageType) == "ReadWrite"
            || (column.is_written && !change.has(Word::UsageType));
    }
    Some(())
}

fn change_output<'a>(
    builder: &mut Builder<'_, 'a>,
    change: Element<'a>,
    attribute: Word,
) -> Option<()> {
    let name = change.given(attribute);
    let is_meant = |output: &Output| {
        name.is_none_or(|name| is_named(name, output.biml_name) || output.name == name)
    };
    let Some(position) = builder.outputs.iter().position(is_meant) else {
        let name = name.unwrap_or("Output");
        let fault = Fault::new(
            Code::BadPath,
            format!("`{}` has no output `{name}`", builder.name),
        );
        return refuse(
            change,
            attribute,
            fault.suggest(name, builder.outputs.iter().map(|output| output.biml_name)),
        );
    };
    let output = &mut builder.outputs[position];
    // It only labels the path in a diagram, and no diagram is written.
    change.ignore(Word::PathAnnotation);
    dispose(change, output.handlings());
    change_common(change, &mut output.description, &mut output.properties)?;
    let index = NameIndex::new(&output.columns);
    for change in change.items(Word::Columns) {
        let name = change.text(Word::ColumnName);
        let Some(position) = index.find(&output.columns, name) else {
            let fault = Fault::new(
                Code::BadMapping,
                format!(
                    "the output `{}` creates no column `{name}`",
                    output.biml_name
                ),
            );
            return refuse(
                change,
                Word::ColumnName,
                fault.suggest(name, output.columns.iter().map(|column| &column.name)),
            );
        };
        change_output_column(change, &mut output.columns[position])?;
        output.is_sorted |= output.columns[position].sort_key != 0;
    }
    Some(())
}

fn change_output_column<'a>(change: Element<'a>, column: &mut OutputColumn<'a>) -> Option<()> {
    dispose(change, [&mut column.handling]);
    if !change
        .node()
        .is(bscript_model::Kind::DataflowColumnOverride)
    {
        return Some(());
    }
    change_operation(change, &mut column.handling);
    column.data_type = column.data_type.overridden(change)?;
    if let Some(alias) = change.given(Word::OutputAlias) {
        column.name = alias.into();
    }
    for (attribute, current) in [
        (Word::SortKeyPosition, &mut column.sort_key),
        (Word::ComparisonFlags, &mut column.comparison_flags),
        (Word::SpecialFlags, &mut column.special_flags),
    ] {
        *current = Some(change.number(attribute))
            .filter(|&given| given != -1)
            .unwrap_or(*current);
    }
    change_common(change, &mut column.description, &mut column.properties)
}

/// Lets the task's expressions, named `[Component].[Property]`, set those properties.
pub fn open_to_expressions(task: Element, pipeline: &mut Pipeline) {
    for expression in task.items(Word::Expressions) {
        let attribute = if expression.given(Word::PropertyName).is_some() {
            Word::PropertyName
        } else {
            Word::ExternalProperty
        };
        let path = property::name(expression, task.name(), true).unwrap_or_default();
        let path = path
            .strip_prefix('[')
            .and_then(|path| path.strip_suffix(']'));
        let parts: Vec<_> = path.iter().flat_map(|path| path.split("].[")).collect();
        let [owner, .., name] = parts[..] else {
            continue;
        };
        let components = &mut pipeline.components;
        let Some(component) = components
            .iter_mut()
            .find(|component| component.name == safe_name(owner))
        else {
            let fault = Fault::new(
                Code::BadMapping,
                format!("this data flow has no component `{owner}`"),
            );
            expression.report_at(
                attribute,
                fault.suggest(owner, components.iter().map(|component| &component.name)),
            );
            continue;
        };
        // A longer path leads to the expression of a column or an output, which always takes one.
        if parts.len() > 2 {
            continue;
        }
        match component
            .properties
            .iter_mut()
            .find(|property| property.name == name)
        {
            Some(property) => property.takes_expression = true,
            None => {
                let fault = Fault::new(
                    Code::BadMapping,
                    format!("`{owner}` has no property `{name}`"),
                );
                expression.report_at(
                    attribute,
                    fault.suggest(
                        name,
                        component.properties.iter().map(|property| property.name),
                    ),
                );
            }
        }
    }
}
