//! The SQL helpers. Biml overloads them freely, so their arguments are told apart by type.

use bscript_model::sql::{self, Quotes, Source};
use bscript_model::{Kind, Node, NodeId, Word};
use bscript_source::{Code, Fault};

use super::list::NodeList;
use super::node::NodeRef;
use super::world::{Store, World};
use crate::{Call, Error, Result, Text, Value, ValueExt, handle};

struct Request {
    store: Store,
    /// The receiver, unless that is a list of columns.
    owner: Option<NodeId>,
    /// The receiver's columns that pass the filter.
    columns: Vec<NodeId>,
    texts: Vec<Text>,
    source: Option<NodeId>,
    flag: Option<bool>,
}

/// What a helper takes besides a filter.
#[derive(Clone, Copy, PartialEq)]
enum Takes {
    Nothing,
    Texts,
    TextsAndFlag,
    Source,
}

impl Request {
    fn read(call: &mut Call, arguments: &[Value], takes: Takes) -> Result<Request> {
        let store = World::of(call).store.clone();
        let owner = arguments[0].downcast::<NodeRef>();
        let columns = match &owner {
            Some(owner) => columns_of(call, owner)
                .ok_or_else(|| arguments[0].mismatch("a table, key or list of columns"))?,
            None => call
                .items(&arguments[0])?
                .iter()
                .map(|item| Ok(NodeRef::of(item)?.id))
                .collect::<Result<_>>()?,
        };
        let mut request = Request {
            store,
            owner: owner.map(|owner| owner.id),
            columns,
            texts: Vec::new(),
            source: None,
            flag: None,
        };
        for argument in &arguments[1..] {
            match (argument.downcast::<NodeRef>(), argument.expect_text()) {
                _ if call.arity(argument).is_some() => request.filter(call, argument)?,
                (Some(table), _) if takes == Takes::Source && table.kind().is(Kind::Table) => {
                    request.source = Some(table.id)
                }
                (_, Ok(text)) if takes != Takes::Nothing => request.texts.push(text),
                _ if argument.is_bool() && takes == Takes::TextsAndFlag => {
                    request.flag = Some(argument.expect_bool()?)
                }
                _ if argument.is_unit() && matches!(takes, Takes::Texts | Takes::TextsAndFlag) => {
                    request.texts.push(Text::new())
                }
                _ => {
                    return Err(argument.mismatch(if takes == Takes::Nothing {
                        "a filter such as `|c| c.is_nullable`"
                    } else {
                        "a filter, a name or a table"
                    }));
                }
            }
        }
        Ok(request)
    }

    fn filter(&mut self, call: &mut Call, keeps: &Value) -> Result<()> {
        let own = self
            .owner
            .map(|owner| NodeList::of(call, &self.store.node(owner), Word::Columns, None));
        for id in std::mem::take(&mut self.columns) {
            let column = own
                .as_ref()
                .map_or_else(|| self.store.node(id), |list| list.node(id));
            if call.invoke(keeps, &[handle(column)])?.expect_bool()? {
                self.columns.push(id);
            }
        }
        Ok(())
    }

    fn list(&self, write: impl FnOnce(&[Node], &[&str]) -> Option<String>) -> Result {
        let model = self.store.model();
        let columns: Vec<_> = self.columns.iter().map(|&id| model.node(id)).collect();
        let texts: Vec<_> = self.texts.iter().map(Text::as_str).collect();
        write(&columns, &texts).map(Value::from).ok_or_else(|| {
            Fault::new(
                Code::BadArgument,
                format!("this list cannot take {} strings", texts.len()),
            )
            .hint("aliases and quotes each come as a pair, but for the one alias of a column list")
            .into()
        })
    }

    fn statement(
        &self,
        write: impl FnOnce(Node, &[Node], Option<Source>) -> Result<String>,
    ) -> Result {
        let model = self.store.model();
        let table = self
            .owner
            .map(|id| model.node(id))
            .filter(|node| node.is(Kind::Table));
        let table =
            table.ok_or_else(|| Error::new(Code::WrongType, "only a table has statements"))?;
        let columns: Vec<_> = self.columns.iter().map(|&id| model.node(id)).collect();
        let source = match (self.source, &self.texts[..]) {
            (None, []) => None,
            (None, [sql]) => Some(Source::Sql(sql)),
            (Some(id), []) => Some(Source::Table(model.node(id))),
            _ => {
                return Err(Error::new(
                    Code::BadArgument,
                    "a statement has only one source",
                ));
            }
        };
        write(table, &columns, source).map(Value::from)
    }
}

