//! The vocabulary is consistent, and answers by name alone.

use bscript_model::vocabulary::{Content, content, lists_behind, root_list};
use bscript_model::{Kind, Word};

#[test]
fn every_name_is_found_and_every_default_is_valid() {
    for kind in Kind::all() {
        assert!(!kind.help().is_empty(), "{kind:?} has no help");
        for def in kind.attributes() {
            assert_eq!(Word::find(def.name.as_str()), Some(def.name));
            assert!(
                def.default.is_empty() || def.value.accepts(def.default),
                "{kind:?} {def:?}"
            );
        }
        for def in kind.children() {
            assert_eq!(
                kind.child(def.name).map(|found| found.kind),
                Some(def.kind),
                "{kind:?} has two {}",
                def.name
            );
        }
    }
}

#[test]
fn an_element_holds_text_or_elements_by_its_name_or_else_its_place() {
    for (open, expected) in [
        (&["DirectInput"][..], Content::Text),
        (&["Columns"], Content::Elements),
        (&["Biml"], Content::Elements),
        (&["Column", "Columns", "Table"], Content::Elements),
        (
            &["Column", "Columns", "DerivedColumns", "Transformations"],
            Content::Text,
        ),
        (&["Expression", "Tasks"], Content::Elements),
        (&["Expression", "Expressions"], Content::Text),
        (&["Column"], Content::Unknown),
        (&["Odd", "Biml"], Content::Unknown),
    ] {
        assert_eq!(content(open.iter().copied()), expected, "{open:?}");
    }
}

#[test]
fn a_root_property_leads_to_its_lists() {
    assert_eq!(root_list("ole_db_connections"), Some(Word::Connections));
    assert_eq!(root_list("Tables"), Some(Word::Tables));
    assert_eq!(root_list("name"), None);
    assert_eq!(
        lists_behind(Word::Schemas),
        [
            Word::Databases,
            Word::Connections,
            Word::Servers,
            Word::FileFormats
        ]
    );
}
