//! From types as written to static types, and from those to messages and to run-time names.

use std::rc::Rc;

use bscript_source::{Code, Fault, Span};

use super::Lowerer;
use super::faults::Blame;
use super::symbols::TEMPLATE;
use super::types::{ClassId, Type};
use crate::emit::{Node, intrinsic};
use crate::parse::BUILTIN_TYPES;
use crate::tree::{ClassKind, Name, TypeName};

/// The first names of the library's namespaces. The rest of a namespace is not checked.
const LIBRARY_NAMESPACES: &[&str] = &["System", "Varigence", "Microsoft", "OfficeOpenXml"];

/// Where a type's name is looked up.
#[derive(Clone, Default)]
pub struct TypeScope {
    /// `None` in the library's declarations, which see none of the script's types.
    pub class: Option<ClassId>,
    pub parameters: Vec<Rc<str>>,
}

impl TypeScope {
    pub fn library(parameters: Vec<Rc<str>>) -> TypeScope {
        let class = None;
        TypeScope { class, parameters }
    }
}

impl Lowerer<'_> {
    pub fn within<T>(&mut self, scope: TypeScope, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.type_scope, scope);
        let result = work(self);
        self.type_scope = outer;
        result
    }

    /// The class whose code is being lowered.
    pub fn class(&self) -> ClassId {
        self.type_scope.class.unwrap_or(TEMPLATE)
    }

    /// That class, then those around it.
    pub fn enclosing_classes(&self) -> Vec<ClassId> {
        std::iter::successors(Some(self.class()), |class| self.classes[*class].outer).collect()
    }

    /// A class as its own code sees it.
    pub fn own_type(&self, class: ClassId) -> Type {
        let parameters = self.classes[class].header.type_parameters.iter();
        Type::Own(class, parameters.cloned().map(Type::Parameter).collect())
    }

    pub fn ty(&mut self, written: &TypeName) -> Type {
        match written {
            TypeName::Builtin(name) => Type::named(name),
            TypeName::Dynamic | TypeName::Inferred => Type::Dynamic,
            TypeName::Void => Type::Void,
            TypeName::Array(element, rank) => Type::Array(self.ty(element).into(), *rank),
            TypeName::Nullable(inner) => match self.ty(inner) {
                parameter @ Type::Parameter(_) => Type::Nullable(parameter.into()),
                inner => self.nullable(inner),
            },
            TypeName::Tuple(items) => {
                let name =
                    |name: &Option<Name>| name.as_ref().map_or("".into(), |n| n.text.clone());
                Type::Tuple(items.iter().map(|(ty, n)| (name(n), self.ty(ty))).collect())
            }
            TypeName::Path(path, arguments) => {
                let arguments = self.types(arguments);
                self.find_type(path, &arguments)
                    .unwrap_or_else(|| self.unknown_type(path))
            }
        }
    }

    pub fn types(&mut self, written: &[TypeName]) -> Vec<Type> {
        written.iter().map(|ty| self.ty(ty)).collect()
    }

    pub fn is_namespace(&self, name: &str) -> bool {
        LIBRARY_NAMESPACES.contains(&name) || self.namespaces.contains(name)
    }

    pub fn find_type(&mut self, path: &[Name], arguments: &[Type]) -> Option<Type> {
        let (last, qualifier) = path.split_last()?;
        let name = &last.text;
        if qualifier.is_empty() && self.type_scope.parameters.contains(name) {
            return Some(Type::Parameter(name.clone()));
        }
        if self.type_scope.class.is_some() {
            if let Some(TypeName::Path(target, written)) = self.aliases.get(&path[0].text).copied()
            {
                // An alias cannot use another, or itself.
                let aliases = std::mem::take(&mut self.aliases);
                let arguments = [&self.types(written), arguments].concat();
                let found = self.find_type(&[target, &path[1..]].concat(), &arguments);
                self.aliases = aliases;
                return found;
            }
            if let Some(class) = self.find_class(qualifier, name, arguments.len()) {
                let own = Type::Own(class, arguments.into());
                return Some(match self.classes[class].signature.clone() {
                    Some(signature) => signature.substitute(&self.bindings(&own)),
                    None => own,
                });
            }
            let known = |first: &Name| {
                LIBRARY_NAMESPACES.contains(&&*first.text)
                    || self.library.declaration(&first.text).is_some()
            };
            if !qualifier.first().is_none_or(known) {
                return None;
            }
        }
        structural_type(name, arguments).or_else(|| {
            self.library.declaration(name)?;
            Some(Type::Library(name.clone(), arguments.into()))
        })
    }

    /// Of the script's classes that the name could mean, the one declared nearest.
    fn find_class(&self, qualifier: &[Name], name: &str, arity: usize) -> Option<ClassId> {
        let qualifier: Vec<_> = qualifier.iter().map(|name| name.text.clone()).collect();
        let here = &self.classes[self.class()];
        let nearness = |class: &&ClassId| {
            let class = &self.classes[**class];
            let around = here.path.iter().chain([&here.name]);
            let shared = class
                .path
                .iter()
                .zip(around)
                .take_while(|(a, b)| a == b)
                .count();
            (
                class.header.type_parameters.len() == arity,
                shared,
                usize::MAX - class.path.len(),
            )
        };
        let candidates = self.classes_by_name.get(name)?.iter();
        let candidates =
            candidates.filter(|class| self.classes[**class].path.ends_with(&qualifier));
        candidates.max_by_key(nearness).copied()
    }

    pub fn type_names(&self) -> Vec<String> {
        let own = self.classes.iter().skip(1).map(|class| &*class.name);
        let keywords = BUILTIN_TYPES.iter().map(|(keyword, _)| *keyword);
        own.chain(keywords)
            .chain(self.library.type_names())
            .map(String::from)
            .collect()
    }

    pub fn unknown_type(&mut self, path: &[Name]) -> Type {
        let (Some(first), Some(last), Some(_)) = (path.first(), path.last(), self.type_scope.class)
        else {
            return Type::Dynamic;
        };
        let written: Vec<&str> = path.iter().map(|name| &*name.text).collect();
        let message = format!(
            "the type `{}` is not declared here, and bscript does not have it",
            written.join(".")
        );
        self.report_unknown(
            Fault::new(Code::UnknownType, message),
            (last, first.span.to(last.span)),
            Blame::Library,
            |this| this.type_names(),
        );
        Type::Failed
    }

    /// The type as C# writes it.
    pub fn describe(&self, ty: &Type) -> String {
        let parts: Vec<_> = ty
            .parts()
            .into_iter()
            .map(|part| self.describe(part))
            .collect();
        let parts = parts.join(", ");
        let generic = |name: &str| {
            if parts.is_empty() {
                name.to_owned()
            } else {
                format!("{name}<{parts}>")
            }
        };
        match ty {
            Type::Dynamic | Type::Failed => "dynamic".into(),
            Type::Null => "null".into(),
            Type::Void => "void".into(),
            Type::Library(name, _) => {
                let keyword = BUILTIN_TYPES
                    .iter()
                    .find(|(_, builtin)| **builtin == **name);
                generic(keyword.map_or(name, |(keyword, _)| keyword))
            }
            Type::Own(class, _) => generic(&self.classes[*class].name),
            Type::Array(_, rank) => format!("{parts}[{}]", ",".repeat(rank - 1)),
            Type::Nullable(_) => format!("{parts}?"),
            Type::Tuple(_) => format!("({parts})"),
            Type::Record(fields) => {
                let names: Vec<&str> = fields.iter().map(|(name, _)| &**name).collect();
                format!("new {{ {} }}", names.join(", "))
            }
            Type::Function(..) => generic("Func"),
            Type::Parameter(name) => name.to_string(),
        }
    }

    /// The type as intrinsics take it.
    pub fn reify(&mut self, ty: &Type, span: Span) -> Node {
        match ty {
            Type::Library(name, _) => Node::Text(name.clone()),
            Type::Own(class, _) if self.classes[*class].header.kind == ClassKind::Enum => {
                self.class_object(*class, span)
            }
            Type::Own(class, _) => Node::Text(self.classes[*class].name.clone()),
            Type::Array(element, 1) if let Type::Library(name, _) = &**element => {
                Node::text(&format!("{name}[]"))
            }
            Type::Array(..) => Node::text("Array"),
            Type::Nullable(inner) => match self.reify(inner, span) {
                Node::Text(name) => Node::text(&format!("{name}?")),
                other => other,
            },
            Type::Parameter(name) => {
                let key = type_argument_key(name);
                let of_class = self.classes[self.class()]
                    .header
                    .type_parameters
                    .contains(name);
                match (self.local(&key), self.local("this")) {
                    (Some(argument), _) => argument.code,
                    (None, Some(this)) if of_class => intrinsic::get(this.code, &key, span),
                    _ => {
                        self.unsupported(
                            &format!("using `{name}` outside an object of its class"),
                            span,
                        )
                        .code
                    }
                }
            }
            _ => Node::text("Object"),
        }
    }
}

