//! Following a reference to the node that it names.
//!
//! The search starts at the referring node and moves outwards, one *scope* at a time. A name may
//! itself hold dots, so every way of cutting the reference at a dot is tried.

use rustc_hash::FxHashSet;

use crate::vocabulary::ValueType;
use crate::{Kind, Node, Word};

/// The variables that SSIS defines, without their `System.`.
pub const SYSTEM_VARIABLES: &[&str] = &[
    "Cancel",
    "CancelEvent",
    "ContainerStartTime",
    "CreationDate",
    "CreationName",
    "CreatorComputerName",
    "CreatorName",
    "ErrorCode",
    "ErrorDescription",
    "EventHandlerStartTime",
    "ExecutionInstanceGUID",
    "ExecutionStatus",
    "ExecutionValue",
    "FailedConfigurations",
    "IgnoreConfigurationsOnLoad",
    "InteractiveMode",
    "LastModifiedProductVersion",
    "LocaleID",
    "MachineName",
    "OfflineMode",
    "PackageID",
    "PackageName",
    "ParentContainerGUID",
    "PercentComplete",
    "ProductVersion",
    "ProgressCountHigh",
    "ProgressCountLow",
    "ProgressDescription",
    "ProgressEvent",
    "Propagate",
    "ServerExecutionID",
    "SourceDescription",
    "SourceID",
    "SourceName",
    "SourceParentGUID",
    "StartTime",
    "TaskID",
    "TaskName",
    "TaskTransactionOption",
    "UserName",
    "VariableDescription",
    "VariableID",
    "VariableName",
    "VersionBuild",
    "VersionComments",
    "VersionGUID",
    "VersionMajor",
    "VersionMinor",
];

/// The kinds that only a root list holds.
const HOMES: [(Kind, Word); 9] = [
    (Kind::Schema, Word::Schemas),
    (Kind::Database, Word::Databases),
    (Kind::ConnectionBase, Word::Connections),
    (Kind::Table, Word::Tables),
    (Kind::FileFormat, Word::FileFormats),
    (Kind::Package, Word::Packages),
    (Kind::ScriptProject, Word::ScriptProjects),
    (Kind::MetadataBase, Word::Metadata),
    (Kind::Server, Word::Servers),
];

/// The schema that every database has, and that is left out of SQL names.
pub(crate) const DEFAULT_SCHEMA: &str = "[default]";

/// Keeps the search quick for a text of nothing but dots.
const MOST_CUTS: usize = 64;

/// What a reference names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target<'a> {
    /// A node.
    Node(Node<'a>),
    /// An output of a task or component.
    Output(Output<'a>),
    /// One of the [`SYSTEM_VARIABLES`].
    SystemVariable(&'static str),
}

/// An output of a task or component.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Output<'a> {
    /// The task or component.
    pub owner: Node<'a>,
    /// `Output`, `Error`, `Match`, or the name of a declared one.
    pub name: &'a str,
    /// Its `OutputPath` or `OutputBuffer`, if it has one.
    pub declared: Option<Node<'a>>,
}

/// Why a reference names nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unresolved<'a> {
    /// It is not given, or nothing of the right kind has that name.
    Missing,
    /// It fits these two, and perhaps more.
    Ambiguous(Node<'a>, Node<'a>),
}

impl<'a> Node<'a> {
    /// The node that an attribute refers to; for an output, its task or component.
    pub fn reference(self, name: Word) -> Option<Self> {
        match self.resolve(name).ok()? {
            Target::Node(node) | Target::Output(Output { owner: node, .. }) => Some(node),
            Target::SystemVariable(_) => None,
        }
    }

    /// What an attribute refers to.
    pub fn resolve(self, name: Word) -> Result<Target<'a>, Unresolved<'a>> {
        let def = self.kind().attribute(name).ok_or(Unresolved::Missing)?;
        let text = self.declared(def).ok_or(Unresolved::Missing)?.value();
        let link = self
            .model
            .links
            .get(&(self.id, def.name))
            .map(|&id| self.model.node(id));
        match (def.value, link) {
            (ValueType::Reference(_), Some(node)) => Ok(Target::Node(node)),
            (ValueType::Reference(kind), None) => {
                self.find(kind, text).map(Target::Node).or_else(|error| {
                    let system = text
                        .strip_prefix("System.")
                        .filter(|_| kind == Kind::VariableBase);
                    let known = system.and_then(|name| {
                        SYSTEM_VARIABLES
                            .iter()
                            .find(|known| known.eq_ignore_ascii_case(name))
                    });
                    known.map(|name| Target::SystemVariable(name)).ok_or(error)
                })
            }
            (ValueType::Output(kind), _) => cuts(text)
                .find_map(|(owner, output)| {
                    link.or_else(|| self.find(kind, owner).ok())?.output(output)
                })
                .map(Target::Output)
                .ok_or(Unresolved::Missing),
            _ => Err(Unresolved::Missing),
        }
    }

