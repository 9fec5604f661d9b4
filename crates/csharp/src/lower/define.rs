//! The Rhai functions for methods, properties and constructors.

use std::rc::Rc;

use bscript_source::Span;

use super::collections::COLLECTION;
use super::declare::{Definition, Source};
use super::functions::CONSTRUCTED;
use super::names::Receiver;
use super::operands::Operand;
use super::state::started_flag;
use super::symbols::{CONSTRUCTOR, Field, Found, INDEXER, Storage, Symbol};
use super::types::{ClassId, Type};
use super::{Lowerer, SHARED, Value};
use crate::emit::{Node, intrinsic};
use crate::tree::{Body, Expr, ExprKind};

impl Lowerer<'_> {
    pub fn definition(&mut self, definition: &Definition) -> Node {
        let (symbol, span) = (&definition.symbol, definition.name.span);
        let returns = if matches!(definition.source, Source::Setter(_)) {
            Type::Void
        } else {
            symbol.ty.clone()
        };
        let work = |this: &mut Self| {
            let mut parameters: Vec<Rc<str>> = vec![SHARED.into()];
            if !symbol.is_static {
                parameters.push(this.declare(&"this".into(), this.own_type(symbol.owner)));
            }
            parameters.extend(this.declare_parameters(symbol, span));
            if let Source::Setter(_) | Source::Writes(_) = definition.source {
                parameters.push(this.declare(&"value".into(), symbol.ty.clone()));
            }
            let mut body = Vec::new();
            if this.classes[symbol.owner].static_constructor.is_some() {
                body.push(this.statics(symbol.owner, span));
            }
            body.extend(this.source(&definition.source, symbol, span));
            (parameters, body)
        };
        let is_method =
            symbol.parameters.is_some() && ![CONSTRUCTOR, INDEXER].contains(&&*symbol.name);
        let method = is_method.then(|| definition.function.clone());
        let ((parameters, body), _) = self.in_method(method, |this| {
            this.in_class(symbol.owner, |this| {
                this.with_type_parameters(&symbol.type_parameters, |this| {
                    this.function_code(returns, span, work)
                })
            })
        });
        Node::Function(definition.function.clone(), parameters, body)
    }

    fn source(&mut self, source: &Source, symbol: &Symbol, span: Span) -> Vec<Node> {
        match source {
            Source::Body(body) | Source::Setter(body) => self.body(body),
            Source::Constant(value) => vec![self.converted(value, &symbol.ty)],
            Source::Reads(field) => {
                let object = Receiver::Exactly(self.this(span));
                vec![self.read(&Found::from(field.clone()), &object, span).code]
            }
            Source::Writes(field) => {
                let (object, value) = (
                    self.this(span).code,
                    self.local("value").unwrap_or_else(Value::failed),
                );
                vec![write_field(object, field, value.code, span)]
            }
            Source::Constructor(body, first) => self.constructor(*body, *first, span),
        }
    }

    fn constructor(&mut self, body: Option<&Body>, first: Option<&Expr>, span: Span) -> Vec<Node> {
        let object = self.this(span);
        let (on_this, arguments) = match first.map(|call| &*call.kind) {
            Some(ExprKind::Call(callee, arguments)) => {
                (matches!(*callee.kind, ExprKind::This), &arguments[..])
            }
            _ => (false, &[][..]),
        };
        let mut nodes = Vec::new();
        if !on_this {
            let mut fields = self.classes[self.class()].fields.clone();
            fields.retain(|(field, _)| !field.is_static);
            nodes = self.initial_values(&fields, &object.code);
        }
        let receiver = if on_this {
            Receiver::Exactly(object.clone())
        } else {
            self.base(span)
        };
        let ty = receiver
            .object()
            .map_or(Type::Failed, |object| object.ty.clone());
        let operands = self.operands(arguments);
        if let Type::Own(..) = ty {
            nodes.push(self.construct(
                receiver,
                &ty,
                operands,
                first.map_or(span, |call| call.span),
            ));
        } else if self.is_exception(&ty) {
            self.inherit_exception(&object.code, &ty, operands, &mut nodes, span);
        } else if self.is_collection(&ty) {
            let made = self.construct(Receiver::Type(ty.clone()), &ty, operands, span);
            nodes.push(intrinsic::set(object.code.clone(), COLLECTION, made, span));
        }
        self.bind(&CONSTRUCTED.into(), object.clone());
        nodes.extend(body.into_iter().flat_map(|body| self.body(body)));
        nodes.push(object.code);
        nodes
    }

    /// The library makes the base exception, and the object takes its fields.
    fn inherit_exception(
        &mut self,
        object: &Node,
        base: &Type,
        operands: Vec<Operand>,
        nodes: &mut Vec<Node>,
        span: Span,
    ) {
        if operands.is_empty() {
            let message = format!(
                "Exception of type '{}' was thrown.",
                self.classes[self.class()].name
            );
            return nodes.push(intrinsic::set(
                object.clone(),
                "Message",
                Node::text(&message),
                span,
            ));
        }
        let made = self.construct(Receiver::Type(base.clone()), base, operands, span);
        let made = self.pin(Value::dynamic(made), nodes).code;
        for field in super::classes::EXCEPTION_FIELDS {
            nodes.push(intrinsic::set(
                object.clone(),
                field,
                intrinsic::get(made.clone(), field, span),
                span,
            ));
        }
    }

    /// Sets the fields of `object` that are declared with a value.
    pub fn initial_values(&mut self, fields: &[Field], object: &Node) -> Vec<Node> {
        let set = |(symbol, initial): &Field| {
            let initial = (*initial)?;
            let value = self.in_class(symbol.owner, |this| this.converted(initial, &symbol.ty));
            Some(write_field(object.clone(), symbol, value, initial.span))
        };
        fields.iter().filter_map(set).collect()
    }

    /// The function that sets up a class's static fields, once.
    pub fn starter(&mut self, class: ClassId) -> Option<Node> {
        let (name, span) = (
            self.classes[class].starter.clone()?,
            self.classes[class].span,
        );
        let work = |this: &mut Self| {
            let (kept, flag) = (this.kept(span), started_flag(&name));
            let mut start = vec![intrinsic::set(
                kept.clone(),
                &flag,
                Node::Boolean(true),
                span,
            )];
            start.extend(this.initial_values(&this.static_fields(class), &kept));
            if let Some(body) = this.classes[class]
                .static_constructor
                .and_then(|function| function.body.as_ref())
            {
                let constructor =
                    this.closure(Type::Void, span, |this| (Vec::new(), this.body(body)));
                start.push(Node::call("__invoke", [constructor.code], span));
            }
            let is_new = intrinsic::is_null(intrinsic::get(kept.clone(), &flag, span), span);
            (vec![SHARED.into()], vec![is_new.guard(start, span), kept])
        };
        let ((parameters, body), _) =
            self.in_class(class, |this| this.function_code(Type::Void, span, work));
        Some(Node::Function(name, parameters, body))
    }
}

pub fn write_field(object: Node, symbol: &Symbol, value: Node, span: Span) -> Node {
    intrinsic::set(object, field_name(symbol), value, span)
}

pub fn field_name(symbol: &Symbol) -> &Rc<str> {
    match &symbol.storage {
        Storage::Field(name) => name,
        _ => &symbol.name,
    }
}
