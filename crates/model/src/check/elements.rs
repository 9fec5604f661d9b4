//! Elements: unknown, out of place, repeated or missing, and their names.

use bscript_source::{Code, Fault, Severity};
use rustc_hash::FxHashMap;

use super::Checker;
use crate::arena::{Aside, Side};
use crate::vocabulary::ChildDef;
use crate::{Kind, Node, Word};

impl<'a> Checker<'a> {
    pub(super) fn refuse(&mut self, parent: Node<'a>, node: Node<'a>) {
        self.refused_names
            .extend(node.descendants().map(Node::name));
        let code = match node.element().kinds() {
            _ if node.kind().is_later() => Code::Unsupported,
            [] => Code::UnknownElement,
            _ => Code::MisplacedElement,
        };
        self.diagnostics
            .report((node, node.element()), node.origin(), code, || match code {
                Code::Unsupported => Fault::new(
                    code,
                    format!(
                        "`{}` cannot be used: bscript does not yet support {}",
                        node.element(),
                        node.kind().help()
                    ),
                ),
                _ => out_of_place(code, parent, node),
            });
    }

    pub(super) fn single_children(&mut self, node: Node<'a>) {
        let group = |def: &ChildDef| def.choice.unwrap_or(def.name);
        let mut given: Vec<(Word, Node)> = Vec::new();
        let mut has_unknown = false;
        for child in node.children() {
            let Some(def) = node.kind().child(child.element()) else {
                has_unknown = true;
                continue;
            };
            match given.iter().find(|(name, _)| *name == group(def)) {
                Some(&(_, first)) => self.second_child(node, first, child),
                None if def.kind.is_list() && child.children().is_empty() => {}
                None => given.push((group(def), child)),
            }
        }
        let is_given = |def: &ChildDef| given.iter().any(|(name, _)| *name == group(def));
        let Some(missing) = node
            .kind()
            .children()
            .find(|def| def.required && !has_unknown && !is_given(def))
        else {
            return;
        };
        self.diagnostics.report(
            (node, missing.name),
            node.origin(),
            Code::MissingElement,
            || {
                let names: Vec<_> = node
                    .kind()
                    .children()
                    .filter(|def| group(def) == group(missing))
                    .map(|def| def.name.as_str())
                    .collect();
                let wanted = match names[..] {
                    [name] if missing.kind.is_list() => format!("at least one item in `{name}`"),
                    [name] => format!("the element `{name}`"),
                    _ => format!("one of `{}`", names.join("`, `")),
                };
                Fault::new(
                    Code::MissingElement,
                    format!("`{}` needs {wanted}", node.element()),
                )
            },
        );
    }

    fn second_child(&mut self, node: Node<'a>, first: Node<'a>, second: Node<'a>) {
        let message = match first.element() == second.element() {
            true => format!(
                "`{}` can have only one `{}`",
                node.element(),
                first.element()
            ),
            false => format!(
                "`{}` can have `{}` or `{}`, not both",
                node.element(),
                first.element(),
                second.element()
            ),
        };
        self.repeated(first, second, Code::MisplacedElement, || message);
    }

    /// Reports `second`, and points at `first` unless the same template text wrote both.
    pub(super) fn repeated(
        &mut self,
        first: Node,
        second: Node,
        code: Code,
        message: impl FnOnce() -> String,
    ) {
        let fault = || Fault::new(code, message());
        if let Some(diagnostic) =
            self.diagnostics
                .report((second, second.element()), second.origin(), code, fault)
            && let Some(origin) = first.origin()
        {
            *diagnostic = match diagnostic.span == Some(origin.span) {
                true => diagnostic.clone().hint("this place wrote both"),
                false => diagnostic.clone().label(origin.span, "the first is here"),
            };
        }
    }

    pub(super) fn duplicate_names(&mut self, list: Node<'a>) {
        let items = match list
            .parent()
            .filter(|owner| owner.kind() == Kind::TableClone)
        {
            Some(clone) if list.element() == Word::Columns => clone.columns(),
            _ => list.children().collect(),
        };
        let mut seen = FxHashMap::with_capacity_and_hasher(items.len(), Default::default());
        // The name of a mapping is that of a parameter or column elsewhere, which may be bound twice.
        let is_named = |item: &Node| {
            !item.name().is_empty()
                && item.kind() != Kind::Unknown
                && !item.is(Kind::ParameterMappingType)
        };
        for item in items.into_iter().filter(is_named) {
            let first = *seen.entry((item.qualifier(), item.name())).or_insert(item);
            if first != item && item.container() == Some(list) {
                self.repeated(first, item, Code::DuplicateName, || {
                    let owner = list
                        .parent()
                        .map(Node::name)
                        .filter(|name| !name.is_empty());
                    let owner = owner.map_or(String::new(), |name| format!(" of `{name}`"));
                    format!(
                        "`{}` is declared twice in the `{}`{owner}",
                        item.local_name(),
                        list.element()
                    )
                });
            }
        }
    }

    pub(super) fn stray_text(&mut self, node: Node<'a>) {
        let model = node.model;
        let inside = node
            .children()
            .map(|child| (child.id, Side::Before))
            .chain([(node.id, Side::End)]);
        for (id, side) in inside.take_while(|_| !model.asides.is_empty()) {
            for aside in model.asides(id, side) {
                let &Aside::Stray { text, at } = aside else {
                    continue;
                };
                let line = model.text(text).lines().next().unwrap_or_default();
                let fault = || {
                    Fault::new(
                        Code::StrayText,
                        format!("text has no effect in `{}`", node.element()),
                    )
                };
                let origin = model.origin(at, line.len());
                if let Some(diagnostic) =
                    self.diagnostics
                        .report((node, node.element()), origin, Code::StrayText, fault)
                {
                    // Markup that was printed as text is an element lost.
                    match line.starts_with('<') {
                        true => diagnostic.hints.push(
                            "it looks like markup: in Rhai, print it with `raw(...)`".to_owned(),
                        ),
                        false => diagnostic.severity = Severity::Warning,
                    }
                }
            }
        }
    }
}

fn out_of_place(code: Code, parent: Node, node: Node) -> Fault {
    let (name, kind) = (node.element_name(), parent.kind());
    let fault = Fault::new(
        code,
        format!("`{name}` is not allowed in `{}`", parent.element()),
    );
    let holds = |kind: Kind| kind.child(node.element()).is_some();
    if let Some(wrapper) = kind
        .children()
        .find(|def| def.kind.is_list() && holds(def.kind))
    {
        return fault.hint(format!("put it inside `<{}>`", wrapper.name));
    }
    if kind.attribute(node.element()).is_some() {
        return fault.hint(format!(
            "write it as an attribute of `{}`",
            parent.element()
        ));
    }
    let fault = fault.suggest(name, kind.children().map(|def| def.name.as_str()));
    let mut homes: Vec<_> = Kind::all()
        .filter(|&kind| holds(kind))
        .filter_map(Kind::element)
        .map(Word::as_str)
        .collect();
    homes.sort_unstable();
    homes.dedup();
    match homes.len() {
        1..=4 if fault.suggestion.is_none() => {
            fault.hint(format!("it belongs in `{}`", homes.join("` or `")))
        }
        _ if kind.holds_text() => {
            fault.hint("write `&lt;` for a `<` in text, or put the text in `<![CDATA[ ... ]]>`")
        }
        _ => fault,
    }
}
