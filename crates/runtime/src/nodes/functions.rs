//! The library's functions on nodes.

use bscript_model::{Kind, Node, NodeId, Word};
use bscript_source::{Code, Fault};

use super::list::NodeList;
use super::node::NodeRef;
use super::world::World;
use super::{import, sql, tags};
use crate::{Call, Function, Markup, Result, Value, ValueExt, handle};

/// The functions that make and read nodes.
pub static FUNCTIONS: &[Function] = &[
    Function::new(&["__root"], "", "The model so far.", |call, _| {
        Ok(root(call))
    }),
    Function::new(
        &["node"],
        "element, properties?",
        "A new node, such as `node(\"Table\", #{ name: \"Bin\" })`, which belongs to nothing yet.",
        new_node,
    ),
    Function::new(
        &["schema"],
        "connection, options?",
        "The database's tables and views, as table nodes. Options: `schemas` and `tables`, each a name, a pattern or a list, and `views`.",
        import::schema,
    ),
    Function::new(
        &["copy", "Clone"],
        "node",
        "A copy of the node and all that is in it.",
        copy,
    ),
    Function::new(
        &["biml", "GetBiml", "EmitAllXml"],
        "nodes",
        "The XML of a node, or of each in a list, without attributes that are at their default.",
        biml,
    ),
    Function::new(
        &["descendants", "AllDefinedSuccessors"],
        "node",
        "Every node inside it, in document order.",
        descendants,
    ),
    Function::new(
        &["tag", "GetTag"],
        "node, tag, ignore_case?",
        "The text of its annotation with this tag, or `\"\"`.",
        tags::tag,
    ),
    Function::new(
        &["has_tag", "HasTag"],
        "node, tag",
        "Whether it has an annotation with this tag.",
        tags::has_tag,
    ),
    Function::new(
        &["set_tag"],
        "node, tag, text",
        "Adds or changes the annotation with this tag.",
        tags::set_tag,
    ),
    Function::new(
        &["add_annotation", "AddAnnotation"],
        "node, type, text, tag?",
        "Adds an annotation of a type, such as `Description`.",
        tags::add_annotation,
    ),
    Function::new(
        &["to_table_column", "ToAstTableColumn"],
        "column",
        "A new table column with the name and type of a flat file's column.",
        to_table_column,
    ),
    Function::new(
        &["create_sql", "GetTableSql", "GetDropAndCreateDdl"],
        "node",
        "The DDL of a table, view, index, schema or database. A table or view is dropped first.",
        sql::create,
    ),
    Function::new(
        &["column_list", "GetColumnList"],
        "table, ...options",
        "`[A], [B]`. Options: a filter; an alias; the two quotes.",
        sql::column_list,
    ),
    Function::new(
        &["assignment_list", "GetColumnAssignmentList"],
        "table, ...options",
        "`[l].[A] = [r].[A], ...`. Options: a filter; two aliases; the two quotes.",
        sql::assignment_list,
    ),
    Function::new(
        &[
            "comparison_list",
            "GetColumnComparisonList",
            "GetColumnCompareList",
        ],
        "table, ...options",
        "`[l].[A] = [r].[A] AND ...`. Options: a filter; an operator; two aliases; the two quotes; `\"OR\"`; `true` to compare NULLs too.",
        sql::comparison_list,
    ),
    Function::new(
        &["select_sql", "GetSelectSql"],
        "table, filter?",
        "A `SELECT` of its columns.",
        sql::select,
    ),
    Function::new(
        &["insert_sql", "GetInsertSql"],
        "table, source?, filter?",
        "An `INSERT` from a source table, or else from `?` parameters.",
        sql::insert,
    ),
    Function::new(
        &["update_sql", "GetUpdateSql"],
        "table, filter?",
        "An `UPDATE` of one row by its key, from `?` parameters.",
        sql::update,
    ),
    Function::new(
        &["delete_sql", "GetDeleteSql"],
        "table",
        "A `DELETE` of one row by its key, from `?` parameters.",
        sql::delete,
    ),
    Function::new(
        &["merge_sql", "GetMergeSql"],
        "table, source, filter?",
        "A `MERGE` that updates rows by their key and inserts the others.",
        sql::merge,
    ),
];

