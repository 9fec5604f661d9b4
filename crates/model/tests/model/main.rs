//! Tests of the model through its public API. What users see of it is in `tests/model`.

mod ddl;
mod editing;
mod reference_page;
mod references;
mod vocabulary;
mod xml;

use bscript_model::{Document, Model};
use bscript_source::{Diagnostic, OutputMap, Sources, Span};

fn read(model: &mut Model, text: &str, position: usize) -> Result<Document, Box<Diagnostic>> {
    model.read(text.to_owned(), OutputMap::of_copy(whole(text)), position)
}

fn whole(text: &str) -> Span {
    Span::new(
        Sources::default().add("test.biml", text).id(),
        0..text.len(),
    )
}

/// A model of one document with this inside its root.
fn model(lists: &str) -> Model {
    let mut model = Model::default();
    read(&mut model, &format!("<Biml>{lists}</Biml>"), 0).expect("the test's XML is well formed");
    model
}

#[test]
fn a_model_can_be_shared_between_threads() {
    let tables: String = (0..100)
        .map(|number| format!(r#"<Table Name="T{number}" />"#))
        .collect();
    let model = model(&format!("<Tables>{tables}</Tables>"));
    let find = |name| {
        model
            .root()
            .item(bscript_model::Word::Tables, name)
            .map(|table| table.name())
    };
    std::thread::scope(|scope| {
        let threads = ["T7", "T99"].map(|name| scope.spawn(move || find(name)));
        assert_eq!(
            threads.map(|thread| thread.join().unwrap()),
            [Some("T7"), Some("T99")]
        );
    });
}
