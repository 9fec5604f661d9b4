//! Connection string builders.

use bscript_metadata::connection_pairs;

use super::COMMON;
use crate::prelude::*;
use crate::system::change_type;
use crate::values::show;

/// A keyword that a builder knows: its spellings, of which it writes the first, and its default.
/// The property has the name of the first without spaces. In the order in which they are written.
type Keyword = (&'static [&'static str], &'static str);

const SQL_SERVER: &[Keyword] = &[
    (
        &[
            "Data Source",
            "server",
            "address",
            "addr",
            "network address",
        ],
        "",
    ),
    (&["Failover Partner"], ""),
    (
        &[
            "AttachDbFilename",
            "extended properties",
            "initial file name",
        ],
        "",
    ),
    (&["Initial Catalog", "database"], ""),
    (&["Integrated Security", "trusted_connection"], "False"),
    (&["Persist Security Info", "persistsecurityinfo"], "False"),
    (&["User ID", "uid", "user"], ""),
    (&["Password", "pwd"], ""),
    (&["Enlist"], "True"),
    (&["Pooling"], "True"),
    (&["Min Pool Size"], "0"),
    (&["Max Pool Size"], "100"),
    (&["MultipleActiveResultSets"], "False"),
    (&["Connect Timeout", "connection timeout", "timeout"], "15"),
    (&["Encrypt"], "False"),
    (&["TrustServerCertificate"], "False"),
    (&["Load Balance Timeout", "connection lifetime"], "0"),
    (&["Network Library", "net", "network"], ""),
    (&["Packet Size"], "8000"),
    (&["Authentication"], ""),
    (&["Application Name", "app"], ".Net SqlClient Data Provider"),
    (&["Current Language", "language"], ""),
    (&["Workstation ID", "wsid"], ""),
    (&["ApplicationIntent"], "ReadWrite"),
    (&["MultiSubnetFailover"], "False"),
    (&["ConnectRetryCount"], "1"),
    (&["ConnectRetryInterval"], "10"),
];
const OLE_DB: &[Keyword] = &[
    (&["File Name"], ""),
    (&["Provider"], ""),
    (&["Data Source"], ""),
    (&["Persist Security Info"], "False"),
];
const ODBC: &[Keyword] = &[(&["Dsn"], ""), (&["Driver"], "")];

struct Builder {
    class: &'static str,
    settings: RefCell<Vec<(String, String)>>,
}

impl Object for Builder {
    fn type_name(&self) -> &str {
        self.class
    }

    fn plain(&self) -> Option<Value> {
        let mut settings = self.settings.borrow().clone();
        settings.sort_by_key(|(keyword, _)| {
            self.known(keyword)
                .map_or(usize::MAX, |(position, _)| position)
        });
        Some(written(&settings, self.is_odbc()).into())
    }
}

fn written(settings: &[(String, String)], is_odbc: bool) -> String {
    let quoted = |keyword: &str, value: &str| match is_odbc {
        true if value.contains(';')
            || value.starts_with('{')
            || keyword.eq_ignore_ascii_case("Driver") =>
        {
            format!("{{{}}}", value.replace('}', "}}"))
        }
        false if value.contains('"') && !value.contains('\'') => format!("'{value}'"),
        false
            if value
                .contains(|c: char| "\"'=;".contains(c) || c.is_whitespace() || c.is_control()) =>
        {
            format!("\"{}\"", value.replace('"', "\"\""))
        }
        _ => value.to_owned(),
    };
    settings
        .iter()
        .map(|(keyword, value)| format!("{keyword}={}", quoted(keyword, value)))
        .collect::<Vec<_>>()
        .join(";")
}

/// A connection string with `keyword` in place of its synonyms, which are in lower case without spaces.
pub fn with_setting(string: &str, synonyms: &[&str], keyword: &str, value: &str) -> Result<String> {
    let is_odbc = string.contains('{');
    let mut settings = connection_pairs(string, is_odbc)?;
    settings.retain(|(keyword, _)| {
        !synonyms.contains(&keyword.replace(' ', "").to_lowercase().as_str())
    });
    settings.push((keyword.into(), value.into()));
    Ok(written(&settings, is_odbc))
}

