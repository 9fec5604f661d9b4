//! Prints and joins text, with no copy where the text lies in a variable or an object.

use bscript_source::Span;

use super::frame::Frame;
use super::peek::lend;
use super::size::{check_length, check_size};
use super::{Join, Placed, Plan, Print};
use crate::function::Callee;
use crate::output::Literal;
use crate::{Array, Markup, Result, Value, ValueExt, handle};

/// A longer text is moved into its value, not copied out of a buffer that is kept for reuse.
const SHORT_TEXT: usize = 4096;

impl Frame<'_> {
    #[inline]
    pub fn text(&mut self, literal: &Literal, site: u32) -> Result<()> {
        let mut output = self.rendering.output.borrow_mut();
        if let Err(fault) = output.begin(&self.unit.sites, site) {
            return Err(self.at(self.unit.sites[site as usize].span)(
                (*fault).into(),
            ));
        }
        output.literal(literal);
        Ok(())
    }

    pub fn print(&mut self, print: &Print) -> Result<()> {
        let (rendering, unit) = (self.rendering, self.unit);
        let mut printed = Ok(());
        let mut take = |text: &str| {
            printed = rendering.print_text(&unit.sites, print.site, unit.language, text)
        };
        if !self.peek_text(&print.value, &mut take)
            && let Some(markup) =
                self.lend_text(&print.value, print.show.as_ref(), print.span, &mut take)?
        {
            printed = rendering.print(&unit.sites, print.site, unit.language, &markup);
        }
        printed.map_err(self.at(print.span))
    }

    /// Hands `take` what the plan prints as, unless that is markup.
    #[inline(never)]
    fn lend_text(
        &mut self,
        plan: &Plan,
        show: Option<&Callee>,
        span: Span,
        take: &mut dyn FnMut(&str),
    ) -> Result<Option<Box<Value>>> {
        let value = match plan {
            Plan::If(branches) => {
                let taken = self.branch(branches)?;
                return match self.peek_text(taken, take) {
                    true => Ok(None),
                    false => self.lend_text(taken, show, span, take),
                };
            }
            Plan::Join(join) => {
                let mut text = self.rendering.session.spare_text.take();
                let markup = self.join_into(&mut text, &join.parts, join.show.as_ref())?;
                if markup.is_none() {
                    take(&text);
                }
                self.keep_buffer(text);
                return Ok(markup);
            }
            Plan::Path(path) if self.unit.has_fast_paths => match self.lend_field(path, take)? {
                Some(value) => value,
                None => return Ok(None),
            },
            _ => self.value(plan)?,
        };
        if lend(&value, take) {
            return Ok(None);
        }
        let value = self.shown(show, value, span)?;
        if value.downcast::<Markup>().is_some() {
            return Ok(Some(value.into()));
        }
        take(&value.to_text().map_err(self.at(span))?);
        Ok(None)
    }

    /// The value in the form that its language prints. Strings, integers and markup have only one.
    #[inline]
    fn shown(&self, show: Option<&Callee>, value: Value, span: Span) -> Result {
        match show {
            Some(show)
                if !(value.is_int()
                    || value.is_string()
                    || value.downcast::<Markup>().is_some()) =>
            {
                show.call(&mut self.call(span), &[value])
                    .map_err(self.at(span))
            }
            _ => Ok(value),
        }
    }

    pub fn join(&mut self, join: &Join) -> Result {
        self.join_parts(&join.parts, join)
    }

    /// `text = text + ...`, which appends in place unless the string is in use elsewhere. Says
    /// whether the variable held a string.
    pub fn append(&mut self, slot: usize, join: &Join) -> Result<bool> {
        let (Some(mut head), [first, rest @ ..]) =
            (self.variables.get(slot).string(), &*join.parts)
        else {
            return Ok(false);
        };
        let tail = self.join_parts(rest, join)?;
        let at = self.at(first.span);
        let whole = match tail.string() {
            Some(tail) => {
                super::change::overwrite(self.variables.get_mut(slot), Value::UNIT).map_err(&at)?;
                head += tail.as_str();
                head.into()
            }
            None => handle(Markup::join([&head.into(), &tail]).map_err(&at)?),
        };
        check_size(&self.call(first.span), &whole).map_err(&at)?;
        super::change::overwrite(self.variables.get_mut(slot), whole).map_err(at)?;
        Ok(true)
    }

    fn join_parts(&mut self, parts: &[Placed], join: &Join) -> Result {
        let mut text = self.rendering.session.spare_text.take();
        let value = match self.join_into(&mut text, parts, join.show.as_ref())? {
            Some(markup) => *markup,
            None if text.len() > SHORT_TEXT => std::mem::take(&mut text).into(),
            None => text.as_str().into(),
        };
        self.keep_buffer(text);
        Ok(value)
    }

    /// Leaves the joined parts in `text`, or gives them as markup if any is.
    fn join_into(
        &mut self,
        text: &mut String,
        parts: &[Placed],
        show: Option<&Callee>,
    ) -> Result<Option<Box<Value>>> {
        let mut pieces = Array::new();
        for part in parts {
            let take = &mut |lent: &str| text.push_str(lent);
            if !self.peek_text(&part.plan, take)
                && let Some(markup) = self.lend_text(&part.plan, show, part.span, take)?
            {
                pieces.extend([std::mem::take(text).into(), *markup]);
            }
            if text.len() > SHORT_TEXT {
                check_length(&self.call(part.span), text.len()).map_err(self.at(part.span))?;
            }
        }
        if pieces.is_empty() {
            return Ok(None);
        }
        pieces.push(std::mem::take(text).into());
        let is_wanted = |piece: &&Value| piece.string().is_none_or(|text| !text.is_empty());
        let joined = Markup::join(pieces.iter().filter(is_wanted));
        joined
            .map(|markup| Some(handle(markup).into()))
            .map_err(self.at(parts[0].span))
    }

    #[inline]
    fn keep_buffer(&self, mut text: String) {
        text.clear();
        self.rendering.session.spare_text.set(text);
    }
}
