//! Any value survives any place in the XML. An independent parser is the judge.

use serde_json::json;

const PIECES: &[&str] = &[
    "<",
    ">",
    "&",
    "\"",
    "'",
    "]",
    "]]",
    "]]>",
    "-",
    "--",
    "-->",
    "?>",
    "?",
    "\n",
    "\r",
    "\r\n",
    "\t",
    " ",
    "&amp;",
    "&#10;",
    "<![CDATA[",
    "<!--",
    "</A>",
    "a",
    "é",
    "😀",
    "\u{FFFD}",
    "\u{85}",
];

fn random_text(random: &mut fastrand::Rng) -> String {
    (0..random.usize(0..6))
        .map(|_| PIECES[random.usize(..PIECES.len())])
        .collect()
}

fn text_of(node: roxmltree::Node) -> String {
    node.children()
        .filter(|child| child.is_text())
        .filter_map(|child| child.text())
        .collect()
}

#[test]
fn two_values_in_a_row_survive_each_context() {
    let both = "<#= a #><#= b #>";
    let text = format!(
        r#"<#@ template language="Rhai" #><#@ property name="a" #><#@ property name="b" #>
<R><A D="{both}" S='{both}'>{both}</A><A><![CDATA[{both}]]></A><A><![CDATA[{both}>]]></A><A>{both}></A><!--{both}--><?pi {both}?></R>"#
    );
    let template = bscript::Engine::new().compile_text(&text).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5_000 {
        let (a, b) = (random_text(&mut random), random_text(&mut random));
        let xml = template.render(&json!({ "a": a, "b": b })).unwrap();
        let document = roxmltree::Document::parse(&xml)
            .unwrap_or_else(|error| panic!("{error}: {a:?} {b:?} gave {xml}"));
        let nodes: Vec<_> = document.root_element().children().collect();
        let whole = [a, b].concat();
        assert_eq!(nodes.len(), 6, "{xml}");
        assert_eq!(
            [nodes[0].attribute("D"), nodes[0].attribute("S")],
            [Some(&*whole); 2],
            "{xml}"
        );
        assert_eq!(
            [text_of(nodes[0]), text_of(nodes[1])],
            [&*whole; 2],
            "{xml}"
        );
        assert_eq!(
            [text_of(nodes[2]), text_of(nodes[3])],
            [&*format!("{whole}>"); 2],
            "{xml}"
        );
    }
}

#[test]
fn a_value_survives_a_sub_template_in_each_context() {
    for (name, directive) in [
        ("part.biml", ""),
        ("part.sql", r#"<#@ output extension=".sql" #>"#),
    ] {
        let part = format!(r#"<#= render("{name}", #{{ a: a }}) #>"#);
        let files = bscript::MemoryFiles::new()
            .with(name, format!(r#"{directive}<#@ property name="a" #><#= a #>"#))
            .with("main.biml", format!(r#"<#@ property name="a" #><R D="{part}"><A>{part}</A><A><![CDATA[{part}]]></A></R>"#));
        let template = bscript::Engine::builder()
            .files(files)
            .build()
            .compile("main.biml")
            .unwrap();
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..2_000 {
            let value = random_text(&mut random);
            let xml = template.render(&json!({ "a": value })).unwrap();
            let document = roxmltree::Document::parse(&xml)
                .unwrap_or_else(|error| panic!("{error}: {value:?} gave {xml}"));
            assert_eq!(
                document.root_element().attribute("D"),
                Some(&*value),
                "{xml}"
            );
            assert_eq!(
                document
                    .root_element()
                    .children()
                    .map(text_of)
                    .collect::<Vec<_>>(),
                [&*value; 2],
                "{xml}"
            );
        }
    }
}

#[test]
fn only_what_must_be_escaped_is() {
    let xml = super::render(
        r#"<# let v = "a > 'b' [c] \"d\""; #><A B="<#= v #>"><#= v #></A>"#,
        &json!({}),
    )
    .unwrap();
    assert_eq!(
        xml,
        r#"<A B="a > 'b' [c] &quot;d&quot;">a > 'b' [c] "d"</A>"#
    );
}

#[test]
fn only_markup_and_names_change_the_structure() {
    let text = r#"<# let kind = "OleDb"; #><<#= kind #>Source <#= raw(`A="1"`) #>><#= raw("<B/>") + "<" #></<#= kind #>Source>"#;
    assert_eq!(
        super::render(text, &json!({})).unwrap(),
        r#"<OleDbSource A="1"><B/>&lt;</OleDbSource>"#
    );
    for (text, part) in [
        (r#"<A <#= `B="1"` #>/>"#, "inside a tag"),
        (r#"<A><#= "\x01" #></A>"#, "U+0001"),
        (r#"<A B="<#= "\uFFFF" #>"/>"#, "U+FFFF"),
    ] {
        let error = super::render(text, &json!({})).unwrap_err().to_string();
        assert!(
            error.contains("bad-character") && error.contains(part),
            "{error}"
        );
    }
}
