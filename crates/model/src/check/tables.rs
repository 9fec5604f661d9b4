//! The rules for tables that the vocabulary cannot state.

use bscript_source::{Code, Fault};

use super::Checker;
use crate::{Kind, Node, Word};

impl<'a> Checker<'a> {
    pub(super) fn table(&mut self, table: Node<'a>) {
        let mut primary = table
            .items(Word::Keys)
            .filter(|key| key.kind() == Kind::TablePrimaryKey);
        if let (Some(first), Some(second)) = (primary.next(), primary.next()) {
            self.repeated(first, second, Code::MisplacedElement, || {
                "a table can have only one `PrimaryKey`".to_owned()
            });
        }
        if table.kind() == Kind::TableClone {
            self.clone_chain(table);
        }
        for column in table.items(Word::Columns) {
            self.sizes(column);
            if column.is(Kind::TableColumnTableReferenceBase) {
                self.foreign_key(column);
            }
        }
    }

    fn clone_chain(&mut self, table: Node<'a>) {
        let is_open = |table: &Node| !self.sound_clones.contains(&table.id());
        let originals = table.originals().take_while(is_open);
        let chain: Vec<_> = [table].into_iter().chain(originals).collect();
        match chain
            .last()
            .and_then(|last| last.original())
            .filter(is_open)
        {
            None => self.sound_clones.extend(chain.into_iter().map(Node::id)),
            Some(next) if next == table => self.bad(table, Word::TableName, || {
                format!("`{}` is a clone of itself", table.name())
            }),
            Some(_) => {}
        }
    }

    fn sizes(&mut self, column: Node<'a>) {
        let given = |name| column.written(name).map(|_| column.integer(name));
        if given(Word::Length).is_some_and(|length| length < -1) {
            self.bad(column, Word::Length, || {
                "`Length` cannot be less than -1, which means `max`".to_owned()
            });
        }
        if let (Some(precision @ 1..), Some(scale)) = (given(Word::Precision), given(Word::Scale))
            && scale > precision
            && column.text(Word::DataType) == "Decimal"
        {
            self.bad(column, Word::Scale, || {
                format!("a `Scale` of {scale} is more than the `Precision` of {precision}")
            });
        }
    }

    fn foreign_key(&mut self, column: Node<'a>) {
        let Some(table) = column.foreign_table() else {
            return;
        };
        if table
            .preferred_key()
            .is_none_or(|key| key.items(Word::Columns).len() != 1)
            && column.kind() == Kind::TableColumnTableReference
        {
            self.bad(column, Word::TableName, || {
                format!(
                    "`{}` has no key of one column for `{}` to refer to",
                    table.name(),
                    column.name()
                )
            });
        } else if column.type_source().foreign_column().is_some() {
            self.bad(column, Word::Name, || {
                format!(
                    "`{}` has no type, as its references form a circle",
                    column.name()
                )
            });
        }
    }

    fn bad(&mut self, node: Node, name: Word, message: impl FnOnce() -> String) {
        let fault = || Fault::new(Code::BadValue, message());
        self.diagnostics
            .report((node, name), node.origin_of(name), Code::BadValue, fault);
    }
}
