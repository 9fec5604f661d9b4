//! The functions that query databases.

use std::time::Duration;

use bscript_metadata::{Answer, NameFilter, Parameter, Query, Rows, SchemaFilter, Value as Cell};

use super::options::Options;
use super::{RowsObject, value_cell};
use crate::nodes::connection;
use crate::{Array, Call, Result, Value, ValueExt};

/// Reads `#{ schemas: ..., tables: ..., views: false }`, and says whether views are wanted. A filter is
/// a name or a list of names, in which `*` stands for any text and `?` for one character.
pub fn schema_filter(call: &mut Call, options: Option<&Value>) -> Result<(SchemaFilter, bool)> {
    let options = Options::new(options, &["schemas", "tables", "views"])?;
    let mut filter = |key: &str| -> Result<NameFilter> {
        let Some(given) = options.get(key) else {
            return Ok(NameFilter::All);
        };
        let names = if given.is_string() {
            vec![given.clone()]
        } else {
            call.items(given)?
        };
        let names: Vec<String> = names
            .iter()
            .map(|name| Ok(name.expect_text()?.into()))
            .collect::<Result<_>>()?;
        let has_wildcard = names.iter().any(|name| name.contains(['*', '?']));
        Ok(if has_wildcard {
            NameFilter::Glob(names)
        } else {
            NameFilter::Names(names)
        })
    };
    let filter = SchemaFilter {
        schemas: filter("schemas")?,
        tables: filter("tables")?,
    };
    Ok((
        filter,
        options
            .get("views")
            .map_or(Ok(true), ValueExt::expect_bool)?,
    ))
}

fn parameters(call: &mut Call, given: &Value) -> Result<Vec<Parameter>> {
    let parameter = |name, value: &Value| {
        Ok(Parameter {
            name,
            value: value_cell(value)?,
        })
    };
    if let Ok(named) = given.expect_map() {
        return named
            .iter()
            .map(|(name, value)| parameter(Some(name.to_string()), value))
            .collect();
    } else if !given.to_plain().is_array() {
        return Err(given.mismatch("a list or map of parameters"));
    }
    call.items(given)?
        .iter()
        .map(|value| parameter(None, value))
        .collect()
}

fn answer(call: &mut Call, given: &[Value]) -> Result<Answer> {
    let connection = connection(call, &given[0])?;
    let timeout = Options::new(given.get(3), &["timeout"])?.count("timeout")?;
    let query = Query {
        parameters: given
            .get(2)
            .map(|given| parameters(call, given))
            .transpose()?
            .unwrap_or_default(),
        timeout: timeout.map(|seconds| Duration::from_secs(seconds as u64)),
        ..Query::new(given[1].expect_text()?)
    };
    Ok(call.waiting(|| call.host().query(&connection, &query))?)
}

pub(super) fn query(call: &mut Call, given: &[Value]) -> Result {
    Ok(RowsObject::value(answer(call, given)?.first()))
}

pub(super) fn query_all(call: &mut Call, given: &[Value]) -> Result {
    Ok(answer(call, given)?
        .sets
        .into_iter()
        .map(RowsObject::value)
        .collect::<Array>()
        .into())
}

pub(super) fn query_columns(call: &mut Call, given: &[Value]) -> Result {
    let (connection, sql) = (connection(call, &given[0])?, given[1].expect_text()?);
    let mut rows = Rows::new([
        "name",
        "data_type",
        "native_type",
        "length",
        "precision",
        "scale",
        "is_nullable",
    ]);
    for column in &*call.waiting(|| call.host().query_columns(&connection, &sql))? {
        let texts = [&column.name, column.data_type.name(), &column.native_type].map(Cell::from);
        let sizes =
            [column.length, column.precision, column.scale].map(|size| size.map(i64::from).into());
        rows.push(
            texts
                .into_iter()
                .chain(sizes)
                .chain([column.is_nullable.into()]),
        );
    }
    Ok(RowsObject::value(rows))
}