/// The name of the variable or field that holds a type argument as the program runs.
pub fn type_argument_key(parameter: &str) -> Rc<str> {
    format!("<{parameter}>").into()
}

/// The library types that are a shape rather than a class.
fn structural_type(name: &str, arguments: &[Type]) -> Option<Type> {
    let function =
        |parameters: &[Type], result: Type| Type::Function(parameters.into(), result.into());
    Some(match (name, arguments) {
        ("Func", [parameters @ .., result]) => function(parameters, result.clone()),
        ("Action", parameters) => function(parameters, Type::Void),
        ("Predicate", [_]) => function(arguments, Type::boolean()),
        ("Comparison", [item]) => function(&[item.clone(), item.clone()], Type::int()),
        ("Converter", [from, to]) => function(std::slice::from_ref(from), to.clone()),
        ("MatchEvaluator", []) => function(&[Type::named("Match")], Type::string()),
        // An expression tree can only be compiled and called here.
        ("Expression", [function @ Type::Function(..)]) => function.clone(),
        ("Nullable", [inner]) => Type::Nullable(inner.clone().into()),
        ("ValueTuple", [_, _, ..]) => {
            Type::Tuple(arguments.iter().map(|ty| ("".into(), ty.clone())).collect())
        }
        _ => return None,
    })
}