/// The model so far.
pub fn root(call: &Call) -> Value {
    World::of(call).store.value(NodeId::ROOT)
}

/// A new node, which belongs to nothing yet.
pub fn new(call: &Call, kind: Kind) -> Result {
    create(call, kind).map(handle)
}

fn create(call: &Call, kind: Kind) -> Result<NodeRef> {
    World::of(call).store.create(call, kind)
}

/// An element that several kinds share means the one declared first; the kind's own name gives another.
fn new_node(call: &mut Call, arguments: &[Value]) -> Result {
    let name = arguments[0].expect_text()?;
    let by_element = || {
        Word::find(&name)?
            .kinds()
            .iter()
            .copied()
            .find(|kind| !kind.is_list())
    };
    let kind = match name.as_str() {
        "Column" => Some(Kind::TableColumn),
        name => Kind::all()
            .find(|kind| kind.name() == name && !kind.is_list() && kind.element().is_some())
            .or_else(by_element),
    };
    let kind = kind.ok_or_else(|| {
        let names = Kind::all()
            .filter(|kind| !kind.is_list())
            .filter_map(Kind::element)
            .map(Word::as_str);
        Fault::new(
            Code::UnknownElement,
            format!("there is no node called `{name}`"),
        )
        .suggest(&name, names)
    })?;
    let node = create(call, kind)?;
    arguments[1..]
        .iter()
        .try_for_each(|content| node.fill(call, content))?;
    Ok(handle(node))
}

fn copy(call: &mut Call, arguments: &[Value]) -> Result {
    let node = NodeRef::of(&arguments[0])?;
    let id = node.store.edit(call, |editor| Ok(editor.copy(node.id)?))?;
    Ok(node.store.value(id))
}

/// Looking at all of the root reads each of its lists.
fn note_whole_read(call: &Call, node: &NodeRef) {
    for def in Kind::Root.children().filter(|_| node.id == NodeId::ROOT) {
        World::of(call).note_read(call, def.name, || false);
    }
}

pub(super) fn biml(call: &mut Call, arguments: &[Value]) -> Result {
    let nodes = match arguments[0].downcast::<NodeRef>() {
        Some(_) => vec![arguments[0].clone()],
        None => call.items(&arguments[0])?,
    };
    let xml = nodes.iter().map(|node| {
        let node = NodeRef::of(node)?;
        note_whole_read(call, &node);
        Ok(node.read(|node| node.biml()))
    });
    Ok(handle(Markup::raw(
        xml.collect::<Result<Vec<_>>>()?.join("\n"),
    )))
}

fn descendants(call: &mut Call, arguments: &[Value]) -> Result {
    let node = NodeRef::of(&arguments[0])?;
    note_whole_read(call, &node);
    let ids = node.read(|node| {
        node.descendants()
            .skip(1)
            .filter(|inner| inner.is(Kind::Node))
            .map(Node::id)
            .collect()
    });
    Ok(handle(NodeList::loose(&node.store, ids)))
}

fn to_table_column(call: &mut Call, arguments: &[Value]) -> Result {
    let source = NodeRef::of(&arguments[0])?;
    if source.kind().attribute(Word::Length).is_none() {
        return Err(arguments[0].mismatch("a column"));
    }
    let column = create(call, Kind::TableColumn)?;
    for name in [
        Word::Name,
        Word::DataType,
        Word::Length,
        Word::Precision,
        Word::Scale,
        Word::CodePage,
    ] {
        let value = source.read(|source| source.get(name).map(str::to_owned));
        column.store.edit(call, |editor| {
            Ok(editor.set(column.id, name, value.as_deref())?)
        })?;
    }
    Ok(handle(column))
}
