use bscript_source::{Diagnostic, Sources, Span};

use crate::{Directive, GlobalScope, Language, Segment, SegmentKind};

fn parse(text: &str) -> (Vec<Segment>, Vec<Diagnostic>) {
    let sources = Sources::default();
    crate::parse(sources.add("main.biml", text).id(), text)
}

fn at(text: &str, span: Span) -> &str {
    &text[span.range()]
}

/// The segments with their delimiters, and `|` between them.
fn outline(text: &str) -> String {
    let show = |segment: &Segment| {
        let (open, close) = segment.kind.delimiters();
        format!("{open}{}{close}", at(text, segment.span))
    };
    parse(text).0.iter().map(show).collect::<Vec<_>>().join("|")
}

fn printed(text: &str) -> String {
    let segments = parse(text).0.into_iter();
    let literal = segments.filter(|segment| segment.kind == SegmentKind::Text);
    literal.map(|segment| at(text, segment.span)).collect()
}

/// The text under each diagnostic.
fn faults(text: &str) -> Vec<&str> {
    let diagnostics = parse(text).1.into_iter();
    diagnostics
        .map(|found| at(text, found.span.unwrap()))
        .collect()
}

fn directive(text: &str) -> Directive {
    assert_eq!(faults(text), [""; 0]);
    parse(text).0[0].directive().unwrap().clone()
}

#[test]
fn cuts_every_kind_of_nugget() {
    assert_eq!(
        outline("<a><# s #>b<#= e #><#+ m #><#* <#= c #> *#><#@import namespace='N'#>#></a>"),
        "<a>|<# s #>|b|<#= e #>|<#+ m #>|<#* <#= c #> *#>|<#@import namespace='N'#>|#></a>"
    );
}

#[test]
fn drops_one_line_break_except_after_an_expression() {
    assert_eq!(
        printed("  <# s #>\r\n\r\n<#= e #>\n<#+ m #>\n<#* *#>\n<# s #> \n"),
        "  \r\n\n \n"
    );
    assert_eq!(printed("<#@ template #>\na"), "a");
}

#[test]
fn backslashes_escape_only_delimiters() {
    assert_eq!(
        printed(r"\<#= a \#> \\server\<b>"),
        r"<#= a #> \\server\<b>"
    );
    assert_eq!(outline(r"D:\In\\<#= a #>"), r"D:\In\|<#= a #>");
    assert_eq!(printed(r"\\\<#"), r"\<#");
}

#[test]
fn a_path_that_escapes_its_nugget_is_pointed_out() {
    assert_eq!(faults(r"D:\In\<#= a #>"), [r"\<#="]);
    assert_eq!(faults(r"<#= a #>\<#= b #>"), [r"\<#="]);
    assert_eq!(faults(r#"a\<#= a \#> "\<#= b #>""#), [""; 0]);
}

#[test]
fn an_unclosed_nugget_ends_at_the_next() {
    let text = "<# if a { \n<b c=\"<#= d[\"e\"] #>\"/><#= #><#* f";
    assert_eq!(faults(text), ["<#", "<#= #>", "<#*"]);
    assert!(outline(text).contains("|<#= d[\"e\"] #>|"));
}

#[test]
fn code_may_mention_an_opener() {
    for code in [r#"a = "<#" + "b";"#, "a = `<#`;", "// <#= a", "/* <# */"] {
        assert_eq!(faults(&format!("<# {code} #>")), [""; 0], "{code}");
    }
}

#[test]
fn directives_are_typed_and_ignore_letter_case() {
    let text = "<#@Template LANGUAGE ='c#' tier=\"-3\" hostspecific=\"true\"#>";
    let Directive::Template(template) = directive(text) else {
        panic!()
    };
    assert_eq!(template.language.unwrap().value, Language::CSharp);
    let tier = template.tier.unwrap();
    assert_eq!((tier.value, at(text, tier.span)), (-3, "-3"));

    let Directive::Include { file } = directive(r#"<#@ include file="..\a\" #>"#) else {
        panic!()
    };
    assert_eq!(file.value, r"..\a\");

    let Directive::Global(global) = directive("<#@ global scope='folder' #>") else {
        panic!()
    };
    assert!(global.active && global.scope == GlobalScope::Folder);
}

#[test]
fn a_default_makes_a_property_optional() {
    let required =
        |attributes: &str| match directive(&format!("<#@ property name='a' {attributes} #>")) {
            Directive::Property(property) => property.required,
            other => panic!("{other:?}"),
        };
    assert!(required("type='List<String>'"));
    assert!(!required("default=''"));
    assert!(!required("required='False'"));
}

#[test]
fn each_broken_directive_is_reported_once() {
    let text = "<#@ inclde file='a' #><#@ include fil='a' #><#@ template tier=1 #>\
                <#@ template tier='x' language='Rai' #><#@ code #><#@ #>end";
    assert_eq!(
        faults(text),
        ["inclde", "fil", "1", "x", "Rai", "code", "#>"]
    );
    assert_eq!(printed(text), "end");
}

#[test]
fn any_text_gives_ordered_segments() {
    let pieces = [
        "<#", "<#=", "<#+", "<#@", "<#*", "*#>", "#>", "\\", "<", "#", "\"", "'", "=", " ", "\r",
        "\n", "é", "𝄞", "include", "file", "property", "name",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let count = random.usize(..24);
        let text: String = (0..count).map(|_| random.choice(pieces).unwrap()).collect();
        let mut end = 0;
        for segment in parse(&text).0 {
            let range = segment.span.range();
            assert!(
                range.start >= end && text.get(range.clone()).is_some(),
                "{text:?}"
            );
            end = range.end;
        }
        // Slicing checks that each fault lies in the text.
        faults(&text);
    }
}
