//! Evaluates XPath over a tree.

use std::rc::Rc;

use super::tree::{Kind, Node};
use crate::notation::xpath::{Start, Step, Term};

#[derive(Clone)]
pub enum Found {
    Nodes(Vec<Rc<Node>>),
    Text(String),
    Number(f64),
    Truth(bool),
}

pub enum Refusal {
    Invalid(String),
    Unsupported(String),
    Stopped(bscript_runtime::Error),
}

type Result<T> = std::result::Result<T, Refusal>;

impl Found {
    fn text(&self) -> String {
        match self {
            Self::Nodes(nodes) => nodes.first().map(|node| node.value()).unwrap_or_default(),
            Self::Text(text) => text.clone(),
            Self::Number(number) => number.to_string(),
            Self::Truth(truth) => truth.to_string(),
        }
    }

    fn number(&self) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Truth(truth) => u8::from(*truth).into(),
            _ => self.text().trim().parse().unwrap_or(f64::NAN),
        }
    }

    fn truth(&self) -> bool {
        match self {
            Self::Nodes(nodes) => !nodes.is_empty(),
            Self::Text(text) => !text.is_empty(),
            Self::Number(number) => *number != 0.0 && !number.is_nan(),
            Self::Truth(truth) => *truth,
        }
    }

    pub fn nodes(self) -> Result<Vec<Rc<Node>>> {
        match self {
            Self::Nodes(nodes) => Ok(nodes),
            _ => Err(Refusal::Invalid(
                "Expression must evaluate to a node-set.".into(),
            )),
        }
    }

    /// What a comparison with `other` tries in turn.
    fn candidates(&self, other: &Self) -> Vec<Self> {
        match (self, other) {
            (_, Self::Truth(_)) => vec![Self::Truth(self.truth())],
            (Self::Nodes(nodes), _) => nodes.iter().map(|node| Self::Text(node.value())).collect(),
            _ => vec![self.clone()],
        }
    }
}

/// The node that a term is evaluated at, and its place among those being filtered.
pub struct Context<'a> {
    pub node: &'a Rc<Node>,
    pub position: usize,
    pub count: usize,
    /// Prefixes and their namespaces.
    pub namespaces: &'a [(String, String)],
    /// Fails when the script is out of time.
    pub tick: &'a dyn Fn() -> bscript_runtime::Result<()>,
}