impl Builder {
    fn is_odbc(&self) -> bool {
        self.class.starts_with("Odbc")
    }

    fn is_sql_client(&self) -> bool {
        self.class.starts_with("Sql")
    }

    fn keywords(&self) -> &'static [Keyword] {
        let tables = [("Sql", SQL_SERVER), ("OleDb", OLE_DB), ("Odbc", ODBC)];
        tables
            .into_iter()
            .find(|(prefix, _)| self.class.starts_with(prefix))
            .map_or(&[], |(_, table)| table)
    }

    fn known(&self, keyword: &str) -> Option<(usize, &'static Keyword)> {
        self.keywords()
            .iter()
            .enumerate()
            .find(|(_, (spellings, _))| {
                spellings
                    .iter()
                    .any(|spelling| spelling.eq_ignore_ascii_case(keyword))
            })
    }

    fn position(&self, keyword: &str) -> Option<usize> {
        let keyword = self
            .known(keyword)
            .map_or(keyword, |(_, (spellings, _))| spellings[0]);
        self.settings
            .borrow()
            .iter()
            .position(|(own, _)| own.eq_ignore_ascii_case(keyword))
    }

    fn get(&self, call: &mut Call, keyword: &str) -> Result<Option<Value>> {
        let default = self.known(keyword).map(|(_, (_, default))| *default);
        let given = self
            .position(keyword)
            .map(|position| self.settings.borrow()[position].1.clone());
        given
            .as_deref()
            .or(default)
            .map(|text| typed(call, text, default.unwrap_or_default()))
            .transpose()
    }

    fn set(&self, call: &mut Call, keyword: &str, value: &Value) -> Result<()> {
        let known = self.known(keyword).map(|(_, known)| known);
        if known.is_none() && self.is_sql_client() {
            return Err(exception::argument(format!(
                "Keyword not supported: '{keyword}'."
            )));
        } else if value.is_unit() {
            self.remove(keyword);
            return Ok(());
        }
        let text = show::text(call, value)?;
        let value = typed(call, &text, known.map_or("", |(_, default)| default))?;
        let (position, text) = (
            self.position(keyword),
            show::text(call, &value)?.to_string(),
        );
        let mut settings = self.settings.borrow_mut();
        match position {
            Some(position) => settings[position].1 = text,
            None => settings.push((
                known.map_or(keyword, |(spellings, _)| spellings[0]).into(),
                text,
            )),
        }
        Ok(())
    }

    fn remove(&self, keyword: &str) -> bool {
        self.position(keyword)
            .map(|position| self.settings.borrow_mut().remove(position))
            .is_some()
    }

    fn read(&self, call: &mut Call, string: &str) -> Result<()> {
        let pairs = connection_pairs(string, self.is_odbc()).map_err(|fault| {
            exception::thrown_as("ArgumentException", fault.clone(), &fault.message)
        })?;
        self.settings.take();
        pairs.into_iter().try_for_each(|(keyword, value)| {
            self.set(
                call,
                &keyword.to_lowercase(),
                &Some(value).filter(|value| !value.is_empty()).into_value(),
            )
        })
    }

    /// The keywords that it knows, then the others that it was given.
    fn keys(&self) -> Vec<String> {
        let settings = self.settings.borrow();
        let others = settings
            .iter()
            .map(|(keyword, _)| keyword.as_str())
            .filter(|keyword| self.known(keyword).is_none());
        self.keywords()
            .iter()
            .map(|(spellings, _)| spellings[0])
            .chain(others)
            .map(str::to_owned)
            .collect()
    }
}

/// A setting's text as a value of the type that its default has.
fn typed(call: &mut Call, text: &str, default: &str) -> Result {
    match default {
        "True" | "False"
            if ["yes", "sspi", "no"]
                .iter()
                .any(|word| word.eq_ignore_ascii_case(text)) =>
        {
            ok(!text.eq_ignore_ascii_case("no"))
        }
        "True" | "False" => change_type(call, &text.into(), "Boolean"),
        _ if default.parse::<i32>().is_ok() => change_type(call, &text.into(), "Int32"),
        _ => ok(text),
    }
}

