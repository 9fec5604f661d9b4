//! Static types. They decide conversions, overloads and which names exist; where one cannot be
//! told it is [`Type::Dynamic`], and the library decides as the program runs.

use std::rc::Rc;

use crate::tree::Binary;

/// A script's class, as an index into the lowerer's classes.
pub type ClassId = usize;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Dynamic,
    /// The type of code that has an error, about which nothing more is said.
    Failed,
    /// The type of `null`, and of a `throw`.
    Null,
    Void,
    Library(Rc<str>, Rc<[Type]>),
    Own(ClassId, Rc<[Type]>),
    Array(Rc<Type>, usize),
    Nullable(Rc<Type>),
    /// Each item has an empty name unless the script gave one.
    Tuple(Rc<[(Rc<str>, Type)]>),
    Record(Rc<[(Rc<str>, Type)]>),
    Function(Rc<[Type]>, Rc<Type>),
    Parameter(Rc<str>),
}

/// The type that each type parameter stands for, or `None` while it is being inferred.
pub type Bindings = Vec<(Rc<str>, Option<Type>)>;

/// Each numeric type, and those that it converts to without a cast, nearest first.
#[rustfmt::skip]
const WIDENINGS: &[(&str, &[&str])] = &[
    ("SByte", &["Int16", "Int32", "Int64", "Single", "Double", "Decimal"]),
    ("Byte", &["Int16", "UInt16", "Int32", "UInt32", "Int64", "UInt64", "Single", "Double", "Decimal"]),
    ("Int16", &["Int32", "Int64", "Single", "Double", "Decimal"]),
    ("UInt16", &["Int32", "UInt32", "Int64", "UInt64", "Single", "Double", "Decimal"]),
    ("Char", &["UInt16", "Int32", "UInt32", "Int64", "UInt64", "Single", "Double", "Decimal"]),
    ("Int32", &["Int64", "Single", "Double", "Decimal"]),
    ("UInt32", &["Int64", "UInt64", "Single", "Double", "Decimal"]),
    ("Int64", &["Single", "Double", "Decimal"]),
    ("UInt64", &["Single", "Double", "Decimal"]),
    ("Single", &["Double"]),
    ("Double", &[]),
    ("Decimal", &[]),
];

impl Type {
    pub fn named(name: &str) -> Type {
        Type::Library(name.into(), Rc::new([]))
    }

    pub fn boolean() -> Type {
        Type::named("Boolean")
    }

    pub fn int() -> Type {
        Type::named("Int32")
    }

    pub fn string() -> Type {
        Type::named("String")
    }

    /// The name of a library type, or else nothing.
    pub fn name(&self) -> &str {
        match self {
            Type::Library(name, _) => name,
            _ => "",
        }
    }

