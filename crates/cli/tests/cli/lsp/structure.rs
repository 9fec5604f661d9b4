//! Outline, folding and semantic tokens.

use serde_json::{Value, json};

use super::start;

const TEMPLATE: &str = r#"<#@ property name="tables" #>
<Biml>
  <Packages>
    <# for t in tables { #>
    <Package Name="Load <#= t #>">
      <Tasks><ExecuteSQL Name="Empty" /></Tasks>
    </Package>
    <# } #>
  </Packages>
</Biml>
<#+ fn twice(a) { a * 2 } #>"#;

fn ask(feature: &str, text: &str) -> Value {
    let mut editor = start(&[]);
    editor.type_in("main.biml", text);
    editor.ask(feature, "main.biml", json!({}))
}

#[test]
fn the_outline_nests_named_elements() {
    fn names(symbols: &Value) -> String {
        let each = |symbol: &Value| {
            format!(
                "{}({})",
                symbol["name"].as_str().unwrap(),
                names(&symbol["children"])
            )
        };
        symbols.as_array().into_iter().flatten().map(each).collect()
    }
    assert_eq!(
        names(&ask("documentSymbol", TEMPLATE)),
        "tables()Packages(Load <#= t #>(Empty()))twice()"
    );
}

#[test]
fn elements_and_blocks_fold() {
    let folds = ask("foldingRange", TEMPLATE);
    let lines = folds
        .as_array()
        .unwrap()
        .iter()
        .map(|fold| json!([fold["startLine"], fold["endLine"]]));
    assert_eq!(
        lines.collect::<Value>(),
        json!([[1, 8], [2, 7], [3, 6], [4, 5]])
    );
}

#[test]
fn tokens_are_split_around_nuggets_and_at_line_ends() {
    let (string, comment, function, property, delimiter, element) = (1, 3, 4, 6, 7, 8);
    let expected = [
        [0, 1, 1, element],
        [0, 2, 1, property],
        [0, 3, 2, string],
        [0, 2, 3, delimiter],
        [0, 3, 1, function],
        [0, 3, 2, delimiter],
        [0, 5, 3, comment],
        [1, 0, 3, comment],
    ];
    let expected: Vec<_> = expected
        .iter()
        .flat_map(|token| token.iter().chain(&[0]))
        .collect();
    assert_eq!(
        ask("semanticTokens/full", "<A B='𝄞<#=f()#>'/><#*\r\n*#>")["data"],
        json!(expected)
    );
}
