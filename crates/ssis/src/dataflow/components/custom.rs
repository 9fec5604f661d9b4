//! `CustomComponent` and `CustomComponentSource`, which say everything themselves.

use std::borrow::Cow;

use super::MANAGED;
use super::prelude::*;
use crate::dataflow::mapping::Externals;
use crate::dataflow::property::Property;
use crate::dataflow::stream::Stream;
use crate::secret;

pub static CLASS: Class = Class {
    id: "",
    title: "",
    version: 0,
    inputs: Inputs::Listed,
    build,
};
pub static SOURCE: Class = Class {
    inputs: Inputs::None,
    ..CLASS
};

/// The class ids under which SQL Server 2008 and 2012 hosted .NET components.
const OLD_MANAGED_HOSTS: [&str; 2] = [
    "2E42D45B-F83C-400F-8D77-61DDE6A7DF29",
    "874F7595-FB5F-40FF-96AF-FBFF8250E3EF",
];

fn build(builder: &mut Builder) -> Option<()> {
    let element = builder.element;
    builder.contact_info = element.text(Word::ContactInfo).into();
    builder.version = element.number(Word::Version);
    builder.pipeline_version = element.number(Word::PipelineVersion);
    builder.uses_dispositions = element.flag(Word::UsesDispositions);
    builder.properties = properties(builder, element)?;
    set_class(builder);
    for reference in element.items(Word::Connections) {
        let connection = builder.cx.connection(reference, Word::ConnectionName)?;
        builder.connections.push((reference.name(), connection));
    }
    for (position, (stream, path)) in builder.streams.clone().into_iter().enumerate() {
        input(builder, position, stream, path)?;
    }
    element
        .items(Word::OutputPaths)
        .try_for_each(|path| output(builder, path))
}

/// A native component is known by its class, and a .NET one by its type under the managed host.
fn set_class(builder: &mut Builder) {
    let type_name = builder.element.text(Word::ComponentTypeName);
    let class = builder
        .element
        .text(Word::ComponentClassId)
        .trim_matches(['{', '}'])
        .to_ascii_uppercase();
    let has_class = class.contains(|digit| !"0-".contains(digit));
    let names_type = builder
        .properties
        .iter()
        .any(|property| property.name == "UserComponentTypeName");
    let is_managed = names_type || type_name.contains(',') || OLD_MANAGED_HOSTS.contains(&&*class);
    builder.class_id = match (is_managed, has_class) {
        (true, _) => MANAGED.into(),
        (false, true) => format!("{{{class}}}").into(),
        (false, false) => type_name.into(),
    };
    if is_managed && !names_type {
        builder.set([property("UserComponentTypeName", type_name)]);
    }
}

fn handling<'a>(element: Element<'a>) -> Handling<'a> {
    Handling {
        operation: element.text(Word::ErrorOrTruncationOperation),
        error: element.text(Word::ErrorRowDisposition),
        truncation: element.text(Word::TruncationRowDisposition),
    }
}

fn input<'a>(
    builder: &mut Builder<'_, 'a>,
    position: usize,
    stream: Stream<'_, 'a>,
    path: Element<'a>,
) -> Option<()> {
    let externals = externals(builder, path)?;
    for declared in path.items(Word::InputColumns) {
        let id = mapping::column(stream, declared, Word::SourceColumn)?;
        let (properties, external) = (
            properties(builder, declared)?,
            external(declared, externals.as_ref())?,
        );
        let column = builder.inputs[position].column(id);
        column.alias = declared.text(Word::Name);
        column.is_written = declared.text(Word::UsageType) == "ReadWrite";
        (column.handling, column.properties, column.external) =
            (handling(declared), properties, external);
    }
    let properties = properties(builder, path)?;
    let input = &mut builder.inputs[position];
    if let Some(identifier) = path
        .given(Word::Identifier)
        .filter(|_| path.given(Word::SsisName).is_none())
    {
        input.name = crate::control::safe_name(identifier).into();
    }
    input.has_side_effects = path.flag(Word::HasSideEffects);
    input.external_columns = externals
        .map(|externals| externals.columns)
        .unwrap_or_default();
    (input.handling, input.properties) = (handling(path), properties);
    Some(())
}

fn output<'a>(builder: &mut Builder<'_, 'a>, path: Element<'a>) -> Option<()> {
    let externals = externals(builder, path)?;
    let mut columns = Vec::new();
    for declared in path.items(Word::OutputColumns) {
        let position = declared.number(Word::SortPosition);
        // The number by which SQL Server 2008 knew a column; packages now use its name.
        declared.ignore(Word::LineageId);
        columns.push(OutputColumn {
            sort_key: if declared.text(Word::SortOrder) == "Desc" {
                position.saturating_neg()
            } else {
                position
            },
            comparison_flags: declared::comparison_flags(declared)?,
            external: external(declared, externals.as_ref())?
                .map(|position| (builder.outputs.len(), position)),
            handling: handling(declared),
            properties: properties(builder, declared)?,
            ..OutputColumn::new(declared.name(), DataType::of_column(declared)?)
        });
    }
    let mut output = Builder::declared_output(
        path,
        Output {
            synchronous_input: synchronous_input(builder, path)?,
            exclusion_group: path.number(Word::ExclusionGroup),
            is_sorted: columns.iter().any(|column| column.sort_key != 0),
            is_deleted_with_path: path.flag(Word::DeleteOutputOnPathDetached),
            has_side_effects: path.flag(Word::HasSideEffects),
            handling: handling(path),
            properties: properties(builder, path)?,
            external_columns: externals
                .map(|externals| externals.columns)
                .unwrap_or_default(),
            columns,
            ..Output::default()
        },
    );
    if path.flag(Word::IsErrorOutput) {
        // SSIS supplies these two, whether or not they are declared.
        output
            .columns
            .retain(|column| !["ErrorCode", "ErrorColumn"].contains(&&*column.name));
        builder.add_error_columns(output);
    } else {
        builder.outputs.push(output);
    }
    Some(())
}

