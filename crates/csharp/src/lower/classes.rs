//! A script's types as the running program has them: their fields, and their tables of methods.

use std::collections::BTreeMap;
use std::rc::Rc;

use bscript_source::Span;

use super::collections::COLLECTION;
use super::define::field_name;
use super::functions::parameter_value;
use super::names::{Methods, Receiver};
use super::operands::Operand;
use super::symbols::{CONSTRUCTOR, Found, INDEXER, Storage};
use super::type_names::type_argument_key;
use super::types::Type;
use super::{Lowerer, Value};
use crate::emit::{Node, intrinsic};
use crate::tree::{ClassKind, Expr, MemberKind, Name, Passing};

pub const EXCEPTION_FIELDS: [&str; 2] = ["Message", "InnerException"];

impl Lowerer<'_> {
    /// The fields that an object of a script's class has, with their types.
    pub fn fields(&mut self, ty: &Type) -> Vec<(Rc<str>, Type)> {
        let mut fields = Vec::new();
        for ancestor in self.ancestors(ty).iter().rev() {
            if let Type::Own(class, _) = ancestor {
                let bindings = self.bindings(ancestor);
                let own = self.classes[*class]
                    .fields
                    .iter()
                    .filter(|(symbol, _)| !symbol.is_static);
                fields.extend(own.map(|(symbol, _)| {
                    (field_name(symbol).clone(), symbol.ty.substitute(&bindings))
                }));
            } else if ancestor.is("Exception") {
                fields.extend(EXCEPTION_FIELDS.map(|name| (name.into(), Type::Dynamic)));
            } else if self.is_collection(ancestor) {
                fields.push((COLLECTION.into(), Type::Dynamic));
            }
        }
        fields
    }

    /// An object whose fields have their defaults.
    pub fn blank_instance(&mut self, ty: &Type, span: Span) -> Node {
        let Type::Own(class, _) = ty else {
            return Node::Null;
        };
        if !self.descend(span) {
            return Node::Null;
        }
        let fields = self.fields(ty).into_iter();
        let mut fields: Vec<_> = fields
            .map(|(name, ty)| (name, self.default_value(&ty, span)))
            .collect();
        for ancestor in self
            .ancestors(ty)
            .iter()
            .filter(|ancestor| matches!(ancestor, Type::Own(..)))
        {
            for (parameter, argument) in self.bindings(ancestor) {
                let key = type_argument_key(&parameter);
                if fields.iter().all(|(name, _)| *name != key) {
                    fields.push((key, self.reify(&argument.unwrap_or(Type::Dynamic), span)));
                }
            }
        }
        self.ascend();
        intrinsic::instance(self.class_object(*class, span), fields, span)
    }

    pub fn type_object(&mut self) -> Node {
        let class = &self.classes[self.class()];
        let (name, span) = (Node::Text(class.name.clone()), class.span);
        if let Some(declaration) = class.declarations.first().copied()
            && let MemberKind::Enum(_, values) = &declaration.kind
        {
            let mut steps = Vec::new();
            let values = intrinsic::columns(self.enum_values(values, &mut steps));
            let arguments = [name, Node::Boolean(declaration.modifiers.is_flags)]
                .into_iter()
                .chain(values);
            return Node::call("__enum", arguments, span).after(steps);
        }
        let own = self.own_type(self.class());
        let ancestors = self.ancestors(&own);
        let mut names: Vec<_> = ancestors[1..]
            .iter()
            .map(|ancestor| self.reify(ancestor, span))
            .collect();
        names.extend((self.kind(&own) == Some(ClassKind::Struct)).then(|| Node::text("ValueType")));
        let methods = self.method_table(&own, &ancestors, span);
        Node::call(
            "__class",
            [
                name,
                Node::Array(names),
                Node::Map(methods.into_iter().collect()),
            ],
            span,
        )
    }

    /// Within an enum, its earlier values are plain numbers.
    fn enum_values(
        &mut self,
        values: &[(Name, Option<Expr>)],
        steps: &mut Vec<Node>,
    ) -> Vec<(Rc<str>, Node)> {
        let mut numbers: Vec<(Rc<str>, Node)> = Vec::new();
        for (name, written) in values {
            let number = match (written, numbers.last()) {
                (Some(written), _) => {
                    let value = self.expr(written);
                    if value.ty.is_numeric() && !value.ty.is("Char") {
                        value.code
                    } else {
                        self.cast(value, &Type::int(), name.span)
                    }
                }
                (None, None) => Node::Integer(0),
                (None, Some((_, Node::Integer(previous)))) => Node::Integer(previous + 1),
                (None, Some((_, previous))) => {
                    Node::call("__step", [previous.clone(), Node::Integer(1)], name.span)
                }
            };
            let number = self.pin(Value::new(number, Type::int()), steps);
            self.bind(&name.text, number.clone());
            numbers.push((name.text.clone(), number.code));
        }
        numbers
    }

    /// The members that are found by name: overrides, and whatever dynamic code calls.
    fn method_table(
        &mut self,
        own: &Type,
        ancestors: &[Type],
        span: Span,
    ) -> BTreeMap<String, Node> {
        let mut table = BTreeMap::new();
        for ancestor in ancestors {
            let Type::Own(class, _) = ancestor else {
                continue;
            };
            for symbol in self.classes[*class].ordered.clone() {
                let Storage::Function(function) = &symbol.storage else {
                    continue;
                };
                if symbol.is_static || &*symbol.name == CONSTRUCTOR {
                    continue;
                }
                let (name, count) = (&symbol.name, symbol.parameters().len());
                if symbol.parameters.is_none() || &**name == INDEXER {
                    let setter = self
                        .setters
                        .get(function)
                        .cloned()
                        .map(|setter| ("set", setter, count + 1));
                    let getter = self
                        .defined
                        .contains(function)
                        .then(|| ("get", function.clone(), count));
                    for (verb, function, count) in getter.into_iter().chain(setter) {
                        table
                            .entry(format!("{verb} {name}"))
                            .or_insert_with(|| self.forwarder(&function, count, span));
                    }
                } else if self.defined.contains(function) {
                    let required = symbol
                        .parameters()
                        .iter()
                        .filter(|p| p.default.is_none())
                        .count();
                    for count in required..=count {
                        let passings: Vec<_> = symbol.parameters()[..count]
                            .iter()
                            .map(|p| p.passing)
                            .collect();
                        table
                            .entry(format!("{name}/{count}"))
                            .or_insert_with(|| self.dispatcher(own, name, &passings, span));
                    }
                }
            }
        }
        let object = self.fresh("");
        if let Some(inner) =
            self.inner_collection(&Value::new(Node::variable(&object), own.clone()), span)
        {
            let items = Node::Closure(vec![object], vec![inner.code]);
            table.entry("GetEnumerator/0".into()).or_insert(items);
        } else if self.writes_json {
            table.insert("<public>/0".into(), self.public_members(own, span));
        }
        table
    }

    fn forwarder(&mut self, function: &str, count: usize, span: Span) -> Node {
        let parameters: Vec<_> = (0..=count).map(|_| self.fresh("")).collect();
        let arguments = [self.shared()]
            .into_iter()
            .chain(parameters.iter().map(Node::variable));
        let call = Node::call(function, arguments, span);
        Node::Closure(parameters, vec![call])
    }

    /// A closure that calls the overload which its arguments turn out to fit.
    fn dispatcher(&mut self, own: &Type, name: &str, passings: &[Passing], span: Span) -> Node {
        let is_defined = |this: &Self, found: &Found| matches!(&found.symbol.storage, Storage::Function(f) if this.defined.contains(f));
        let mut candidates = self.members(own, name);
        candidates.retain(|found| {
            is_defined(self, found) && !found.symbol.is_static && found.symbol.parameters.is_some()
        });
        // Its type arguments are not known here.
        let unknown = self.classes[self.class()]
            .header
            .type_parameters
            .iter()
            .map(|name| (name.clone(), None))
            .collect();
        for (_, ty) in candidates.iter_mut().flat_map(|found| &mut found.bindings) {
            *ty = ty.as_ref().map(|ty| ty.substitute(&unknown));
        }
        let work = |this: &mut Self| {
            let parameters: Vec<_> = (0..=passings.len()).map(|_| this.fresh("")).collect();
            let operand = |(variable, passing): (&Rc<str>, &Passing)| Operand {
                passing: if *passing == Passing::Rest {
                    Passing::Value
                } else {
                    *passing
                },
                ..Operand::value(
                    Value::dynamic(parameter_value(variable, *passing, span)),
                    span,
                )
            };
            let operands = parameters[1..].iter().zip(passings).map(operand).collect();
            let receiver =
                Receiver::Exactly(Value::new(Node::variable(&parameters[0]), own.clone()));
            let methods = Methods {
                receiver,
                name: Name::new(name, span),
                type_arguments: Vec::new(),
                candidates,
            };
            (parameters, vec![this.call_methods(methods, operands).code])
        };
        self.closure(Type::Dynamic, span, work).code
    }
}
