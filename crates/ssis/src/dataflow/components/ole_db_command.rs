//! `OleDbCommand`.

use super::destination::{self, Rules};
use super::prelude::*;
use super::relation;
use crate::dataflow::mapping::Externals;

pub static CLASS: Class = Class {
    id: "Microsoft.OLEDBCommand",
    title: "OLE DB Command",
    version: 2,
    inputs: Inputs::One,
    build,
};

// OLE DB's DBPARAMFLAGS.
const INPUT: i32 = 0x1;
const OUTPUT: i32 = 0x2;
const SIGNED: i32 = 0x10;
const NULLABLE: i32 = 0x40;
const LONG: i32 = 0x80;

fn build(builder: &mut Builder) -> Option<()> {
    let element = builder.element;
    let sql = element.child(Word::DirectInput)?.content();
    builder.connect("OleDbConnection", Word::ConnectionName)?;
    builder.set([
        property("CommandTimeout", element.number(Word::Timeout)),
        property("SqlCommand", sql).notifying().multiline(),
        property("DefaultCodePage", builder.default_code_page()),
    ]);
    let parameters = mapping::used(element, Word::Parameters)
        .enumerate()
        .map(|(position, given)| parameter(builder, given, position));
    let parameters = parameters.collect::<Option<Vec<_>>>()?;
    relation::check_parameter_count(element, sql, parameters.len())?;
    if !parameters.is_empty() {
        builder.inputs[0].external_columns =
            Externals::new(parameters, "the command".to_owned(), element)?.columns;
    }
    builder.inputs[0].has_side_effects = true;
    builder.inputs[0].handling = Handling::errors("Command Execution");
    builder.outputs.push(Output::exclusive("Output"));
    builder.add_error_output();
    Some(())
}

fn parameter<'a>(
    builder: &mut Builder<'_, 'a>,
    given: Element<'a>,
    position: usize,
) -> Option<ExternalColumn<'a>> {
    let id = builder.column(given, Word::SourceColumn)?;
    let source = &builder.pipeline[id];

    let data_type = if declared::has_type(given) {
        DataType::of_column_holding(given, Some(source.data_type))?
    } else {
        source.data_type
    };
    let direction = match given.text(Word::Direction) {
        "Input" => INPUT | NULLABLE,
        "Output" => INPUT | OUTPUT | NULLABLE,
        _ => OUTPUT,
    };
    let is_signed = data_type.kind.is_number()
        && !matches!(
            data_type.kind,
            Kind::Ui1 | Kind::Ui2 | Kind::Ui4 | Kind::Ui8
        );
    let flags = direction
        | if is_signed { SIGNED } else { 0 }
        | if data_type.kind.is_long() { LONG } else { 0 };
    let mut parameter = ExternalColumn::new(
        mapping::target_name(given, &format!("Param_{position}").into()),
        data_type,
    );
    parameter
        .properties
        .push(property("DBParamInfoFlags", flags));
    destination::check_fit(
        given,
        source,
        &parameter,
        Rules {
            is_strict_about_unicode: true,
            ..Rules::default()
        },
    );
    let column = builder.inputs[0].column(id);
    if column.external.replace(position).is_some() {
        return mapping::refuse_second_use(given, &source.name);
    }
    column.is_written = direction & OUTPUT != 0;
    Some(parameter)
}
