//! Finds the members and ancestors of a type. The library's declarations are parsed on first use.

use std::rc::Rc;

use super::Lowerer;
use super::symbols::{CONSTRUCTOR, Found, Header, Storage, Symbol, TEMPLATE};
use super::type_names::TypeScope;
use super::types::{Bindings, Type};
use crate::parse;
use crate::tree::{ClassKind, MemberKind};

/// Ancestors of one type. It also ends a walk through classes that inherit from each other.
const ANCESTORS: usize = 64;

impl Lowerer<'_> {
    pub fn header(&mut self, ty: &Type) -> Option<Rc<Header>> {
        match ty {
            Type::Own(class, _) => Some(self.classes[*class].header.clone()),
            Type::Library(name, _) => {
                if !self.library_headers.contains_key(name) {
                    let header = self.read_header(name).map(Rc::new);
                    self.library_headers.insert(name.clone(), header);
                }
                self.library_headers[name].clone()
            }
            _ => None,
        }
    }

    pub fn kind(&mut self, ty: &Type) -> Option<ClassKind> {
        self.header(ty).map(|header| header.kind)
    }

    /// Whether the type has no `null`.
    pub fn is_value_type(&mut self, ty: &Type) -> bool {
        matches!(ty, Type::Tuple(_))
            || ty.is_numeric()
            || ty.is("Boolean")
            || matches!(self.kind(ty), Some(ClassKind::Struct | ClassKind::Enum))
    }

    /// The type that also has `null`.
    pub fn nullable(&mut self, ty: Type) -> Type {
        if self.is_value_type(&ty) {
            Type::Nullable(ty.into())
        } else {
            ty
        }
    }

    fn read_header(&mut self, name: &str) -> Option<Header> {
        let text = format!("{} {{}}", self.library.declaration(name)?);
        let (kind, parameters, bases) = match parse::members(&text, self.start).ok()?.pop()?.kind {
            MemberKind::Class(class) => (class.kind, class.type_parameters, class.bases),
            _ => (ClassKind::Enum, Vec::new(), Vec::new()),
        };
        let type_parameters: Vec<_> = parameters.into_iter().map(|name| name.text).collect();
        let scope = TypeScope::library(type_parameters.clone());
        let bases = self.within(scope, |this| {
            bases.iter().map(|base| this.ty(base)).collect()
        });
        Some(Header {
            kind,
            type_parameters,
            bases,
        })
    }

    /// What the type's parameters stand for.
    pub fn bindings(&mut self, ty: &Type) -> Bindings {
        let Some(header) = self.header(ty) else {
            return Vec::new();
        };
        let arguments = ty.parts();
        let argument = |index: usize| {
            arguments
                .get(index)
                .map_or(Type::Dynamic, |ty| (*ty).clone())
        };
        let parameters = header.type_parameters.iter().cloned().enumerate();
        parameters
            .map(|(index, name)| (name, Some(argument(index))))
            .collect()
    }

    /// The type and all that it inherits, nearest first, ending with `object`.
    pub fn ancestors(&mut self, ty: &Type) -> Vec<Type> {
        let mut found = vec![ty.clone()];
        let mut next = 0;
        while let Some(current) = found.get(next).filter(|_| next < ANCESTORS).cloned() {
            next += 1;
            let mut bases = Vec::new();
            if let Type::Array(element, _) = &current {
                let of_elements =
                    |name: &str| Type::Library(name.into(), [(**element).clone()].into());
                bases.extend(["Array", "IList", "IReadOnlyList", "IEnumerable"].map(of_elements));
            } else if let Some(header) = self.header(&current) {
                let bindings = self.bindings(&current);
                bases.extend(
                    header
                        .bases
                        .iter()
                        .map(|base| base.substitute(&bindings).bounded()),
                );
                bases.extend((header.kind == ClassKind::Enum).then(|| Type::named("Enum")));
            }
            for base in bases {
                if !base.is("Object") && !found.iter().any(|known| known.same_shape(&base)) {
                    found.push(base);
                }
            }
        }
        found.extend((!ty.is("Object")).then(|| Type::named("Object")));
        found
    }

    /// The type of the items of a sequence.
    pub fn element(&mut self, sequence: &Type) -> Type {
        let ancestors = self.ancestors(sequence);
        let enumerable = ancestors.iter().find(|ty| ty.is("IEnumerable"));
        let element = enumerable.and_then(|ty| ty.parts().first().copied().cloned());
        element.unwrap_or(if *sequence == Type::Failed {
            Type::Failed
        } else {
            Type::Dynamic
        })
    }

    /// The members called `name` that a type has or inherits, nearest first.
    pub fn members(&mut self, ty: &Type, name: &str) -> Vec<Found> {
        let inherits = name != CONSTRUCTOR;
        let owners = if inherits {
            self.ancestors(ty)
        } else {
            vec![ty.clone()]
        };
        let mut found = Vec::new();
        for owner in owners {
            let symbols = match &owner {
                Type::Own(class, _) => self.classes[*class].members.get(name).cloned(),
                Type::Library(type_name, _) => self.library_members(&owner, type_name, name),
                _ => None,
            };
            for symbol in symbols.into_iter().flatten() {
                let bindings = self.bindings(&owner);
                found.push(Found { symbol, bindings });
            }
        }
        found
    }

    fn library_members(
        &mut self,
        owner: &Type,
        type_name: &Rc<str>,
        name: &str,
    ) -> Option<Vec<Rc<Symbol>>> {
        let text = self.library.members(type_name, name)?;
        let key = (type_name.clone(), Rc::from(name));
        if let Some(known) = self.library_symbols.get(&key) {
            return Some(known.clone());
        }
        let parameters = self
            .header(owner)
            .map(|header| header.type_parameters.clone());
        let scope = TypeScope::library(parameters.unwrap_or_default());
        let declared = parse::library_members(text, self.start).unwrap_or_default();
        let mut symbols = Vec::new();
        self.within(scope, |this| {
            for member in &declared {
                let symbol = match &member.kind {
                    MemberKind::Method(function) => {
                        this.function_symbol(function, Storage::Library)
                    }
                    MemberKind::Fields(field) => {
                        Symbol::field(&key.1, this.ty(&field.ty), Storage::Library, TEMPLATE)
                    }
                    _ => continue,
                };
                let (name, is_static) = (key.1.clone(), member.modifiers.is_static);
                let is_extension = this.library.is_extension(type_name, &name);
                symbols.push(Rc::new(Symbol {
                    name,
                    is_static,
                    is_extension,
                    ..symbol
                }));
            }
        });
        self.library_symbols.insert(key, symbols.clone());
        Some(symbols)
    }

    /// The names of a type's members, for suggestions.
    pub fn member_names(&mut self, ty: &Type) -> Vec<String> {
        let mut names = Vec::new();
        for owner in self.ancestors(ty) {
            match &owner {
                Type::Own(class, _) => {
                    names.extend(
                        self.classes[*class]
                            .ordered
                            .iter()
                            .map(|s| s.name.to_string()),
                    );
                }
                Type::Library(name, _) => {
                    names.extend(
                        self.library
                            .member_names(name)
                            .into_iter()
                            .map(String::from),
                    );
                }
                Type::Tuple(items) | Type::Record(items) => {
                    names.extend(items.iter().map(|(name, _)| name.to_string()));
                }
                _ => {}
            }
        }
        names.retain(|name| name != CONSTRUCTOR);
        names
    }
}
