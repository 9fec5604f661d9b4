//! The manual's page of the supported API.

use super::declaration::{declarations, header};
use super::{SECTIONS, Type};

/// The generated part of `docs/csharp-api.md`.
pub fn reference() -> String {
    let mut page = String::new();
    for (heading, tables) in SECTIONS {
        page += &format!("\n## {heading}\n");
        let types = tables.iter().copied().flatten();
        let (described, listed): (Vec<_>, Vec<_>) =
            types.partition(|table| table.rows().next().is_some());
        described
            .into_iter()
            .for_each(|table| describe(&mut page, table));
        if !listed.is_empty() {
            page += "\n### Other types\n\n| Type | Values and notes |\n|---|---|\n";
        }
        for table in listed {
            let values = table
                .values
                .split_whitespace()
                .filter_map(|value| value.split('=').next());
            page += &format!(
                "| `{}` | {}{} |\n",
                table.header,
                values.collect::<Vec<_>>().join(", "),
                table.help
            );
        }
    }
    page
}

fn describe(page: &mut String, table: &Type) {
    let (name, _) = header(table.header);
    *page += &format!("\n### {name}\n\n");
    if !table.help.is_empty() {
        *page += &format!("{}\n\n", table.help);
    }
    *page += &format!("```csharp\n{}  // {}\n", table.header, table.namespace);
    for member in table.rows() {
        for declaration in declarations(member.declarations) {
            let text = declaration
                .text
                .replace("Self ", &format!("{name} "))
                .replace("void new(", &format!("{name}("));
            *page += &format!(
                "    {text}{}\n",
                if member.write.is_some() {
                    "  // can be set"
                } else {
                    ""
                }
            );
        }
    }
    *page += "```\n";
}
