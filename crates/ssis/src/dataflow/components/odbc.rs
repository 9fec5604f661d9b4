//! `OdbcSource` and `OdbcDestination`.

use super::destination::{self, Rules};
use super::prelude::*;
use super::relation::{Form, Relation};
use super::source;
use crate::Target;
use crate::dataflow::property::Property;

pub static SOURCE: Class = Class {
    id: "Microsoft.SSISODBCSrc",
    title: "ODBC Source",
    version: 1,
    inputs: Inputs::None,
    build: read,
};
pub static DESTINATION: Class = Class {
    id: "Microsoft.SSISODBCDst",
    title: "ODBC Destination",
    version: 1,
    inputs: Inputs::One,
    build: load,
};

fn open<'a>(builder: &mut Builder<'_, 'a>) -> Option<Relation<'a>> {
    // Microsoft took these components over from Attunity, and gave them new names and versions.
    if builder.cx.target < Target::Sql2019 {
        builder.class_id = builder.class_id.replace("Microsoft", "Attunity").into();
        builder.version = if builder.cx.target == Target::Sql2016 {
            4
        } else {
            7
        };
    }
    let connection = builder.connect("ODBCConnection", Word::Connection)?;
    Relation::read(builder, connection)
}

fn transfer<'a>(builder: &Builder, timeout: Word, method: &'a str) -> [Property<'a>; 7] {
    let element = builder.element;
    [
        property("BatchSize", element.number(Word::BatchSize)),
        property("LobChunkSize", element.number(Word::LobChunkSize)),
        property("StatementTimeout", element.number(timeout)),
        property("DefaultCodePage", builder.default_code_page()),
        property(method, i32::from(element.flag(Word::UseBatch))),
        property(
            "BindNumericAs",
            declared::numbered(element, Word::BindNumericAs, &["Char", "Numeric"]),
        ),
        property(
            "BindCharColumnsAs",
            declared::numbered(element, Word::BindCharColumnAs, &["Unicode", "Ansi"]),
        ),
    ]
    .map(Property::notifying)
}

fn read(builder: &mut Builder) -> Option<()> {
    let mut relation = open(builder)?;
    let (is_unicode, code_page) = (
        builder.element.flag(Word::ExposeCharColumnsAsUnicode),
        builder.default_code_page(),
    );
    relation.retype(|data_type| {
        if is_unicode {
            data_type.as_unicode()
        } else {
            data_type.in_code_page(code_page)
        }
    });
    builder.set([
        property("TableName", relation.text(Form::Table)).notifying(),
        property("SqlCommand", relation.text(Form::Query))
            .notifying()
            .multiline(),
        property("ExposeCharColumnsAsUnicode", is_unicode).notifying(),
        property("AccessMode", i32::from(relation.form == Form::Query))
            .notifying()
            .converted("AccessMode"),
    ]);
    builder.set(transfer(builder, Word::CommandTimeout, "FetchMethod"));
    let output = source::output(builder, relation.externals, Handling::default())?;
    let externals: Vec<_> = output
        .columns
        .iter()
        .map(|column| column.external)
        .collect();
    source::add_outputs(
        builder,
        Output {
            handling: Handling::both(""),
            ..output
        },
    );
    builder.outputs[1]
        .columns
        .iter_mut()
        .zip(externals)
        .for_each(|(column, external)| column.external = external);
    Some(())
}

fn load(builder: &mut Builder) -> Option<()> {
    let relation = open(builder)?;
    builder.set([
        property("TableName", relation.text(Form::Table)).notifying(),
        property(
            "TransactionSize",
            builder.element.number(Word::TransactionSize),
        )
        .notifying(),
    ]);
    builder.set(transfer(builder, Word::Timeout, "InsertMethod"));
    destination::map(
        builder,
        relation.externals,
        Rules {
            refuses_identity: true,
            ..Rules::default()
        },
    )?;
    builder.inputs[0].handling = Handling::both("Insert");
    builder.add_error_output();
    Some(())
}
