//! Gathers the script's types and the signatures of their members, before any code is lowered.

use std::rc::Rc;

use bscript_source::{Code, Fault};

use super::Lowerer;
use super::symbols::{CONSTRUCTOR, Class, Header, Storage, Symbol, TEMPLATE};
use super::type_names::TypeScope;
use super::types::{ClassId, Type};
use crate::tree::{
    self, Body, ClassKind, Expr, ExprKind, Import, Member, MemberKind, Modifiers, Name, Passing,
};

/// A function to be lowered.
pub struct Definition<'a> {
    pub symbol: Rc<Symbol>,
    pub function: Rc<str>,
    pub name: &'a Name,
    pub source: Source<'a>,
}

pub enum Source<'a> {
    Body(&'a Body),
    Setter(&'a Body),
    /// The getter or setter of a property that may be overridden, and the field behind it.
    Reads(Rc<Symbol>),
    Writes(Rc<Symbol>),
    Constant(&'a Expr),
    /// With the call of another constructor.
    Constructor(Option<&'a Body>, Option<&'a Expr>),
}

impl<'a> Lowerer<'a> {
    pub fn declare_all(&mut self, members: &'a [Member]) {
        let mut imports = Vec::new();
        self.gather(members, &[], TEMPLATE, &mut imports);
        let classes = 1..self.classes.len();
        classes
            .clone()
            .for_each(|class| self.in_class(class, |this| this.declare_header()));
        for ty in imports {
            let ty = self.ty(ty);
            self.static_imports.push(ty);
        }
        self.declare_members(members);
        // A class comes after those it inherits from, so that it knows which names are taken.
        let mut classes: Vec<_> = classes.collect();
        classes.sort_by_cached_key(|class| self.ancestors(&self.own_type(*class)).len());
        classes
            .into_iter()
            .for_each(|class| self.in_class(class, |this| this.declare_class()));
    }

    /// Does `work` as code of the class, which sees no local variables.
    pub fn in_class<T>(&mut self, class: ClassId, work: impl FnOnce(&mut Self) -> T) -> T {
        let around = std::iter::successors(Some(class), |class| self.classes[*class].outer);
        let parameters = around
            .flat_map(|class| self.classes[class].header.type_parameters.clone())
            .collect();
        let scopes = std::mem::take(&mut self.scopes);
        let result = self.within(
            TypeScope {
                class: Some(class),
                parameters,
            },
            |this| this.scoped(work),
        );
        self.scopes = scopes;
        result
    }

    fn gather(
        &mut self,
        members: &'a [Member],
        path: &[Rc<str>],
        outer: ClassId,
        imports: &mut Vec<&'a tree::TypeName>,
    ) {
        for member in members {
            let class = match &member.kind {
                MemberKind::Class(class) => {
                    Class::new(&class.name, class.kind, &class.type_parameters)
                }
                MemberKind::Enum(name, _) => Class::new(name, ClassKind::Enum, &[]),
                MemberKind::Delegate(function) => Class::new(
                    &function.name,
                    ClassKind::Delegate,
                    &function.type_parameters,
                ),
                MemberKind::Namespace(names, inner) => {
                    let names: Vec<_> = names.iter().map(|name| name.text.clone()).collect();
                    self.namespaces.extend(names.iter().cloned());
                    self.gather(inner, &[path, &names].concat(), outer, imports);
                    continue;
                }
                MemberKind::Import(Import::Alias(alias, ty)) => {
                    self.aliases.insert(alias.text.clone(), ty);
                    continue;
                }
                MemberKind::Import(Import::Members(ty)) => {
                    imports.push(ty);
                    continue;
                }
                _ => continue,
            };
            let name = class.name.clone();
            let id = self.add_class(Class {
                path: path.to_vec(),
                outer: Some(outer),
                ..class
            });
            self.classes[id].declarations.push(member);
            if let MemberKind::Class(class) = &member.kind {
                self.gather(&class.members, &[path, &[name]].concat(), id, imports);
            }
        }
    }

    /// Adds a class, unless it is another part of one.
    fn add_class(&mut self, class: Class<'a>) -> ClassId {
        let namesakes = self.classes_by_name.entry(class.name.clone()).or_default();
        let is_same = |other: &Class| {
            other.path == class.path
                && other.header.type_parameters.len() == class.header.type_parameters.len()
        };
        if let Some(id) = namesakes.iter().find(|id| is_same(&self.classes[**id])) {
            return *id;
        }
        namesakes.push(self.classes.len());
        self.classes.push(class);
        self.classes.len() - 1
    }

    fn declare_header(&mut self) {
        let id = self.class();
        let mut header = Header::clone(&self.classes[id].header);
        for declaration in self.classes[id].declarations.clone() {
            match &declaration.kind {
                MemberKind::Class(class) => header.bases.extend(self.types(&class.bases)),
                MemberKind::Delegate(function) => {
                    let symbol = self.function_symbol(function, Storage::Library);
                    let parameters = symbol
                        .parameters()
                        .iter()
                        .map(|parameter| parameter.ty.clone())
                        .collect();
                    self.classes[id].signature = Some(Type::Function(parameters, symbol.ty.into()));
                }
                _ => {}
            }
        }
        for base in &header.bases {
            let is_extensible = base.is("Object")
                || self.is_exception(base)
                || self.is_collection(base)
                || self.kind(base) == Some(ClassKind::Interface);
            if matches!(base, Type::Library(..)) && !is_extensible {
                self.unsupported(
                    &format!("inheriting from `{}`", self.describe(base)),
                    self.classes[id].span,
                );
            }
        }
        self.classes[id].header = header.into();
    }

    pub fn is_exception(&mut self, ty: &Type) -> bool {
        self.ancestors(ty)
            .iter()
            .any(|ancestor| ancestor.is("Exception"))
    }

    fn declare_class(&mut self) {
        let (id, own) = (self.class(), self.own_type(self.class()));
        for declaration in self.classes[id].declarations.clone() {
            match &declaration.kind {
                MemberKind::Class(class) => {
                    self.declare_members(&class.members);
                    if class.kind == ClassKind::Class
                        && self.is_last_part(declaration)
                        && self.members(&own, CONSTRUCTOR).is_empty()
                    {
                        self.declare_constructor(&class.name, &[], None, None);
                    }
                }
                MemberKind::Enum(_, values) => {
                    for (name, _) in values {
                        let symbol = Symbol::field(&name.text, own.clone(), Storage::Library, id);
                        self.add_member(Symbol {
                            is_static: true,
                            ..symbol
                        });
                    }
                }
                _ => {}
            }
        }
    }

    fn is_last_part(&self, declaration: &Member) -> bool {
        self.classes[self.class()]
            .declarations
            .last()
            .is_some_and(|last| std::ptr::eq(*last, declaration))
    }

    pub fn add_member(&mut self, symbol: Symbol) -> Rc<Symbol> {
        let symbol = Rc::new(symbol);
        let class = &mut self.classes[symbol.owner];
        class
            .members
            .entry(symbol.name.clone())
            .or_default()
            .push(symbol.clone());
        class.ordered.push(symbol.clone());
        self.own_member_names.insert(symbol.name.clone());
        symbol
    }

    fn declare_members(&mut self, members: &'a [Member]) {
        let class = self.class();
        for member in members {
            let modifiers = Modifiers {
                is_static: member.modifiers.is_static || class == TEMPLATE,
                is_virtual: member.modifiers.is_virtual
                    || self.classes[class].header.kind == ClassKind::Interface,
                ..member.modifiers
            };
            let fields_before = self.classes[class].fields.len();
            match &member.kind {
                MemberKind::Fields(fields) => {
                    let ty = self.ty(&fields.ty);
                    for (name, initial) in &fields.variables {
                        self.declare_field(name, ty.clone(), initial.as_ref(), modifiers);
                    }
                }
                MemberKind::Property(property) => self.declare_property(property, modifiers),
                MemberKind::Method(method) => self.declare_method(method, modifiers),
                MemberKind::Constructor(function, _)
                    if function.name.text != self.classes[class].name =>
                {
                    let message = format!(
                        "the method `{}` needs a return type, or `void`",
                        function.name.text
                    );
                    self.fail(Fault::new(Code::ScriptSyntax, message), function.name.span);
                }
                MemberKind::Constructor(function, _) if modifiers.is_static => {
                    self.classes[class].static_constructor = Some(function);
                    self.start_lazily();
                }
                MemberKind::Constructor(function, first) => {
                    self.declare_constructor(
                        &function.name,
                        &function.parameters,
                        function.body.as_ref(),
                        first.as_ref(),
                    );
                }
                _ => {}
            }
            if class == TEMPLATE && !member.modifiers.is_static {
                let own = self.classes[class].fields.drain(fields_before..);
                self.template_fields.extend(own);
            }
        }
    }

    fn start_lazily(&mut self) {
        let class = self.class();
        if self.classes[class].starter.is_none() {
            self.classes[class].starter = Some(self.fresh("start"));
        }
    }

    fn define_function(
        &mut self,
        symbol: &Rc<Symbol>,
        function: &Rc<str>,
        name: &'a Name,
        source: Source<'a>,
    ) {
        let (symbol, function) = (symbol.clone(), function.clone());
        self.definitions.push(Definition {
            symbol,
            function,
            name,
            source,
        });
    }

    fn declare_field(
        &mut self,
        name: &'a Name,
        ty: Type,
        initial: Option<&'a Expr>,
        modifiers: Modifiers,
    ) {
        // A constant may use one that is declared later, so it is computed where it is used.
        if let (true, Some(value)) = (modifiers.is_constant, initial) {
            let function = self.fresh(&name.text);
            let symbol = Symbol::field(
                &name.text,
                ty,
                Storage::Function(function.clone()),
                self.class(),
            );
            let symbol = self.add_member(Symbol {
                is_static: true,
                ..symbol
            });
            return self.define_function(&symbol, &function, name, Source::Constant(value));
        }
        let keeps_name = !modifiers.is_static && !self.hides_inherited(&name.text);
        let symbol = self.storage(name, ty, modifiers.is_static, keeps_name);
        let symbol = self.add_member(symbol);
        self.add_field(symbol, initial);
    }

    fn hides_inherited(&mut self, name: &str) -> bool {
        let inherited = self.members(&self.own_type(self.class()), name);
        let is_abstract = |owner: ClassId| {
            owner == TEMPLATE || self.classes[owner].header.kind == ClassKind::Interface
        };
        inherited
            .iter()
            .any(|found| !is_abstract(found.symbol.owner))
    }

    /// A field. Under its own name, dynamic code and Rhai templates can find it.
    pub fn storage(&mut self, name: &Name, ty: Type, is_static: bool, keeps_name: bool) -> Symbol {
        let field = if keeps_name {
            name.text.clone()
        } else {
            self.fresh(&name.text).to_uppercase().into()
        };
        Symbol {
            is_static,
            ..Symbol::field(&name.text, ty, Storage::Field(field), self.class())
        }
    }

    pub fn add_field(&mut self, symbol: Rc<Symbol>, initial: Option<&'a Expr>) {
        let class = &self.classes[symbol.owner];
        if symbol.is_static && !class.header.type_parameters.is_empty() {
            self.unsupported("a static field of a generic class", class.span);
        }
        if symbol.is_static
            && initial.is_some_and(|initial| !matches!(*initial.kind, ExprKind::Literal(_)))
        {
            self.start_lazily();
        }
        self.classes[symbol.owner].fields.push((symbol, initial));
    }

    fn declare_property(&mut self, property: &'a tree::Property, modifiers: Modifiers) {
        let (name, ty) = (&property.name, self.ty(&property.ty));
        let is_automatic = property.getter.is_none() && property.setter.is_none();
        if is_automatic && !modifiers.is_virtual {
            return self.declare_field(name, ty, property.initial.as_ref(), modifiers);
        }
        let (getter, setter) = (self.fresh(&name.text), self.fresh(&name.text));
        let symbol = Symbol {
            is_static: modifiers.is_static,
            is_virtual: modifiers.is_virtual,
            parameters: (!property.parameters.is_empty())
                .then(|| self.parameters(&property.parameters)),
            ..Symbol::field(
                &name.text,
                ty.clone(),
                Storage::Function(getter.clone()),
                self.class(),
            )
        };
        let symbol = self.add_member(symbol);
        let mut sources = (
            property.getter.as_ref().map(Source::Body),
            property.setter.as_ref().map(Source::Setter),
        );
        if is_automatic && self.classes[symbol.owner].header.kind != ClassKind::Interface {
            let field = Rc::new(self.storage(name, ty, false, false));
            self.add_field(field.clone(), property.initial.as_ref());
            sources = (
                Some(Source::Reads(field.clone())),
                Some(Source::Writes(field)),
            );
        }
        if let Some(source) = sources.0 {
            self.define_function(&symbol, &getter, name, source);
        }
        if let Some(source) = sources.1 {
            self.define_function(&symbol, &setter, name, source);
            self.setters.insert(getter, setter);
        }
    }

    fn declare_method(&mut self, method: &'a tree::Function, modifiers: Modifiers) {
        let function = self.fresh(&method.name.text);
        let symbol = Symbol {
            is_static: modifiers.is_static,
            is_virtual: modifiers.is_virtual,
            ..self.in_method(Some(function.clone()), |this| {
                this.function_symbol(method, Storage::Function(function.clone()))
            })
        };
        let symbol = self.add_member(symbol);
        if symbol
            .parameters()
            .first()
            .is_some_and(|first| first.passing == Passing::Receiver)
        {
            self.extensions
                .entry(symbol.name.clone())
                .or_default()
                .push(symbol.clone());
        }
        match &method.body {
            Some(body) => {
                self.define_function(&symbol, &function, &method.name, Source::Body(body))
            }
            None if modifiers.is_virtual => {}
            None => {
                let message = format!("the method `{}` has no body", method.name.text);
                self.fail(Fault::new(Code::ScriptSyntax, message), method.name.span);
            }
        }
    }

    fn declare_constructor(
        &mut self,
        name: &'a Name,
        parameters: &[tree::Parameter],
        body: Option<&'a Body>,
        first: Option<&'a Expr>,
    ) {
        let (class, function) = (self.class(), self.fresh(&name.text));
        let symbol = Symbol {
            parameters: Some(self.parameters(parameters)),
            ..Symbol::field(
                &CONSTRUCTOR.into(),
                self.own_type(class),
                Storage::Function(function.clone()),
                class,
            )
        };
        let symbol = self.add_member(symbol);
        self.define_function(&symbol, &function, name, Source::Constructor(body, first));
    }
}
