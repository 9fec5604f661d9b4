//! The table or query that a database component names, and its columns.

use std::borrow::Cow;

use bscript_model::sql::Quotes;

use super::prelude::*;
use crate::dataflow::catalog::{self, Subject, sql, table_name};
use crate::dataflow::mapping::Externals;

/// In the order of OLE DB's access modes.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Table,
    TableInVariable,
    Query,
    QueryInVariable,
}

pub struct Relation<'a> {
    pub form: Form,
    /// The table's name, the query, or the variable's name.
    text: Cow<'a, str>,
    pub externals: Externals<'a>,
}

impl<'a> Relation<'a> {
    pub fn read(builder: &Builder<'_, 'a>, connection: Element<'a>) -> Option<Self> {
        let component = builder.element;
        let Some(at) = component
            .choice(Word::Query)
            .or_else(|| component.choice(Word::Destination))
            .or_else(|| component.child(Word::Query))
        else {
            let message = format!("`{}` names no table or query", builder.name);
            return refuse_element(component, Fault::new(Code::MissingColumns, message));
        };
        let value;
        let (form, text, subject) = match at.kind() {
            Word::DirectInput | Word::SqlCommandOutput | Word::Query => (
                Form::Query,
                at.content().into(),
                Subject::Query(at.content()),
            ),
            Word::ExternalTableInput | Word::ExternalTableOutput => (
                Form::Table,
                at.text(Word::Table).into(),
                Subject::Named(at.text(Word::Table)),
            ),
            Word::TableInput | Word::TableOutput => {
                let table = at.reference(Word::TableName)?;
                let is_ole_db = connection.node().is(bscript_model::Kind::OleDbConnection);
                let quotes = if is_ole_db {
                    Quotes::BRACKETS
                } else {
                    table_name::DOUBLE_QUOTES
                };
                (
                    Form::Table,
                    table_name::of(table.node(), quotes).into(),
                    Subject::Declared(table),
                )
            }
            kind => {
                let variable = builder.cx.variable(at, Word::VariableName)?;
                value = variable.value.filter(|value| !value.trim().is_empty());
                let (form, subject) = match kind {
                    Word::VariableInput => {
                        (Form::QueryInVariable, value.as_deref().map(Subject::Query))
                    }
                    _ => (Form::TableInVariable, value.as_deref().map(Subject::Named)),
                };
                (
                    form,
                    variable.qualified.into(),
                    subject.unwrap_or(Subject::Unknown),
                )
            }
        };
        let externals = catalog::externals(builder.cx, component, connection, subject, at)?;
        Some(Self {
            form,
            text,
            externals,
        })
    }

    /// Its text if it has this form, else none: a component has a property for each form.
    pub fn text(&self, form: Form) -> Cow<'a, str> {
        if self.form == form {
            self.text.clone()
        } else {
            "".into()
        }
    }

    /// Changes the types to those that a provider reports.
    pub fn retype(&mut self, change: impl Fn(DataType) -> DataType) {
        self.externals
            .columns
            .iter_mut()
            .for_each(|column| column.data_type = change(column.data_type));
    }
}

/// Refuses SQL that has more `?` than it is given parameters. Real packages have spare ones.
pub fn check_parameter_count(at: Element, text: &str, given: usize) -> Option<()> {
    let Some(wanted) = sql::placeholders(text).filter(|&wanted| wanted > given) else {
        return Some(());
    };
    let message = format!("the SQL has {wanted} `?`, but `Parameters` lists {given}");
    refuse_element(at, Fault::new(Code::BadMapping, message))
}
