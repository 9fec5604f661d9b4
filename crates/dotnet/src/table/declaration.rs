//! Reads from the tables' C# what dispatch needs: names, and numbers of arguments.

use std::ops::RangeInclusive;

/// How a member is used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Get,
    Set,
    Call,
}

/// The parts of a list, split at the commas that are outside all brackets.
fn list(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let parts = text.split(move |character| {
        depth += i32::from(character == '<') - i32::from(character == '>');
        character == ',' && depth == 0
    });
    parts.map(str::trim).filter(|part| !part.is_empty())
}

fn bare(name: &str) -> &str {
    name.split('<').next().unwrap_or(name).trim()
}

/// The name and the bases in a type's header.
pub fn header(header: &str) -> (&str, impl Iterator<Item = &str>) {
    let (own, bases) = header.split_once(':').unwrap_or((header, ""));
    (
        bare(own).rsplit(' ').next().unwrap_or(own),
        list(bases).map(bare),
    )
}

pub struct Declaration<'a> {
    /// The whole of it, with its `;`.
    pub text: &'a str,
    pub name: &'a str,
    pub is_static: bool,
    /// For a method, how many arguments it takes.
    pub arity: Option<RangeInclusive<usize>>,
}

pub fn declarations(text: &str) -> impl Iterator<Item = Declaration<'_>> {
    text.split_inclusive(';').map(|text| {
        let text = text.trim();
        let body = text.trim_end_matches([';', ')']);
        let (head, parameters) = body
            .split_once('(')
            .map_or((body, None), |(head, rest)| (head, Some(rest)));
        let (head, generics) = head
            .strip_suffix('>')
            .and_then(|head| head.rsplit_once('<'))
            .unwrap_or((head, ""));
        let name = head.rsplit(' ').next().unwrap_or(head);
        let arity = parameters.map(|parameters| arity(generics, parameters));
        Declaration {
            text,
            name,
            is_static: name == "new" || head.starts_with("static "),
            arity,
        }
    })
}

fn arity(generics: &str, parameters: &str) -> RangeInclusive<usize> {
    // A type argument that no parameter mentions is passed as an argument.
    let is_mentioned = |name: &&str| {
        parameters
            .split(|c: char| !c.is_alphanumeric())
            .any(|word| word == *name)
    };
    let types = list(generics).filter(|name| !is_mentioned(name)).count();
    let is_open = |parameter: &str| parameter.starts_with("params ");
    let least = list(parameters)
        .filter(|parameter| !parameter.contains('=') && !is_open(parameter))
        .count();
    let most = if list(parameters).any(is_open) {
        usize::MAX
    } else {
        types + list(parameters).count()
    };
    types + least..=most
}
