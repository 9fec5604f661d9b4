//! Classes and their members, whether the script or the library declares them.

use std::collections::HashMap;
use std::rc::Rc;

use bscript_source::Span;

use super::types::{Bindings, ClassId, Type};
use crate::tree::{self, ClassKind, Expr, Passing};

/// The class that a template's `<#+ #>` nuggets and properties belong to. All of it is static.
pub const TEMPLATE: ClassId = 0;

/// A field, and its initial value.
pub type Field<'a> = (Rc<Symbol>, Option<&'a Expr>);

/// What a type's first line says.
#[derive(Clone, Debug)]
pub struct Header {
    pub kind: ClassKind,
    pub type_parameters: Vec<Rc<str>>,
    pub bases: Vec<Type>,
}

/// A type that the script declares.
pub struct Class<'a> {
    pub name: Rc<str>,
    /// The namespaces and classes around it.
    pub path: Vec<Rc<str>>,
    pub outer: Option<ClassId>,
    pub span: Span,
    pub header: Rc<Header>,
    /// Several if it is partial.
    pub declarations: Vec<&'a tree::Member>,
    /// Its fields in the order written.
    pub fields: Vec<Field<'a>>,
    pub static_constructor: Option<&'a tree::Function>,
    pub members: HashMap<Rc<str>, Vec<Rc<Symbol>>>,
    /// Its members in the order written.
    pub ordered: Vec<Rc<Symbol>>,
    /// For a delegate, its function type.
    pub signature: Option<Type>,
    /// The function that sets up its static fields on first use, and gives the kept object.
    pub starter: Option<Rc<str>>,
    /// Whether the running program needs it as a value.
    pub is_used: bool,
}

impl Class<'_> {
    pub fn new(name: &tree::Name, kind: ClassKind, type_parameters: &[tree::Name]) -> Self {
        let header = Header {
            kind,
            type_parameters: type_parameters
                .iter()
                .map(|name| name.text.clone())
                .collect(),
            bases: Vec::new(),
        };
        Class {
            name: name.text.clone(),
            path: Vec::new(),
            outer: None,
            span: name.span,
            header: header.into(),
            declarations: Vec::new(),
            fields: Vec::new(),
            static_constructor: None,
            members: HashMap::new(),
            ordered: Vec::new(),
            signature: None,
            starter: None,
            is_used: false,
        }
    }
}

/// A field, property, method, constructor or local function.
#[derive(Debug)]
pub struct Symbol {
    pub name: Rc<str>,
    pub is_static: bool,
    pub is_virtual: bool,
    /// One of the library's extension methods, which a script's own may replace.
    pub is_extension: bool,
    /// Its type, or what it returns.
    pub ty: Type,
    pub type_parameters: Vec<Rc<str>>,
    /// `None` for a field or property.
    pub parameters: Option<Vec<Parameter>>,
    pub storage: Storage,
    pub owner: ClassId,
}

impl Symbol {
    /// A field or property of objects.
    pub fn field(name: &Rc<str>, ty: Type, storage: Storage, owner: ClassId) -> Symbol {
        Symbol {
            name: name.clone(),
            is_static: false,
            is_virtual: false,
            is_extension: false,
            ty,
            type_parameters: Vec::new(),
            parameters: None,
            storage,
            owner,
        }
    }

    pub fn parameters(&self) -> &[Parameter] {
        self.parameters.as_deref().unwrap_or_default()
    }
}

/// Where a member is, as the program runs.
#[derive(Clone, Debug, PartialEq)]
pub enum Storage {
    /// Behind an intrinsic, by its name.
    Library,
    /// In this field of its object, or if static of the shared or the kept object.
    Field(Rc<str>),
    /// In this Rhai function, which takes the shared object, then any receiver, the arguments
    /// and the type arguments. For a property it is the getter.
    Function(Rc<str>),
    /// In this variable, as a closure that takes the arguments and the type arguments.
    Closure(Rc<str>),
}

#[derive(Debug)]
pub struct Parameter {
    pub name: Rc<str>,
    pub passing: Passing,
    pub ty: Type,
    pub default: Option<Expr>,
}

/// A member, as a member of a type whose arguments are known.
#[derive(Clone, Debug)]
pub struct Found {
    pub symbol: Rc<Symbol>,
    pub bindings: Bindings,
}

impl From<Rc<Symbol>> for Found {
    fn from(symbol: Rc<Symbol>) -> Found {
        let bindings = Vec::new();
        Found { symbol, bindings }
    }
}

/// The name of every constructor.
pub const CONSTRUCTOR: &str = "new";
/// The name of every indexer.
pub const INDEXER: &str = "Item";
