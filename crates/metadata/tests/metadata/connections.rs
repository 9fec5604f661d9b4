use bscript_metadata::Target;
use bscript_source::Code;

use crate::connection;

#[test]
fn strings_name_their_database_and_password() {
    for (string, shown, password) in [
        (
            "Data Source=.;Initial Catalog=DW;Provider=SQLNCLI11.1;Integrated Security=SSPI;",
            "SQL Server ./DW",
            None,
        ),
        (
            " server = a,1 ; DATABASE = b ; Password = \"x;\"\"y\" ",
            "SQL Server a,1/b",
            Some("x;\"y"),
        ),
        (
            "Server=a;Server=b;Pwd='it''s'",
            "SQL Server b",
            Some("it's"),
        ),
        ("Server=a;Password={grüße}", "SQL Server a", Some("{grüße}")),
        (
            "Driver={ODBC Driver 18 for SQL Server};Server=a;Server=b;PWD={x;}}y}",
            "SQL Server a",
            Some("x;}y"),
        ),
        (
            "Host=h;Port=1;Database=d;Username=u;Password=p",
            "PostgreSQL h:1/d",
            Some("p"),
        ),
        (
            "Driver={PostgreSQL Unicode};Server=h;Database=d",
            "PostgreSQL h/d",
            None,
        ),
        (
            "host=h dbname=d password='a b'",
            "PostgreSQL h/d",
            Some("a b"),
        ),
        (
            "postgresql://u:p%40:s@[::1]:5/d%20b?sslmode=require",
            "PostgreSQL ::1:5/d b",
            Some("p@:s"),
        ),
        ("sqlite:..\\meta;1.db", "SQLite ../meta;1.db", None),
        ("Data Source=meta.db;Version=3", "SQLite meta.db", None),
        (
            "Provider=Microsoft.ACE.OLEDB.12.0;Data Source=C:\\a.xlsx;Extended Properties=\"Excel 12.0;HDR=YES\"",
            "Excel C:/a.xlsx",
            None,
        ),
        (
            "Provider=OraOLEDB.Oracle;Data Source=scott/tiger@ora",
            "OraOLEDB.Oracle ora",
            None,
        ),
        ("mysql://u:secret@h/d?password=secret", "mysql h/d", None),
    ] {
        let target = connection(string).target().unwrap();
        assert_eq!(
            (target.to_string().as_str(), target.get(Target::PASSWORD)),
            (shown, password),
            "{string}"
        );
    }
}

#[test]
fn an_unreadable_string_is_not_quoted() {
    for string in [
        "",
        "Server=a;PWD=top;secret",
        "PWD='secret",
        "PWD='a'secret",
        "postgres://u:secret?@h",
    ] {
        let fault = connection(string).target().unwrap_err();
        assert_eq!(fault.code, Code::ConnectionString);
        assert!(
            !format!("{fault:?} {}", connection(string)).contains("secret"),
            "{string}"
        );
    }
}

#[test]
fn any_password_survives_its_quoting_and_no_text_panics() {
    let mut random = fastrand::Rng::with_seed(4);
    let pieces = [
        "a",
        "é",
        ";",
        "=",
        "'",
        "\"",
        "{",
        "}",
        " ",
        "%",
        ":",
        "@",
        "/",
        "?",
        "postgres://",
        "Driver=",
        "host=",
    ];
    for _ in 0..5000 {
        let text: String = (0..random.usize(1..9))
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        assert!(!connection(&text).to_string().is_empty());
        for string in [
            format!("Server=a;Password=\"{}\";UID=u", text.replace('"', "\"\"")),
            format!("Driver=x;PWD={{{}}};UID=u", text.replace('}', "}}")),
        ] {
            assert_eq!(
                connection(&string).target().unwrap().get(Target::PASSWORD),
                Some(text.as_str()),
                "{string}"
            );
        }
    }
}
