//! What a name, or a name after a dot, means.

use std::rc::Rc;

use bscript_source::{Code, Fault, Span};

use super::faults::Blame;
use super::scope::Local;
use super::symbols::{Found, Storage, TEMPLATE};
use super::types::Type;
use super::{Lowerer, Value};
use crate::emit::{Node, intrinsic};
use crate::tree::{ClassKind, Expr, ExprKind, Name, TypeName};

pub enum Meaning {
    Value(Value),
    Type(Type),
    Namespace(Vec<Name>),
    Methods(Methods),
}

/// Methods that have not been called yet.
#[derive(Clone)]
pub struct Methods {
    pub receiver: Receiver,
    pub name: Name,
    pub type_arguments: Vec<Type>,
    /// With none, the name is an extension method's, or is looked up as the program runs.
    pub candidates: Vec<Found>,
}

#[derive(Clone)]
pub enum Receiver {
    /// A function of the native library, or a local one.
    Nothing,
    Type(Type),
    Object(Value),
    /// An object whose overrides are passed over, as `base` does.
    Exactly(Value),
}

impl Receiver {
    pub fn object(&self) -> Option<&Value> {
        match self {
            Receiver::Object(object) | Receiver::Exactly(object) => Some(object),
            _ => None,
        }
    }
}

/// Whether a name is followed by arguments. `Count` and `Count(...)` are different members.
#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    Read,
    Call,
}

