//! What the front end needs to know about the types that scripts can use.

/// The library's declarations. Types go by their .NET name, with no namespace or type arguments.
pub trait Library {
    /// The type's header in C#: `class List<T> : IList<T>`, `struct DateTime`, `enum DbType`.
    fn declaration(&self, type_name: &str) -> Option<&str>;

    /// The C# declarations of the members called `name` that the type itself has, each ended by
    /// `;`: `int Count;`, `static string Empty;`, `IEnumerable<R> Select<R>(Func<T, R> f);`.
    ///
    /// Constructors go by `new` (`void new(int capacity);`) and the indexer by `Item`
    /// (`T Item(int index);`). `dynamic` stands for any type, and a call that fits no declaration
    /// is left for the library to judge, so declarations may be loose but must not be wrong.
    fn members(&self, type_name: &str, name: &str) -> Option<&str>;

    /// Whether the member is an extension method in .NET or Biml, so that one which a script
    /// declares wins over it.
    fn is_extension(&self, type_name: &str, name: &str) -> bool;

    /// Whether any type that is, or derives from, the one called `base` has a member called `name`.
    fn has_member(&self, base: &str, name: &str) -> bool;

    /// Whether `name` is a function of the native library, such as `read_csv`.
    fn has_function(&self, name: &str) -> bool;

    /// Whether `name` is a variable that native templates have, such as `root`.
    fn is_variable(&self, name: &str) -> bool;

    /// Every type, for suggestions.
    fn type_names(&self) -> Vec<&str>;

    /// The members that a type itself has, for suggestions.
    fn member_names(&self, type_name: &str) -> Vec<&str>;
}
