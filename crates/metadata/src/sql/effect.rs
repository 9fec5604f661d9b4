//! Tells reads from writes by a statement's words. It guards against accidents: what a stored
//! procedure does is beyond it, and only a login without rights stops a script that means harm.

use bscript_source::{Code, Fault};
use rustc_hash::FxHashSet;

use super::{Dialect, Token, TokenKind, tokens};

/// What SQL may do, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// Only reads, so it gives the same answer twice.
    Read,
    /// Calls a procedure, or changes the session or its temporary tables.
    Call,
    /// Changes the database.
    Write,
}

/// The error for a write that the host does not allow. `detail` says which.
pub fn write_refused(detail: &str) -> Fault {
    Fault::new(
        Code::SqlWriteRefused,
        format!("the script may not change a database: {detail}"),
    )
    .hint("`--allow-sql-write` lets scripts change databases")
}

/// Judges the SQL sent to one connection, remembering the temporary tables that it creates.
#[derive(Default)]
pub(crate) struct Guard {
    temporary: FxHashSet<String>,
}

/// T-SQL reserves these, so they are statements wherever they stand.
const SQL_SERVER_WRITES: &[&str] = &[
    "grant",
    "revoke",
    "deny",
    "backup",
    "restore",
    "kill",
    "shutdown",
    "reconfigure",
    "writetext",
    "updatetext",
    "sp_rename",
];
const OTHER_WRITES: &[&str] = &[
    "grant", "revoke", "copy", "vacuum", "reindex", "cluster", "comment", "refresh", "do",
    "import", "reassign", "security",
];
const SQL_SERVER_READS: &[&str] = &[
    "select", "with", "declare", "set", "if", "begin", "insert", "(", ";",
];
const OTHER_READS: &[&str] = &[
    "select", "with", "values", "table", "show", "explain", "(", ";",
];
/// How deep `EXEC('EXEC(''...'')')` is followed.
const DYNAMIC_SQL_DEPTH: usize = 4;

impl Guard {
    pub fn effect(&mut self, sql: &str, dialect: Dialect) -> Effect {
        self.effect_within(sql, dialect, 0)
    }

    fn effect_within(&mut self, sql: &str, dialect: Dialect, depth: usize) -> Effect {
        let tokens = tokens(sql, dialect);
        let mut effect = (0..tokens.len())
            .map(|at| self.effect_at(&tokens, at, dialect))
            .fold(Effect::Read, Effect::max);
        let is_dynamic = tokens.iter().any(|token| token.is("sp_executesql"))
            || tokens
                .windows(2)
                .any(|pair| pair[0].is_any(&["exec", "execute"]) && pair[1].is("("));
        if is_dynamic && depth < DYNAMIC_SQL_DEPTH {
            for string in tokens
                .iter()
                .filter(|token| token.kind == TokenKind::String)
            {
                effect = effect.max(self.effect_within(&string.unquoted(), dialect, depth + 1));
            }
        }
        effect
    }

    /// The effect of the statement or clause that starts at this token, if one does.
    fn effect_at(&mut self, tokens: &[Token], at: usize, dialect: Dialect) -> Effect {
        let (word, rest) = (&tokens[at], &tokens[at + 1..]);
        let follows = |words: &[&str]| tokens[..at].last().is_some_and(|token| token.is_any(words));
        let precedes = |words: &[&str]| rest.first().is_some_and(|token| token.is_any(words));
        let is_sql_server = dialect == Dialect::SqlServer;
        let is_first = at == 0 || (!is_sql_server && follows(&[";"]));
        let (reads, writes) = match dialect {
            Dialect::SqlServer => (SQL_SERVER_READS, SQL_SERVER_WRITES),
            _ => (OTHER_READS, OTHER_WRITES),
        };
        // Outside T-SQL these verbs can name columns, so they count only where a statement can start.
        let is_verb = is_sql_server
            || is_first
            || (follows(&["(", ")", "analyze", "verbose"])
                && !precedes(&[",", ")", "="])
                && !rest.is_empty());
        let is_clause = follows(&["for", "on", "then", "do"])
            && !(is_sql_server && follows(&["on"]) && !precedes(&["cascade", "set", "no"]));

        if follows(&["."]) && !is_sql_server {
            Effect::Read
        } else if word.is("into") {
            self.change(tokens, rest, dialect)
        } else if word.is_any(&["insert", "update", "delete", "merge", "truncate"])
            && is_verb
            && !is_clause
        {
            match precedes(&["join", "union"]) {
                true => Effect::Read,
                false => self.change(tokens, rest, dialect),
            }
        } else if word.is_any(&["create", "alter", "drop"]) && (is_sql_server || is_first) {
            match precedes(&["column", "constraint"]) {
                true => Effect::Read,
                false => {
                    let effect = self.define(tokens, rest, dialect);
                    if word.is("drop") {
                        // From here on, the name may mean a table that the temporary one hid.
                        for name in rest
                            .iter()
                            .take_while(|token| !is_sql_server && !token.is(";"))
                        {
                            self.temporary.remove(&name.unquoted().to_lowercase());
                        }
                    }
                    effect
                }
            }
        } else if (word.is_any(writes) && (is_sql_server || is_first))
            || (word.is_any(&["nextval", "setval"]) && precedes(&["("]))
            || (word.is("value") && follows(&["next"]) && precedes(&["for"]))
        {
            Effect::Write
        } else if (is_first && !word.is_any(reads))
            || (is_sql_server
                && word.is_any(&["exec", "execute", "use", "dbcc", "commit", "rollback"]))
            || (is_sql_server && word.is("set") && rest.first().is_some_and(changes_results))
        {
            Effect::Call
        } else {
            Effect::Read
        }
    }

