//! Resolves inheritance and writes the tables as Rust.

use std::collections::{BTreeMap, BTreeSet};

use crate::hash::{SLOTS, slot};
use crate::parse::{Declarations, Kind, Member, Role, Shape};

/// Rows of one table. Kinds refer to them by position, so that an inherited member is stored once.
#[derive(Default)]
struct Rows(Vec<String>);

impl Rows {
    fn add(&mut self, row: String) -> usize {
        self.0
            .iter()
            .position(|known| *known == row)
            .unwrap_or_else(|| {
                self.0.push(row);
                self.0.len() - 1
            })
    }

    fn table(&self, name: &str, of: &str) -> String {
        format!(
            "static {name}: [{of}; {}] = [\n{}\n];\n",
            self.0.len(),
            self.0.join(",\n")
        )
    }
}

struct Tables<'a> {
    declarations: &'a Declarations,
    /// The declared kinds that are types. The wrappers of lists are numbered after them.
    kinds: Vec<&'a Kind>,
    wrappers: Rows,
    attributes: Rows,
    children: Rows,
    /// Each word, and the kinds that it stands for as an element.
    words: BTreeMap<String, BTreeSet<usize>>,
}

pub fn tables(declarations: &Declarations) -> String {
    let kinds: Vec<&Kind> = declarations
        .kinds
        .iter()
        .filter(|kind| kind.role != Role::Group)
        .collect();
    let mut tables = Tables {
        declarations,
        kinds: kinds.clone(),
        wrappers: Rows::default(),
        attributes: Rows::default(),
        children: Rows::default(),
        words: BTreeMap::new(),
    };
    tables.element("Biml", tables.number("Root"));
    let mut rows = Rows(kinds.iter().map(|kind| tables.kind(kind)).collect());
    rows.0.append(&mut tables.wrappers.0);
    let enumerations = declarations.enumerations.iter().map(|(name, values)| {
        let named: Vec<_> = values.iter().filter(|value| !matches!(value.as_str(), "*" | "#")).collect();
        let [open, numbered] = ["*", "#"].map(|mark| values.iter().any(|value| value == mark));
        format!("Enumeration {{ name: {name:?}, values: &{named:?}, open: {open}, numbered: {numbered} }}")
    });
    [
        rows.table("KINDS", "KindDef"),
        tables.attributes.table("ATTRIBUTES", "AttributeDef"),
        tables.children.table("CHILDREN", "ChildDef"),
        Rows(enumerations.collect()).table("ENUMERATIONS", "Enumeration"),
        constants("Kind", kinds.iter().map(|kind| &kind.name)),
        constants("Word", tables.words.keys()),
        word_tables(&tables.words),
    ]
    .concat()
}

fn constants<'a>(of: &str, names: impl Iterator<Item = &'a String>) -> String {
    let rows: String = names
        .enumerate()
        .map(|(number, name)| format!("pub const {name}: Self = Self({number});\n"))
        .collect();
    format!("#[allow(non_upper_case_globals, missing_docs)]\nimpl {of} {{\n{rows}}}\n")
}

fn word_tables(words: &BTreeMap<String, BTreeSet<usize>>) -> String {
    assert!(
        words.len() * 2 < SLOTS,
        "the table of words needs more slots"
    );
    let mut slots = vec![u16::MAX; SLOTS];
    for (number, word) in (0..).zip(words.keys()) {
        let mut at = slot(word);
        while slots[at] != u16::MAX {
            at = (at + 1) % SLOTS;
        }
        slots[at] = number;
    }
    let rows = words
        .iter()
        .map(|(word, kinds)| format!("({word:?}, {})", kind_list(kinds)));
    Rows(rows.collect()).table("WORDS", "(&str, &[Kind])")
        + &format!("static WORD_SLOTS: [u16; {SLOTS}] = {slots:?};\n")
}

