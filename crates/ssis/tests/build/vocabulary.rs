//! Walks the vocabulary to show that a build drops nothing.
//!
//! Starting from documents that build, each attribute of each kind of element is given another
//! value, each text is changed, and each child is added. The build must then write something
//! different, or say something, unless the change is one of those listed as having no counterpart.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use bscript_model::vocabulary::{AttributeDef, ValueType};
use bscript_model::{Kind, Word};
use bscript_source::Diagnostic;

use crate::{CONTROL_FLOW, Files, try_build};

const DOCUMENTS: &[&str] = &[
    CONTROL_FLOW,
    include_str!("fixtures/databases.biml"),
    include_str!("fixtures/files.biml"),
    include_str!("fixtures/rows.biml"),
    include_str!("fixtures/sets.biml"),
    include_str!("fixtures/custom.biml"),
];

/// What SSIS has no place for. A kind stands for those derived from it too. `docs/building.md`
/// explains each.
const WITHOUT_EFFECT: &[&str] = &[
    "Node/Annotations",
    "Node@Name",
    "Node@LogicalDisplayFolder",
    "ConnectionBase@CreatePackageConfiguration",
    "ExternalFileResource@RelativePath",
    "FileConnection@RelativePath",
    "Package@Type",
    "ScriptProject@VstaMajorVersion",
    "ScriptProject@VstaMinorVersion",
    "ScriptProjectVariableReference@DataType",
    "SsisAnnotation@FontFamily",
    "SsisAnnotation@FontSize",
    "SsisAnnotation@FontStyle",
    "TaskflowInputPath@PathAnnotation",
    "ComponentScriptProjectInputBufferColumn@CodePage",
    "ComponentScriptProjectInputBufferColumn@DataType",
    "ComponentScriptProjectInputBufferColumn@Length",
    "ComponentScriptProjectInputBufferColumn@Precision",
    "ComponentScriptProjectInputBufferColumn@Scale",
    "ComponentScriptProjectInputBufferColumn@SsisDataTypeOverride",
    "DataflowColumn@LineageId",
    "DataflowInputPath@PathAnnotation",
    "DataflowInputPathOverride@InputPathName",
    "DataflowOutputPathOverride@PathAnnotation",
    "ExcelDestination@BatchSize",
    "ExcelDestination@CheckConstraints",
    "ExcelDestination@FastLoadOptions",
    "ExcelDestination@TableLock",
    "ExcelDestination@UseFastLoadIfAvailable",
    "InputErrorHandling@InputName",
    "OleDbSourceParameterMappingType@Id",
    // Added with no more than they require, these say what already holds.
    "ComponentErrorHandling/Outputs",
    "SingleInTransformation/InputPath",
    "Transformation/DataflowOverrides",
    "Transformation/ErrorHandling",
];

/// Databases, tables and metadata describe what packages work on, and are not themselves written.
const WRITTEN_LISTS: [Word; 5] = [
    Word::Connections,
    Word::FileFormats,
    Word::ScriptProjects,
    Word::Packages,
    Word::Projects,
];

#[derive(Clone)]
struct Tree {
    name: Word,
    kind: Kind,
    attributes: Vec<(Word, String)>,
    text: String,
    children: Vec<Tree>,
}

impl Tree {
    fn parse(node: roxmltree::Node, kind: Kind) -> Self {
        let word = |name| Word::find(name).unwrap();
        let children = node.children().filter(|child| child.is_element());
        Self {
            name: word(node.tag_name().name()),
            kind,
            attributes: node
                .attributes()
                .map(|attribute| (word(attribute.name()), attribute.value().to_owned()))
                .collect(),
            text: if kind.holds_text() {
                node.text().unwrap_or_default().to_owned()
            } else {
                String::new()
            },
            children: children
                .map(|child| {
                    Self::parse(
                        child,
                        kind.child(word(child.tag_name().name())).unwrap().kind,
                    )
                })
                .collect(),
        }
    }

    /// An element with what it requires and no more.
    fn least(name: Word, kind: Kind, document: &Self) -> Self {
        let mut tree = Self {
            name,
            kind,
            attributes: Vec::new(),
            text: String::new(),
            children: Vec::new(),
        };
        for attribute in kind.attributes().filter(|attribute| attribute.required) {
            tree.set(
                attribute.name,
                other_values(attribute, "", document).remove(0),
            );
        }
        for child in kind.children().filter(|child| child.required) {
            if child.choice.is_none()
                || !tree
                    .children
                    .iter()
                    .any(|present| kind.child(present.name).unwrap().choice == child.choice)
            {
                tree.children
                    .push(Self::least(child.name, child.kind, document));
            }
        }
        if kind.holds_text() {
            tree.text = "1".to_owned();
        }
        // On its own it says nothing.
        if kind == Kind::TaskflowPrecedenceConstraints {
            let input = Self::least(Word::Input, Kind::TaskflowInputPath, document);
            tree.children.push(Self {
                children: vec![input],
                ..Self::least(
                    Word::Inputs,
                    kind.child(Word::Inputs).unwrap().kind,
                    document,
                )
            });
        }
        tree
    }