    /// The effect of `CREATE`, `ALTER` or `DROP`, followed by `rest`.
    fn define(&mut self, all: &[Token], rest: &[Token], dialect: Dialect) -> Effect {
        let rest = skip(
            rest,
            &[
                "or",
                "replace",
                "global",
                "local",
                "unique",
                "clustered",
                "nonclustered",
            ],
        );
        match rest.split_first() {
            Some((kind, after)) if kind.is("index") => {
                match after.iter().take(8).position(|t| t.is("on")) {
                    Some(on) => self.change(all, &after[on + 1..], dialect),
                    None => Effect::Write,
                }
            }
            Some((kind, _)) if kind.is_any(&["table", "view", "temp", "temporary"]) => {
                self.change(all, rest, dialect)
            }
            _ => Effect::Write,
        }
    }

    /// The effect of changing the table, or the list of tables, named at the start of `rest`.
    fn change(&mut self, all: &[Token], mut rest: &[Token], dialect: Dialect) -> Effect {
        if rest.first().is_some_and(|token| token.is("top")) {
            let close = rest.iter().position(|token| token.is(")"));
            rest = close.map_or(rest, |close| &rest[close + 1..]);
        }
        rest = skip(
            rest,
            &["or", "replace", "ignore", "percent", "into", "from"],
        );
        let is_new_temporary = dialect != Dialect::SqlServer
            && matches!(rest, [temp, next, ..] if temp.is_any(&["temp", "temporary"])
                && (next.is_any(&["table", "view"]) || follows_select_into(all, temp)));
        rest = &rest[usize::from(is_new_temporary)..];
        rest = skip(rest, &["table", "view", "if", "not", "exists", "only"]);
        let mut effect = Effect::Read;
        loop {
            let (name, after) = read_name(rest);
            let Some(table) = name.last() else {
                return Effect::Write;
            };
            let schema = name.iter().rev().nth(1).map(String::as_str);
            let is_in_temp = matches!(
                (schema, dialect),
                (Some("temp"), Dialect::Sqlite) | (Some("pg_temp"), Dialect::Postgres)
            );
            if is_new_temporary || is_in_temp {
                self.temporary.insert(table.clone());
            }
            let is_temporary = match dialect {
                Dialect::SqlServer => {
                    table.starts_with(['#', '@'])
                        || (schema.is_none() && is_alias_of_temporary(all, table))
                }
                _ => is_in_temp || (schema.is_none() && self.temporary.contains(table)),
            };
            if !is_temporary {
                return Effect::Write;
            }
            // A table variable ends with its batch.
            if !table.starts_with('@') {
                effect = Effect::Call;
            }
            match after.split_first() {
                Some((comma, more)) if comma.is(",") => rest = more,
                _ => return effect,
            }
        }
    }
}

/// Whether `SET` with this word changes what later queries return.
fn changes_results(option: &Token) -> bool {
    option.is_any(&[
        "rowcount",
        "language",
        "dateformat",
        "datefirst",
        "fmtonly",
        "textsize",
        "context_info",
    ])
}

/// Whether `temp` is the keyword in `SELECT ... INTO TEMP name`, and no table called `temp`.
fn follows_select_into(all: &[Token], temp: &Token) -> bool {
    all.windows(4).any(|four| {
        four[2].start == temp.start
            && four[1].is("into")
            && !four[0].is_any(&["insert", "merge", "replace", "ignore"])
            && !four[3].is_any(&["from", "."])
    })
}

/// Whether the batch has `FROM #table [AS] alias`, which `UPDATE alias` then means.
fn is_alias_of_temporary(all: &[Token], alias: &str) -> bool {
    all.windows(2).enumerate().any(|(at, pair)| {
        let next = skip(&all[at + 2..], &["as"]).first();
        pair[0].is_any(&["from", "join"])
            && pair[1].unquoted().starts_with(['#', '@'])
            && next.is_some_and(|name| name.unquoted().to_lowercase() == alias)
    })
}

fn skip<'t, 's>(tokens: &'t [Token<'s>], words: &[&str]) -> &'t [Token<'s>] {
    &tokens[tokens
        .iter()
        .take_while(|token| token.is_any(words))
        .count()..]
}

/// The parts of a dotted name in lower case, and what follows it.
fn read_name<'t, 's>(mut tokens: &'t [Token<'s>]) -> (Vec<String>, &'t [Token<'s>]) {
    let mut parts = Vec::new();
    while let [part, rest @ ..] = tokens
        && matches!(part.kind, TokenKind::Word | TokenKind::QuotedName)
    {
        parts.push(part.unquoted().to_lowercase());
        tokens = skip(rest, &["."]);
        if tokens.len() == rest.len() {
            break;
        }
    }
    (parts, tokens)
}