fn kind_list<'a>(numbers: impl IntoIterator<Item = &'a usize>) -> String {
    let kinds: Vec<_> = numbers
        .into_iter()
        .map(|number| format!("Kind({number})"))
        .collect();
    format!("&[{}]", kinds.join(", "))
}

fn pair(text: &str) -> (&str, &str) {
    text.split_once(':')
        .unwrap_or_else(|| panic!("`{text}` should be `Element:Kind`"))
}

impl<'a> Tables<'a> {
    fn number(&self, name: &str) -> usize {
        let number = self.kinds.iter().position(|kind| kind.name == name);
        number.unwrap_or_else(|| panic!("no kind is called `{name}`"))
    }

    fn word(&mut self, word: &str) -> String {
        self.words.entry(word.to_owned()).or_default();
        format!("Word::{word}")
    }

    fn optional_word(&mut self, word: Option<&str>) -> String {
        word.map_or("None".to_owned(), |word| {
            format!("Some({})", self.word(word))
        })
    }

    fn element(&mut self, word: &str, kind: usize) {
        self.words.entry(word.to_owned()).or_default().insert(kind);
    }

    /// The kind and its bases, each once, bases first.
    fn lineage(&self, kind: &'a Kind) -> Vec<&'a Kind> {
        let mut lineage: Vec<&Kind> = Vec::new();
        for name in &kind.bases {
            let base = self
                .declarations
                .kinds
                .iter()
                .find(|base| base.name == *name);
            for base in self.lineage(base.unwrap_or_else(|| panic!("no base is called `{name}`"))) {
                if !lineage.iter().any(|known| known.name == base.name) {
                    lineage.push(base);
                }
            }
        }
        lineage.push(kind);
        lineage
    }

    fn members(&self, kind: &'a Kind) -> Vec<&'a Member> {
        let mut members: Vec<&Member> = Vec::new();
        for member in self
            .lineage(kind)
            .into_iter()
            .flat_map(|kind| &kind.members)
        {
            match members.iter_mut().find(|known| known.name == member.name) {
                Some(inherited) => *inherited = member,
                None => members.push(member),
            }
        }
        members
    }

    fn help(&self, member: &'a Member) -> &'a str {
        if !member.help.is_empty() {
            return &member.help;
        }
        if let Shape::Child(kind) = &member.shape {
            return &self.kinds[self.number(kind)].help;
        }
        let shared = self.declarations.glossary.get(&member.name);
        shared.unwrap_or_else(|| panic!("`{}` needs a line of help", member.name))
    }

    fn kind(&mut self, kind: &'a Kind) -> String {
        assert!(
            std::ptr::eq(self.kinds[self.number(&kind.name)], kind),
            "two kinds are called `{}`",
            kind.name
        );
        let (mut attributes, mut children, mut views) = (Vec::new(), Vec::new(), Vec::new());
        let (mut outputs, mut text) = (&[][..], false);
        for member in self.members(kind) {
            match &member.shape {
                Shape::Attribute { value, default } => {
                    attributes.push(self.attribute(member, value, default.as_deref()))
                }
                Shape::Child(kind) => {
                    children.push(self.child(Some(member), &member.name, self.number(kind)))
                }
                Shape::One(choices) => {
                    for (name, kind) in choices.iter().map(|choice| pair(choice)) {
                        children.push(self.child(Some(member), name, self.number(kind)));
                    }
                }
                Shape::List(items) => {
                    let wrapper = self.wrapper(member, items);
                    children.push(self.child(Some(member), &member.name, wrapper));
                }
                Shape::View(source) => {
                    let (list, kind) = pair(source);
                    views.push(format!(
                        "ViewDef {{ name: {:?}, list: Word::{list}, kind: Kind::{kind}, help: {:?} }}",
                        member.name, member.help
                    ));
                }
                Shape::Text => text = true,
                Shape::Outputs(names) => outputs = names,
            }
        }
        let types = self
            .lineage(kind)
            .into_iter()
            .rev()
            .filter(|base| base.role != Role::Group);
        let lineage: Vec<_> = types.map(|base| self.number(&base.name)).collect();
        let shape = match kind.role {
            Role::Later => "Later",
            _ if text => "Text",
            _ => "Elements",
        };
        format!(
            "KindDef {{ name: {:?}, help: {:?}, subject: {:?}, shape: Shape::{shape}, lineage: {}, \
             attributes: &{attributes:?}, children: &{children:?}, views: &[{}], outputs: &{outputs:?} }}",
            kind.name,
            kind.help,
            kind.subject,
            kind_list(&lineage),
            views.join(", "),
        )
    }

    fn attribute(&mut self, member: &'a Member, value: &[String], default: Option<&str>) -> usize {
        let value: Vec<&str> = value.iter().map(String::as_str).collect();
        let (value, usual) = match value[..] {
            [] => ("Text".to_owned(), ""),
            ["bool"] => ("Boolean".to_owned(), "false"),
            ["int"] => ("Integer".to_owned(), "0"),
            ["number"] => ("Number".to_owned(), "0"),
            ["guid"] => ("Guid".to_owned(), ""),
            ["locale"] => ("Locale".to_owned(), "None"),
            ["->", target] => match target.strip_suffix(".output") {
                Some(kind) => (format!("Output(Kind::{kind})"), ""),
                None => (format!("Reference(Kind::{target})"), ""),
            },
            _ => {
                let mut known = self.declarations.enumerations.iter().enumerate();
                let found = known.find(|(_, (name, _))| value == [name]);
                let (number, (_, values)) =
                    found.unwrap_or_else(|| panic!("no type is called {value:?}"));
                (
                    format!("Enumeration(&ENUMERATIONS[{number}])"),
                    values[0].as_str(),
                )
            }
        };
        let row = format!(
            "AttributeDef {{ name: {}, alias: {}, value: ValueType::{value}, default: {:?}, required: {}, help: {:?} }}",
            self.word(&member.name),
            self.optional_word(member.alias.as_deref()),
            default.unwrap_or(usual),
            member.required,
            self.help(member),
        );
        self.attributes.add(row)
    }

    /// A child that `member` declares, or without one an item of a list.
    fn child(&mut self, member: Option<&'a Member>, name: &str, kind: usize) -> usize {
        let alias = member.and_then(|member| member.alias.as_deref());
        for spelling in [name].into_iter().chain(alias) {
            self.element(spelling, kind);
        }
        let choice = member.filter(|member| matches!(member.shape, Shape::One(_)));
        let row = format!(
            "ChildDef {{ name: Word::{name}, alias: {}, kind: Kind({kind}), choice: {}, required: {}, help: {:?} }}",
            self.optional_word(alias),
            self.optional_word(choice.map(|member| member.name.as_str())),
            member.is_some_and(|member| member.required),
            member.map_or_else(
                || self.kinds[kind].help.as_str(),
                |member| self.help(member)
            ),
        );
        self.children.add(row)
    }

    fn wrapper(&mut self, member: &'a Member, items: &[String]) -> usize {
        let mut children = Vec::new();
        for item in items {
            let Some(base) = item.strip_prefix('*') else {
                let (name, kind) = pair(item);
                children.push(self.child(None, name, self.number(kind)));
                continue;
            };
            for (number, kind) in self.kinds.clone().into_iter().enumerate() {
                if self.lineage(kind).iter().any(|known| known.name == base) {
                    children.extend(
                        kind.elements
                            .iter()
                            .map(|name| self.child(None, name, number)),
                    );
                }
            }
        }
        let row = format!(
            "KindDef {{ name: {:?}, help: {:?}, subject: \"\", shape: Shape::List, lineage: &[], \
             attributes: &[], children: &{children:?}, views: &[], outputs: &[] }}",
            member.name,
            self.help(member),
        );
        self.kinds.len() + self.wrappers.add(row)
    }
}
