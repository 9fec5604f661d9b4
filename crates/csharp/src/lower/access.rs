//! Reading and writing variables, fields, properties and indexers.

use std::rc::Rc;

use bscript_source::{Code, Fault, Span};

use super::names::{Methods, Receiver};
use super::operands::Operand;
use super::symbols::{Found, INDEXER, Storage};
use super::types::Type;
use super::{Lowerer, Value};
use crate::emit::{Node, intrinsic};
use crate::tree::{Binary, Expr, ExprKind, Name, TypeName};

/// Something that can be assigned to.
pub struct Place {
    pub value: Value,
    write: Write,
}

enum Write {
    Variable(Rc<str>),
    /// A function that takes the new value after these arguments.
    Call(Rc<str>, Vec<Node>, Span),
}

impl Place {
    pub fn write(&self, value: Node) -> Node {
        match (&self.write, value) {
            // Copying the string at each `field += part` would make a loop quadratic.
            (Write::Call(writer, arguments, span), Node::Call(function, mut parts, at))
                if (&**writer, &*function) == ("__set", "__concat")
                    && matches!(&parts[..], [Node::Call(reader, ..), _, ..] if &**reader == "__get") =>
            {
                let old = Node::call("__cell", [parts.remove(0)], at);
                let added = [old, Node::Call(function, parts, at)];
                Node::call("__append", arguments.iter().cloned().chain(added), *span)
            }
            (Write::Variable(name), value) => Node::assign(name, value),
            (Write::Call(function, arguments, span), value) => {
                Node::call(function, arguments.iter().cloned().chain([value]), *span)
            }
        }
    }
}

/// Whether the value of an assignment or step is used.
#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Used,
    Ignored,
}

