//! Whatever the input, the front end ends with code or with an error at a place.

use bscript_source::{Code, Diagnostic, Sources, Span};
use bscript_syntax::SegmentKind;

use crate::{Library, Part};

/// Has every type, and no members.
struct Bare;

impl Library for Bare {
    fn declaration(&self, _: &str) -> Option<&str> {
        Some("class Any<T>")
    }

    fn members(&self, _: &str, _: &str) -> Option<&str> {
        None
    }

    fn is_extension(&self, _: &str, _: &str) -> bool {
        false
    }

    fn has_member(&self, _: &str, _: &str) -> bool {
        true
    }

    fn has_function(&self, _: &str) -> bool {
        false
    }

    fn is_variable(&self, _: &str) -> bool {
        false
    }

    fn type_names(&self) -> Vec<&str> {
        Vec::new()
    }

    fn member_names(&self, _: &str) -> Vec<&str> {
        Vec::new()
    }
}

const STATEMENTS: &str = r#"
    var a = new List < int > { 1 , 2 } ; int [ , ] g = { { 1 } } ; ( int , string ) t = ( 1 , $"{a,2:N}" ) ;
    foreach ( var x in from y in a let z = y orderby z select z ) { switch ( x ) { case 1 : goto default ; default : continue ; } }
    try { F ( out var b , 2 ) ; } catch ( E e ) when ( e is C c ) { throw ; } finally { a ?. Add ( ( int ) - 1 ) ; }
    int L ( int n = 1 ) => n > 0 ? L ( n - 1 ) : new C < S > ( ) [ 0 ] ++ ; using ( a ) ; l : ;
"#;

const MEMBERS: &str = "
    void F ( out int b , params long [ ] r ) { b = ( int ) K . B ; } enum K { A , B = A | 2 } struct S { public K k ; }
    class C < T > : D { T v ; public C ( ) : base ( 1 ) { } public int this [ int i ] { get => 1 ; set { } }
    IEnumerable < T > Y ( ) { yield return v ; } }
    class D { static int s = new D ( 2 ) . P ; public D ( int x ) { } public virtual int P { get ; set ; } public static D operator + ( D a , D b ) => a ; }
";

fn errors(statements: &str, members: &str) -> Vec<Diagnostic> {
    let file = Sources::default().add("t", format!("{statements}{members}"));
    let part = |kind, range| {
        let span = Span::new(file.id(), range);
        Part {
            kind,
            span,
            text: file.slice(span),
        }
    };
    let parts = [
        part(&SegmentKind::Statement, 0..statements.len()),
        part(&SegmentKind::Members, statements.len()..file.text().len()),
    ];
    match crate::parse(&parts) {
        Ok(parsed) => parsed.lower(&Bare).err().unwrap_or_default(),
        Err(error) => vec![*error],
    }
}

#[test]
fn damaged_code_gives_errors_that_have_places() {
    assert_eq!(errors(STATEMENTS, MEMBERS), []);
    let mut random = fastrand::Rng::with_seed(5);
    let words: Vec<_> = STATEMENTS.split(' ').chain(MEMBERS.split(' ')).collect();
    let mut lowered = 0;
    for round in 0..1_500 {
        let mut texts = [STATEMENTS, MEMBERS].map(|text| text.split(' ').collect::<Vec<_>>());
        let text = &mut texts[round % 2];
        let (at, word) = (
            random.usize(..text.len()),
            words[random.usize(..words.len())],
        );
        match random.u8(..8) {
            0 => text.truncate(at),
            1 => text.insert(at, word),
            2 => text[at] = "",
            _ => text[at] = word,
        }
        let errors = errors(&texts[0].join(" "), &texts[1].join(" "));
        assert!(errors.iter().all(|error| error.span.is_some()));
        lowered += usize::from(errors.iter().all(|error| error.code != Code::ScriptSyntax));
    }
    assert!(lowered > 100, "only {lowered} reached lowering");
}

#[test]
fn code_that_nests_without_end_is_refused() {
    let repeated =
        |start: &str, part: &str, end: &str| format!("{start}{}{end}", part.repeat(20_000));
    let statements = [
        repeated("x = ", "(", "1"),
        repeated("x = 1", " + 1", ";"),
        repeated("x = ", "!", "x;"),
        repeated("x", ".y()", ";"),
        repeated("x = 1", " + new[] { 1 }", ";"),
        repeated("x = 1", " * new[] { 1 }", ";"),
        repeated("x = ", "y => ", "1;"),
        repeated("x = ", "$\"{", "1"),
        repeated("", "if (x) ; else ", ";"),
        repeated("", "using var y = x;", ""),
        repeated("x = from y in x orderby y", ", y", " select y;"),
    ];
    for statement in statements {
        let errors = errors(&format!("dynamic x = 1; {statement}"), "");
        assert!(
            errors.iter().any(|error| error.code == Code::Limit),
            "{}",
            &statement[..30]
        );
    }
    let endless = errors("var s = new S();", "struct S { S a; S b; }");
    assert_eq!(endless[0].code, Code::Limit);
}
