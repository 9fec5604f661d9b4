//! A guess at the type of an expression, from its tokens. It only chooses what to offer after a dot.

use bscript::api::csharp;
use bscript::api::{PropertyType, properties};
use bscript::model::Kind;

use crate::document::Document;
use crate::features::declarations::{Declaration, declarations};

/// How many dots and variables are followed.
const LONGEST_CHAIN: usize = 32;

const KEEP_THE_LIST: &[&str] = &[
    "filter",
    "sort_by",
    "sort_by_desc",
    "take",
    "skip",
    "Where",
    "OrderBy",
    "OrderByDescending",
    "ThenBy",
    "ToList",
];
const PICK_AN_ITEM: &[&str] = &[
    "find",
    "first",
    "last",
    "get",
    "First",
    "FirstOrDefault",
    "Last",
    "Single",
];

#[derive(Clone, Copy)]
pub enum Type<'a> {
    Node(Kind),
    List(Kind),
    /// A value of a .NET type.
    Value(&'a str),
    /// A .NET type itself.
    Static(&'a str),
}

pub struct Guesser<'a> {
    document: &'a Document,
    declarations: Vec<Declaration>,
}

impl<'a> Guesser<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self {
            document,
            declarations: declarations(document),
        }
    }

    /// The type of the expression that ends with this token.
    pub fn ending_at(&self, last: usize) -> Option<Type<'a>> {
        self.expression(last, LONGEST_CHAIN)
    }

    fn token(&self, index: usize) -> &'a str {
        self.document
            .structure()
            .tokens
            .get(index)
            .map_or("", |token| self.document.slice(&token.range))
    }

    fn expression(&self, last: usize, budget: usize) -> Option<Type<'a>> {
        let budget = budget.checked_sub(1)?;
        let before_dot = |name: usize| {
            name.checked_sub(2)
                .filter(|owner| self.token(owner + 1) == ".")
        };
        let before_bracket = || {
            self.document
                .open_bracket(&self.document.structure().tokens[..last])?
                .checked_sub(1)
        };
        match (self.token(last), before_dot(last)) {
            ("]", _) => item(self.expression(before_bracket()?, budget)?),
            (")", _) => {
                let method = before_bracket()?;
                let Some(owner) = before_dot(method) else {
                    return match self.token(method) {
                        "schema" => Some(Type::List(Kind::Table)),
                        class => known_type(class).map(Type::Value),
                    };
                };
                match (self.expression(owner, budget)?, self.token(method)) {
                    (list @ Type::List(_), name) if KEEP_THE_LIST.contains(&name) => Some(list),
                    (list, name) if PICK_AN_ITEM.contains(&name) => item(list),
                    (owner, name) => member(owner, name),
                }
            }
            (name, Some(owner)) => member(self.expression(owner, budget)?, name),
            ("root" | "RootNode", None) => Some(Type::Node(Kind::Root)),
            (name, None) => self
                .variable(last, budget)
                .or_else(|| known_type(name).map(Type::Static)),
        }
    }

    fn variable(&self, used: usize, budget: usize) -> Option<Type<'a>> {
        let name = self.token(used);
        let mut earlier = self
            .declarations
            .iter()
            .filter(|found| found.token.is_none_or(|token| token < used));
        let Some(declared) = earlier
            .rfind(|found| self.document.slice(&found.name) == name)?
            .token
        else {
            let property = self
                .document
                .properties()
                .find(|property| property.name.value == name)?;
            return named(&property.type_name.as_ref()?.value);
        };
        named(self.token(declared - 1)).or_else(|| {
            let start = (declared + 1..declared + 5)
                .find(|index| matches!(self.token(*index), "=" | "in"))?;
            let value = self.expression(self.end_of(start + 1), budget)?;
            if self.token(start) == "in" {
                item(value)
            } else {
                Some(value)
            }
        })
    }

    /// The last token of the expression that starts here.
    fn end_of(&self, start: usize) -> usize {
        let mut depth = 0;
        let ends = |index: &usize| match self.token(*index) {
            "" => true,
            ";" | "{" | ")" if depth == 0 => true,
            "(" | "[" => {
                depth += 1;
                false
            }
            ")" | "]" => {
                depth -= 1;
                false
            }
            _ => false,
        };
        (start..).find(ends).unwrap_or(start) - 1
    }
}

fn item(list: Type) -> Option<Type> {
    match list {
        Type::List(kind) => Some(Type::Node(kind)),
        Type::Value(_) => member(list, "Item"),
        _ => None,
    }
}

fn member<'a>(owner: Type, name: &str) -> Option<Type<'a>> {
    let kind = match owner {
        Type::Node(kind) => kind,
        Type::List(_) => return None,
        Type::Value(class) | Type::Static(class) => {
            let mut classes = lineage(class).into_iter();
            let declaration = classes.find_map(|class| csharp::members(class, name))?;
            return named(
                declaration
                    .trim_start_matches("static ")
                    .split(' ')
                    .next()?,
            );
        }
    };
    let property = properties(kind)
        .iter()
        .find(|property| property.name == name || property.snake_name == name)?;
    match property.value {
        PropertyType::Node(kind) => Some(Type::Node(kind)),
        PropertyType::List(kind) => Some(Type::List(kind)),
        PropertyType::Named(name) => named(name),
    }
}

/// A .NET type and all its bases, the nearest first.
pub fn lineage(class: &str) -> Vec<&str> {
    let mut lineage = vec![class];
    let mut next = 0;
    while let Some(class) = lineage.get(next) {
        next += 1;
        let header = csharp::declaration(class).and_then(|header| header.split_once(':'));
        let bases = header.into_iter().flat_map(|(_, bases)| bases.split(','));
        for base in bases.filter_map(|base| base.split('<').next()) {
            if !lineage.contains(&base.trim()) {
                lineage.push(base.trim());
            }
        }
    }
    lineage
}

fn named(written: &str) -> Option<Type<'_>> {
    let name = written.rsplit('.').next()?;
    Kind::from_type_name(name)
        .map(Type::Node)
        .or_else(|| known_type(name).map(Type::Value))
}

fn known_type(name: &str) -> Option<&str> {
    let name = match name {
        "string" => "String",
        "object" => "Object",
        other => other,
    };
    csharp::declaration(name).map(|_| name)
}
