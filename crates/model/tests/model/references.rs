//! Which node a reference names.

use bscript_model::{Kind, Model, Target, Unresolved, Word, check};

use crate::model;

fn found(model: &Model, from: &str, kind: Kind, text: &str) -> String {
    let from = model
        .root()
        .descendants()
        .find(|node| node.name() == from)
        .unwrap();
    match from.find(kind, text) {
        Ok(node) => node.scoped_name(),
        Err(Unresolved::Missing) => "missing".to_owned(),
        Err(Unresolved::Ambiguous(..)) => "ambiguous".to_owned(),
    }
}

#[test]
fn any_unambiguous_end_of_a_name_will_do_and_names_may_hold_dots() {
    let model = model(
        r#"<Databases><Database Name="A" /><Database Name="B.1" /></Databases>
        <Schemas>
          <Schema Name="dbo" DatabaseName="A" /><Schema Name="dbo" DatabaseName="B.1" /><Schema Name="stg" DatabaseName="A" />
        </Schemas>
        <Tables>
          <Table Name="Bin" SchemaName="A.dbo" /><Table Name="Bin" SchemaName="B.1.dbo" />
          <Table Name="Bin" SchemaName="stg"><Columns><Column Name="No." /></Columns></Table>
          <Table Name="v1.Move" SchemaName="A.[default]" />
        </Tables>"#,
    );
    for (text, expected) in [
        ("Bin", "ambiguous"),
        ("dbo.Bin", "ambiguous"),
        ("stg.Bin", "A.stg.Bin"),
        ("A.stg.Bin", "A.stg.Bin"),
        ("B.1.dbo.Bin", "B.1.dbo.Bin"),
        ("B.1.stg.Bin", "missing"),
        ("tg.Bin", "missing"),
        ("bin", "missing"),
        ("v1.Move", "A.[default].v1.Move"),
        ("Move", "missing"),
    ] {
        assert_eq!(found(&model, "A", Kind::Table, text), expected, "{text}");
    }
    assert_eq!(
        found(&model, "A", Kind::TableColumnBase, "stg.Bin.No."),
        "A.stg.Bin.No."
    );
    assert_eq!(
        model
            .root()
            .item(Word::Tables, "v1.Move")
            .unwrap()
            .schema_qualified_name(),
        "[v1.Move]"
    );
    assert_eq!(check(&model, None), []);
}

#[test]
fn variables_are_found_from_the_inside_out_and_then_in_the_project() {
    let variable = r#"<Variables><Variable Name="N" DataType="Int32" /></Variables>"#;
    let parameter = r#"<Parameters><Parameter Name="Day" DataType="Int32" /></Parameters>"#;
    let model = model(&format!(
        r#"<Packages><Package Name="P">{variable}<Tasks>
          <Container Name="Inner">{variable}<Tasks><Container Name="Deep" /></Tasks></Container>
          <Container Name="Beside" />
        </Tasks></Package></Packages>
        <Projects>
          <PackageProject Name="Other">{parameter}</PackageProject>
          <PackageProject Name="Own">{parameter}<Packages><Package PackageName="P" /></Packages></PackageProject>
        </Projects>"#
    ));
    for (from, text, expected) in [
        ("Deep", "N", "P.Inner.User.N"),
        ("Deep", "User.N", "P.Inner.User.N"),
        ("Deep", "P.User.N", "P.User.N"),
        ("Beside", "User.N", "P.User.N"),
        ("Beside", "Audit.N", "missing"),
        ("Deep", "Day", "Own.Day"),
        ("Deep", "Other.Day", "Other.Day"),
    ] {
        assert_eq!(
            found(&model, from, Kind::VariableBase, text),
            expected,
            "{text} from {from}"
        );
    }
}

#[test]
fn an_output_is_declared_or_comes_with_its_kind() {
    let inputs = [
        "Split.Big.One",
        "Split.Default",
        "P.Flow.Split.Error",
        "Split.Output",
        "Split",
    ];
    let inputs = inputs
        .map(|name| format!(r#"<InputPath OutputPathName="{name}" />"#))
        .concat();
    let model = model(&format!(
        r#"<Packages><Package Name="P"><Tasks><Dataflow Name="Flow"><Transformations>
          <ConditionalSplit Name="Split"><OutputPaths><OutputPath Name="Big.One" /></OutputPaths></ConditionalSplit>
          <UnionAll Name="All"><InputPaths>{inputs}</InputPaths></UnionAll>
        </Transformations></Dataflow></Tasks></Package></Packages>"#
    ));
    let paths = model
        .root()
        .descendants()
        .filter(|node| node.element() == Word::InputPath);
    let outputs = paths.map(|path| match path.resolve(Word::OutputPathName) {
        Ok(Target::Output(output)) => Some((output.name, output.declared.is_some())),
        _ => None,
    });
    assert_eq!(
        outputs.collect::<Vec<_>>(),
        [
            Some(("Big.One", true)),
            Some(("Default", false)),
            Some(("Error", false)),
            None,
            None
        ]
    );
}
