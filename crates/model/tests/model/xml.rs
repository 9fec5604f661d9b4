//! The reader and writer on random documents, with roxmltree as the judge.

use bscript_model::{Document, Model, Node, Word};
use bscript_source::{Code, limits};
use fastrand::Rng;

use crate::{model, read};

const ELEMENTS: &[&str] = &[
    "Tables",
    "Table",
    "Columns",
    "Column",
    "Packages",
    "Package",
    "Variables",
    "Variable",
    "Annotations",
    "Annotation",
    "Odd",
    "é.x",
];
const PIECES: &[&str] = &[
    "a",
    " ",
    "\n",
    "\r\n",
    "\t",
    "&amp;",
    "&lt;",
    "&gt;",
    "&quot;",
    "&#13;",
    "&#10;",
    "&#x1F600;",
    "]]",
    "é",
    "--",
    "SELECT 1",
];
const DAMAGE: &[&str] = &[
    "<",
    ">",
    "&",
    "\"",
    "'",
    "/",
    "=",
    " ",
    "]]>",
    "--",
    "<!--",
    "<![CDATA[",
    "</Table>",
    "<Table>",
    " Name='x'",
    "\u{1}",
    "\u{FFFF}",
    "&#0;",
    "&nbsp;",
    "p:",
    " xmlns:p='u'",
    "x",
    "1",
    ";",
];

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn text(rng: &mut Rng) -> String {
    (0..rng.usize(..5)).map(|_| pick(rng, PIECES)).collect()
}

fn content(rng: &mut Rng, depth: usize) -> String {
    let item = |rng: &mut Rng| match rng.usize(..8) {
        0 => text(rng),
        1 => format!("<![CDATA[{}<]]>", text(rng)),
        2 => "<!-- note\r\n -->".to_owned(),
        _ if depth == 0 => "\n  ".to_owned(),
        _ => {
            let name = pick(rng, ELEMENTS);
            let attributes = ["Name", "Tag", "odd"].map(|name| {
                if rng.bool() {
                    format!(" {name} = '{}'", text(rng))
                } else {
                    String::new()
                }
            });
            match rng.usize(..4) {
                0 => format!("<{name}{}/>", attributes.concat()),
                _ => format!(
                    "<{name}{}>{}</{name} >",
                    attributes.concat(),
                    content(rng, depth - 1)
                ),
            }
        }
    };
    (0..rng.usize(..4)).map(|_| item(rng)).collect()
}

fn document(rng: &mut Rng) -> String {
    format!("<Biml>{}</Biml>", content(rng, 4))
}

#[test]
fn exactly_the_well_formed_documents_are_accepted() {
    let mut rng = Rng::with_seed(1);
    let mut verdicts = [0, 0];
    for _ in 0..4000 {
        let mut text = document(&mut rng);
        let at = text.floor_char_boundary(rng.usize(..text.len()));
        let end = text.floor_char_boundary(at + rng.usize(..3));
        text.replace_range(
            at..end,
            if rng.bool() {
                pick(&mut rng, DAMAGE)
            } else {
                ""
            },
        );
        let is_well_formed = roxmltree::Document::parse(&text).is_ok();
        assert_eq!(
            read(&mut Model::default(), &text, 0).is_ok(),
            is_well_formed,
            "{text:?}"
        );
        verdicts[usize::from(is_well_formed)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 400), "{verdicts:?}");
}

fn assert_same(ours: Node, theirs: roxmltree::Node) {
    assert_eq!(ours.element_name(), theirs.tag_name().name());
    let attributes: Vec<_> = ours
        .attributes()
        .map(|attribute| (attribute.name(), attribute.value()))
        .collect();
    assert_eq!(
        attributes,
        theirs
            .attributes()
            .map(|attribute| (attribute.name(), attribute.value()))
            .collect::<Vec<_>>()
    );
    let elements: Vec<_> = theirs
        .children()
        .filter(roxmltree::Node::is_element)
        .collect();
    assert_eq!(ours.children().len(), elements.len());
    ours.children()
        .zip(elements)
        .for_each(|(ours, theirs)| assert_same(ours, theirs));
}