    fn get(&self, name: Word) -> Option<&str> {
        self.attributes
            .iter()
            .find(|(own, _)| *own == name)
            .map(|(_, value)| value.as_str())
    }

    fn set(&mut self, name: Word, value: String) {
        self.attributes.retain(|(own, _)| *own != name);
        self.attributes.push((name, value));
    }

    fn at(&self, path: &[usize]) -> &Self {
        path.iter().fold(self, |tree, &index| &tree.children[index])
    }

    fn changed(&self, path: &[usize], change: impl FnOnce(&mut Self)) -> Self {
        let mut copy = self.clone();
        change(
            path.iter()
                .fold(&mut copy, |tree, &index| &mut tree.children[index]),
        );
        copy
    }

    fn names_of(&self, kind: Kind) -> Vec<String> {
        let own = self
            .get(Word::Name)
            .filter(|_| self.kind.is(kind))
            .map(str::to_owned);
        own.into_iter()
            .chain(self.children.iter().flat_map(|child| child.names_of(kind)))
            .collect()
    }
}

impl Display for Tree {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let escaped = |text: &str| {
            text.replace('&', "&amp;")
                .replace('<', "&lt;")
                .replace('"', "&quot;")
        };
        write!(formatter, "<{}", self.name)?;
        if self.kind == Kind::Root {
            write!(
                formatter,
                r#" xmlns="http://schemas.varigence.com/biml.xsd""#
            )?;
        }
        self.attributes
            .iter()
            .try_for_each(|(name, value)| write!(formatter, r#" {name}="{}""#, escaped(value)))?;
        write!(formatter, ">{}", escaped(&self.text))?;
        self.children
            .iter()
            .try_for_each(|child| child.fmt(formatter))?;
        write!(formatter, "</{}>", self.name)
    }
}

/// Valid values other than the `present` one: each of an enumeration's, and one of any other type.
fn other_values(attribute: &AttributeDef, present: &str, document: &Tree) -> Vec<String> {
    let owned = |values: &[&str]| values.iter().map(|&value| value.to_owned()).collect();
    let (mut values, most): (Vec<String>, _) = match attribute.value {
        ValueType::Text => (vec![format!("{present}7")], 1),
        ValueType::Boolean => (owned(&["true", "false"]), 1),
        ValueType::Integer | ValueType::Number => (owned(&["3", "4"]), 2),
        ValueType::Guid => (owned(&["0e7a2a52-6a3c-4f0b-9a55-0c1d2e3f4a5b"]), 1),
        ValueType::Locale => (owned(&["Lcid1031"]), 1),
        ValueType::Enumeration(names) => (owned(names.values), 12),
        ValueType::Reference(kind) => (document.names_of(kind).into_iter().rev().collect(), 2),
        ValueType::Output(kind) => (
            document
                .names_of(kind)
                .iter()
                .map(|name| format!("{name}.Output"))
                .collect(),
            1,
        ),
    };
    values.retain(|value| {
        !attribute.value.same(value, present) && !present.ends_with(&format!(".{value}"))
    });
    values.truncate(most);
    if values.is_empty() {
        owned(&["Missing"])
    } else {
        values
    }
}

type Outcome = (Files, Vec<String>);

/// What a build writes and says, unless it fails.
fn outcome(document: &Tree) -> Option<Outcome> {
    let (files, diagnostics) = try_build(&document.to_string());
    (!diagnostics.iter().any(Diagnostic::is_error)).then(|| {
        (
            files,
            diagnostics
                .into_iter()
                .map(|diagnostic| diagnostic.message)
                .collect(),
        )
    })
}

#[derive(Default)]
struct Walk {
    /// The changes that were written or refused.
    noticed: BTreeSet<String>,
    unnoticed: BTreeSet<String>,
    tried: BTreeSet<String>,
}

impl Walk {
    /// Tries a change, unless it is already known to be noticed. Returns the result if it builds.
    fn try_change(
        &mut self,
        kind: Kind,
        member: String,
        before: &Outcome,
        document: impl FnOnce() -> Tree,
    ) -> Option<(Tree, Outcome)> {
        let name = member.split('=').next().unwrap();
        // These count only beside a setting, or among tasks, that one element in the documents has.
        let is_conditional = [
            "@ConstraintMode",
            "@ForcedExecutionValue",
            "@ForcedExecutionValueDataType",
        ]
        .contains(&name);
        let label = format!(
            "{}{member}",
            if is_conditional { "Task" } else { kind.name() }
        );
        if self.noticed.contains(&label)
            || kind
                .lineage()
                .iter()
                .any(|base| WITHOUT_EFFECT.contains(&format!("{}{name}", base.name()).as_str()))
        {
            return None;
        }
        let document = document();
        let after = outcome(&document);
        if after.as_ref() == Some(before) {
            &mut self.unnoticed
        } else {
            &mut self.noticed
        }
        .insert(label);
        Some((document, after?))
    }

