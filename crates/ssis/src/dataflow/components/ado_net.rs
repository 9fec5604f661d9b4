//! `AdoNetSource` and `AdoNetDestination`. To ADO.NET all text is Unicode.

use super::destination::{self, Rules};
use super::prelude::*;
use super::relation::{Form, Relation};
use super::{MANAGED, source};

pub static SOURCE: Class = Class {
    id: MANAGED,
    title: "ADO NET Source",
    version: 4,
    inputs: Inputs::None,
    build: read,
};
pub static DESTINATION: Class = Class {
    id: MANAGED,
    title: "ADO NET Destination",
    version: 2,
    inputs: Inputs::One,
    build: load,
};

const ACCESS_MODES: &str =
    "Microsoft.SqlServer.Dts.Pipeline.DataReaderSourceAdapter+EnumToStringConverter";

fn open<'a>(builder: &mut Builder<'_, 'a>) -> Option<Relation<'a>> {
    let connection = builder.connect("IDbConnection", Word::ConnectionName)?;
    let mut relation = Relation::read(builder, connection)?;
    relation.retype(DataType::as_unicode);
    Some(relation)
}

fn read(builder: &mut Builder) -> Option<()> {
    let (element, relation) = (builder.element, open(builder)?);
    builder.set([
        property("SqlCommand", relation.text(Form::Query))
            .notifying()
            .multiline(),
        property("CommandTimeout", element.number(Word::Timeout)),
        property(
            "AllowImplicitStringConversion",
            element.flag(Word::AllowImplicitStringConversion),
        ),
        property("TableOrViewName", relation.text(Form::Table))
            .notifying()
            .multiline(),
        property("AccessMode", relation.form as i32).converted(ACCESS_MODES),
        property("UserComponentTypeName", "Microsoft.DataReaderSourceAdapter"),
    ]);
    let output = source::output(builder, relation.externals, Handling::both("Conversion"))?;
    source::add_outputs(builder, output);
    Some(())
}

fn load(builder: &mut Builder) -> Option<()> {
    let (element, relation) = (builder.element, open(builder)?);
    let is_bulk = element.flag(Word::UseFastLoadIfAvailable);
    builder.set([
        property("TableOrViewName", relation.text(Form::Table))
            .notifying()
            .multiline(),
        property("BatchSize", element.number(Word::BatchSize)).notifying(),
        property("CommandTimeout", element.number(Word::Timeout)).notifying(),
        property("UseBulkInsertWhenPossible", is_bulk).notifying(),
        property("UserComponentTypeName", "Microsoft.ADONETDestination"),
    ]);
    destination::map(
        builder,
        relation.externals,
        Rules {
            refuses_identity: !is_bulk,
            ..Rules::default()
        },
    )?;
    builder.inputs[0].handling = Handling::errors("");
    builder.add_error_output();
    Some(())
}
