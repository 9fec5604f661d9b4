//! References that name nothing, and what they probably meant.

use bscript_source::{Code, Fault};

use super::Checker;
use crate::reference::{cuts, home};
use crate::vocabulary::ValueType;
use crate::{Kind, Node, SYSTEM_VARIABLES, Unresolved, Word};

/// A suggestion compares every name in sight, so past this many diagnostics there is none.
const MOST_SUGGESTED: usize = 100;

impl Checker<'_> {
    pub(super) fn report_unresolved(&mut self) {
        let before = self.diagnostics.len();
        for (node, name) in std::mem::take(&mut self.unresolved) {
            let text = node.text(name);
            let mut parts = cuts(text)
                .flat_map(|(head, tail)| [head, tail])
                .chain([text]);
            if !parts.any(|part| !part.is_empty() && self.refused_names.contains(part)) {
                let suggests = self.diagnostics.len() - before < MOST_SUGGESTED;
                let fault = || node.unresolved(name, suggests);
                self.diagnostics.report(
                    (node, name),
                    node.origin_of(name),
                    Code::UnresolvedReference,
                    fault,
                );
            }
        }
    }
}

impl<'a> Node<'a> {
    /// Why a reference names nothing, perhaps with the nearest name that it could have had.
    pub fn unresolved(self, name: Word, suggests: bool) -> Fault {
        let text = self.text(name);
        let fault = |message| Fault::new(Code::UnresolvedReference, message);
        let (kind, is_output) = match self.kind().attribute(name).map(|def| def.value) {
            Some(ValueType::Output(kind)) => (kind, true),
            Some(ValueType::Reference(kind)) => (kind, false),
            _ => (Kind::Node, false),
        };
        let noun = kind.noun();
        if let Err(Unresolved::Ambiguous(first, second)) = self.resolve(name) {
            let (first, second) = (first.scoped_name(), second.scoped_name());
            return fault(format!("`{text}` could be more than one {noun}"))
                .hint(format!("write `{first}` or `{second}`"));
        }
        if is_output {
            let owners = [text].into_iter().chain(cuts(text).map(|(owner, _)| owner));
            if let Some((written, owner)) = owners
                .into_iter()
                .find_map(|owner| Some((owner, self.find(kind, owner).ok()?)))
            {
                let outputs: Vec<_> = owner
                    .outputs()
                    .map(|output| format!("{written}.{}", output.name))
                    .collect();
                return choices(
                    fault(format!("`{text}` is not an output of `{}`", owner.name())),
                    text,
                    outputs,
                );
            }
        }
        let family = kind.lineage().iter().rfind(|base| home(**base).is_some());
        if let Some(other) = family.and_then(|&family| self.find(family, text).ok()) {
            return fault(format!(
                "`{name}` needs a {noun}, and `{text}` is declared as `{}`",
                other.element()
            ));
        }
        let missing = match is_output {
            true => fault(format!("no {noun} here has the output `{text}`")),
            false => fault(format!("no {noun} is called `{text}`")),
        };
        if !suggests {
            return missing;
        }
        let visible = self.visible(kind);
        if visible.is_empty() && home(kind).is_some() {
            return missing.hint(format!("none of the files that have run declares a {noun}"));
        }
        let mut names: Vec<String> = match is_output {
            true => visible
                .iter()
                .flat_map(|node| node.outputs())
                .map(|output| format!("{}.{}", output.owner.name(), output.name))
                .collect(),
            false => visible.iter().map(|node| like(text, *node)).collect(),
        };
        if kind == Kind::VariableBase && text.starts_with("System") {
            names.extend(SYSTEM_VARIABLES.iter().map(|name| format!("System.{name}")));
        }
        if kind == Kind::VariableBase && text.contains("::") {
            return missing.hint(format!(
                "outside expressions, write it with a dot: `{}`",
                text.replace("::", ".")
            ));
        }
        choices(missing, text, names)
    }

    fn visible(self, kind: Kind) -> Vec<Self> {
        let scopes = self.scopes().chain(self.further_scopes(kind));
        let lists = scopes
            .flat_map(Self::children)
            .filter(|child| child.kind().is_list());
        let items = lists.flat_map(Self::children);
        items
            .filter(|item| {
                item.is(kind) && !self.scopes().any(|own| own == *item && kind != Kind::Table)
            })
            .collect()
    }
}

/// The end of a node's scoped name that has as many parts as the text.
fn like(text: &str, node: Node) -> String {
    let whole = node.scoped_name();
    let parts = text
        .matches('.')
        .count()
        .max(node.name().matches('.').count());
    let end = whole
        .rmatch_indices('.')
        .nth(parts)
        .map_or(0, |(dot, _)| dot + 1);
    whole[end..].to_owned()
}

fn choices(fault: Fault, text: &str, names: Vec<String>) -> Fault {
    let fault = fault.suggest(text, &names);
    if fault.suggestion.is_some() {
        return fault;
    }
    let last = |name: &str| name.rsplit('.').next().map(str::to_lowercase);
    let namesakes: Vec<_> = names
        .iter()
        .filter(|name| last(name) == last(text))
        .cloned()
        .collect();
    match [namesakes, names]
        .into_iter()
        .find(|names| (1..=6).contains(&names.len()))
    {
        Some(names) => fault.hint(format!("it could be `{}`", names.join("` or `"))),
        None => fault,
    }
}
