//! The columns of tables and queries.
//!
//! In order: an `OfflineSchema` that is meant for builds; the project's own tables, directly or
//! through a `SELECT`; the host, which answers from a snapshot or the database; and last any other
//! `OfflineSchema`.

mod conversion;
mod field;
mod project;
mod select;
pub mod sql;
pub mod table_name;
mod values;

use bscript_metadata::Connection;
use bscript_model::Kind;
use bscript_model::sql::Quotes;
use bscript_source::{Code, Fault};

use super::mapping::Externals;
use super::pipeline::{ExternalColumn, Filling};
use super::refuse_element;
use crate::context::Context;
use crate::element::Element;
use field::{Field, Result, unknown};
pub use project::Catalog;
use project::Offline;

/// What a component reads or fills.
#[derive(Clone, Copy)]
pub enum Subject<'s, 'a> {
    Declared(Element<'a>),
    Named(&'s str),
    Query(&'s str),
    /// It is in a variable that has no value yet.
    Unknown,
}

/// The columns of the subject that `at`, a child of `component`, names on a connection.
pub fn externals<'a>(
    cx: &Context<'a>,
    component: Element<'a>,
    connection: Element<'a>,
    subject: Subject<'_, 'a>,
    at: Element<'a>,
) -> Option<Externals<'a>> {
    let project = &cx.job.catalog;
    let owner = match subject {
        Subject::Declared(table) => format!("`{}`", table.name()),
        Subject::Named(name) => format!("`{name}`"),
        Subject::Query(_) | Subject::Unknown => format!("the query of `{}`", component.name()),
    };
    let is_destination = component.node().is(Kind::DestinationTransformation);
    let typed = |fields: Result<Vec<Field<'a>>>| {
        // A destination cannot fill a computed column, so it can do without its type.
        let is_needed = |field: &Field| {
            field.data_type.is_ok() || !is_destination || field.filling != Filling::Computed
        };
        fields?
            .into_iter()
            .filter(is_needed)
            .map(Field::into_column)
            .collect::<Result<Vec<ExternalColumn>>>()
    };
    let offline = project.offline(component.node(), connection.node(), subject);
    let own = match offline {
        Some(Offline {
            item,
            is_for_builds: true,
        }) => field::of_table(item),
        _ => declared(project, connection, subject),
    };
    let reason = match typed(own) {
        Ok(columns) => return Externals::new(columns, owner, at),
        Err(reason) => reason,
    };
    let failure = match query(subject).map(|query| typed(ask(cx, connection, &query))) {
        Some(Ok(columns)) => return Externals::new(columns, owner, at),
        Some(Err(failure)) => Some(failure),
        None => None,
    };
    if let Some(Offline {
        item,
        is_for_builds: false,
    }) = offline
        && let Ok(columns) = typed(field::of_table(item))
    {
        let message = format!(
            "the columns of {owner} come from the offline item `{}`, as no database gave them",
            item.name()
        );
        at.warn(
            Fault::new(Code::MissingColumns, message)
                .hint("set `UseForOfflineBuild=\"true\"` to use it always"),
        );
        return Externals::new(columns, owner, at);
    }
    refuse_element(at, missing(&owner, reason, failure))
}

fn declared<'a>(
    project: &Catalog<'a>,
    connection: Element<'a>,
    subject: Subject<'_, 'a>,
) -> Result<Vec<Field<'a>>> {
    let table = |name: &[&str]| field::of_table(project.table(connection.node(), name)?);
    match subject {
        Subject::Declared(table) => field::of_table(table.node()),
        Subject::Named(name) => table(
            &table_name::parts(name)
                .iter()
                .map(String::as_str)
                .collect::<Vec<_>>(),
        ),
        Subject::Query(text) => {
            select::fields(text, project.is_sql_server(connection.node()), &table)
        }
        Subject::Unknown => Err(unknown("its variable has no value before the package runs")
            .hint("give the variable a value, or an expression of strings and other variables")),
    }
}

/// The query whose columns are those of the subject.
fn query(subject: Subject) -> Option<String> {
    let name = match subject {
        Subject::Query(text) => return Some(text.to_owned()),
        Subject::Declared(table) => table_name::of(table.node(), Quotes::BRACKETS),
        Subject::Named(name) => table_name::requoted(name),
        Subject::Unknown => return None,
    };
    Some(format!("SELECT * FROM {name}"))
}

fn ask<'a>(cx: &Context, connection: Element, query: &str) -> Result<Vec<Field<'a>>> {
    let connection = Connection {
        folder: cx.job.folder_of(connection.node()),
        ..project::connection(connection.node())
    };
    Ok(cx
        .job
        .host
        .query_columns(&connection, query)?
        .iter()
        .map(field::of_result)
        .collect())
}

fn missing(owner: &str, reason: Fault, failure: Option<Fault>) -> Fault {
    let mut fault = Fault::new(
        Code::MissingColumns,
        format!("the columns of {owner} are not known: {}", reason.message),
    );
    fault.hints = reason.hints;
    fault
        .hints
        .extend(failure.map(|failure| format!("the database did not tell: {}", failure.message)));
    fault.hint("declare the table under `Tables` or the columns in an `OfflineSchema`, or build with `--snapshot` or a reachable database")
}