    fn element(&mut self, document: &Tree, before: &Outcome, path: &[usize]) {
        let element = document.at(path);
        let kind = element.kind;
        for attribute in kind.attributes() {
            for value in other_values(
                attribute,
                element.get(attribute.name).unwrap_or(attribute.default),
                document,
            ) {
                self.try_change(kind, format!("@{}", attribute.name), before, || {
                    document.changed(path, |tree| tree.set(attribute.name, value))
                });
            }
        }
        if kind.holds_text() {
            self.try_change(kind, "#text".to_owned(), before, || {
                document.changed(path, |tree| tree.text.push('7'))
            });
        }
        for index in 0..element.children.len() {
            self.element(document, before, &[path, &[index]].concat());
        }
        if !kind.is_list() {
            self.absent_children(document, before, path);
        }
    }

    /// Adds each child that the element lacks, and each kind of item to each of its lists.
    fn absent_children(&mut self, document: &Tree, before: &Outcome, path: &[usize]) {
        let element = document.at(path);
        for child in element.kind.children() {
            let present = element
                .children
                .iter()
                .position(|own| own.name == child.name);
            let items: Vec<_> = match (child.kind.is_list(), present) {
                (true, _) => child.kind.children().map(Some).collect(),
                (false, None) => vec![None],
                (false, Some(_)) => Vec::new(),
            };
            for item in items {
                let add = |tree: &mut Tree| {
                    let rivals = |own: &Tree| {
                        child.choice.is_some()
                            && element.kind.child(own.name).unwrap().choice == child.choice
                    };
                    let mut added = present.map_or_else(
                        || Tree::least(child.name, child.kind, document),
                        |index| tree.children.remove(index),
                    );
                    added
                        .children
                        .extend(item.map(|item| Tree::least(item.name, item.kind, document)));
                    tree.children.retain(|own| !rivals(own));
                    tree.children.push(added);
                };
                let added_kind = item.map_or(child.kind, |item| item.kind);
                let member = format!(
                    "/{}{}",
                    child.name,
                    item.map(|item| format!("={}", item.name))
                        .unwrap_or_default()
                );
                // Every container holds the same tasks.
                let owner = if child.name == Word::Tasks {
                    Kind::ContainerTaskBase
                } else {
                    element.kind
                };
                if let Some((grown, after)) =
                    self.try_change(owner, member, before, || document.changed(path, add))
                    && self.tried.insert(added_kind.name().to_owned())
                {
                    let mut path = [path, &[grown.at(path).children.len() - 1]].concat();
                    if item.is_some() {
                        path.push(grown.at(&path).children.len() - 1);
                    }
                    self.element(&grown, &after, &path);
                }
            }
        }
    }
}

#[test]
fn every_element_and_attribute_is_written_or_refused() {
    let mut walk = Walk::default();
    for text in DOCUMENTS {
        let document = Tree::parse(
            roxmltree::Document::parse(text).unwrap().root_element(),
            Kind::Root,
        );
        let before = outcome(&document).unwrap_or_else(|| panic!("{:#?}", try_build(text).1));
        for (index, list) in document
            .children
            .iter()
            .enumerate()
            .filter(|(_, list)| WRITTEN_LISTS.contains(&list.name))
        {
            (0..list.children.len())
                .for_each(|item| walk.element(&document, &before, &[index, item]));
        }
    }
    let dropped: Vec<_> = walk.unnoticed.difference(&walk.noticed).collect();
    assert!(
        dropped.is_empty(),
        "of {} changes, these were dropped: {dropped:#?}",
        walk.noticed.len() + dropped.len()
    );
}
