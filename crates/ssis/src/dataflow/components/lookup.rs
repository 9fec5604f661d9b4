//! `Lookup`.

use std::borrow::Cow;

use bscript_model::sql::bracket;

use super::prelude::*;
use super::relation::{self, Form, Relation};
use crate::dataflow::catalog::sql;
use crate::dataflow::mapping::Externals;
use crate::dataflow::pipeline::{ColumnId, FAIL, REDIRECT};
use crate::xml::Xml;

pub static CLASS: Class = Class {
    id: "Microsoft.Lookup",
    title: "Lookup",
    version: 6,
    inputs: Inputs::One,
    build,
};

const COPYING: Handling = Handling::truncations("CopyColumn");

fn build(builder: &mut Builder) -> Option<()> {
    let element = builder.element;
    let (query, reference) = reference(builder)?;
    let keys = join(builder, &reference)?;
    let (row_query, parameters) = row_query(builder, query.as_deref(), keys)?;
    let miss = match element.text(Word::NoMatchBehavior) {
        "RedirectRowsToNoMatchOutput" => "",
        "RedirectRowsToErrorOutput" => REDIRECT,
        "IgnoreFailure" => "IgnoreFailure",
        _ => FAIL,
    };
    let parameters = parameters
        .into_iter()
        .map(|id| format!("#{{{}}};", builder.pipeline.lineage_id(id)));
    let size_64 = Value::Typed {
        type_name: "Int64",
        text: element.number(Word::CacheSize64).to_string().into(),
        has_ids: false,
    };
    let is_cached = query.is_none();
    builder.set([
        property("SqlCommand", query.unwrap_or_default())
            .notifying()
            .multiline(),
        property("SqlCommandParam", row_query)
            .notifying()
            .multiline(),
        property("ConnectionType", i32::from(is_cached)).converted("LookupConnectionType"),
        property(
            "CacheType",
            declared::numbered(element, Word::CacheMode, &["Full", "Partial", "None"]),
        )
        .converted("CacheType"),
        property("NoMatchBehavior", i32::from(miss.is_empty())).converted("LookupNoMatchBehavior"),
        property(
            "NoMatchCachePercentage",
            element.number(Word::NoMatchCachePercentage),
        ),
        property("MaxMemoryUsage", element.number(Word::CacheSize32)),
        property("MaxMemoryUsage64", size_64),
        property("ReferenceMetadataXml", metadata(&reference.columns)),
        property("ParameterMap", Value::bound(parameters.collect())),
        property("DefaultCodePage", builder.default_code_page()),
        property(
            "TreatDuplicateKeysAsError",
            element.flag(Word::TreatDuplicateKeysAsError),
        ),
    ]);
    let handling = Handling {
        operation: "Lookup",
        error: miss,
        truncation: "",
    };
    let matched = Output {
        handling,
        columns: copy(builder, &reference)?,
        ..Output::exclusive("Match")
    };
    builder
        .outputs
        .extend([matched, Output::exclusive("NoMatch")]);
    builder.add_error_output();
    Some(())
}

/// The query, unless the rows are in a cache, and their columns.
fn reference<'a>(builder: &mut Builder<'_, 'a>) -> Option<(Option<Cow<'a, str>>, Externals<'a>)> {
    let element = builder.element;
    let mut attributes = [Word::CacheConnectionName, Word::OleDbConnectionName]
        .into_iter()
        .filter(|&name| element.given(name).is_some());
    let (Some(attribute), None) = (attributes.next(), attributes.next()) else {
        let message = "a `Lookup` needs either an `OleDbConnectionName` or a `CacheConnectionName`";
        return refuse_element(element, Fault::new(Code::MissingColumns, message));
    };
    let problem = match element.reference(attribute)?.kind() {
        Word::CacheConnection if element.text(Word::CacheMode) != "Full" => {
            "a lookup in a cache connection needs `CacheMode=\"Full\"`"
        }
        Word::CacheConnection => {
            let format = builder
                .connect("CacheConnection", attribute)?
                .reference(Word::RawFileFormatName)?;
            return Some((None, Externals::of_file(format)?));
        }
        Word::OleDbConnection | Word::Connection => {
            let connection = builder.connect("OleDbConnection", attribute)?;
            let relation = Relation::read(builder, connection)?;
            let query = match relation.form {
                Form::Table => format!("select * from {}", relation.text(Form::Table)).into(),
                _ => relation.text(Form::Query),
            };
            return Some((Some(query), relation.externals));
        }
        _ => "SSIS looks rows up only through an `OleDbConnection` or a `CacheConnection`",
    };
    refuse(
        element,
        attribute,
        Fault::new(Code::InvalidPackage, problem),
    )
}

