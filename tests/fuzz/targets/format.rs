//! .NET's notations: composite, number and date formats, and what `Parse` and `Regex` read.
#![no_main]

use std::collections::HashMap;
use std::sync::LazyLock;
use std::time::Duration;

const USES: &[&str] = &[
    r#"string.Format(s, -1234.5678, "text", 42, when, 0.5m)"#,
    "(-1234.5678).ToString(s)",
    "1e300.ToString(s)",
    "long.MinValue.ToString(s)",
    "0.000123m.ToString(s)",
    "when.ToString(s)",
    "(when - DateTime.MinValue).ToString(s)",
    "Guid.Empty.ToString(s)",
    "DateTime.Parse(s)",
    r#"DateTime.ParseExact("2021-03-04 05:06", s, null)"#,
    "TimeSpan.Parse(s)",
    "decimal.Parse(s)",
    "double.Parse(s)",
    "int.Parse(s)",
    r#"Regex.Replace("Order_Line 12é", s, "$1")"#,
    r#"Regex.Replace("Order_Line 12é", "(?<w>[a-z])(_)?", s)"#,
];

static TEMPLATES: LazyLock<Vec<bscript::Template>> = LazyLock::new(|| {
    let engine = bscript::Engine::builder().time_limit(Duration::from_millis(20)).build();
    let head = r#"<#@ template language="C#" #><#@ property name="s" type="string" #>
        <# var when = new DateTime(2021, 3, 4, 5, 6, 7, 89); #>"#;
    let compile = |code| engine.compile_text(&format!("{head}<#= {code} #>")).unwrap();
    USES.iter().map(compile).collect()
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    for template in &*TEMPLATES {
        let _ = template.render(&HashMap::from([("s", text)]));
    }
});