    /// The node of this kind that the text names, as seen from here.
    pub fn find(self, kind: Kind, text: &str) -> Result<Self, Unresolved<'a>> {
        let mut search = Search {
            kind,
            found: Vec::new(),
        };
        if let Some(home) = home(kind) {
            if let Some(list) = self.model.root().child(home) {
                search.list(list, text);
            }
            return search.result().or_else(|error| {
                let database = text
                    .strip_suffix(DEFAULT_SCHEMA)
                    .and_then(|text| text.strip_suffix('.'));
                let database = self.find(
                    Kind::Database,
                    database.filter(|_| kind == Kind::Schema).ok_or(error)?,
                )?;
                let schema = self.model.default_schemas.get(&database.id).ok_or(error)?;
                Ok(self.model.node(*schema))
            });
        }
        for scope in self.scopes() {
            search.scope(scope, text);
            if !search.found.is_empty() {
                return search.result();
            }
        }
        for scope in self.further_scopes(kind) {
            search.scope(scope, text);
            if let Some(&first) = search.found.first() {
                return Ok(first);
            }
        }
        Err(Unresolved::Missing)
    }

    /// The items of one of its lists that a name fits: `Bin`, `stg.Bin` or `Depot.stg.Bin`.
    pub fn items_called(self, list: Word, name: &str) -> impl Iterator<Item = Self> {
        let lists = self.child(list).into_iter();
        lists.flat_map(move |list| items_called(list, name))
    }

    /// Itself, its ancestors, and the root even if it is not attached to that.
    pub(crate) fn scopes(self) -> impl Iterator<Item = Self> + use<'a> {
        let inner = std::iter::once(self).chain(self.ancestors());
        inner
            .filter(|scope| scope.kind() != Kind::Root)
            .chain([self.model.root()])
    }

    /// The scopes that lend their names to a node outside them, the likeliest first.
    pub(crate) fn further_scopes(self, kind: Kind) -> Vec<Self> {
        let root = self.model.root();
        let around = |name| {
            self.ancestors()
                .filter_map(move |scope| scope.reference(name))
        };
        match kind {
            Kind::VariableBase => {
                let package = self.scopes().find(|scope| scope.kind() == Kind::Package);
                let mut projects: Vec<_> = root.items(Word::Projects).collect();
                if projects.len() > 1 {
                    let name = package.map_or("", Self::name);
                    let lists = |project: &Self| project.item(Word::Packages, name).is_some();
                    projects.sort_by_cached_key(|project| !lists(project));
                }
                projects
            }
            Kind::DatabaseFileGroup => self.ancestors().filter_map(Self::database).collect(),
            Kind::TableColumnBase | Kind::TableKeyBase => {
                self.scopes().flat_map(Self::originals).collect()
            }
            _ if kind.subject() == Kind::MetadataBase.subject() => {
                let documents = root.items(Word::Metadata);
                around(Word::MetadataModelEntityName)
                    .chain(around(Word::MetadataModelName))
                    .chain(
                        self.ancestors()
                            .flat_map(|scope| scope.items(Word::Entities)),
                    )
                    .chain(documents.clone())
                    .chain(documents.flat_map(|document| document.items(Word::Entities)))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// For a `CloneTable`: the table that it copies, the one that that copies, and so on.
    pub fn originals(self) -> impl Iterator<Item = Self> + use<'a> {
        let mut seen = FxHashSet::default();
        let chain = std::iter::successors(self.original(), |table| table.original());
        chain.take_while(move |&table| table != self && seen.insert(table.id))
    }

    pub(crate) fn original(self) -> Option<Self> {
        (self.kind() == Kind::TableClone).then(|| self.reference(Word::TableName))?
    }

    /// The wrapper of a component's declared outputs.
    fn output_list(self) -> Option<Self> {
        let Some(code) = self.choice(Word::ScriptProject) else {
            return self.child(Word::OutputPaths);
        };
        let project = code.child(Word::ScriptComponentProject);
        project
            .or_else(|| code.reference(Word::ScriptComponentProjectName))?
            .child(Word::OutputBuffers)
    }

    /// The outputs of a task or component: the declared ones, then those that its kind has.
    pub fn outputs(self) -> impl Iterator<Item = Output<'a>> + use<'a> {
        let declared = self.output_list().into_iter().flat_map(Self::children);
        let declared = declared.map(move |path| Output {
            owner: self,
            name: path.name(),
            declared: Some(path),
        });
        declared.chain(self.kind().outputs().iter().map(move |name| Output {
            owner: self,
            name,
            declared: None,
        }))
    }

    fn output(self, name: &'a str) -> Option<Output<'a>> {
        let declared = self.output_list().and_then(|list| list.named(name).next());
        let exists =
            declared.is_some() || self.kind().outputs().contains(&name) || self.kind().is_later();
        exists.then_some(Output {
            owner: self,
            name,
            declared,
        })
    }
}

/// The root list that holds every node of a kind, if one does.
pub fn home(kind: Kind) -> Option<Word> {
    HOMES
        .iter()
        .find(|(base, _)| kind.is(*base))
        .map(|(_, list)| *list)
}

/// The text before and after each dot, from the last dot back.
pub(crate) fn cuts(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.rmatch_indices('.')
        .take(MOST_CUTS)
        .map(|(at, _)| (&text[..at], &text[at + 1..]))
}

struct Search<'a> {
    kind: Kind,
    /// At most two: a second settles that the reference is ambiguous.
    found: Vec<Node<'a>>,
}

impl<'a> Search<'a> {
    fn scope(&mut self, scope: Node<'a>, text: &str) {
        for list in scope.children().filter(|child| child.kind().is_list()) {
            self.list(list, text);
            for (outer, rest) in cuts(text) {
                // Namesakes are an error of their own, and trying each would multiply the search.
                if let Some(inner) = items_called(list, outer).next() {
                    self.scope(inner, rest);
                }
            }
        }
    }

    fn list(&mut self, list: Node<'a>, text: &str) {
        let (kind, room) = (self.kind, 2 - self.found.len());
        self.found.extend(
            items_called(list, text)
                .filter(|item| item.is(kind))
                .take(room),
        );
    }

    fn result(&self) -> Result<Node<'a>, Unresolved<'a>> {
        match self.found[..] {
            [] => Err(Unresolved::Missing),
            // A bare name is all of a parameter's name, but only the end of a variable's.
            [parameter, other] | [other, parameter]
                if parameter.kind() == Kind::Parameter && other.kind() == Kind::Variable =>
            {
                Ok(parameter)
            }
            [first, second] if first.scoped_name() != second.scoped_name() => {
                Err(Unresolved::Ambiguous(first, second))
            }
            [first, ..] => Ok(first),
        }
    }
}

/// The items whose name is the text, alone or after an end of their qualifier.
fn items_called<'a>(list: Node<'a>, text: &str) -> impl Iterator<Item = Node<'a>> {
    let qualified = matches!(
        list.element(),
        Word::Tables | Word::Schemas | Word::Variables
    );
    let cuts = cuts(text).take(if qualified { MOST_CUTS } else { 0 });
    list.named(text)
        .chain(cuts.flat_map(move |(qualifier, name)| {
            list.named(name)
                .filter(move |item| is_qualified_by(*item, qualifier))
        }))
}

fn is_qualified_by(item: Node, qualifier: &str) -> bool {
    let ends_with = |whole: &str, end: &str| {
        whole
            .strip_suffix(end)
            .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    };
    // The text of a reference is an end of its target's name, which mostly decides without a search.
    let written = [Word::DatabaseName, Word::SchemaName]
        .into_iter()
        .find_map(|name| {
            item.written(name)
                .filter(|_| !item.model.links.contains_key(&(item.id, name)))
        });
    match written.map(|attribute| attribute.value()) {
        Some(written) if ends_with(written, qualifier) => true,
        Some(written) if !ends_with(qualifier, written) => false,
        _ => ends_with(&item.qualifier(), qualifier),
    }
}
