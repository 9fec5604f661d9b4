//! `RawFileSource` and `RawFileDestination`, which name their file without a connection.

use super::destination::{self, Rules};
use super::prelude::*;
use super::source;
use crate::dataflow::mapping::Externals;

pub static SOURCE: Class = Class {
    id: "Microsoft.RawSource",
    title: "Raw File Source",
    version: 1,
    inputs: Inputs::None,
    build: read,
};
pub static DESTINATION: Class = Class {
    id: "Microsoft.RawDestination",
    title: "Raw File Destination",
    version: 2,
    inputs: Inputs::One,
    build: load,
};

const WRITE_OPTIONS: &[&str] = &["CreateAlways", "CreateOnce", "Append", "TruncateAndAppend"];

fn set_file(builder: &mut Builder) -> Option<()> {
    let file = builder
        .element
        .choice(Word::Source)
        .or_else(|| builder.element.choice(Word::Destination))?;
    let (path, variable) = match file.has(Word::VariableName) {
        true => ("", builder.cx.variable(file, Word::VariableName)?.qualified),
        false => (file.file_path()?, String::new()),
    };
    builder.set([
        property("AccessMode", i32::from(!variable.is_empty())).converted("AccessMode"),
        property("FileName", path),
        property("FileNameVariable", variable),
    ]);
    Some(())
}

fn read(builder: &mut Builder) -> Option<()> {
    set_file(builder)?;
    let Some(format) = builder.element.reference(Word::RawFileFormatName) else {
        let fault = Fault::new(
            Code::MissingColumns,
            format!("the columns of `{}` are not known", builder.name),
        );
        return refuse_element(
            builder.element,
            fault.hint("declare a `RawFileFormat` and name it in `RawFileFormatName`"),
        );
    };
    let output = source::output(builder, Externals::of_file(format)?, Handling::default())?;
    builder.outputs.push(output);
    Some(())
}

fn load(builder: &mut Builder) -> Option<()> {
    let element = builder.element;
    set_file(builder)?;
    builder.set([property(
        "WriteOption",
        declared::numbered(element, Word::WriteOption, WRITE_OPTIONS),
    )
    .converted("WriteOption")]);
    builder.inputs[0].has_side_effects = true;
    let Some(format) = element.reference(Word::RawFileFormatName) else {
        return super::recordset::take_all(builder);
    };
    let externals = Externals::of_file(format)?;
    let mut pairs = destination::pairs(builder, &externals, Rules::default())?;
    pairs.sort_by_key(|&(_, position)| position);
    let names: Vec<_> = format
        .items(Word::Columns)
        .map(|column| column.name())
        .collect();
    for (taken, position) in pairs {
        let (source, target) = (&builder.pipeline[taken.id], &externals.columns[position]);
        if source.data_type != target.data_type {
            let rule = "a raw file is written without conversion";
            element.report(mapping::mismatch(
                (&source.name, source.data_type),
                (&target.name, target.data_type),
                rule,
            ));
        }
        builder.inputs[0].column(taken.id).alias = if source.name == target.name {
            ""
        } else {
            names[position]
        };
    }
    Some(())
}
