//! The columns of a `SELECT`, from the tables that it reads.
//!
//! Only what is certain is worked out: columns, casts, literals and a few functions. Anything else
//! is left to the database.

use std::rc::Rc;

use bscript_source::{Fault, limits};
use sqlparser::ast::{
    Expr, ForClause, Ident, JoinConstraint, JoinOperator, ObjectName, Query, Select, SelectItem,
    SelectItemQualifiedWildcardKind, SetExpr, TableAlias, TableFactor, TableWithJoins,
};

use super::field::{Field, Result, unknown};
use super::{conversion, sql, values};
use crate::dataflow::DataType;
use crate::dataflow::names::{NameIndex, same_name};

/// The columns of the table with these name parts.
pub type Tables<'t, 'a> = &'t dyn Fn(&[&str]) -> Result<Vec<Field<'a>>>;

/// `is_t_sql` says whether computed values have SQL Server's types.
pub fn fields<'a>(text: &str, is_t_sql: bool, tables: Tables<'_, 'a>) -> Result<Vec<Field<'a>>> {
    if let Some(declared) = sql::declared_result(text) {
        return declared;
    }
    sql::with_query(text, |query| {
        Analysis {
            tables,
            is_t_sql,
            common_tables: Vec::new(),
        }
        .query(query)
    })
}

type Fields<'a> = Rc<Result<(Vec<Field<'a>>, NameIndex)>>;

