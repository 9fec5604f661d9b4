//! `ScriptComponentSource`, `ScriptComponentTransformation` and `ScriptComponentDestination`.

mod wrappers;

use std::borrow::Cow;

use super::MANAGED;
use super::prelude::*;
use crate::Target;
use crate::control::safe_name;
use crate::dataflow::property::Property;
use crate::script::{self, Project};

pub static CLASS: Class = Class {
    id: MANAGED,
    title: "Script Component",
    version: 10,
    inputs: Inputs::One,
    build,
};
pub static SOURCE: Class = Class {
    inputs: Inputs::None,
    ..CLASS
};

const HIDDEN: &str = "NOTBROWSABLE";

fn build(builder: &mut Builder) -> Option<()> {
    let project = Project::read(builder.cx, builder.element, script::Kind::Component)?;
    let code = project.element;
    builder.version = match builder.cx.target {
        Target::Sql2016 => 10,
        Target::Sql2017 => 11,
        Target::Sql2019 => 12,
        Target::Sql2022 | Target::Sql2025 => 13,
    };
    for reference in code.items(Word::Connections) {
        let connection = builder.cx.connection(reference, Word::ConnectionName)?;
        builder
            .connections
            .push((connection.element.name(), connection));
    }
    if !builder.inputs.is_empty() {
        input(builder, code.child(Word::InputBuffer))?;
    }
    code.items(Word::OutputBuffers)
        .try_for_each(|buffer| output(builder, buffer))?;
    let settings = [
        property("VSTAProjectName", project.name.clone()).converted(HIDDEN),
        property("ScriptLanguage", project.language.name),
        property("ReadOnlyVariables", project.read_only.clone()),
        property("ReadWriteVariables", project.read_write.clone()),
        strings("BreakpointCollection", Vec::new()).converted(HIDDEN),
        // The designer writes these when it compiles.
        property("MetadataChecksum140", "").converted(HIDDEN),
        property("UserComponentTypeName", "Microsoft.ScriptComponentHost"),
    ];
    let wrappers = wrappers::write(builder, &project);
    let files = project
        .items(wrappers)
        .into_iter()
        .flat_map(|item| [item.name.into(), item.encoding.into(), item.text.into()]);
    builder.set([
        Property {
            state: "cdata",
            ..strings("SourceCode", files.collect())
        },
        strings("BinaryCode", Vec::new()),
    ]);
    builder.set(settings);
    Some(())
}

fn strings<'a>(name: &'a str, items: Vec<Cow<'a, str>>) -> Property<'a> {
    property(
        name,
        Value::Array {
            type_name: "String",
            items,
        },
    )
}

fn input<'a>(builder: &mut Builder<'_, 'a>, buffer: Option<Element<'a>>) -> Option<()> {
    builder.inputs[0].name = safe_name(buffer.map_or("Input0", |buffer| buffer.name())).into();
    builder.inputs[0].has_side_effects = true;
    // The code knows the input by the name of its buffer.
    builder.streams[0].1.ignore(Word::SsisName);
    for declared in buffer
        .into_iter()
        .flat_map(|buffer| buffer.items(Word::Columns))
    {
        let id = builder.column(declared, Word::Name)?;
        // An input column has the type of the column that it reads.
        declared::ignore_type(declared);
        declared.ignore(Word::LineageId);
        builder.inputs[0].column(id).is_written = declared.text(Word::UsageType) == "ReadWrite";
    }
    Some(())
}

fn output<'a>(builder: &mut Builder<'_, 'a>, buffer: Element<'a>) -> Option<()> {
    let columns = buffer.items(Word::Columns).map(|declared| {
        declared.ignore(Word::LineageId);
        Some(OutputColumn {
            sort_key: declared.number(Word::SortKeyPosition),
            comparison_flags: declared::comparison_flags(declared)?,
            ..OutputColumn::new(declared.name(), DataType::of_column(declared)?)
        })
    });
    let is_synchronous = buffer.flag(Word::IsSynchronous) && !builder.inputs.is_empty();
    let output = Output {
        synchronous_input: is_synchronous.then_some(0),
        exclusion_group: buffer.number(Word::ExclusionGroup),
        is_sorted: buffer.flag(Word::IsSorted),
        has_side_effects: builder.inputs.is_empty(),
        columns: columns.collect::<Option<_>>()?,
        ..Output::default()
    };
    builder
        .outputs
        .push(Builder::declared_output(buffer, output));
    Some(())
}
