//! `StringBuilder`.

use std::ops::Range;

use super::string::{of_characters, replace};
use crate::NEW_LINE;
use crate::prelude::*;
use crate::values::ruler::Ruler;
use crate::values::show::{self, Builder};
use crate::values::string;

#[derive(Default)]
pub struct StringBuilder(pub RefCell<Builder>);

impl Object for StringBuilder {
    fn type_name(&self) -> &str {
        "StringBuilder"
    }

    fn plain(&self) -> Option<Value> {
        self.0
            .borrow()
            .clone()
            .finish()
            .ok()
            .map(|whole| whole.to_plain())
    }
}

pub const TYPES: &[Type] = &[Type::new(
    "System.Text",
    "class StringBuilder",
    &[
        row(
            "void new(); void new(int capacity); void new(string value, int capacity = 0);",
            |a| {
                let builder = StringBuilder::default();
                if string(a.at(0)).is_some() {
                    builder.0.borrow_mut().push(a.call, a.at(0))?;
                }
                Ok(handle(builder))
            },
        ),
        row(
            "StringBuilder Append(object value); \
             StringBuilder Append(char value, int repeatCount); \
             StringBuilder Append(string value, int startIndex, int count);",
            |a| {
                let part = match a.count() {
                    1 => part(a, 0)?,
                    2 => show::repeat(a.char(0)?, a.size(1, usize::MAX)?)?.into(),
                    _ => {
                        let text = part(a, 0)?.to_text()?;
                        Ruler::of(a.call, &text).slice(a, 1)?.into()
                    }
                };
                append(a, &part, "")
            },
        ),
        row("StringBuilder AppendLine(string value = null);", |a| {
            let part = part(a, 0)?;
            append(a, &part, NEW_LINE)
        }),
        row(
            "StringBuilder AppendFormat(string format, params object[] args); \
             StringBuilder AppendFormat(IFormatProvider provider, string format, \
                 params object[] args);",
            |a| {
                let part = show::composite(a)?;
                append(a, &part, "")
            },
        ),
        row(
            "StringBuilder Insert(int index, object value); \
             StringBuilder Insert(int index, string value, int count);",
            |a| {
                let (part, count) = (
                    part(a, 1)?.to_text()?,
                    if a.count() > 2 {
                        a.size(2, usize::MAX)?
                    } else {
                        1
                    },
                );
                show::check_length(part.len().saturating_mul(count))?;
                edit(a, |ruler| {
                    ruler
                        .offset(a.size(0, usize::MAX)?)
                        .map(|offset| (offset..offset, part.repeat(count)))
                })
            },
        ),
        row("StringBuilder Remove(int startIndex, int length);", |a| {
            edit(a, |ruler| Ok((ruler.range(a, 0)?, String::new())))
        }),
        row(
            "StringBuilder Replace(dynamic oldValue, dynamic newValue); \
             StringBuilder Replace(dynamic oldValue, dynamic newValue, int startIndex, \
                 int count);",
            |a| {
                let (old, new) = (a.text(0)?, a.text_or_empty(1)?);
                edit(a, |ruler| {
                    Ok((ruler.range(a, 2)?, replace(ruler.slice(a, 2)?, &old, &new)?))
                })
            },
        ),
        row("int EnsureCapacity(int capacity);", |a| ok(a.int(0)?)),
        row("StringBuilder Clear();", |a| {
            a.this::<StringBuilder>()?.0.take();
            a.chain()
        }),
        row("int Length;", |a| {
            ok(a.this::<StringBuilder>()?.0.borrow_mut().length())
        })
        .set(|a| {
            let length = a.size(0, usize::MAX)?;
            a.this::<StringBuilder>()?
                .0
                .borrow_mut()
                .set_length(length)
                .and_then(ok)
        }),
        row("char Item(int index);", |a| {
            a.this::<StringBuilder>()?
                .0
                .borrow_mut()
                .ruler()
                .character(a.int(0)?)
        })
        .set(|a| {
            let position = a.size(0, usize::MAX)?;
            edit(a, |ruler| {
                Ok((
                    ruler.offset(position)?..ruler.offset(position + 1)?,
                    a.char(1)?.into(),
                ))
            })
        }),
        row("string ToString();", |a| {
            a.this::<StringBuilder>()?.0.borrow().clone().finish()
        }),
        row("string ToString(int startIndex, int length);", |a| {
            ok(a.this::<StringBuilder>()?
                .0
                .borrow_mut()
                .ruler()
                .slice(a, 0)?)
        }),
    ],
)];

/// An argument as a string or markup. Its `ToString` runs before the builder is borrowed.
fn part(a: &mut Args, position: usize) -> Result {
    match a.at(position).downcast::<List>() {
        Some(list) if list.element().is_some_and(|element| element == "Char") => {
            ok(of_characters(&list.to_vec())?)
        }
        _ => crate::dispatch::show(a.call, a.values.get(position).unwrap_or(NULL)),
    }
}

fn append(a: &mut Args, part: &Value, end: &str) -> Result {
    let this = a.this::<StringBuilder>()?;
    let mut builder = this.0.borrow_mut();
    builder.push(a.call, part)?;
    builder.push_str(end)?;
    a.chain()
}

/// Replaces the bytes that `choose` gives with the text that it gives.
fn edit(a: &Args, choose: impl FnOnce(&Ruler) -> Result<(Range<usize>, String)>) -> Result {
    let this = a.this::<StringBuilder>()?;
    let mut builder = this.0.borrow_mut();
    let (range, new) = choose(&builder.ruler())?;
    builder.replace_range(range, &new).and(a.chain())
}