fn indexed(fields: Result<Vec<Field<'_>>>) -> Fields<'_> {
    Rc::new(fields.map(|fields| {
        let index = NameIndex::new(&fields);
        (fields, index)
    }))
}

/// What a `FROM` clause brings into scope.
#[derive(Default)]
pub struct Scope<'q, 'a> {
    /// Each table's alias or name, and its columns.
    tables: Vec<(Vec<&'q str>, Fields<'a>)>,
}

struct Analysis<'q, 'a> {
    tables: Tables<'q, 'a>,
    is_t_sql: bool,
    common_tables: Vec<(&'q str, Fields<'a>)>,
}

impl<'q, 'a> Analysis<'q, 'a> {
    fn query(&mut self, query: &'q Query) -> Result<Vec<Field<'a>>> {
        if matches!(
            query.for_clause,
            Some(ForClause::Json { .. } | ForClause::Xml { .. })
        ) {
            return Err(unknown("it returns XML or JSON"));
        }
        let outer = self.common_tables.len();
        for common in query.with.iter().flat_map(|with| &with.cte_tables) {
            let name = &common.alias.name.value;
            let position = self.common_tables.len();
            self.common_tables.push((
                name,
                indexed(Err(unknown(format!("`{name}` is recursive")))),
            ));
            self.common_tables[position].1 =
                indexed(renamed(self.query(&common.query), Some(&common.alias)));
        }
        let fields = self.body(&query.body);
        self.common_tables.truncate(outer);
        fields
    }

    fn body(&mut self, body: &'q SetExpr) -> Result<Vec<Field<'a>>> {
        match body {
            SetExpr::Select(select) if select.into.is_none() => self.select(select),
            SetExpr::Query(query) => self.query(query),
            SetExpr::SetOperation { left, right, .. } => {
                let (left, right) = (self.body(left)?, self.body(right)?);
                self.united(left, right)
            }
            SetExpr::Values(values) => {
                let field = |value| self.field(value, None, &Scope::default());
                let mut rows = values
                    .rows
                    .iter()
                    .map(|row| row.iter().map(field).collect());
                let first = rows.next().unwrap_or_default();
                rows.try_fold(first, |fields, row| self.united(fields, row))
            }
            _ => Err(unknown("it is not a plain SELECT")),
        }
    }

    /// The columns of two sets of rows, one under the other.
    fn united(&self, mut fields: Vec<Field<'a>>, others: Vec<Field<'a>>) -> Result<Vec<Field<'a>>> {
        if fields.len() != others.len() {
            return Err(unknown("its parts have different numbers of columns"));
        }
        for (field, other) in fields
            .iter_mut()
            .zip(others)
            .filter(|(_, other)| !other.is_null)
        {
            field.data_type = match (
                std::mem::take(&mut field.is_null),
                &field.data_type,
                other.data_type,
            ) {
                (false, Ok(own), Ok(other)) => conversion::common(*own, other)
                    .filter(|_| self.is_t_sql || own.kind == other.kind)
                    .ok_or_else(|| {
                        unknown(format!(
                            "the type of `{}` differs between its parts",
                            field.name
                        ))
                    }),
                (false, Err(fault), _) => Err(fault.clone()),
                (.., other) => other,
            };
        }
        Ok(fields)
    }

    fn select(&mut self, select: &'q Select) -> Result<Vec<Field<'a>>> {
        let mut scope = Scope::default();
        for from in &select.from {
            self.add_tables(from, &mut scope)?;
        }
        let mut fields = Vec::with_capacity(select.projection.len());
        for item in &select.projection {
            match item {
                SelectItem::Wildcard(_) => scope.expand(&[], &mut fields)?,
                SelectItem::QualifiedWildcard(
                    SelectItemQualifiedWildcardKind::ObjectName(table),
                    _,
                ) => {
                    scope.expand(&parts(table), &mut fields)?;
                }
                SelectItem::UnnamedExpr(value) => fields.push(self.field(value, None, &scope)),
                SelectItem::ExprWithAlias { expr, alias } => {
                    fields.push(self.field(expr, Some(alias), &scope))
                }
                other => return Err(unknown(format!("`{other}` is not a plain column"))),
            }
        }
        Ok(fields)
    }

    fn field(&self, value: &Expr, alias: Option<&Ident>, scope: &Scope) -> Field<'a> {
        let name = alias.or(column_name(value).and_then(<[Ident]>::last));
        let name = name.map_or("", |name| &name.value);
        let data_type = match column_name(value) {
            Some(column) => scope.column(column),
            None if self.is_t_sql => values::type_of(value, scope),
            None => Ok(None),
        };
        let computed = || {
            unknown(format!(
                "`{name}` is computed, so only the database knows its type"
            ))
            .hint("a `CAST` around the value gives it a type that needs no database")
        };
        Field {
            is_null: values::is_null(value),
            ..Field::new(
                name.to_owned(),
                data_type.and_then(|known| known.ok_or_else(computed)),
            )
        }
    }

    fn add_tables(&mut self, from: &'q TableWithJoins, scope: &mut Scope<'q, 'a>) -> Result<()> {
        use JoinOperator::{FullOuter, Inner, Join, Left, LeftOuter, Right, RightOuter};
        self.add_table(&from.relation, scope)?;
        for join in &from.joins {
            match &join.join_operator {
                Join(on) | Inner(on) | Left(on) | LeftOuter(on) | Right(on) | RightOuter(on)
                | FullOuter(on)
                    if matches!(on, JoinConstraint::On(_)) => {}
                JoinOperator::CrossJoin(_)
                | JoinOperator::CrossApply
                | JoinOperator::OuterApply => {}
                _ => return Err(unknown("it has a join that merges columns")),
            }
            self.add_table(&join.relation, scope)?;
        }
        Ok(())
    }

    fn add_table(&mut self, table: &'q TableFactor, scope: &mut Scope<'q, 'a>) -> Result<()> {
        let (name, alias, fields) = match table {
            TableFactor::Table {
                name, alias, args, ..
            } => {
                // The old form of a hint, `Item (NOLOCK)`, parses as a call or as a list of columns.
                let arguments = args
                    .iter()
                    .flat_map(|args| &args.args)
                    .map(ToString::to_string);
                let columns = alias
                    .iter()
                    .flat_map(|alias| &alias.columns)
                    .map(ToString::to_string);
                let fields = match arguments.chain(columns).collect::<Vec<_>>()[..] {
                    [] if args.is_none() => self.table(&parts(name)),
                    [ref hint] if hint.eq_ignore_ascii_case("NOLOCK") => self.table(&parts(name)),
                    _ => indexed(Err(unknown(format!("`{name}` is not a plain table")))),
                };
                (parts(name), alias, fields)
            }
            TableFactor::Derived {
                subquery, alias, ..
            } => (
                Vec::new(),
                alias,
                indexed(renamed(self.query(subquery), alias.as_ref())),
            ),
            TableFactor::NestedJoin {
                table_with_joins,
                alias: None,
            } => return self.add_tables(table_with_joins, scope),
            _ => {
                return Err(unknown(
                    "it reads something other than tables and subqueries",
                ));
            }
        };
        scope.tables.push((
            alias.as_ref().map_or(name, |alias| vec![&alias.name.value]),
            fields,
        ));
        Ok(())
    }

    fn table(&self, name: &[&str]) -> Fields<'a> {
        let mut common_tables = self.common_tables.iter().rev();
        if let Some((_, fields)) =
            common_tables.find(|(common, _)| matches!(name, [name] if same_name(name, common)))
        {
            return fields.clone();
        }
        indexed((self.tables)(name))
    }
}

impl<'a> Scope<'_, 'a> {
    /// The tables that a column's qualifier can mean.
    fn qualified(&self, qualifier: &[&str]) -> impl Iterator<Item = &Fields<'a>> {
        let fits = |name: &[&str]| {
            name.iter()
                .rev()
                .zip(qualifier.iter().rev())
                .all(|(left, right)| same_name(left, right))
        };
        self.tables
            .iter()
            .filter(move |(name, _)| fits(name))
            .map(|(_, fields)| fields)
    }

    fn expand(&self, qualifier: &[&str], result: &mut Vec<Field<'a>>) -> Result<()> {
        let before = result.len();
        for fields in self.qualified(qualifier) {
            result.extend_from_slice(&(**fields).as_ref().map_err(Fault::clone)?.0);
            if result.len() > limits::SELECT_COLUMNS {
                return Err(limits::exceeded("columns", limits::SELECT_COLUMNS));
            }
        }
        if result.len() == before {
            Err(unknown("a `*` stands for no table"))
        } else {
            Ok(())
        }
    }

    /// The type of a column; `None` for a T-SQL variable.
    pub fn column(&self, name: &[Ident]) -> Result<Option<DataType>> {
        let Some((column, qualifier)) = name.split_last() else {
            return Ok(None);
        };
        if column.quote_style.is_none() && column.value.starts_with('@') {
            return Ok(None);
        }
        let name = &column.value;
        let qualifier: Vec<_> = qualifier.iter().map(|part| part.value.as_str()).collect();
        let known = || self.qualified(&qualifier).flat_map(|fields| &**fields);
        // In valid SQL a name that a known table has is in no other table.
        let mut found =
            known().filter_map(|(fields, index)| Some(&fields[index.find(fields, name)?]));
        match (found.next(), found.next()) {
            (Some(field), None) => field.data_type.clone().map(Some),
            (Some(_), Some(_)) => Err(unknown(format!(
                "more than one of its tables has a column `{name}`"
            ))),
            (None, _) => Err(
                match self
                    .qualified(&qualifier)
                    .find_map(|fields| (**fields).as_ref().err())
                {
                    Some(fault) => fault.clone(),
                    None => unknown(format!("its tables have no column `{name}`")).suggest(
                        name,
                        known()
                            .flat_map(|(fields, _)| fields)
                            .map(|field| &field.name),
                    ),
                },
            ),
        }
    }
}

pub fn column_name(value: &Expr) -> Option<&[Ident]> {
    match value {
        Expr::Identifier(name) => Some(std::slice::from_ref(name)),
        Expr::CompoundIdentifier(name) => Some(name),
        Expr::Nested(inner) => column_name(inner),
        _ => None,
    }
}

fn parts(name: &ObjectName) -> Vec<&str> {
    name.0
        .iter()
        .map(|part| part.as_ident().map_or("", |part| &part.value))
        .collect()
}

fn renamed<'a>(
    fields: Result<Vec<Field<'a>>>,
    alias: Option<&TableAlias>,
) -> Result<Vec<Field<'a>>> {
    let mut fields = fields?;
    for (field, column) in fields
        .iter_mut()
        .zip(alias.iter().flat_map(|alias| &alias.columns))
    {
        field.name = column.name.value.clone().into();
    }
    Ok(fields)
}