fn link<'a>(
    builder: &mut Builder<'_, 'a>,
    id: ColumnId,
    role: usize,
    reference: Cow<'a, str>,
) -> bool {
    let properties = &mut builder.inputs[0].column(id).properties;
    if properties.is_empty() {
        *properties = ["JoinToReferenceColumn", "CopyFromReferenceColumn"]
            .map(|name| property(name, Value::Null))
            .into();
    }
    matches!(
        std::mem::replace(&mut properties[role].value, reference.into()),
        Value::Null
    )
}

/// The columns that must match, each with the name of its counterpart.
fn join<'a>(
    builder: &mut Builder<'_, 'a>,
    reference: &Externals<'a>,
) -> Option<Vec<(ColumnId, Cow<'a, str>)>> {
    let mut keys = Vec::new();
    for key in mapping::used(builder.element, Word::Inputs) {
        let id = builder.column(key, Word::SourceColumn)?;
        let source = &builder.pipeline[id];
        let target = &reference.columns[reference.require(
            &mapping::target_name(key, &source.name),
            key,
            Word::TargetColumn,
        )?];
        mapping::check_key(source, (&target.name, target.data_type), key)?;
        if !link(builder, id, 0, target.name.clone()) {
            return mapping::refuse_second_use(key, &source.name);
        }
        keys.push((id, target.name.clone()));
    }
    if keys.is_empty() {
        let fault = Fault::new(
            Code::BadMapping,
            format!("`{}` has no columns to match", builder.name),
        );
        return refuse_element(builder.element, fault.hint("list them under `Inputs`"));
    }
    Some(keys)
}

/// The query for one row, and the columns that fill its `?`.
fn row_query<'a>(
    builder: &mut Builder<'_, 'a>,
    query: Option<&str>,
    keys: Vec<(ColumnId, Cow<str>)>,
) -> Option<(Cow<'a, str>, Vec<ColumnId>)> {
    let mut parameters = Vec::new();
    for parameter in mapping::used(builder.element, Word::Parameters) {
        // Parameters go by position.
        parameter.ignore(Word::TargetColumn);
        parameters.push(builder.column(parameter, Word::SourceColumn)?);
    }
    if parameters.is_empty() {
        parameters.extend(keys.iter().map(|&(id, _)| id));
    }
    if let Some(given) = builder.element.child(Word::ParameterizedQuery) {
        relation::check_parameter_count(given, given.content(), parameters.len())?;
        return Some((given.content().into(), parameters));
    }
    let conditions: Vec<_> = keys
        .iter()
        .map(|(_, name)| format!("[refTable].{} = ?", bracket(name)))
        .collect();
    let wrapped = query.map(|query| {
        format!(
            "select * from ({}) [refTable] where {}",
            sql::as_subquery(query),
            conditions.join(" and ")
        )
    });
    Some((wrapped.unwrap_or_default().into(), parameters))
}

/// The new columns that a match gives.
fn copy<'a>(
    builder: &mut Builder<'_, 'a>,
    reference: &Externals<'a>,
) -> Option<Vec<OutputColumn<'a>>> {
    let mut columns = Vec::new();
    for copy in mapping::used(builder.element, Word::Outputs) {
        let source = &reference.columns
            [reference.require(copy.text(Word::SourceColumn), copy, Word::SourceColumn)?];
        if copy.text(Word::ReplaceColumn).is_empty() {
            let column =
                OutputColumn::new(mapping::target_name(copy, &source.name), source.data_type);
            columns.push(
                column
                    .failing(COPYING)
                    .with([property("CopyFromReferenceColumn", source.name.clone())]),
            );
            continue;
        }
        let id = builder.column(copy, Word::ReplaceColumn)?;
        let target = &builder.pipeline[id];
        if source.data_type.kind != target.data_type.kind {
            let rule = "a lookup replaces a value without converting it";
            return refuse_element(
                copy,
                mapping::mismatch(
                    (&source.name, source.data_type),
                    (&target.name, target.data_type),
                    rule,
                ),
            );
        }
        mapping::warn_of_truncation(
            copy,
            (Some(&source.name), source.data_type),
            (&target.name, target.data_type),
        );
        if !link(builder, id, 1, source.name.clone()) {
            return mapping::refuse_second_use(copy, &target.name);
        }
        let column = builder.inputs[0].column(id);
        (column.is_written, column.handling) = (true, COPYING);
        column.alias = copy
            .given(Word::TargetColumn)
            .filter(|&name| name != target.name)
            .unwrap_or_default();
    }
    Some(columns)
}

fn metadata(columns: &[ExternalColumn]) -> String {
    let mut xml = Xml::fragment(0);
    xml.open("referenceMetadata").open("referenceColumns");
    for ExternalColumn {
        name, data_type, ..
    } in columns
    {
        xml.open("referenceColumn")
            .attr("name", name)
            .attr("dataType", data_type.kind.constant())
            .attr("length", data_type.length)
            .attr("precision", data_type.precision)
            .attr("scale", data_type.scale)
            .attr("codePage", data_type.code_page)
            .close();
    }
    xml.close().close();
    xml.finish().trim_start().to_owned()
}
