//! What Biml has: its elements, their attributes and children, and a line of help for each.
//!
//! The tables are compiled from `grammar/vocabulary`. A [`Word`] is the name of an element or
//! attribute. A [`Kind`] is what an element means where it stands: `Column` is a `TableColumn` in a
//! table and a `DerivedColumn` in `DerivedColumns`. A wrapper such as `Columns` is a *list*.

mod hash;
mod path;
mod values;

pub use path::{Content, content, kinds_at};
pub use values::{Enumeration, ValueType, parse_boolean, parse_integer, parse_locale};

include!(concat!(env!("OUT_DIR"), "/vocabulary.rs"));

/// The name of an element or attribute. Each name in the vocabulary is a constant:
/// `Word::ConnectionName`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Word(pub(crate) u32);

impl Word {
    /// Numbers from here on stand for names that only a model knows.
    pub(crate) const COUNT: u32 = WORDS.len() as u32;

    /// The word with exactly this spelling.
    pub fn find(text: &str) -> Option<Self> {
        let mut at = hash::slot(text);
        loop {
            let number = WORD_SLOTS[at];
            if WORDS.get(usize::from(number))?.0 == text {
                return Some(Self(number.into()));
            }
            at = (at + 1) % hash::SLOTS;
        }
    }

    /// Its spelling. A name from outside the vocabulary has none here: ask the node or attribute.
    pub fn as_str(self) -> &'static str {
        WORDS.get(self.0 as usize).map_or("", |word| word.0)
    }

    /// Every kind that an element of this name can be.
    pub fn kinds(self) -> &'static [Kind] {
        WORDS.get(self.0 as usize).map_or(&[], |word| word.1)
    }
}

/// A type of node. Each is a constant, named as in Biml's API without `Ast` and `Node`:
/// `Kind::ExecuteSqlTask`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Kind(u16);

#[derive(PartialEq)]
enum Shape {
    Elements,
    Text,
    List,
    Later,
}

struct KindDef {
    name: &'static str,
    help: &'static str,
    subject: &'static str,
    shape: Shape,
    lineage: &'static [Kind],
    attributes: &'static [u16],
    children: &'static [u16],
    views: &'static [ViewDef],
    outputs: &'static [&'static str],
}

/// An attribute that a kind has.
#[derive(Debug)]
pub struct AttributeDef {
    /// Its name.
    pub name: Word,
    /// A second spelling that real files use.
    pub alias: Option<Word>,
    /// What its values look like.
    pub value: ValueType,
    /// Its value when it is not given.
    pub default: &'static str,
    /// Whether it must be given.
    pub required: bool,
    /// A line of help.
    pub help: &'static str,
}

/// An element that a kind can hold: once, unless that kind is a list.
#[derive(Debug)]
pub struct ChildDef {
    /// Its name.
    pub name: Word,
    /// A second spelling that real files use.
    pub alias: Option<Word>,
    /// What it is there.
    pub kind: Kind,
    /// The name of the group of children of which only one may be given.
    pub choice: Option<Word>,
    /// Whether it, or one of its choice, must be given.
    pub required: bool,
    /// A line of help.
    pub help: &'static str,
}

/// The items of a list that are of one kind, such as `OleDbConnections`.
#[derive(Debug)]
pub struct ViewDef {
    /// The name under which scripts read it.
    pub name: &'static str,
    /// The list.
    pub list: Word,
    /// The kind.
    pub kind: Kind,
    /// A line of help.
    pub help: &'static str,
}

