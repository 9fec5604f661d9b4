//! Library functions as rows in tables.

use std::ops::RangeInclusive;
use std::sync::Arc;

use bscript_source::{Code, Fault};
use rustc_hash::FxHashMap;

use crate::{Call, Result, Value};

/// A library function or method. `f(a, b)` and `a.f(b)` are the same call.
#[derive(Debug)]
pub struct Function {
    /// Its Rhai name, then any others, such as its C# name. Names that start with `__` are for
    /// generated code, and are never suggested or listed.
    pub names: &'static [&'static str],
    /// Its parameters, the receiver of a method first: `"path, sheet?, ...rest"`.
    pub parameters: &'static str,
    /// A line of help.
    pub help: &'static str,
    run: fn(&mut Call, &[Value]) -> Result,
    arity: RangeInclusive<usize>,
    is_operator: bool,
}

impl Function {
    /// A row. `run` may index the arguments that `parameters` requires: their number is checked.
    pub const fn new(
        names: &'static [&'static str],
        parameters: &'static str,
        help: &'static str,
        run: fn(&mut Call, &[Value]) -> Result,
    ) -> Function {
        let bytes = parameters.as_bytes();
        let (mut all, mut optional, mut is_open) = (!bytes.is_empty() as usize, 0, false);
        let mut at = 0;
        while at < bytes.len() {
            match bytes[at] {
                b',' => all += 1,
                b'?' => optional += 1,
                b'.' => is_open = true,
                _ => {}
            }
            at += 1;
        }
        let arity = all - optional - is_open as usize..=if is_open { usize::MAX } else { all };
        Function {
            names,
            parameters,
            help,
            run,
            arity,
            is_operator: false,
        }
    }

    /// Says that on integers and booleans it does nothing but give its result.
    pub const fn operator(mut self) -> Function {
        self.is_operator = true;
        self
    }

    /// Whether it takes this many arguments.
    #[inline]
    pub fn takes(&self, count: usize) -> bool {
        self.arity.contains(&count)
    }

    /// Calls it.
    #[inline]
    pub fn call(&self, call: &mut Call, arguments: &[Value]) -> Result {
        if !self.takes(arguments.len()) {
            return Err(self.wrong_count(arguments.len()).into());
        }
        (self.run)(call, arguments)
    }

    /// The function in `table` that has this name.
    pub fn position(table: &[Function], name: &str) -> Option<usize> {
        table
            .iter()
            .position(|function| function.names.contains(&name))
    }

    pub(crate) fn wrong_count(&self, given: usize) -> Fault {
        let (name, parameters) = (self.names[0], self.parameters);
        let noun = if given == 1 { "argument" } else { "arguments" };
        Fault::new(
            Code::UnknownFunction,
            format!("`{name}({parameters})` cannot take {given} {noun}"),
        )
    }
}

/// A function that the embedding program adds.
pub type HostFunction = dyn Fn(&mut Call, &[Value]) -> Result + Send + Sync;

/// Every function that scripts can call by name.
#[derive(Clone)]
pub struct Library {
    built_in: FxHashMap<&'static str, &'static Function>,
    added: FxHashMap<String, Arc<HostFunction>>,
}

/// What a name in a [`Library`] stands for.
#[derive(Clone)]
pub(crate) enum Callee {
    BuiltIn(&'static Function),
    Added(Arc<HostFunction>),
}

impl Callee {
    #[inline]
    pub fn call(&self, call: &mut Call, arguments: &[Value]) -> Result {
        match self {
            Callee::BuiltIn(function) => function.call(call, arguments),
            Callee::Added(function) => function(call, arguments),
        }
    }

    #[inline]
    pub fn is_operator(&self) -> bool {
        matches!(self, Callee::BuiltIn(function) if function.is_operator)
    }

    pub fn takes(&self, count: usize) -> bool {
        match self {
            Callee::BuiltIn(function) => function.takes(count),
            Callee::Added(_) => true,
        }
    }
}

impl Default for Library {
    fn default() -> Library {
        let mut library = Library {
            built_in: FxHashMap::default(),
            added: FxHashMap::default(),
        };
        crate::library::TABLES
            .iter()
            .for_each(|(_, table)| library.extend(table));
        library
    }
}

impl Library {
    /// The runtime's own tables, each with its heading in the manual.
    pub fn sections() -> &'static [(&'static str, &'static [Function])] {
        crate::library::TABLES
    }

    /// Adds a table.
    pub fn extend(&mut self, table: &'static [Function]) {
        for function in table {
            self.built_in
                .extend(function.names.iter().map(|name| (*name, function)));
        }
    }

    /// Adds a function of the embedding program. It wins over a built-in one.
    pub fn add(&mut self, name: &str, function: Arc<HostFunction>) {
        self.added.insert(name.to_owned(), function);
    }

    /// The built-in function with this name.
    pub fn function(&self, name: &str) -> Option<&'static Function> {
        self.built_in.get(name).copied()
    }

    /// Whether any function has this name.
    pub fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    /// The names that users may write, sorted.
    pub fn names(&self) -> Vec<&str> {
        let all = self
            .built_in
            .keys()
            .copied()
            .chain(self.added.keys().map(String::as_str));
        let mut names: Vec<_> = all.filter(|name| !name.starts_with("__")).collect();
        names.sort_unstable();
        names
    }

    pub(crate) fn find(&self, name: &str) -> Option<Callee> {
        self.added
            .get(name)
            .cloned()
            .map(Callee::Added)
            .or_else(|| self.function(name).map(Callee::BuiltIn))
    }
}