fn columns_of(call: &mut Call, owner: &NodeRef) -> Option<Vec<NodeId>> {
    match owner.kind() {
        kind if kind.is(Kind::TableKeyBase) || kind == Kind::TableIndex => {
            Some(owner.read(|key| key.key_columns().map(Node::id).collect()))
        }
        kind if kind.is(Kind::Table)
            || kind.is(Kind::FileFormat)
            || kind == Kind::OfflineSchemaItem =>
        {
            Some(NodeList::of(call, owner, Word::Columns, None).with_ids(<[_]>::to_vec))
        }
        _ => None,
    }
}

pub(super) fn create(_: &mut Call, arguments: &[Value]) -> Result {
    Ok(NodeRef::of(&arguments[0])?.read(sql::create)?.into())
}

pub(super) fn column_list(call: &mut Call, arguments: &[Value]) -> Result {
    Request::read(call, arguments, Takes::Texts)?.list(|columns, texts| {
        let (alias, quotes) = match *texts {
            [] => ("", Quotes::BRACKETS),
            [alias] => (alias, Quotes::BRACKETS),
            [open, close] => ("", Quotes(open, close)),
            [alias, open, close] => (alias, Quotes(open, close)),
            _ => return None,
        };
        Some(sql::column_list(columns, alias, quotes))
    })
}

fn aliases_and_quotes<'a>(texts: &[&'a str]) -> Option<((&'a str, &'a str), Quotes<'a>)> {
    match *texts {
        [] => Some((("l", "r"), Quotes::BRACKETS)),
        [left, right] => Some(((left, right), Quotes::BRACKETS)),
        [left, right, open, close] => Some(((left, right), Quotes(open, close))),
        _ => None,
    }
}

pub(super) fn assignment_list(call: &mut Call, arguments: &[Value]) -> Result {
    Request::read(call, arguments, Takes::Texts)?.list(|columns, texts| {
        let (aliases, quotes) = aliases_and_quotes(texts)?;
        Some(sql::assignment_list(columns, aliases, quotes))
    })
}

pub(super) fn comparison_list(call: &mut Call, arguments: &[Value]) -> Result {
    let request = Request::read(call, arguments, Takes::TextsAndFlag)?;
    request.list(|columns, texts| {
        let mut texts = texts.to_vec();
        let mut take = |words: &[&'static str]| {
            let is = |word: &str, text: &str| word.eq_ignore_ascii_case(text.trim());
            let word = *words
                .iter()
                .find(|word| texts.iter().any(|text| is(word, text)))?;
            texts.retain(|text| !is(word, text));
            Some(word)
        };
        let operator = take(&["=", "<>", "!=", "<", "<=", ">", ">=", "LIKE"]).unwrap_or("=");
        let conjunction = take(&["AND", "OR"]).unwrap_or("AND");
        let (aliases, quotes) = aliases_and_quotes(&texts)?;
        Some(sql::comparison_list(
            columns,
            (operator, conjunction),
            aliases,
            quotes,
            |_| request.flag == Some(true),
        ))
    })
}

pub(super) fn select(call: &mut Call, arguments: &[Value]) -> Result {
    Request::read(call, arguments, Takes::Nothing)?
        .statement(|table, columns, _| Ok(sql::select(table, columns)?))
}

pub(super) fn insert(call: &mut Call, arguments: &[Value]) -> Result {
    Request::read(call, arguments, Takes::Source)?.statement(|table, columns, source| {
        Ok(source.map_or_else(
            || sql::insert(table, columns),
            |source| sql::insert_from(table, columns, source),
        )?)
    })
}

pub(super) fn update(call: &mut Call, arguments: &[Value]) -> Result {
    Request::read(call, arguments, Takes::Nothing)?
        .statement(|table, columns, _| Ok(sql::update(table, columns)?))
}

pub(super) fn delete(call: &mut Call, arguments: &[Value]) -> Result {
    Request::read(call, arguments, Takes::Nothing)?.statement(|table, _, _| Ok(sql::delete(table)?))
}

pub(super) fn merge(call: &mut Call, arguments: &[Value]) -> Result {
    Request::read(call, arguments, Takes::Source)?.statement(|table, columns, source| {
        let source = source.ok_or_else(|| {
            Error::new(
                Code::BadArgument,
                "a `MERGE` needs a source: a table, or SQL that names one",
            )
        })?;
        Ok(sql::merge(table, columns, source)?)
    })
}