impl Lowerer<'_> {
    /// Reads a field or property.
    pub fn read(&mut self, found: &Found, receiver: &Receiver, span: Span) -> Value {
        let symbol = &found.symbol;
        let object = receiver
            .object()
            .filter(|_| !symbol.is_static)
            .map(|object| object.code.clone());
        let code = match (&symbol.storage, object, receiver) {
            (Storage::Library, None, Receiver::Type(ty)) => {
                let owner = self.static_owner(ty, span);
                Node::call("__static", [owner, Node::Text(symbol.name.clone())], span)
            }
            (_, None, _) if !symbol.is_static => return self.needs_object(&symbol.name, span),
            (Storage::Field(field), object, _) => {
                let object = object.unwrap_or_else(|| self.holder_of(symbol, span));
                intrinsic::get(object, field, span)
            }
            (Storage::Function(getter), object, _) if !self.dispatches(found, receiver) => {
                Node::call(getter, [self.shared()].into_iter().chain(object), span)
            }
            _ => {
                let receiver = match symbol.storage {
                    Storage::Library => &self.library_receiver(receiver, &symbol.name, span),
                    _ => receiver,
                };
                let object = receiver
                    .object()
                    .map_or(Node::Null, |object| object.code.clone());
                intrinsic::get(object, &symbol.name, span)
            }
        };
        Value::new(code, symbol.ty.substitute(&found.bindings))
    }

    /// Whether the object's own class decides which code runs.
    pub fn dispatches(&self, found: &Found, receiver: &Receiver) -> bool {
        found.symbol.is_virtual
            && !found.symbol.is_static
            && matches!(receiver, Receiver::Object(_))
    }

    /// The type that the library knows a static member by.
    pub fn static_owner(&mut self, ty: &Type, span: Span) -> Node {
        if matches!(ty, Type::Own(..)) && !self.is_value_type(ty) {
            let ancestors = self.ancestors(ty);
            let inherited = ancestors
                .iter()
                .find(|ancestor| !ancestor.name().is_empty());
            return Node::text(inherited.map_or("Object", Type::name));
        }
        self.reify(ty, span)
    }

    pub fn needs_object(&mut self, name: &str, span: Span) -> Value {
        let message = format!("`{name}` is not static, so it needs an object");
        self.fail(Fault::new(Code::UnknownMember, message), span)
    }

    /// The members of anonymous types, tuples and `T?`.
    pub fn structural_member(&mut self, object: &Value, name: &Name) -> Option<Value> {
        let (code, span) = (|| object.code.clone(), name.span);
        match (&object.ty, &*name.text) {
            (Type::Record(fields), _) => {
                let (_, ty) = fields.iter().find(|(field, _)| *field == name.text)?;
                Some(Value::new(
                    intrinsic::get(code(), &name.text, span),
                    ty.clone(),
                ))
            }
            (Type::Tuple(items), text) => {
                let numbered = |index: &usize| text == format!("Item{}", index + 1);
                let named = items.iter().position(|(item, _)| *item == name.text);
                let index = named.or_else(|| (0..items.len()).find(numbered))?;
                Some(self.tuple_item(object.clone(), index, span))
            }
            (Type::Nullable(_), "HasValue") => Some(Value::new(
                intrinsic::is_present(code(), span),
                Type::boolean(),
            )),
            (Type::Nullable(_), "Value") => Some(self.present_value(object.clone(), span)),
            (Type::Function(..), "Invoke") => Some(object.clone()),
            _ => None,
        }
    }

    /// The `T` in a `T?`.
    pub fn present_value(&mut self, value: Value, span: Span) -> Value {
        let message = "Nullable object must have a value.";
        let missing = intrinsic::raise("InvalidOperationException", message, span);
        let ty = value.ty.underlying().clone();
        Value::new(value.code.operator("??", missing, span), ty)
    }

    pub fn tuple_item(&mut self, tuple: Value, index: usize, span: Span) -> Value {
        let (name, ty) = match &tuple.ty {
            pair if pair.is("KeyValuePair") && index < 2 => (
                ["Key", "Value"][index].to_owned(),
                pair.parts().get(index).copied(),
            ),
            other => (
                format!("Item{}", index + 1),
                other.parts().get(index).copied(),
            ),
        };
        let ty = ty.cloned().unwrap_or(Type::Dynamic);
        Value::new(intrinsic::get(tuple.code, &name, span), ty)
    }

    /// `receiver[operands]`
    pub fn index(&mut self, receiver: Receiver, operands: Vec<Operand>, span: Span) -> Value {
        let object = receiver.object().cloned().unwrap_or_else(Value::failed);
        let candidates = match &object.ty {
            Type::Array(..) => Vec::new(),
            ty => self.members(ty, INDEXER),
        };
        let element = match &object.ty {
            Type::Array(element, _) => Some((**element).clone()),
            ty if ty.is("String") => Some(Type::named("Char")),
            _ => None,
        };
        let name = Name::new(INDEXER, span);
        let methods = Methods {
            receiver,
            name,
            type_arguments: Vec::new(),
            candidates,
        };
        let value = self.call_indexer(methods, operands, span);
        Value::new(value.code, element.unwrap_or(value.ty))
    }

    /// The place that `value` was read from. If it will also be read, `steps` gets what computes
    /// the object and indices, so that they are computed once.
    pub fn place(
        &mut self,
        value: Value,
        steps: Option<&mut Vec<Node>>,
        span: Span,
    ) -> Option<Place> {
        let (reader, mut arguments, at) = match value.code {
            Node::Variable(ref name) => {
                let write = Write::Variable(name.clone());
                return Some(Place { value, write });
            }
            _ if value.ty == Type::Failed => return None,
            Node::Call(reader, arguments, at) => (reader, arguments, at),
            _ => ("".into(), Vec::new(), span),
        };
        let Some(writer) = intrinsic::writer(&reader)
            .map(Rc::from)
            .or(self.setters.get(&reader).cloned())
        else {
            self.fail(
                Fault::new(Code::WrongType, "this cannot be assigned to"),
                span,
            );
            return None;
        };
        if let Some(steps) = steps {
            let pin = |argument| self.pin(Value::dynamic(argument), steps).code;
            arguments = arguments.into_iter().map(pin).collect();
        }
        let value = Value::new(Node::Call(reader, arguments.clone(), at), value.ty);
        Some(Place {
            value,
            write: Write::Call(writer, arguments, at),
        })
    }

    /// What an assignment's left side reads. A tuple is a value, so it is copied before one of
    /// its items changes.
    fn target(&mut self, target: &Expr, steps: &mut Vec<Node>) -> Value {
        if let ExprKind::Member(tuple, ..) = &*target.kind
            && let ExprKind::Name(name, _) = &*tuple.kind
            && let Some(Value {
                code: Node::Variable(variable),
                ty: Type::Tuple(_),
            }) = self.local(&name.text)
        {
            steps.push(Node::assign(
                &variable,
                Node::call("__copy", [Node::variable(&variable)], target.span),
            ));
        }
        // A `dynamic` object gets its members by assignment.
        if let ExprKind::Member(_, name, _) = &*target.kind {
            self.own_member_names.insert(name.text.clone());
        }
        self.expr(target)
    }

    pub fn store(
        &mut self,
        place: &Place,
        value: Node,
        outcome: Outcome,
        mut steps: Vec<Node>,
    ) -> Value {
        let ty = place.value.ty.clone();
        if outcome == Outcome::Ignored {
            return Value::new(place.write(value).after(steps), ty);
        }
        let value = self.pin(Value::new(value, ty), &mut steps);
        steps.push(place.write(value.code.clone()));
        Value::new(value.code.after(steps), value.ty)
    }

    pub fn assign(
        &mut self,
        operator: Option<Binary>,
        target: &Expr,
        source: &Expr,
        outcome: Outcome,
    ) -> Value {
        let span = target.span.to(source.span);
        let mut steps = Vec::new();
        if operator.is_none()
            && (matches!(*target.kind, ExprKind::Tuple(_)) || self.is_discard(target))
        {
            let source = self.expr(source);
            let source = self.pin(source, &mut steps);
            self.assign_pattern(target, source.clone(), &mut steps);
            return Value::new(source.code.after(steps), source.ty);
        }
        let read = self.target(target, &mut steps);
        let reused = operator.is_some() || outcome == Outcome::Used;
        let Some(place) = self.place(read, reused.then_some(&mut steps), target.span) else {
            self.expr(source);
            return Value::failed();
        };
        let ty = &place.value.ty;
        let value = match operator {
            None => self.converted(source, ty),
            Some(Binary::Coalesce) => {
                let value = self.converted(source, ty);
                let stored = self.store(&place, value, Outcome::Used, Vec::new());
                return Value::new(
                    place
                        .value
                        .code
                        .operator("??", stored.code, span)
                        .after(steps),
                    stored.ty,
                );
            }
            Some(operator) => {
                let right = self.expr_for(source, ty);
                let result = self.operate(operator, place.value.clone(), right, span);
                match ty.underlying().is_numeric() && !result.ty.is("String") {
                    true => self.cast(result, ty, span),
                    false => self.convert(result, ty, span),
                }
            }
        };
        self.store(&place, value, outcome, steps)
    }

    pub fn is_discard(&mut self, expr: &Expr) -> bool {
        matches!(&*expr.kind, ExprKind::Name(name, _) if &*name.text == "_")
            && self.find_local("_").is_none()
    }

    /// Stores `source`, which can be read twice, in a variable, a new variable or a tuple of them.
    pub fn assign_pattern(&mut self, target: &Expr, source: Value, steps: &mut Vec<Node>) {
        let span = target.span;
        let read = match &*target.kind {
            _ if self.is_discard(target) => return,
            ExprKind::Tuple(items) => {
                for (index, item) in items.iter().enumerate() {
                    let part = self.tuple_item(source.clone(), index, item.value.span);
                    self.assign_pattern(&item.value, part, steps);
                }
                return;
            }
            ExprKind::Declare(TypeName::Inferred, name) => {
                self.declare_inline(name, source.ty.clone())
            }
            _ => self.target(target, steps),
        };
        if let Some(place) = self.place(read, None, span) {
            let value = self.convert(source, &place.value.ty, span);
            steps.push(place.write(value));
        }
    }

    /// `++` and `--`
    pub fn step(&mut self, target: &Expr, by: i64, gives_old: bool, outcome: Outcome) -> Value {
        let (span, mut steps) = (target.span, Vec::new());
        let read = self.target(target, &mut steps);
        let Some(place) = self.place(read, Some(&mut steps), span) else {
            return Value::failed();
        };
        let mut old = place.value.clone();
        let keeps_old = gives_old && outcome == Outcome::Used;
        if keeps_old {
            old = self.pin(old, &mut steps);
        }
        let new = if self.checks_overflow && old.ty.is_numeric() {
            let sum = self.operate(
                Binary::Add,
                old.clone(),
                Value::new(Node::Integer(by), Type::int()),
                span,
            );
            self.cast(sum, &old.ty, span)
        } else {
            Node::call("__step", [old.code.clone(), Node::Integer(by)], span)
        };
        if !keeps_old {
            return self.store(&place, new, outcome, steps);
        }
        steps.push(place.write(new));
        Value::new(old.code.after(steps), old.ty)
    }
}