#[test]
fn the_written_document_holds_the_model_and_reads_back_unchanged() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..1500 {
        let mut merged = Model::default();
        let mut inputs = [document(&mut rng), document(&mut rng)];
        inputs[1].push_str("<!-- after -->");
        for (position, input) in inputs.iter().enumerate() {
            read(&mut merged, input, position).unwrap();
        }
        let written = merged.document();
        assert_same(
            merged.root(),
            roxmltree::Document::parse(&written).unwrap().root_element(),
        );
        let mut again = Model::default();
        read(&mut again, &written, 0).unwrap();
        assert_eq!(again.document(), written, "{inputs:?}");
    }
}

#[test]
fn values_are_what_an_xml_parser_gives() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..1000 {
        let (tag, parts) = (text(&mut rng), [(); 3].map(|()| text(&mut rng)));
        let [before, inside, after] = parts;
        let note =
            format!("<Annotation Tag='{tag}'>{before}<![CDATA[{inside}]]>{after}</Annotation>");
        let parsed = roxmltree::Document::parse(&note).unwrap();
        let expected = (
            parsed.root_element().attribute("Tag"),
            parsed.root_element().text().unwrap_or(""),
        );
        let first = model(&format!("<Annotations>{note}</Annotations>"));
        let mut second = Model::default();
        read(&mut second, &first.document(), 0).unwrap();
        for model in [first, second] {
            let node = model.root().items(Word::Annotations).next().unwrap();
            assert_eq!((node.get(Word::Tag), node.value()), expected, "{note:?}");
        }
    }
}

#[test]
fn items_keep_the_order_given_whatever_the_order_of_reading() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..300 {
        let list = |rng: &mut Rng, input| {
            let (list, item) = [
                ("Tables", "Table"),
                ("Packages", "Package"),
                ("Schemas", "Schema"),
            ][rng.usize(..3)];
            let items: String = (0..rng.usize(1..3))
                .map(|number| format!("<!-- on {number} --><{item} Name='{input}.{number}'/>"))
                .collect();
            format!("<!-- list of {input} --><{list}>{items}</{list}>")
        };
        let input = |input| {
            (
                input,
                format!(
                    "<!-- {input} --><Biml>{}{}</Biml>",
                    list(&mut rng, input),
                    list(&mut rng, input)
                ),
            )
        };
        let mut inputs: Vec<_> = (0..4).map(input).collect();
        let merge = |inputs: &[(usize, String)]| {
            let mut model = Model::default();
            inputs
                .iter()
                .for_each(|(position, text)| drop(read(&mut model, text, *position).unwrap()));
            [Word::Tables, Word::Packages, Word::Schemas]
                .map(|list| model.root().items(list).map(Node::biml).collect::<Vec<_>>())
        };
        let in_order = merge(&inputs);
        rng.shuffle(&mut inputs);
        assert_eq!(merge(&inputs), in_order);
    }
}

#[test]
fn a_document_that_is_not_taken_leaves_the_model_as_it_was() {
    let mut model = model("<Tables><Table Name='A'/></Tables>");
    let before = model.document();
    assert!(
        read(
            &mut model,
            "<Biml><!-- x --><Tables><Table Name='B'/></Biml>",
            1
        )
        .is_err()
    );
    assert_eq!(
        read(&mut model, "<a><b/></a>", 2).unwrap(),
        Document::OtherXml("<a><b/></a>".into())
    );
    assert_eq!(
        read(&mut model, " <!-- x -->\n", 3).unwrap(),
        Document::Empty
    );
    assert_eq!(model.document(), before);
    let grown = read(
        &mut model,
        "<Biml><Packages/><Tables><Table Name='C'/></Tables></Biml>",
        4,
    );
    assert_eq!(grown.unwrap(), Document::Biml(vec![Word::Tables]));
}

#[test]
fn nesting_is_bounded() {
    let nested = |depth| {
        format!(
            "<Biml>{}{}</Biml>",
            "<a>".repeat(depth),
            "</a>".repeat(depth)
        )
    };
    let mut model = Model::default();
    read(&mut model, &nested(limits::XML_NESTING - 1), 0).unwrap();
    assert_eq!(
        model.document().lines().count(),
        2 * limits::XML_NESTING - 1
    );
    assert_eq!(
        read(&mut model, &nested(limits::XML_NESTING), 0)
            .unwrap_err()
            .code,
        Code::Limit
    );
}