impl Lowerer<'_> {
    pub fn meaning(&mut self, expr: &Expr, usage: Usage) -> Meaning {
        match &*expr.kind {
            ExprKind::Name(name, types) => self.simple_name(name, types, usage),
            ExprKind::Type(ty) => Meaning::Type(self.ty(ty)),
            ExprKind::This if self.class() == TEMPLATE => Meaning::Type(self.own_type(TEMPLATE)),
            ExprKind::Member(target, name, types) => {
                let types = self.types(types);
                crate::with_stack(|| self.qualified_name(target, name, types, usage))
            }
            _ => Meaning::Value(self.expr(expr)),
        }
    }

    fn simple_name(&mut self, name: &Name, types: &[TypeName], usage: Usage) -> Meaning {
        let type_arguments = self.types(types);
        let methods = |candidates| {
            let (receiver, name, type_arguments) =
                (Receiver::Nothing, name.clone(), type_arguments.clone());
            Meaning::Methods(Methods {
                receiver,
                name,
                type_arguments,
                candidates,
            })
        };
        if let Some(Local::Function(symbol)) = self.find_local(&name.text) {
            return methods(vec![symbol.clone().into()]);
        }
        let is_callable = |ty: &Type| ty.is_unknown() || matches!(ty, Type::Function(..));
        if let Some(value) = self
            .local(&name.text)
            .filter(|v| usage == Usage::Read || is_callable(&v.ty))
        {
            return Meaning::Value(value);
        }
        for owner in self.implicit_owners() {
            let candidates = self.members(&owner, &name.text);
            let on_object = owner.same_shape(&self.own_type(self.class()));
            let receiver = self
                .local("this")
                .filter(|_| on_object)
                .map_or(Receiver::Type(owner), Receiver::Object);
            if let Some(meaning) = self.pick(candidates, &receiver, name, &type_arguments, usage) {
                return meaning;
            }
        }
        if usage == Usage::Call && self.library.has_function(&name.text) {
            return methods(Vec::new());
        }
        let path = vec![name.clone()];
        if let Some(ty) = self.find_type(&path, &type_arguments) {
            return Meaning::Type(ty);
        }
        if self.is_namespace(&name.text) || self.aliases.contains_key(&name.text) {
            return Meaning::Namespace(path);
        }
        if self.library.is_variable(&name.text) {
            return Meaning::Value(Value::dynamic(Node::variable(&name.text)));
        }
        Meaning::Value(self.unknown_name(name, usage))
    }

    /// The types whose members need no qualifier here.
    fn implicit_owners(&mut self) -> Vec<Type> {
        let classes = self
            .enclosing_classes()
            .into_iter()
            .map(|class| self.own_type(class));
        classes.chain(self.static_imports.iter().cloned()).collect()
    }

    fn unknown_name(&mut self, name: &Name, usage: Usage) -> Value {
        let (code, noun) = match usage {
            Usage::Call => (Code::UnknownFunction, "method"),
            Usage::Read if name.text.starts_with(char::is_uppercase) => {
                (Code::UnknownVariable, "variable or type")
            }
            Usage::Read => (Code::UnknownVariable, "variable"),
        };
        let fault = Fault::new(code, format!("there is no {noun} `{}` here", name.text));
        let may_be_type = usage == Usage::Read && name.text.starts_with(char::is_uppercase);
        let blame = if may_be_type {
            Blame::Library
        } else {
            Blame::Script
        };
        self.report_unknown(fault, (name, name.span), blame, |this| {
            let mut locals: Vec<_> = this
                .scopes
                .iter()
                .flat_map(|scope| scope.keys())
                .map(Rc::to_string)
                .collect();
            locals.sort();
            for owner in this.implicit_owners() {
                locals.extend(this.member_names(&owner));
            }
            if may_be_type {
                locals.extend(this.type_names());
            }
            locals
        });
        Value::failed()
    }

    fn qualified_name(
        &mut self,
        target: &Expr,
        name: &Name,
        types: Vec<Type>,
        usage: Usage,
    ) -> Meaning {
        if let ExprKind::Base = *target.kind {
            let receiver = self.base(target.span);
            return self.member(receiver, name, types, usage);
        }
        if let Some(ty) = self.type_behind_member(target, name) {
            return self.member(Receiver::Type(ty), name, types, usage);
        }
        match self.meaning(target, Usage::Read) {
            Meaning::Namespace(mut path) => {
                path.push(name.clone());
                self.find_type(&path, &types)
                    .map_or(Meaning::Namespace(path), Meaning::Type)
            }
            Meaning::Type(ty) => self.member(Receiver::Type(ty), name, types, usage),
            other => {
                let object = self.value_of(other, &Type::Dynamic, target.span);
                self.member(Receiver::Object(object), name, types, usage)
            }
        }
    }

    /// In `DbType.String`, a property called `DbType` does not hide the type.
    fn type_behind_member(&mut self, target: &Expr, member: &Name) -> Option<Type> {
        let ExprKind::Name(name, _) = &*target.kind else {
            return None;
        };
        let ty = self
            .find_type(std::slice::from_ref(name), &[])
            .filter(|ty| ty.parts().is_empty())?;
        let members = self.members(&ty, &member.text);
        let Meaning::Value(value) = self.simple_name(name, &[], Usage::Read) else {
            return None;
        };
        (value.ty.underlying().same_shape(&ty) && members.first()?.symbol.is_static).then_some(ty)
    }

    pub fn base(&mut self, span: Span) -> Receiver {
        let own = self.own_type(self.class());
        let mut ancestors = self.ancestors(&own).into_iter().skip(1);
        let base = ancestors.find(|ty| self.kind(ty) != Some(ClassKind::Interface));
        let base = base.unwrap_or(Type::Dynamic);
        match self.class() {
            TEMPLATE => Receiver::Type(base),
            _ => Receiver::Exactly(Value::new(self.this(span).code, base)),
        }
    }

    pub fn this(&mut self, span: Span) -> Value {
        self.local("this").unwrap_or_else(|| match self.class() {
            TEMPLATE => self.unsupported("passing the template itself as `this`", span),
            _ => self.fail(
                Fault::new(Code::UnknownVariable, "static code has no `this`"),
                span,
            ),
        })
    }

    /// `receiver.name`
    pub fn member(
        &mut self,
        receiver: Receiver,
        name: &Name,
        types: Vec<Type>,
        usage: Usage,
    ) -> Meaning {
        let ty = match &receiver {
            Receiver::Type(ty) => ty.clone(),
            other => other
                .object()
                .map_or(Type::Failed, |object| object.ty.clone()),
        };
        if let Some(value) = receiver
            .object()
            .and_then(|object| self.structural_member(object, name))
        {
            return Meaning::Value(value);
        }
        let candidates = if ty.is_unknown() {
            Vec::new()
        } else {
            self.members(ty.underlying(), &name.text)
        };
        if let Some(meaning) = self.pick(candidates, &receiver, name, &types, usage) {
            return meaning;
        }
        match (&receiver, usage) {
            (Receiver::Type(_), _) => {
                let owner = Name::new(&self.describe(&ty), name.span);
                if let Some(nested) = self.find_type(&[owner, name.clone()], &types) {
                    return Meaning::Type(nested);
                }
                if usage == Usage::Call && ty.is("Enumerable") {
                    return Meaning::Methods(Methods {
                        receiver,
                        name: name.clone(),
                        type_arguments: types,
                        candidates: Vec::new(),
                    });
                }
            }
            (_, Usage::Call) => {
                return Meaning::Methods(Methods {
                    receiver,
                    name: name.clone(),
                    type_arguments: types,
                    candidates: Vec::new(),
                });
            }
            (Receiver::Object(object), _) if self.may_have_member(&ty, &name.text, usage) => {
                return Meaning::Value(Value::dynamic(intrinsic::get(
                    object.code.clone(),
                    &name.text,
                    name.span,
                )));
            }
            _ => {}
        }
        Meaning::Value(self.unknown_member(&ty, name, usage))
    }

    /// Whether a member that the type does not declare is left for the running program to find.
    pub fn may_have_member(&self, ty: &Type, name: &str, usage: Usage) -> bool {
        let native = self.library.has_function(name);
        match ty {
            Type::Failed => false,
            _ if ty.is_unknown() && usage == Usage::Read => true,
            _ if ty.is_unknown() => {
                native
                    || self.library.has_member("Object", name)
                    || self.own_member_names.contains(name)
            }
            // The library may declare a base where .NET or Biml declares a derived type.
            Type::Library(base, _) if !ty.is_primitive() => {
                native && usage == Usage::Call || self.library.has_member(base, name)
            }
            _ => native && usage == Usage::Call,
        }
    }

    pub fn unknown_member(&mut self, ty: &Type, name: &Name, usage: Usage) -> Value {
        let (code, noun) = match usage {
            Usage::Call => (Code::UnknownFunction, "method"),
            Usage::Read => (Code::UnknownMember, "property"),
        };
        let (owner, member) = (self.describe(ty), &name.text);
        let message = match ty {
            Type::Failed => return Value::failed(),
            _ if ty.is_unknown() => format!(
                "no type that bscript has, or that is declared here, has a {noun} `{member}`"
            ),
            Type::Library(..) => {
                format!("`{owner}` has no {noun} `{member}` that bscript supports")
            }
            _ => format!("`{owner}` has no {noun} `{member}`"),
        };
        let mut fault = Fault::new(code, message);
        if !ty.is_unknown() && !self.members(ty, member).is_empty() && usage == Usage::Call {
            fault = fault.hint(format!("`{member}` is a property: leave out the `()`"));
        }
        let blame = if matches!(ty, Type::Own(..)) {
            Blame::Script
        } else {
            Blame::Library
        };
        self.report_unknown(fault, (name, name.span), blame, |this| {
            let mut names = this.member_names(ty.underlying());
            names.extend(this.extensions.keys().map(Rc::to_string));
            if ty.is_unknown() {
                let types = this.library.type_names().into_iter();
                names.extend(
                    types
                        .flat_map(|ty| this.library.member_names(ty))
                        .map(String::from),
                );
            }
            names.retain(|other| **other != **member);
            names.sort();
            names
        });
        Value::failed()
    }

    /// Chooses between the field or property and the methods that share a name.
    fn pick(
        &mut self,
        mut candidates: Vec<Found>,
        receiver: &Receiver,
        name: &Name,
        types: &[Type],
        usage: Usage,
    ) -> Option<Meaning> {
        let readable = candidates
            .iter()
            .find(|found| found.symbol.parameters.is_none())
            .cloned();
        candidates.retain(|found| found.symbol.parameters.is_some());
        let is_delegate = |found: &Found| {
            let ty = found.symbol.ty.substitute(&found.bindings);
            matches!(ty, Type::Function(..))
                || ty.is_unknown() && found.symbol.storage != Storage::Library
        };
        match readable {
            Some(found) if usage == Usage::Read || candidates.is_empty() && is_delegate(&found) => {
                Some(Meaning::Value(self.read(&found, receiver, name.span)))
            }
            _ if candidates.is_empty() => None,
            _ => Some(Meaning::Methods(Methods {
                receiver: receiver.clone(),
                name: name.clone(),
                type_arguments: types.to_vec(),
                candidates,
            })),
        }
    }
}
