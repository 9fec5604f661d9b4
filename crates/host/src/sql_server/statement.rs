//! Gives a query's placeholders the names that the driver sends: `@P1`, `@P2`...

use bscript_metadata::sql::{Dialect, TokenKind, replace_tokens, tokens};
use bscript_metadata::{Query, Result};
use bscript_source::{Code, Fault};
use tiberius::ColumnData;

use super::values;
use crate::results::{check_all_used, check_procedure_name, parameter_position};

/// The SQL with each `?` numbered, and how many there were.
pub(super) fn number_placeholders(sql: &str) -> (String, usize) {
    let mut count = 0;
    let numbered = replace_tokens(sql, Dialect::SqlServer, |token, _| {
        count += usize::from(token.is("?"));
        token.is("?").then(|| format!(" @P{count} "))
    });
    (numbered, count)
}

/// The batch to send, and the values of its parameters.
pub(super) fn prepare(query: &Query) -> Result<(String, Vec<ColumnData<'_>>)> {
    let (sql, placeholders) = number_placeholders(&query.sql);
    let mut values = Vec::new();
    let (mut arguments, mut declarations, mut has_names) = (Vec::new(), Vec::new(), false);
    for (parameter, number) in query.parameters.iter().zip(1..) {
        let refused = |why: &str| {
            Fault::new(
                Code::QueryFailed,
                format!("parameter {number} of the query {why}"),
            )
        };
        let (value, type_name) = values::parameter(&parameter.value)
            .ok_or_else(|| refused("is out of SQL Server's range"))?;
        values.push(value);
        // OLE DB and ODBC go by position, whatever the names.
        let name = parameter
            .bare_name()
            .filter(|name| placeholders == 0 && !name.eq_ignore_ascii_case(&format!("P{number}")));
        if name.is_some_and(|name| !matches!(tokens(name, Dialect::SqlServer)[..], [word] if word.kind == TokenKind::Word && word.text == name)) {
            return Err(refused("has a name that T-SQL does not allow"));
        }
        has_names |= name.is_some();
        let own = name.map_or_else(|| format!("@P{number}"), |name| format!("@{name}"));
        declarations.push(format!("{own} {type_name}"));
        arguments.push(match name {
            None if query.is_procedure => own,
            _ => format!("{own} = @P{number}"),
        });
    }
    let arguments = arguments.join(", ");
    if query.is_procedure {
        check_procedure_name(&sql, Dialect::SqlServer)?;
        return Ok((format!("EXEC {sql} {arguments}"), values));
    } else if has_names {
        // As SqlClient sends it. Variables would do, but assigning them counts as changing rows.
        values.push(ColumnData::String(Some(sql.into())));
        let (text, declarations) = (values.len(), declarations.join(", "));
        let call = format!("EXEC sp_executesql @P{text}, N'{declarations}', {arguments}");
        return Ok((call, values));
    }
    if placeholders > 0 {
        parameter_position(query, None, placeholders - 1)?;
        check_all_used(query, placeholders)?;
    }
    Ok((sql, values))
}

#[cfg(test)]
mod tests {
    use bscript_metadata::Parameter;

    use super::*;

    fn sent(sql: &str, names: &[Option<&str>], is_procedure: bool) -> Result<String> {
        let parameters = names
            .iter()
            .map(|name| Parameter {
                name: name.map(Into::into),
                value: 7.into(),
            })
            .collect();
        Ok(prepare(&Query {
            parameters,
            is_procedure,
            ..Query::new(sql)
        })?
        .0)
    }

    #[test]
    fn names_each_kind_of_placeholder() {
        assert_eq!(
            sent("SELECT '?', [?], ? -- ?", &[None], false).unwrap(),
            "SELECT '?', [?],  @P1  -- ?"
        );
        assert_eq!(
            sent("EXEC p @id = @id", &[Some("@id")], false).unwrap(),
            "EXEC sp_executesql @P2, N'@id int', @id = @P1"
        );
        assert_eq!(
            sent("[my schema].p", &[None, Some("b")], true).unwrap(),
            "EXEC [my schema].p @P1, @b = @P2"
        );
    }

    #[test]
    fn names_stay_names() {
        assert!(sent("p; DROP TABLE t", &[], true).is_err());
        assert!(sent("SELECT 1", &[Some("a int; DROP TABLE t --")], false).is_err());
        assert!(sent("SELECT ?, ?", &[None], false).is_err());
    }
}
