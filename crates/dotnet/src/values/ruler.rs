//! Turns a script's positions in a string into byte offsets, and back.
//!
//! That takes a pass over the string. A long one that is asked about again and again, as in a loop
//! over its characters, is measured once and remembered.

use std::ops::Range;

use crate::notation::utf16::{self, Mark};
use crate::prelude::*;

/// Bytes from which a string is worth remembering.
const LONG: usize = 256;
/// Remembering a string shares it, so the next `+=` must copy it. This many passes pay for that.
const PATIENCE: usize = 8;

/// The long strings that were last measured, filed by address.
#[derive(Default)]
struct Recent([RefCell<Sighting>; 7]);

#[derive(Default)]
struct Sighting {
    span: (usize, usize),
    count: usize,
    /// The string is held, so no other can take its address.
    measured: Option<(Text, Rc<[Mark]>)>,
}

pub struct Ruler<'a> {
    pub text: &'a str,
    end: Mark,
    marks: Option<Rc<[Mark]>>,
}

impl<'a> Ruler<'a> {
    /// For a text whose length is known.
    pub fn with_end(text: &'a str, end: Mark) -> Self {
        Self {
            text,
            end,
            marks: None,
        }
    }

    pub fn of(call: &Call, text: &'a Text) -> Self {
        let marks = (text.len() >= LONG)
            .then(|| remembered(call, text))
            .flatten();
        let end = marks.as_ref().and_then(|marks| marks.last().copied());
        Self {
            text,
            end: end.unwrap_or_else(|| Mark::default().after(text)),
            marks,
        }
    }

    pub fn length(&self) -> usize {
        self.end.units
    }

    /// The last mark that passes the test, and the next.
    fn around(&self, is_before: impl Fn(&Mark) -> bool) -> (Mark, Mark) {
        let marks = self.marks.as_deref().unwrap_or_default();
        let next = marks.partition_point(is_before);
        (
            marks[..next].last().copied().unwrap_or_default(),
            marks.get(next).copied().unwrap_or(self.end),
        )
    }

    fn locate(&self, position: usize) -> Mark {
        utf16::locate(
            self.text,
            self.around(|mark| mark.units <= position),
            position,
        )
    }

    /// The byte offset of a position, which may be the end.
    pub fn offset(&self, position: usize) -> Result<usize> {
        match (position <= self.length()).then(|| self.locate(position)) {
            Some(mark) if mark.units == position => Ok(mark.bytes),
            Some(_) => Err(exception::half_a_pair()),
            None => Err(exception::out_of_range()),
        }
    }

    pub fn position(&self, offset: usize) -> usize {
        let (from, _) = self.around(|mark| mark.bytes <= offset);
        if self.end.bytes == self.end.units {
            offset
        } else {
            from.after(&self.text[from.bytes..offset]).units
        }
    }

    /// The bytes that a start and a length among the arguments describe. Either may be absent.
    pub fn range(&self, a: &Args, first: usize) -> Result<Range<usize>> {
        let units = a.range(first, self.length())?;
        Ok(self.offset(units.start)?..self.offset(units.end)?)
    }

    pub fn slice(&self, a: &Args, first: usize) -> Result<&'a str> {
        Ok(&self.text[self.range(a, first)?])
    }

    pub fn character(&self, position: i64) -> Result {
        let position = usize::try_from(position)
            .ok()
            .filter(|&position| position < self.length());
        let found = position.and_then(|position| {
            let mark = self.locate(position);
            super::sequence::characters(&self.text[mark.bytes..]).nth(position - mark.units)
        });
        found.ok_or_else(exception::outside_array)
    }
}

fn remembered(call: &Call, text: &Text) -> Option<Rc<[Mark]>> {
    let (recent, span) = (
        call.session().shared::<Recent>(),
        (text.as_ptr().addr(), text.len()),
    );
    let mut sighting = recent.0[span.0 % recent.0.len()].borrow_mut();
    if sighting.span != span {
        *sighting = Sighting {
            span,
            ..Sighting::default()
        };
    }
    sighting.count += 1;
    (sighting.count > PATIENCE).then(|| {
        sighting
            .measured
            .get_or_insert_with(|| (text.clone(), utf16::marks(text).into()))
            .1
            .clone()
    })
}