impl Context<'_> {
    pub fn evaluate(&self, term: &Term) -> Result<Found> {
        Ok(match term {
            Term::Number(number) => Found::Number(*number),
            Term::Text(text) => Found::Text(text.clone()),
            Term::Function(name, arguments) => {
                let arguments: Vec<_> = arguments
                    .iter()
                    .map(|term| self.evaluate(term))
                    .collect::<Result<_>>()?;
                self.function(name, &arguments)?
            }
            Term::Chain(first, rest) => rest
                .iter()
                .try_fold(self.evaluate(first)?, |left, (operator, right)| {
                    combine(left, operator, self.evaluate(right)?)
                })?,
            Term::Path(start, steps) => {
                let mut nodes = match start {
                    Start::Root => vec![self.node.root()],
                    Start::Here => vec![self.node.clone()],
                    Start::Filter(term, predicates) => match self.evaluate(term)? {
                        found if steps.is_empty() && predicates.is_empty() => return Ok(found),
                        found => self.filter(found.nodes()?, predicates)?,
                    },
                };
                for step in steps {
                    let found: Vec<_> = nodes
                        .iter()
                        .map(|node| self.step(node, step))
                        .collect::<Result<_>>()?;
                    nodes = in_document_order(found.concat());
                }
                Found::Nodes(nodes)
            }
        })
    }

    fn filter(&self, mut nodes: Vec<Rc<Node>>, predicates: &[Term]) -> Result<Vec<Rc<Node>>> {
        for predicate in predicates {
            let count = nodes.len();
            for (position, node) in (1..).zip(std::mem::take(&mut nodes)) {
                let kept = match (Context {
                    node: &node,
                    position,
                    count,
                    ..*self
                })
                .evaluate(predicate)?
                {
                    Found::Number(wanted) => wanted == position as f64,
                    found => found.truth(),
                };
                nodes.extend(kept.then_some(node));
            }
        }
        Ok(nodes)
    }

    fn step(&self, node: &Rc<Node>, step: &Step) -> Result<Vec<Rc<Node>>> {
        (self.tick)().map_err(Refusal::Stopped)?;
        let siblings =
            |by| std::iter::successors(node.sibling(by), move |next| next.sibling(by)).collect();
        let mut nodes: Vec<_> = match step.axis.as_str() {
            "child" => node.child_list(),
            "attribute" => node.attributes.borrow().clone(),
            "self" => vec![node.clone()],
            "parent" => node.parent().into_iter().collect(),
            "ancestor" => node.lineage().skip(1).collect(),
            "ancestor-or-self" => node.lineage().collect(),
            "descendant" => node.descendants(),
            "descendant-or-self" => [vec![node.clone()], node.descendants()].concat(),
            "following-sibling" => siblings(1),
            "preceding-sibling" => siblings(-1),
            axis => return Err(Refusal::Unsupported(format!("the XPath axis `{axis}`"))),
        };
        let (namespace, local) = match step.test.split_once(':') {
            Some((prefix, local)) => {
                match self.namespaces.iter().rfind(|(known, _)| known == prefix) {
                    Some((_, namespace)) => (namespace.as_str(), local),
                    None => {
                        return Err(Refusal::Invalid(format!(
                            "Namespace prefix '{prefix}' is not defined."
                        )));
                    }
                }
            }
            None => ("", step.test.as_str()),
        };
        let principal = if step.axis == "attribute" {
            Kind::Attribute
        } else {
            Kind::Element
        };
        nodes.retain(|node| {
            let name = node.name.borrow();
            match step.test.as_str() {
                _ if node.kind == Kind::Declaration || name.declared_prefix().is_some() => false,
                "node()" => true,
                "text()" => node.is_text(),
                "comment()" => node.kind == Kind::Comment,
                "processing-instruction()" => node.kind == Kind::Instruction,
                "*" => node.kind == principal,
                _ => {
                    node.kind == principal
                        && name.namespace == namespace
                        && (local == "*" || name.local == local)
                }
            }
        });
        self.filter(nodes, &step.predicates)
    }

    fn function(&self, name: &str, arguments: &[Found]) -> Result<Found> {
        let here = Found::Nodes(vec![self.node.clone()]);
        let first = arguments.first().unwrap_or(&here);
        let first_name = || {
            Ok(first
                .clone()
                .nodes()?
                .first()
                .map(|node| node.name.borrow().clone())
                .unwrap_or_default())
        };
        let parts = |mark: &Found| {
            first
                .text()
                .split_once(&mark.text())
                .map(|(before, after)| (before.into(), after.into()))
        };
        Ok(match (name, arguments) {
            ("position", []) => Found::Number(self.position as f64),
            ("last", []) => Found::Number(self.count as f64),
            ("true" | "false", []) => Found::Truth(name == "true"),
            ("not", [_]) => Found::Truth(!first.truth()),
            ("boolean", [_]) => Found::Truth(first.truth()),
            ("count", [_]) => Found::Number(first.clone().nodes()?.len() as f64),
            ("sum", [_]) => Found::Number(first.candidates(first).iter().map(Found::number).sum()),
            ("number", [] | [_]) => Found::Number(first.number()),
            ("string", [] | [_]) => Found::Text(first.text()),
            ("string-length", [] | [_]) => Found::Number(first.text().chars().count() as f64),
            ("normalize-space", [] | [_]) => Found::Text(
                first
                    .text()
                    .split_ascii_whitespace()
                    .collect::<Vec<_>>()
                    .join(" "),
            ),
            ("name", [] | [_]) => Found::Text(first_name()?.to_qualified()),
            ("local-name", [] | [_]) => Found::Text(first_name()?.local),
            ("namespace-uri", [] | [_]) => Found::Text(first_name()?.namespace),
            ("concat", _) => Found::Text(arguments.iter().map(Found::text).collect()),
            ("contains", [_, part]) => Found::Truth(first.text().contains(&part.text())),
            ("starts-with", [_, part]) => Found::Truth(first.text().starts_with(&part.text())),
            ("substring-before", [_, mark]) => Found::Text(parts(mark).unwrap_or_default().0),
            ("substring-after", [_, mark]) => Found::Text(parts(mark).unwrap_or_default().1),
            ("substring", [_, start, length @ ..]) => {
                let start = start.number().round();
                let range = start
                    ..length
                        .first()
                        .map_or(f64::INFINITY, |length| start + length.number().round());
                Found::Text(
                    (1..)
                        .zip(first.text().chars())
                        .filter(|&(at, _)| range.contains(&f64::from(at)))
                        .map(|(_, c)| c)
                        .collect(),
                )
            }
            ("translate", [_, from, to]) => {
                let (from, to) = (from.text(), to.text());
                let map = |old| {
                    from.chars()
                        .position(|known| known == old)
                        .map_or(Some(old), |at| to.chars().nth(at))
                };
                Found::Text(first.text().chars().filter_map(map).collect())
            }
            _ => {
                return Err(Refusal::Unsupported(format!(
                    "the XPath function `{name}` with {} arguments",
                    arguments.len()
                )));
            }
        })
    }
}

fn in_document_order(mut nodes: Vec<Rc<Node>>) -> Vec<Rc<Node>> {
    nodes.sort_by_cached_key(|node| {
        let places = node
            .lineage()
            .filter_map(|node| Some((node.kind != Kind::Attribute, node.place()?.1)));
        places
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
            .collect::<Vec<_>>()
    });
    nodes.dedup_by(|left, right| Rc::ptr_eq(left, right));
    nodes
}

fn combine(left: Found, operator: &str, right: Found) -> Result<Found> {
    Ok(match operator {
        "|" => Found::Nodes(in_document_order([left.nodes()?, right.nodes()?].concat())),
        "or" => Found::Truth(left.truth() || right.truth()),
        "and" => Found::Truth(left.truth() && right.truth()),
        "+" => Found::Number(left.number() + right.number()),
        "-" => Found::Number(left.number() - right.number()),
        "*" => Found::Number(left.number() * right.number()),
        "div" => Found::Number(left.number() / right.number()),
        "mod" => Found::Number(left.number() % right.number()),
        _ => {
            let (lefts, rights) = (left.candidates(&right), right.candidates(&left));
            Found::Truth(
                lefts
                    .iter()
                    .any(|left| rights.iter().any(|right| holds(left, operator, right))),
            )
        }
    })
}

fn holds(left: &Found, comparison: &str, right: &Found) -> bool {
    match (left, comparison, right) {
        (Found::Text(left), "=", Found::Text(right)) => left == right,
        (_, "=", _) => left.number() == right.number(),
        (_, "!=", _) => !holds(left, "=", right),
        (_, "<", _) => left.number() < right.number(),
        (_, "<=", _) => left.number() <= right.number(),
        (_, ">", _) => left.number() > right.number(),
        _ => left.number() >= right.number(),
    }
}
