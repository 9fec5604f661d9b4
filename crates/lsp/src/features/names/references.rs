//! The names of connections, tables, variables and whatever else an attribute can refer to.
//!
//! They come from the project's last runs, which know the names that scripts computed, and from the
//! file's own text, which is up to date even while it does not run.

use bscript::Sources;
use bscript::model::vocabulary::root_list;
use bscript::model::{Kind, Node, SYSTEM_VARIABLES, Word};
use gen_lsp_types::CompletionItemKind;

use super::vocabulary::kinds_of;
use super::{Home, Name};
use crate::document::Document;
use crate::features::Context;
use crate::lines::Range;

pub fn of_kind<'a>(context: &'a Context, element: usize, kind: Kind) -> Vec<Name<'a>> {
    let document = context.document;
    let mut names: Vec<_> = in_text(document, element, kind)
        .map(|found| found.name(document, found.label(document)))
        .collect();
    names.extend(
        in_model(context, element, kind)
            .into_iter()
            .map(|(node, sources)| name(node, sources, node.local_name())),
    );
    if kind == Kind::VariableBase {
        let system = |name| {
            Name::new(format!("System.{name}"), CompletionItemKind::Constant)
                .detail("system variable")
        };
        names.extend(SYSTEM_VARIABLES.iter().map(system));
    }
    names
}

pub fn outputs<'a>(context: &'a Context, element: usize, kind: Kind) -> Vec<Name<'a>> {
    let document = context.document;
    let mut names = Vec::new();
    for found in in_text(document, element, kind) {
        let labels = found
            .kind
            .outputs()
            .iter()
            .map(|output| format!("{}.{output}", found.label(document)));
        names.extend(labels.map(|label| found.name(document, label)));
    }
    for (node, sources) in in_model(context, element, kind) {
        names.extend(
            node.outputs()
                .map(|output| name(node, sources, format!("{}.{}", node.name(), output.name))),
        );
    }
    names
}

/// The items of a root collection, by their plain names.
pub fn items<'a>(context: &'a Context, collection: &str) -> Vec<Name<'a>> {
    let lists = context
        .runs
        .models()
        .filter_map(|(model, sources)| Some((model.root().items(root_list(collection)?), sources)));
    lists
        .flat_map(|(items, sources)| {
            items.map(move |node| name(node, sources, node.name().to_owned()))
        })
        .collect()
}

fn name<'a>(node: Node<'a>, sources: &'a Sources, label: String) -> Name<'a> {
    Name::new(label, CompletionItemKind::Reference)
        .detail(node.element_name())
        .home(Home::Node(node, sources))
}

/// The nodes of a kind that can be seen from the nearest place in a run to this element.
fn in_model<'a>(context: &'a Context, element: usize, kind: Kind) -> Vec<(Node<'a>, &'a Sources)> {
    let mut found = Vec::new();
    for (model, sources) in context.runs.models() {
        let root = model.root();
        let is_global = root
            .kind()
            .children()
            .any(|list| list.kind.children().any(|item| item.kind.is(kind)));
        let inner = if is_global {
            None
        } else {
            counterpart(context.document, element, root, sources)
        };
        let inner = inner
            .into_iter()
            .flat_map(|node| std::iter::once(node).chain(node.ancestors()));
        let scopes = inner.chain([root]).chain(root.items(Word::Projects));
        let items = scopes.flat_map(Node::children).flat_map(Node::children);
        found.extend(
            items
                .filter(|item| item.is(kind) && !item.name().is_empty())
                .map(|item| (item, sources)),
        );
    }
    found
}

/// The first node that the run made from this element or, failing that, from one around it.
fn counterpart<'a>(
    document: &Document,
    element: usize,
    root: Node<'a>,
    sources: &Sources,
) -> Option<Node<'a>> {
    let file = sources
        .all()
        .into_iter()
        .rfind(|file| file.path() == document.path)?;
    document
        .structure()
        .markup
        .ancestors(Some(element))
        .find_map(|element| {
            // The run may have read older text, in which the tag stood elsewhere.
            let tag = document.slice(&(element.range().start..element.tag.close));
            let now = element.range().start;
            let start = file
                .text()
                .match_indices(tag)
                .map(|(at, _)| at)
                .min_by_key(|at| at.abs_diff(now))?;
            let word = Word::find(document.slice(&element.tag.name))?;
            root.descendants()
                .filter(|node| node.element() == word)
                .find(|node| {
                    let is_in_tag = |at: u32| (start..start + tag.len()).contains(&(at as usize));
                    node.origin().is_some_and(|origin| {
                        origin.span.file == file.id() && is_in_tag(origin.span.start)
                    })
                })
        })
}

/// An element of this file whose name is plain text.
struct Declared {
    element: usize,
    kind: Kind,
    name: Range,
}

/// Those of a kind that are items of a list in this element's own scopes.
fn in_text(document: &Document, from: usize, wanted: Kind) -> impl Iterator<Item = Declared> {
    let elements = &document.structure().markup.elements;
    let around: Vec<_> =
        std::iter::successors(Some(from), |index| elements[*index].parent).collect();
    elements
        .iter()
        .enumerate()
        .filter_map(move |(element, found)| {
            let scope = found.parent.and_then(|list| elements[list].parent);
            (scope.is_none_or(|scope| around.contains(&scope)) && !around.contains(&element))
                .then_some(())?;
            let name = document
                .attribute(&found.tag, "Name")
                .filter(|name| !name.is_empty() && document.is_literal(name))?;
            let kind = kinds_of(document, Some(element))
                .into_iter()
                .find(|kind| kind.is(wanted))?;
            Some(Declared {
                element,
                kind,
                name,
            })
        })
}

impl Declared {
    fn label(&self, document: &Document) -> String {
        let tag = &document.structure().markup.elements[self.element].tag;
        let given = |attribute| {
            let value = document
                .attribute(tag, attribute)
                .filter(|value| document.is_literal(value))?;
            Some(document.slice(&value))
        };
        let scope = match document.slice(&tag.name) {
            "Variable" => given("Namespace").or(Some("User")),
            "Schema" => given("DatabaseName"),
            _ if self.kind.is(Kind::Table) => given("SchemaName"),
            _ => None,
        };
        let name = document.slice(&self.name);
        scope.map_or(name.to_owned(), |scope| format!("{scope}.{name}"))
    }

    fn name(&self, document: &Document, label: String) -> Name<'static> {
        let tag = &document.structure().markup.elements[self.element].tag;
        Name::new(label, CompletionItemKind::Reference)
            .detail(document.slice(&tag.name))
            .home(Home::File(document.path.clone(), self.name.clone()))
    }
}
