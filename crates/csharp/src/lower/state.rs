//! Where fields that belong to no object are. Rhai's functions see no outer variables, so each takes
//! the *shared* object first. That holds the template's own fields, for one run of it, and the
//! *kept* object, which holds static fields and the script's types from one run to the next.

use std::collections::BTreeMap;
use std::rc::Rc;

use bscript_source::Span;

use super::define::field_name;
use super::symbols::{Field, Symbol};
use super::types::{ClassId, Type};
use super::{Lowerer, SHARED};
use crate::emit::{Node, intrinsic};

const KEPT: &str = "Kept";

fn class_field(class: ClassId) -> Rc<str> {
    format!("Class{class}").into()
}

/// The field that tells whether a class's starter has run.
pub fn started_flag(starter: &str) -> Rc<str> {
    starter.to_uppercase().into()
}

/// An object with these fields, all null.
fn holder(fields: impl IntoIterator<Item = Rc<str>>, span: Span) -> Node {
    let class = [
        Node::text("Template"),
        Node::Array(Vec::new()),
        Node::Map(Vec::new()),
    ];
    let fields = fields.into_iter().map(|name| (name, Node::Null));
    intrinsic::instance(Node::call("__class", class, span), fields.collect(), span)
}

impl<'a> Lowerer<'a> {
    pub fn shared(&mut self) -> Node {
        self.uses_shared = true;
        Node::Variable(SHARED.into())
    }

    pub fn kept(&mut self, span: Span) -> Node {
        intrinsic::get(self.shared(), KEPT, span)
    }

    /// The kept object, once the class's static fields are set up.
    pub fn statics(&mut self, class: ClassId, span: Span) -> Node {
        match self.classes[class].starter.clone() {
            Some(starter) => Node::call(&starter, [self.shared()], span),
            None => self.kept(span),
        }
    }

    /// The object that has a field which is static, or is the template's.
    pub fn holder_of(&mut self, field: &Rc<Symbol>, span: Span) -> Node {
        let mut own = self.template_fields.iter();
        match own.any(|(known, _)| Rc::ptr_eq(known, field)) {
            true => self.shared(),
            false => self.statics(field.owner, span),
        }
    }

    pub fn class_object(&mut self, class: ClassId, span: Span) -> Node {
        self.classes[class].is_used = true;
        intrinsic::get(self.kept(span), &class_field(class), span)
    }

    pub fn static_fields(&self, class: ClassId) -> Vec<Field<'a>> {
        let fields = self.classes[class].fields.iter();
        fields
            .filter(|(field, _)| field.is_static)
            .cloned()
            .collect()
    }

    /// Gives each field of `object` the default of its type.
    fn defaults(&mut self, fields: &[Field], object: &Node) -> Vec<Node> {
        let span = self.start;
        let default = |(field, _): &Field| {
            let is_known = !field.ty.is_unknown();
            match self.default_value(if is_known { &field.ty } else { &Type::Dynamic }, span) {
                Node::Null => None,
                value => Some(intrinsic::set(
                    object.clone(),
                    field_name(field),
                    value,
                    span,
                )),
            }
        };
        fields.iter().filter_map(default).collect()
    }

    /// Makes the shared object, with all that the code lowered so far needs of it.
    pub fn make_shared(&mut self) -> Vec<Node> {
        let (span, shared) = (self.start, self.shared());
        let own = self.template_fields.clone();
        let defaults = self.defaults(&own, &shared);
        let names = own.iter().map(|(field, _)| field_name(field).clone());
        let keep = self.make_kept();
        let mut nodes = vec![
            Node::declare(&SHARED.into(), holder(names.chain([KEPT.into()]), span)),
            intrinsic::set(shared, KEPT, Node::call("__kept", [], span), span),
            intrinsic::is_null(self.kept(span), span).guard(keep, span),
        ];
        nodes.extend(defaults);
        nodes
    }

    fn make_kept(&mut self) -> Vec<Node> {
        let (span, kept) = (self.start, self.kept(self.start));
        let (mut names, mut values) = (Vec::new(), Vec::new());
        for class in 0..self.classes.len() {
            let fields = self.static_fields(class);
            names.extend(fields.iter().map(|(field, _)| field_name(field).clone()));
            values.extend(self.defaults(&fields, &kept));
            match &self.classes[class].starter {
                Some(starter) => names.push(started_flag(starter)),
                None => values.extend(self.initial_values(&fields, &kept)),
            }
        }

        // The code for one type can need another.
        let mut types = BTreeMap::new();
        while let Some(class) =
            (0..self.classes.len()).find(|id| self.classes[*id].is_used && !types.contains_key(id))
        {
            types.insert(class, self.in_class(class, Self::type_object));
        }
        names.extend(types.keys().copied().map(class_field));

        let made = Node::call("__kept", [holder(names, span)], span);
        let set = |(class, ty)| intrinsic::set(kept.clone(), &class_field(class), ty, span);
        let mut nodes = vec![intrinsic::set(self.shared(), KEPT, made, span)];
        nodes.extend(types.into_iter().map(set));
        nodes.extend(values);
        nodes
    }
}
