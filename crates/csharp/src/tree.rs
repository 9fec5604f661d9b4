//! The syntax tree of a .NET program. It holds what the code means and not how C# spells it:
//! there are no keywords, no parentheses and no query clauses.

use std::rc::Rc;

use bscript_source::Span;

#[derive(Clone, Debug)]
pub struct Name {
    pub text: Rc<str>,
    pub span: Span,
}

impl Name {
    pub fn new(text: &str, span: Span) -> Name {
        let text = text.into();
        Name { text, span }
    }
}

/// A type as written.
#[derive(Clone, Debug)]
pub enum TypeName {
    /// A dotted name and its type arguments.
    Path(Vec<Name>, Vec<TypeName>),
    /// A type that has a keyword, by its .NET name.
    Builtin(&'static str),
    /// The element type and the number of dimensions.
    Array(Box<TypeName>, usize),
    Nullable(Box<TypeName>),
    Tuple(Vec<(TypeName, Option<Name>)>),
    Dynamic,
    /// Not written: the type of the initial value.
    Inferred,
    Void,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Null,
    Boolean(bool),
    Character(char),
    Text(Rc<str>),
    /// Decimal digits, and the .NET name of the type.
    Number(Rc<str>, &'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Plus,
    Negate,
    Not,
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    AndAlso,
    OrElse,
    Coalesce,
}

impl Binary {
    /// The .NET name of the method that overloads the operator.
    pub fn method(self) -> &'static str {
        match self {
            Binary::Add => "op_Addition",
            Binary::Subtract => "op_Subtraction",
            Binary::Multiply => "op_Multiply",
            Binary::Divide => "op_Division",
            Binary::Remainder => "op_Modulus",
            Binary::And | Binary::AndAlso => "op_BitwiseAnd",
            Binary::Or | Binary::OrElse => "op_BitwiseOr",
            Binary::Xor => "op_ExclusiveOr",
            Binary::ShiftLeft => "op_LeftShift",
            Binary::ShiftRight => "op_RightShift",
            Binary::Equal => "op_Equality",
            Binary::NotEqual => "op_Inequality",
            Binary::Less => "op_LessThan",
            Binary::LessOrEqual => "op_LessThanOrEqual",
            Binary::Greater => "op_GreaterThan",
            Binary::GreaterOrEqual => "op_GreaterThanOrEqual",
            Binary::Coalesce => "op_Coalesce",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: Box<ExprKind>,
    pub span: Span,
}

impl Expr {
    pub fn new(kind: ExprKind, span: Span) -> Expr {
        let kind = Box::new(kind);
        Expr { kind, span }
    }

    pub fn name(name: Name) -> Expr {
        let span = name.span;
        Expr::new(ExprKind::Name(name, Vec::new()), span)
    }
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Literal(Literal),
    Interpolation(Vec<Hole>),
    /// A variable, member, type or namespace, and its type arguments.
    Name(Name, Vec<TypeName>),
    Type(TypeName),
    This,
    Base,
    Member(Expr, Name, Vec<TypeName>),
    Call(Expr, Vec<Argument>),
    Index(Expr, Vec<Argument>),
    /// Null if the first is; otherwise the second, in which [`Present`](Self::Present) is the first.
    IfPresent(Expr, Expr),
    Present,
    Unary(Unary, Expr),
    /// Adds `by` to a variable, and gives its old value or its new one.
    Step {
        target: Expr,
        by: i64,
        gives_old: bool,
    },
    Binary(Binary, Expr, Expr),
    Assign(Option<Binary>, Expr, Expr),
    Conditional(Expr, Expr, Expr),
    /// The value of the first arm that matches.
    Match(Expr, Vec<(Case, Expr)>),
    Cast(TypeName, Expr),
    /// A cast that gives null when it cannot be done.
    TryCast(TypeName, Expr),
    Test(Expr, Pattern),
    TypeOf(TypeName),
    Default(TypeName),
    /// Turns the checking of overflow on or off.
    Checked(bool, Expr),
    New(TypeName, Vec<Argument>, Vec<Item>),
    NewArray {
        element: TypeName,
        rank: usize,
        lengths: Vec<Expr>,
        items: Option<Vec<Item>>,
    },
    /// An object of an anonymous type.
    Record(Vec<Item>),
    /// Items for an array or object that the context names.
    Items(Vec<Item>),
    Tuple(Vec<Argument>),
    /// A new variable, which an `out` argument or a deconstruction fills.
    Declare(TypeName, Name),
    /// With no parameter list, it takes whatever it is given.
    Lambda(Option<Vec<Parameter>>, Body),
    Throw(Expr),
}

/// A part of an interpolated string.
#[derive(Clone, Debug)]
pub struct Hole {
    pub value: Expr,
    pub width: Option<Expr>,
    pub format: Option<Rc<str>>,
}

/// One entry of an initialiser.
#[derive(Clone, Debug)]
pub enum Item {
    Value(Expr),
    Member(Name, Expr),
    Index(Vec<Argument>, Expr),
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub name: Option<Name>,
    pub passing: Passing,
    pub value: Expr,
}

impl From<Expr> for Argument {
    fn from(value: Expr) -> Argument {
        Argument {
            name: None,
            passing: Passing::Value,
            value,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    Value,
    Reference,
    Out,
    /// Any number of arguments, gathered into an array.
    Rest,
    /// The receiver of an extension method.
    Receiver,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub passing: Passing,
    pub ty: TypeName,
    pub name: Name,
    pub default: Option<Expr>,
}

impl From<Name> for Parameter {
    fn from(name: Name) -> Parameter {
        Parameter {
            passing: Passing::Value,
            ty: TypeName::Inferred,
            name,
            default: None,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Pattern {
    Anything,
    /// A type, and a variable for the value.
    Type(TypeName, Option<Name>),
    /// A comparison with a constant. Under `Equal`, a bare name may turn out to be a type.
    Compare(Binary, Expr),
    Not(Box<Pattern>),
    Both(Box<Pattern>, Box<Pattern>),
    Either(Box<Pattern>, Box<Pattern>),
}

#[derive(Clone, Debug)]
pub struct Case {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
}

#[derive(Clone, Debug)]
pub enum Body {
    Block(Vec<Statement>),
    Value(Expr),
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: Box<StatementKind>,
    pub span: Span,
}

impl Statement {
    pub fn new(kind: StatementKind, span: Span) -> Statement {
        let kind = Box::new(kind);
        Statement { kind, span }
    }
}

#[derive(Clone, Debug)]
pub enum StatementKind {
    /// The template's text segment with this number.
    Text(usize),
    /// The template's expression nugget with this segment number.
    Print(usize, Expr),
    Evaluate(Expr),
    Variables(Variables),
    Function(Function),
    Block(Vec<Statement>),
    Checked(bool, Vec<Statement>),
    If(Expr, Statement, Option<Statement>),
    Loop(Loop),
    /// Assigns each item to a [`Declare`](ExprKind::Declare), or to a tuple of them.
    ForEach(Expr, Expr, Statement),
    Switch(Expr, Vec<Section>),
    Try(Vec<Statement>, Vec<Catch>, Option<Vec<Statement>>),
    /// Disposes of the variables after the body, or with none at the end of the block.
    Using(Variables, Option<Statement>),
    Label(Name),
    Jump(Jump),
    Return(Option<Expr>),
    Yield(Expr),
    /// With no value, throws the exception being handled again.
    Throw(Option<Expr>),
}

#[derive(Clone, Debug)]
pub struct Variables {
    pub ty: TypeName,
    pub variables: Vec<(Name, Option<Expr>)>,
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub start: Vec<Statement>,
    pub condition: Option<Expr>,
    /// The body runs once before the condition is tested.
    pub body_first: bool,
    pub step: Vec<Statement>,
    pub body: Statement,
}

#[derive(Clone, Debug)]
pub enum Jump {
    Break,
    Continue,
    Label(Name),
    /// To the section of a switch for this value, or to its default.
    Case(Option<Expr>),
}

#[derive(Clone, Debug)]
pub struct Section {
    /// `None` is the default.
    pub cases: Vec<Option<Case>>,
    pub body: Vec<Statement>,
}

#[derive(Clone, Debug)]
pub struct Catch {
    pub ty: Option<TypeName>,
    pub name: Option<Name>,
    pub filter: Option<Expr>,
    pub body: Vec<Statement>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub returns: TypeName,
    pub name: Name,
    pub type_parameters: Vec<Name>,
    pub parameters: Vec<Parameter>,
    pub body: Option<Body>,
}

/// The modifiers that change what a program does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    pub is_static: bool,
    pub is_public: bool,
    pub is_constant: bool,
    /// Virtual, abstract or an override.
    pub is_virtual: bool,
    /// An enum whose values combine.
    pub is_flags: bool,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub modifiers: Modifiers,
    pub kind: MemberKind,
}

#[derive(Clone, Debug)]
pub enum MemberKind {
    Fields(Variables),
    Property(Property),
    /// Operators go by their .NET names, such as `op_Addition`.
    Method(Function),
    /// With the call of another constructor, whose callee is `This` or `Base`.
    Constructor(Function, Option<Expr>),
    Class(Class),
    Enum(Name, Vec<(Name, Option<Expr>)>),
    Delegate(Function),
    Namespace(Vec<Name>, Vec<Member>),
    Import(Import),
}

/// A property, or with parameters the indexer, which is called `Item`.
#[derive(Clone, Debug)]
pub struct Property {
    pub ty: TypeName,
    pub name: Name,
    pub parameters: Vec<Parameter>,
    /// With neither, the property is a field.
    pub getter: Option<Body>,
    pub setter: Option<Body>,
    pub initial: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Class {
    pub kind: ClassKind,
    pub name: Name,
    pub type_parameters: Vec<Name>,
    pub bases: Vec<TypeName>,
    pub members: Vec<Member>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClassKind {
    Class,
    Struct,
    Interface,
    Enum,
    Delegate,
}

#[derive(Clone, Debug)]
pub enum Import {
    /// Every supported type is always visible, so the namespace is not kept.
    Namespace,
    Alias(Name, TypeName),
    /// The static members of a type.
    Members(TypeName),
}

/// A template, with its code files.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub body: Vec<Statement>,
    pub members: Vec<Member>,
    pub properties: Vec<(Name, TypeName)>,
}
