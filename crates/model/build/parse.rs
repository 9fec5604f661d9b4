//! Reads the format that `grammar/vocabulary/README.md` describes.

use std::collections::HashMap;

#[derive(Default)]
pub struct Declarations {
    pub kinds: Vec<Kind>,
    pub enumerations: Vec<(String, Vec<String>)>,
    pub glossary: HashMap<String, String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Node,
    Group,
    Later,
}

pub struct Kind {
    pub name: String,
    pub role: Role,
    /// The file that declares it, without its extension.
    pub subject: &'static str,
    pub elements: Vec<String>,
    pub bases: Vec<String>,
    pub help: String,
    pub members: Vec<Member>,
}

pub struct Member {
    pub name: String,
    pub alias: Option<String>,
    pub required: bool,
    pub help: String,
    pub shape: Shape,
}

pub enum Shape {
    Attribute {
        value: Vec<String>,
        default: Option<String>,
    },
    Child(String),
    One(Vec<String>),
    List(Vec<String>),
    View(String),
    Text,
    Outputs(Vec<String>),
}

impl Declarations {
    pub fn read(&mut self, subject: &'static str, text: &str) {
        for line in text.replace("\r\n", "\n").replace("\\\n", "").lines() {
            if !line.trim().is_empty() && !line.starts_with('#') {
                self.line(subject, line)
                    .unwrap_or_else(|| panic!("{subject}.vocab: cannot read `{line}`"));
            }
        }
    }

    fn line(&mut self, subject: &'static str, line: &str) -> Option<()> {
        let (head, help) = line.split_once(" | ").unwrap_or((line, ""));
        let help = help.trim().to_owned();
        if line.starts_with(' ') {
            self.kinds.last_mut()?.members.push(member(head, help)?);
            return Some(());
        }
        let (head, bases) = head.split_once(" : ").unwrap_or((head, ""));
        let head = words(&head.replace(['<', '>'], " "));
        let [keyword, name, rest @ ..] = head.as_slice() else {
            return None;
        };
        let role = match keyword.as_str() {
            "kind" => Role::Node,
            "group" => Role::Group,
            "later" => Role::Later,
            "enum" => {
                self.enumerations.push((name.clone(), rest.to_vec()));
                return Some(());
            }
            "about" => {
                return self
                    .glossary
                    .insert(name.clone(), help)
                    .is_none()
                    .then_some(());
            }
            _ => return None,
        };
        self.kinds.push(Kind {
            name: name.clone(),
            role,
            subject,
            elements: rest.to_vec(),
            bases: words(bases),
            help,
            members: Vec::new(),
        });
        Some(())
    }
}

fn member(head: &str, help: String) -> Option<Member> {
    let (head, default) = match head.split_once(" = ") {
        Some((head, default)) => (head, Some(default.trim().to_owned())),
        None => (head, None),
    };
    let head = words(head);
    let (keyword, rest) = head.split_first()?;
    let (name, shape) = match (keyword.as_str(), rest) {
        ("child", [child]) => child
            .split_once(':')
            .map(|(name, kind)| (name, Shape::Child(kind.to_owned())))?,
        ("one", [name, choices @ ..]) => (name.as_str(), Shape::One(choices.to_vec())),
        ("list", [name, items @ ..]) => (name.as_str(), Shape::List(items.to_vec())),
        ("view", [name, source]) => (name.as_str(), Shape::View(source.clone())),
        ("text", []) => ("text", Shape::Text),
        ("outputs", names) => ("outputs", Shape::Outputs(names.to_vec())),
        (attribute, value) => (
            attribute.strip_prefix('@')?,
            Shape::Attribute {
                value: value.to_vec(),
                default,
            },
        ),
    };
    let mut spellings = name.trim_end_matches('!').split('/').map(str::to_owned);
    Some(Member {
        name: spellings.next()?,
        alias: spellings.next(),
        required: name.ends_with('!'),
        help,
        shape,
    })
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_owned).collect()
}