fn this(a: &Args) -> Result<Rc<Builder>> {
    a.this()
}

const CONSTRUCTOR: Member = row("void new(string connectionString = null);", |a| {
    let builder = Builder {
        class: a.owner,
        settings: RefCell::default(),
    };
    builder
        .read(a.call, &a.text_or_empty(0)?)
        .map(|()| handle(builder))
});

/// Properties that are named after keywords.
const fn properties(declarations: &'static str) -> Member {
    fn keyword(a: &Args) -> Result<&'static str> {
        let mut spellings = this(a)?
            .keywords()
            .iter()
            .map(|(spellings, _)| spellings[0]);
        spellings
            .find(|spelling| spelling.replace(' ', "") == a.name)
            .ok_or_else(|| a.no_overload())
    }
    row(declarations, |a| ok(this(a)?.get(a.call, keyword(a)?)?))
        .set(|a| ok(this(a)?.set(a.call, keyword(a)?, a.required(0)?)?))
}

#[rustfmt::skip]
pub const TYPES: &[Type] = &[
    Type::new(COMMON, "class DbConnectionStringBuilder", &[
        CONSTRUCTOR,
        row("string ConnectionString;", |a| a.this_text().and_then(ok)).set(|a| ok(this(a)?.read(a.call, &a.text_or_empty(0)?)?)),
        row("object Item(string keyword);", |a| {
            let keyword = a.text(0)?;
            this(a)?.get(a.call, &keyword)?.ok_or_else(|| exception::argument(format!("Keyword not supported: '{keyword}'.")))
        })
        .set(set_item),
        row("void Add(string keyword, object value);", set_item),
        row("bool ContainsKey(string keyword);", |a| ok(this(a)?.get(a.call, &a.text(0)?)?.is_some())),
        row("bool ShouldSerialize(string keyword);", |a| ok(this(a)?.position(&a.text(0)?).is_some())),
        row("bool TryGetValue(string keyword, out object value);", |a| this(a)?.get(a.call, &a.text(0)?).and_then(|found| a.try_out(found, Value::UNIT))),
        row("bool Remove(string keyword);", |a| ok(this(a)?.remove(&a.text(0)?))),
        row("void Clear();", |a| {
            this(a)?.settings.take();
            ok(())
        }),
        row("IReadOnlyCollection<string> Keys;", |a| Ok(List::of("ReadOnlyCollection", this(a)?.keys()))),
    ]),
    Type::new("System.Data.SqlClient", "class SqlConnectionStringBuilder : DbConnectionStringBuilder", &[
        CONSTRUCTOR,
        properties(
            "string DataSource; string InitialCatalog; string UserID; string Password; string ApplicationName; string WorkstationID; string FailoverPartner; \
             bool IntegratedSecurity; bool PersistSecurityInfo; bool Encrypt; bool TrustServerCertificate; bool MultipleActiveResultSets; bool MultiSubnetFailover; \
             bool Pooling; int ConnectTimeout; int MinPoolSize; int MaxPoolSize; int PacketSize;",
        ),
    ]),
    Type::new("System.Data.OleDb", "class OleDbConnectionStringBuilder : DbConnectionStringBuilder", &[
        CONSTRUCTOR,
        properties("string Provider; string DataSource; string FileName; bool PersistSecurityInfo;"),
    ])
    .help("It asks no provider for its keywords, so it writes those that it read in lower case, but for its own properties."),
    Type::new("System.Data.Odbc", "class OdbcConnectionStringBuilder : DbConnectionStringBuilder", &[CONSTRUCTOR, properties("string Driver; string Dsn;")]),
];

fn set_item(a: &mut Args) -> Result {
    ok(this(a)?.set(a.call, &a.text(0)?, a.at(1))?)
}
