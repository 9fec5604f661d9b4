//! `OleDbSource` and `OleDbDestination`, and their twins for Excel.

use super::destination::{self, Rules};
use super::prelude::*;
use super::relation::{self, Form, Relation};
use super::source;

pub static SOURCE: Class = Class {
    id: "Microsoft.OLEDBSource",
    title: "OLE DB Source",
    version: 7,
    inputs: Inputs::None,
    build: read,
};
pub static EXCEL_SOURCE: Class = Class {
    id: "Microsoft.ExcelSource",
    title: "Excel Source",
    version: 1,
    ..SOURCE
};
pub static DESTINATION: Class = Class {
    id: "Microsoft.OLEDBDestination",
    title: "OLE DB Destination",
    version: 4,
    inputs: Inputs::One,
    build: load,
};
pub static EXCEL_DESTINATION: Class = Class {
    id: "Microsoft.ExcelDestination",
    title: "Excel Destination",
    version: 0,
    ..DESTINATION
};

fn is_excel(builder: &Builder) -> bool {
    matches!(
        builder.element.kind(),
        Word::ExcelSource | Word::ExcelDestination
    )
}

/// The properties that sources and destinations both start with.
fn open<'a>(builder: &mut Builder<'_, 'a>, timeout: Word) -> Option<Relation<'a>> {
    let connection = builder.connect("OleDbConnection", Word::ConnectionName)?;
    let relation = Relation::read(builder, connection)?;
    builder.set([
        property("CommandTimeout", builder.element.number(timeout)),
        property("OpenRowset", relation.text(Form::Table)),
        property("OpenRowsetVariable", relation.text(Form::TableInVariable)),
        property("SqlCommand", relation.text(Form::Query)).multiline(),
    ]);
    Some(relation)
}

fn set_code_page(builder: &mut Builder, relation: &mut Relation) {
    if is_excel(builder) {
        return relation.retype(DataType::as_unicode);
    }
    let (code_page, is_forced) = (
        builder.default_code_page(),
        builder.element.flag(Word::AlwaysUseDefaultCodePage),
    );
    builder.set([
        property("DefaultCodePage", code_page),
        property("AlwaysUseDefaultCodePage", is_forced),
    ]);
    if is_forced {
        relation.retype(|data_type| data_type.in_code_page(code_page));
    }
}

fn read(builder: &mut Builder) -> Option<()> {
    let mut relation = open(builder, Word::CommandTimeout)?;
    builder.set([property(
        "SqlCommandVariable",
        relation.text(Form::QueryInVariable),
    )]);
    set_code_page(builder, &mut relation);
    let mut parameters = Vec::new();
    for parameter in builder.element.items(Word::Parameters) {
        let variable = builder
            .cx
            .variable(parameter, Word::VariableName)?
            .qualified;
        // The mapping is text in a property, with nowhere to keep an id.
        parameter.ignore(Word::Id);
        parameters.push(match parameter.text(Word::Direction) {
            "Input" => format!("\"{}\",{variable};", parameter.name()),
            direction => format!("\"{}:{direction}\",{variable};", parameter.name()),
        });
    }
    if relation.form == Form::Query {
        relation::check_parameter_count(
            builder.element,
            &relation.text(Form::Query),
            parameters.len(),
        )?;
    }
    builder.set([
        property("AccessMode", relation.form as i32).converted("AccessMode"),
        property("ParameterMapping", parameters.concat()),
    ]);
    let output = source::output(builder, relation.externals, Handling::both("Conversion"))?;
    source::add_outputs(builder, output);
    Some(())
}

fn load(builder: &mut Builder) -> Option<()> {
    let element = builder.element;
    let mut relation = open(builder, Word::Timeout)?;
    set_code_page(builder, &mut relation);
    let is_fast = element.flag(Word::UseFastLoadIfAvailable)
        && relation.form != Form::Query
        && !is_excel(builder);
    let commit_size = Some(element.number(Word::MaximumInsertCommitSize)).filter(|&rows| rows >= 0);
    let options = fast_load_options(element);
    builder.set([
        property(
            "AccessMode",
            relation.form as i32 + if is_fast { 3 } else { 0 },
        ),
        property("FastLoadKeepIdentity", element.flag(Word::KeepIdentity)),
        property("FastLoadKeepNulls", element.flag(Word::KeepNulls)),
        property(
            "FastLoadOptions",
            if is_fast { options } else { String::new() },
        ),
        property(
            "FastLoadMaxInsertCommitSize",
            commit_size.unwrap_or(i32::MAX.into()),
        ),
    ]);
    destination::map(
        builder,
        relation.externals,
        Rules {
            is_strict_about_unicode: true,
            refuses_identity: !is_fast && !element.flag(Word::KeepIdentity),
        },
    )?;
    builder.inputs[0].handling = Handling::errors("Insert");
    builder.add_error_output();
    Some(())
}

fn fast_load_options(element: Element) -> String {
    let (rows, more) = (
        element.number(Word::BatchSize),
        element.text(Word::FastLoadOptions).trim(),
    );
    let batch = format!("ROWS_PER_BATCH = {rows}");
    let options = [
        ("TABLOCK", element.flag(Word::TableLock)),
        ("CHECK_CONSTRAINTS", element.flag(Word::CheckConstraints)),
        (&batch, rows > 0),
    ];
    let is_repeated = |option: &str| {
        more.split(',')
            .any(|given| given.trim().eq_ignore_ascii_case(option))
    };
    let chosen = options
        .into_iter()
        .filter(|&(option, is_chosen)| is_chosen && !is_repeated(option));
    chosen
        .map(|(option, _)| option)
        .chain(Some(more).filter(|more| !more.is_empty()))
        .collect::<Vec<_>>()
        .join(",")
}
