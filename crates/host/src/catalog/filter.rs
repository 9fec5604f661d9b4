//! Puts a filter into a catalog script, so that the server sends only what is wanted.

use bscript_metadata::{NameFilter, SchemaFilter};

/// `template` with each `/* filter */` replaced by conditions on the expressions `schema` and
/// `table`. `prefix` makes a string literal Unicode.
pub(crate) fn script(
    template: &str,
    filter: &SchemaFilter,
    [schema, table]: [&str; 2],
    prefix: &str,
) -> String {
    let conditions =
        condition(&filter.schemas, schema, prefix) + &condition(&filter.tables, table, prefix);
    template.replace("/* filter */", &conditions)
}

fn condition(filter: &NameFilter, name: &str, prefix: &str) -> String {
    let literal = |text: &str| format!("LOWER({prefix}'{}')", text.replace('\'', "''"));
    let like = |pattern: &String| {
        let mut pattern = pattern.replace('!', "!!").replace('[', "![");
        if matches!(filter, NameFilter::Glob(_)) {
            pattern = pattern.replace('%', "!%").replace('_', "!_");
        }
        let pattern = pattern.replace('*', "%").replace('?', "_");
        format!("LOWER({name}) LIKE {} ESCAPE '!'", literal(&pattern))
    };
    match filter {
        NameFilter::All => String::new(),
        NameFilter::Names(names) | NameFilter::Like(names) | NameFilter::Glob(names)
            if names.is_empty() =>
        {
            " AND 1 = 0".to_owned()
        }
        NameFilter::Names(names) => {
            format!(
                " AND LOWER({name}) IN ({})",
                names
                    .iter()
                    .map(|name| literal(name))
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        }
        NameFilter::Like(patterns) | NameFilter::Glob(patterns) => format!(
            " AND ({})",
            patterns.iter().map(like).collect::<Vec<_>>().join(" OR ")
        ),
    }
}
