//! Data in, functions out, and errors as values.

use std::collections::BTreeMap;

use bscript::{Code, Data, Engine, MemoryFiles, Severity};
use serde::Serialize;
use serde_json::json;

#[derive(Serialize)]
enum Load {
    Full,
    Since(u16),
    Window { days: u8 },
}

#[derive(Serialize)]
struct Table {
    table_name: &'static str,
    loads: Vec<Load>,
    widths: BTreeMap<u8, Option<f32>>,
}

#[test]
fn serde_data_arrives_in_the_shapes_of_json() {
    let table = Table {
        table_name: "Bin",
        loads: vec![Load::Full, Load::Since(2020), Load::Window { days: 7 }],
        widths: BTreeMap::from([(1, Some(0.1)), (2, None)]),
    };
    let text = r#"<#@ property name="t" #><#= t.keys().join(",") #> <#= t.TableName #> <#= t.loads[0] #> <#= t.loads[1].Since #> <#= t.loads[2].Window.days #> <#= t.widths["1"] #> <#= t.widths["2"] ?? "none" #>"#;
    let rendered = Engine::new()
        .compile_text(text)
        .unwrap()
        .render(&BTreeMap::from([("t", table)]));
    assert_eq!(
        rendered.unwrap(),
        "table_name,loads,widths Bin Full 2020 7 0.1 none"
    );
    assert!(Data::new(&u128::MAX).is_err_and(|fault| fault.message.contains("64 bits")));
}

#[test]
fn properties_are_checked() {
    let template = Engine::new().compile_text(r#"<#@ property name="size" type="Int32" #><#@ property name="unit" default="MB" #><#= size #><#= unit #>"#).unwrap();
    assert_eq!(template.render(&json!({ "size": 2 })).unwrap(), "2MB");
    for (given, part) in [
        (json!({}), "needs a value"),
        (json!({ "size": "2" }), "of type `Int32`"),
        (json!({ "sise": 2 }), "did you mean `size`"),
    ] {
        let error = template.render(&given).unwrap_err();
        assert!(
            error.diagnostics()[0].code == Code::BadProperty && error.to_string().contains(part),
            "{error}"
        );
    }
}

#[test]
fn host_functions_take_and_give_typed_values_in_both_languages() {
    let engine = Engine::builder()
        .function("owners", |(names,): (Vec<String>,)| {
            Ok::<_, String>(
                names
                    .iter()
                    .map(|name| json!({ "name": name.to_uppercase() }))
                    .collect::<Vec<_>>(),
            )
        })
        .function("broken", |(): ()| Err::<(), _>("no catalog"))
        .build();
    let run = |text| {
        engine
            .compile_text(text)
            .and_then(|template| template.render(&()))
            .map_err(|error| error.to_string())
    };
    assert_eq!(
        run(r#"<#= owners(["a", "b"])[1].name #>"#),
        Ok("B".to_owned())
    );
    assert_eq!(
        run(r#"<# foreach (var o in owners(new[] { "a", "b" })) { #><#= o.Name #><# } #>"#),
        Ok("AB".to_owned())
    );
    assert!(
        run("<#= owners(1) #>")
            .unwrap_err()
            .contains("`owners` cannot take these arguments")
    );
    assert_eq!(
        run("\n<#= broken() #>").unwrap_err(),
        "template:2:5: error[script-exception]: `broken` failed: no catalog"
    );
}

#[test]
fn a_fault_carries_the_whole_way_to_it() {
    let files = MemoryFiles::new()
        .with(
            "main.biml",
            "<A>\n<#@ include file=\"parts\\call.biml\" #></A>",
        )
        .with("parts/call.biml", "<#= render(\"leaf.biml\") #>")
        .with(
            "parts/leaf.biml",
            "<#@ code file=\"share.rhai\" #>\n<#= share(0) #>",
        )
        .with("parts/share.rhai", "fn share(n) {\n  100 / n\n}");
    let error = Engine::builder()
        .files(files)
        .build()
        .compile("main.biml")
        .unwrap()
        .render(&())
        .unwrap_err();
    let fault = &error.diagnostics()[0];
    let places: Vec<_> = fault
        .span
        .into_iter()
        .chain(fault.trace.iter().map(|step| step.span))
        .map(|span| error.sources().place(span).replace('\\', "/"))
        .collect();
    assert_eq!(
        places,
        [
            "parts/share.rhai:2:7",
            "parts/leaf.biml:1:16",
            "parts/leaf.biml:2:5",
            "parts/call.biml:1:5",
            "main.biml:2:19"
        ]
    );
}

#[test]
fn warnings_come_beside_the_text_and_once() {
    let template = Engine::new()
        .compile_text(r#"<# for i in 0..3 { warn("no key"); write(i); } #>"#)
        .unwrap();
    let rendered = template.render_data(&Data::new(&()).unwrap()).unwrap();
    let found: Vec<_> = rendered
        .diagnostics
        .iter()
        .map(|found| (found.severity, &*found.message))
        .collect();
    assert_eq!(
        (&*rendered.text, found),
        ("012", vec![(Severity::Warning, "no key")])
    );
}

#[test]
fn a_closure_prints_into_the_template_that_calls_it() {
    let files = MemoryFiles::new()
        .with("main.biml", r#"<# let n = 1; let body = |x| { n += 1; #><B X="<#= x #>"/><# }; #><#= render("box.biml", #{ body: body }) #><#= n #>"#)
        .with("box.biml", r#"<#@ property name="body" #><Box><# body.call("<"); #></Box>"#);
    let text = Engine::builder()
        .files(files)
        .build()
        .compile("main.biml")
        .unwrap()
        .render(&());
    assert_eq!(text.unwrap(), r#"<Box><B X="&lt;"/></Box>2"#);
}

#[test]
fn a_pinned_time_makes_runs_repeat() {
    let template = Engine::builder()
        .pinned_time(86_400)
        .build()
        .compile_text("<#= now() #> <#= new_guid() #> <#= new_guid() #>")
        .unwrap();
    let text = template.render(&()).unwrap();
    let words: Vec<_> = text.split(' ').collect();
    assert_eq!(words[0], "1970-01-02T00:00:00");
    assert_ne!(words[1], words[2]);
    assert_eq!(template.render(&()).unwrap(), text);
}