impl Kind {
    /// Every kind, lists included, in the order declared.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..KINDS.len() as u16).map(Self)
    }

    /// The kind that C# knows by this name, such as `AstTableNode`.
    pub fn from_type_name(name: &str) -> Option<Self> {
        if name == "AstNode" {
            return Some(Self::Node);
        }
        let name = name.strip_prefix("Ast")?.strip_suffix("Node")?;
        Self::all().find(|kind| kind.name() == name && !kind.is_list())
    }

    fn def(self) -> &'static KindDef {
        &KINDS[self.number()]
    }

    /// Its position in [`Kind::all`].
    pub fn number(self) -> usize {
        self.0.into()
    }

    /// The name of its constant, or of the wrapper if it is a list.
    pub fn name(self) -> &'static str {
        self.def().name
    }

    /// The name by which C# knows it.
    pub fn type_name(self) -> String {
        format!(
            "Ast{}Node",
            if self == Self::Node { "" } else { self.name() }
        )
    }

    /// A line of help. For a kind that [is for later](Kind::is_later), the feature that it belongs to.
    pub fn help(self) -> &'static str {
        self.def().help
    }

    /// The name of the vocabulary file that declares it.
    pub fn subject(self) -> &'static str {
        self.def().subject
    }

    /// Whether it is `base` or derives from it.
    pub fn is(self, base: Self) -> bool {
        self.def().lineage.contains(&base)
    }

    /// Itself, then its bases.
    pub fn lineage(self) -> &'static [Self] {
        self.def().lineage
    }

    /// Whether it is a wrapper, such as `Columns`.
    pub fn is_list(self) -> bool {
        self.def().shape == Shape::List
    }

    /// Whether it is a part of Biml that bscript refuses.
    pub fn is_later(self) -> bool {
        self.def().shape == Shape::Later
    }

    /// Whether it has a text value.
    pub fn holds_text(self) -> bool {
        self.def().shape == Shape::Text
    }

    /// Its attributes, inherited ones first.
    pub fn attributes(self) -> impl Iterator<Item = &'static AttributeDef> + Clone {
        self.def()
            .attributes
            .iter()
            .map(|&row| &ATTRIBUTES[usize::from(row)])
    }

    /// The attribute with either spelling.
    pub fn attribute(self, name: Word) -> Option<&'static AttributeDef> {
        self.attributes()
            .find(|def| def.name == name || def.alias == Some(name))
    }

    /// The elements that it can hold.
    pub fn children(self) -> impl Iterator<Item = &'static ChildDef> + Clone {
        self.def()
            .children
            .iter()
            .map(|&row| &CHILDREN[usize::from(row)])
    }

    /// The child with either spelling.
    pub fn child(self, name: Word) -> Option<&'static ChildDef> {
        self.children()
            .find(|def| def.name == name || def.alias == Some(name))
    }

    /// Its filtered lists.
    pub fn views(self) -> &'static [ViewDef] {
        self.def().views
    }

    /// The outputs that it has without declaring them. The first is the usual one.
    pub fn outputs(self) -> &'static [&'static str] {
        self.def().outputs
    }

    /// The element as which it is usually written, unless it is only a base.
    pub fn element(self) -> Option<Word> {
        if self == Self::Root {
            return Some(Word::Biml);
        }
        let mut names = CHILDREN
            .iter()
            .filter(|def| def.kind == self)
            .map(|def| def.name);
        names
            .clone()
            .find(|name| name.as_str() == self.name())
            .or_else(|| names.next())
    }
}

/// The root list behind a property of `root` or `RootNode`: `Connections` for `OleDbConnections`
/// and for `ole_db_connections`.
pub fn root_list(property: &str) -> Option<Word> {
    let letters = || {
        property
            .bytes()
            .filter(|&byte| byte != b'_')
            .map(|byte| byte.to_ascii_lowercase())
    };
    let lists = Kind::Root
        .children()
        .map(|def| (def.name.as_str(), def.name));
    let views = Kind::Root.views().iter().map(|view| (view.name, view.list));
    lists
        .chain(views)
        .find(|(name, _)| {
            name.bytes()
                .map(|byte| byte.to_ascii_lowercase())
                .eq(letters())
        })
        .map(|(_, list)| list)
}

/// The other root lists that a script reaches from the items of one, by following references:
/// `Schemas`, `Connections` and `Databases` from `Tables`.
pub fn lists_behind(list: Word) -> Vec<Word> {
    let mut lists = vec![list];
    let mut done = 0;
    while let Some(def) = lists.get(done).and_then(|&list| Kind::Root.child(list)) {
        for attribute in def.kind.children().flat_map(|item| item.kind.attributes()) {
            if let ValueType::Reference(kind) = attribute.value {
                lists.extend(crate::home(kind).filter(|home| !lists.contains(home)));
            }
        }
        done += 1;
    }
    lists.split_off(1)
}

impl std::fmt::Display for Word {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.as_str())
    }
}

impl std::fmt::Debug for Word {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.as_str())
    }
}

impl std::fmt::Debug for Kind {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.name())
    }
}
