//! Changes to a model.

use bscript_model::{Kind, NodeId, Word, check};
use bscript_source::{Code, limits};
use fastrand::Rng;

use crate::{model, whole};

#[test]
fn lookup_by_name_keeps_up_with_any_changes() {
    let mut rng = Rng::with_seed(5);
    let mut model = model("<Tables/>");
    let mut editor = model.edit(whole("").into());
    let list = editor.add(NodeId::ROOT, &[Word::Tables]).unwrap();
    for _ in 0..3000 {
        let name = format!("T{}", rng.usize(..80));
        let items = editor.node(list).children().ids().to_vec();
        match (rng.usize(..5), rng.choice(&items)) {
            (0, Some(&item)) => editor.remove(item),
            (1, Some(&item)) => editor.set(item, Word::Name, Some(&name)).unwrap(),
            _ if items.len() < 60 => {
                let table = editor.create(Kind::Table).unwrap();
                editor.set(table, Word::Name, Some(&name)).unwrap();
                editor
                    .insert(list, Some(rng.usize(..=items.len())), None, table)
                    .unwrap();
            }
            _ => {}
        }
        let wanted = format!("T{}", rng.usize(..80));
        let list = editor.node(list);
        let scanned = list
            .children()
            .filter(|item| item.name() == wanted)
            .map(|item| item.id());
        let [mut found, mut scanned]: [Vec<_>; 2] = [
            list.named(&wanted).map(|item| item.id()).collect(),
            scanned.collect(),
        ];
        found.sort_unstable();
        scanned.sort_unstable();
        assert_eq!(found, scanned);
    }
}

#[test]
fn references_follow_a_node_that_is_renamed() {
    let mut model = model(
        r#"<Databases><Database Name="Depot" /></Databases>
        <Schemas><Schema Name="stg" DatabaseName="Depot" /></Schemas>
        <Tables><Table Name="Bin" SchemaName="Depot.stg">
          <Columns><Column Name="Id" /></Columns>
          <Keys><PrimaryKey Name="PK"><Columns><Column ColumnName="Id" /></Columns></PrimaryKey></Keys>
        </Table></Tables>"#,
    );
    for (old, new) in [("Depot", "Store"), ("Id", "BinId")] {
        let node = model
            .root()
            .descendants()
            .find(|node| node.name() == old)
            .unwrap()
            .id();
        model
            .edit(whole("").into())
            .set(node, Word::Name, Some(new))
            .unwrap();
    }
    assert_eq!(check(&model, None), []);
    let document = model.document();
    for expected in [
        r#"DatabaseName="Store""#,
        r#"SchemaName="Store.stg""#,
        r#"ColumnName="BinId""#,
    ] {
        assert!(document.contains(expected), "{expected} in {document}");
    }
}

#[test]
fn a_node_put_inside_itself_is_copied_and_depth_stays_bounded() {
    let mut model = model("");
    let mut editor = model.edit(whole("").into());
    let outer = editor.create(Kind::ContainerTask).unwrap();
    let tasks = editor.add(outer, &[Word::Tasks]).unwrap();
    let mut inner = editor.insert(tasks, None, None, outer).unwrap();
    assert_ne!(inner, outer);
    let fault = (0..limits::XML_NESTING).find_map(|_| {
        editor
            .add(inner, &[Word::Tasks, Word::Container])
            .map(|added| inner = added)
            .err()
    });
    assert_eq!(fault.map(|fault| fault.code), Some(Code::Limit));
}