    pub fn is(&self, name: &str) -> bool {
        self.name() == name
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self, Type::Dynamic | Type::Failed | Type::Parameter(_))
    }

    /// Whether this is a number or a `char`.
    pub fn is_numeric(&self) -> bool {
        WIDENINGS.iter().any(|(name, _)| self.is(name))
    }

    pub fn is_fractional(&self) -> bool {
        matches!(self.name(), "Single" | "Double" | "Decimal")
    }

    /// A number, `char`, `bool` or `string`.
    pub fn is_primitive(&self) -> bool {
        self.is_numeric() || self.is("Boolean") || self.is("String")
    }

    /// `T` for a `T?`, and any other type itself.
    pub fn underlying(&self) -> &Type {
        match self {
            Type::Nullable(inner) => inner,
            other => other,
        }
    }

    pub fn is_nullable(&self) -> bool {
        matches!(self, Type::Nullable(_))
    }

    /// How far an implicit numeric conversion to `wider` goes, if there is one.
    pub fn widening(&self, wider: &Type) -> Option<usize> {
        let (_, targets) = WIDENINGS.iter().find(|(name, _)| self.is(name))?;
        targets
            .iter()
            .position(|name| wider.is(name))
            .map(|steps| steps + 1)
    }

    /// The type that arithmetic on two numbers is done in.
    pub fn promoted(&self, other: &Type) -> Option<Type> {
        let wide_enough = |ty: &Type| {
            [self, other]
                .iter()
                .all(|t| *t == ty || t.widening(ty).is_some())
        };
        let types = [
            "Int32", "UInt32", "Int64", "UInt64", "Single", "Double", "Decimal",
        ];
        types.into_iter().map(Type::named).find(wide_enough)
    }

    /// The type of `self operator right`, for operators that are not comparisons.
    pub fn combined(&self, operator: Binary, right: &Type) -> Type {
        let (a, b) = (self.underlying(), right.underlying());
        let result = match (a.name(), operator, b.name()) {
            (_, Binary::ShiftLeft | Binary::ShiftRight, _) => a.promoted(a),
            _ if a.is_numeric() && b.is_numeric() => a.promoted(b),
            (_, Binary::And | Binary::Or | Binary::Xor, _) if a == b => Some(a.clone()),
            ("DateTime" | "DateTimeOffset" | "TimeSpan", _, "TimeSpan") => Some(a.clone()),
            ("DateTime", Binary::Subtract, "DateTime") => Some(Type::named("TimeSpan")),
            _ => None,
        };
        match result {
            Some(ty) if self.is_nullable() || right.is_nullable() => Type::Nullable(ty.into()),
            Some(ty) => ty,
            None => Type::Dynamic,
        }
    }

    /// The types that this one is made of.
    pub fn parts(&self) -> Vec<&Type> {
        match self {
            Type::Library(_, arguments) | Type::Own(_, arguments) => arguments.iter().collect(),
            Type::Array(inner, _) | Type::Nullable(inner) => vec![inner],
            Type::Tuple(items) | Type::Record(items) => items.iter().map(|(_, ty)| ty).collect(),
            Type::Function(parameters, result) => parameters.iter().chain([&**result]).collect(),
            _ => Vec::new(),
        }
    }

    pub fn mentions(&self, parameter: &str) -> bool {
        matches!(self, Type::Parameter(name) if **name == *parameter)
            || self.parts().iter().any(|part| part.mentions(parameter))
    }

    /// The type, unless it is huge: inference can double a type's size at each step.
    pub fn bounded(self) -> Type {
        if self.is_within(&mut 500) {
            self
        } else {
            Type::Dynamic
        }
    }

    fn is_within(&self, budget: &mut usize) -> bool {
        let Some(rest) = budget.checked_sub(1) else {
            return false;
        };
        *budget = rest;
        self.parts().iter().all(|part| part.is_within(budget))
    }

    /// This type with its parameters replaced. One that is not inferred yet becomes dynamic.
    pub fn substitute(&self, bindings: &Bindings) -> Type {
        let one = |ty: &Type| ty.substitute(bindings);
        let all = |types: &[Type]| types.iter().map(one).collect();
        let named =
            |items: &[(Rc<str>, Type)]| items.iter().map(|(n, ty)| (n.clone(), one(ty))).collect();
        match self {
            Type::Parameter(name) => match bindings.iter().rfind(|(bound, _)| bound == name) {
                Some((_, ty)) => ty.clone().unwrap_or(Type::Dynamic),
                None => self.clone(),
            },
            Type::Library(name, arguments) => Type::Library(name.clone(), all(arguments)),
            Type::Own(class, arguments) => Type::Own(*class, all(arguments)),
            Type::Array(element, rank) => Type::Array(one(element).into(), *rank),
            Type::Nullable(inner) => match one(inner) {
                Type::Dynamic => Type::Dynamic,
                inner => Type::Nullable(inner.into()),
            },
            Type::Tuple(items) => Type::Tuple(named(items)),
            Type::Record(items) => Type::Record(named(items)),
            Type::Function(parameters, result) => {
                Type::Function(all(parameters), one(result).into())
            }
            Type::Dynamic | Type::Failed | Type::Null | Type::Void => self.clone(),
        }
    }

    /// Whether both are the same class or kind of type, whatever their parts.
    pub fn same_shape(&self, other: &Type) -> bool {
        match (self, other) {
            (Type::Library(a, _), Type::Library(b, _)) => a == b,
            (Type::Own(a, _), Type::Own(b, _)) => a == b,
            (Type::Array(_, a), Type::Array(_, b)) => a == b,
            (Type::Parameter(a), Type::Parameter(b)) => a == b,
            (Type::Function(a, _), Type::Function(b, _)) => a.len() == b.len(),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}
