//! A script's classes from and as JSON. The library knows only dictionaries, arrays and anonymous
//! objects; lowering converts between those and the classes.

use std::collections::HashSet;
use std::rc::Rc;

use bscript_source::Span;

use super::names::Receiver;
use super::symbols::Storage;
use super::types::Type;
use super::{Lowerer, SHARED, Value};
use crate::emit::{Node, intrinsic};
use crate::tree::{ClassKind, MemberKind};

impl Lowerer<'_> {
    /// A closure that gives an object's public fields, then its public properties.
    pub fn public_members(&mut self, own: &Type, span: Span) -> Node {
        let mut names = Vec::new();
        for ancestor in self.ancestors(own) {
            let Type::Own(class, _) = ancestor else {
                continue;
            };
            let members =
                self.classes[class]
                    .declarations
                    .iter()
                    .flat_map(|part| match &part.kind {
                        MemberKind::Class(class) => &class.members[..],
                        _ => &[],
                    });
            for member in members.filter(|m| m.modifiers.is_public && !m.modifiers.is_static) {
                match &member.kind {
                    MemberKind::Fields(fields) => {
                        names.extend(fields.variables.iter().map(|(name, _)| (false, &name.text)))
                    }
                    MemberKind::Property(property) if property.parameters.is_empty() => {
                        names.push((true, &property.name.text))
                    }
                    _ => {}
                }
            }
        }
        names.sort_by_key(|(is_property, _)| *is_property);
        let (object, mut seen) = (self.fresh(""), HashSet::new());
        let read = |name: &Rc<str>| {
            (
                name.clone(),
                intrinsic::get(Node::variable(&object), name, span),
            )
        };
        let members = names
            .into_iter()
            .map(|(_, name)| name)
            .filter(|name| seen.insert(*name));
        let record = Node::call(
            "__anonymous",
            intrinsic::columns(members.map(read).collect()),
            span,
        );
        Node::Closure(vec![object], vec![record])
    }

    /// Converts what the library read to `ty`.
    pub fn read_json(&mut self, json: Node, ty: &Type, span: Span) -> Node {
        if ty.is_unknown() || ty.is("Object") || !self.descend(span) {
            return json;
        }
        let mut steps = Vec::new();
        let json = self.pin(Value::dynamic(json), &mut steps).code;
        let present = self.present_json(json.clone(), ty.underlying(), span);
        let absent = self.default_value(ty, span);
        self.ascend();
        intrinsic::is_null(json, span)
            .choose(absent, present, span)
            .after(steps)
    }

    fn present_json(&mut self, json: Node, ty: &Type, span: Span) -> Node {
        let ancestors = self.ancestors(ty);
        let base = |name| ancestors.iter().find(|base| base.is(name));
        if ty.is("String") {
            Node::call("__concat", [json], span)
        } else if matches!(ty, Type::Own(..)) && self.kind(ty) != Some(ClassKind::Enum) {
            Node::call(&self.json_reader(ty, span), [self.shared(), json], span)
        } else if let Some(dictionary) = base("IDictionary") {
            let parts = dictionary.parts();
            let selectors = ["Key", "Value"]
                .into_iter()
                .enumerate()
                .map(|(index, part)| {
                    let ty = parts.get(index).copied().unwrap_or(&Type::Dynamic);
                    self.json_selector(ty, |pair| intrinsic::get(pair, part, span), span)
                });
            intrinsic::method(json, "ToDictionary", selectors, span)
        } else if base("IEnumerable").is_some() {
            let element = self.element(ty);
            let selector = self.json_selector(&element, |item| item, span);
            let items = intrinsic::method(json, "Select", [selector], span);
            match self.kind(ty) {
                None => intrinsic::method(items, "ToArray", [], span),
                Some(ClassKind::Interface) => intrinsic::method(items, "ToList", [], span),
                Some(_) => Node::call("__new", [self.reify(ty, span), items], span),
            }
        } else {
            Node::call("__adopt", [json, self.reify(ty, span)], span)
        }
    }

    fn json_selector(&mut self, ty: &Type, part: impl FnOnce(Node) -> Node, span: Span) -> Node {
        let item = self.fresh("");
        let value = self.read_json(part(Node::variable(&item)), ty, span);
        Node::Closure(vec![item], vec![value])
    }

    /// The function that makes an object of a script's class. Keys match members in any case.
    fn json_reader(&mut self, ty: &Type, span: Span) -> Rc<str> {
        if let Some((_, known)) = self.json_readers.iter().find(|(known, _)| known == ty) {
            return known.clone();
        }
        let (function, json) = (self.fresh("json"), self.fresh(""));
        self.json_readers.push((ty.clone(), function.clone()));
        let any_case = ["StringComparer", "OrdinalIgnoreCase"].map(Node::text);
        let any_case = Node::call("__static", any_case, span);
        let entries = [Node::text("Dictionary"), Node::variable(&json), any_case];
        let mut body = Vec::new();
        let entries = Value::dynamic(Node::call("__new", entries, span));
        let entries = self.pin(entries, &mut body).code;
        let object = Value::new(self.new_instance(ty, Vec::new(), span), ty.clone());
        let object = self.pin(object, &mut body);
        for name in self.member_names(ty) {
            let member = self.members(ty, &name).into_iter().next().filter(|found| {
                let is_settable = match &found.symbol.storage {
                    Storage::Function(getter) => self.setters.contains_key(getter),
                    other => matches!(other, Storage::Field(_)),
                };
                is_settable && !found.symbol.is_static && found.symbol.parameters.is_none()
            });
            let read =
                member.map(|found| self.read(&found, &Receiver::Object(object.clone()), span));
            if let Some(place) = read.and_then(|read| self.place(read, None, span)) {
                let entry = Node::call("__index", [entries.clone(), Node::text(&name)], span);
                let set = place.write(self.read_json(entry, &place.value.ty, span));
                let has =
                    intrinsic::method(entries.clone(), "ContainsKey", [Node::text(&name)], span);
                body.push(has.guard(vec![set], span));
            }
        }
        body.push(object.code);
        let parameters = vec![SHARED.into(), json];
        self.json_functions
            .push(Node::Function(function.clone(), parameters, body));
        function
    }
}