fn synchronous_input(builder: &Builder, path: Element) -> Option<Option<usize>> {
    let Some(name) = path
        .given(Word::SynchronousInput)
        .filter(|name| !name.is_empty())
    else {
        return Some(None);
    };
    let identifiers = || {
        builder
            .streams
            .iter()
            .map(|(_, path)| path.text(Word::Identifier))
    };
    let by_name = || builder.inputs.iter().position(|input| input.name == name);
    identifiers()
        .position(|identifier| identifier == name)
        .or_else(by_name)
        .map(Some)
        .or_else(|| {
            let fault = Fault::new(
                Code::BadPath,
                format!("no input has the `Identifier` `{name}`"),
            );
            refuse(
                path,
                Word::SynchronousInput,
                fault.suggest(name, identifiers()),
            )
        })
}

fn externals<'a>(builder: &Builder<'_, 'a>, path: Element<'a>) -> Option<Option<Externals<'a>>> {
    let columns = path.items(Word::ExternalColumns).map(|declared| {
        declared.ignore(Word::LineageId);
        Some(ExternalColumn {
            properties: properties(builder, declared)?,
            ..ExternalColumn::new(declared.name(), DataType::of_column(declared)?)
        })
    });
    let columns = columns.collect::<Option<Vec<_>>>()?;
    if columns.is_empty() {
        Some(None)
    } else {
        Externals::new(columns, "`ExternalColumns`".to_owned(), path).map(Some)
    }
}

fn external(column: Element, externals: Option<&Externals>) -> Option<Option<usize>> {
    const ATTRIBUTE: Word = Word::ExternalMetadataColumnName;
    match (column.given(ATTRIBUTE), externals) {
        (None, _) => Some(None),
        (Some(name), Some(externals)) => externals.require(name, column, ATTRIBUTE).map(Some),
        (Some(_), None) => refuse(
            column,
            ATTRIBUTE,
            Fault::new(Code::BadMapping, "this path has no `ExternalColumns`"),
        ),
    }
}

fn properties<'a>(builder: &Builder<'_, 'a>, owner: Element<'a>) -> Option<Vec<Property<'a>>> {
    let properties = owner.items(Word::CustomProperties).map(|declared| {
        Some(Property {
            takes_expression: declared.flag(Word::SupportsExpression),
            type_converter: declared.text(Word::TypeConverter),
            editor: declared.text(Word::UITypeEditor),
            description: declared.text(Word::Description),
            state: ["", "escaped", "cdata"][declared::numbered(
                declared,
                Word::State,
                &["Default", "PersistAsHex", "PersistAsCDATA"],
            ) as usize],
            ..property(declared.name(), value(builder, declared)?)
        })
    });
    properties.collect()
}

fn value<'a>(builder: &Builder<'_, 'a>, declared: Element<'a>) -> Option<Value<'a>> {
    let (type_name, content) = (declared.text(Word::DataType), declared.content());
    let names_columns = declared.flag(Word::TranslateValueToLineageId);
    let text = match type_name {
        _ if names_columns => lineage_ids(builder, declared)?.into(),
        "Null" | "Empty" | "DBNull" if content.trim().is_empty() => return Some(Value::Null),
        "Boolean" => Cow::from(content.trim().to_ascii_lowercase()),
        "String" => secret::setting(builder.cx, declared, declared.name(), content),
        _ => content.trim().into(),
    };
    if declared.flag(Word::IsArray) {
        let items = text
            .split(',')
            .filter(|_| !text.is_empty())
            .map(|item| item.to_owned().into());
        return Some(Value::Array {
            type_name,
            items: items.collect(),
        });
    }
    Some(Value::Typed {
        type_name,
        text,
        has_ids: declared.flag(Word::ContainsId) | names_columns,
    })
}

/// The property's text with each column's name replaced by its id.
fn lineage_ids(builder: &Builder, declared: Element) -> Option<String> {
    let separator = Some(declared.text(Word::LineageIdListSeparator))
        .filter(|separator| !separator.is_empty())
        .unwrap_or(",");
    let names = declared
        .content()
        .split(separator)
        .map(str::trim)
        .filter(|name| !name.is_empty());
    let ids = names.map(|name| {
        let found = builder
            .streams
            .iter()
            .find_map(|(stream, _)| stream.find(name));
        let missing = || {
            Fault::new(
                Code::BadMapping,
                format!("no column `{name}` reaches `{}`", builder.name),
            )
        };
        let id = found.or_else(|| refuse_element(declared, missing()))?;
        Some(format!("#{{{}}}", builder.pipeline.lineage_id(id)))
    });
    Some(ids.collect::<Option<Vec<_>>>()?.join(separator))
}
