//! What the small parsers share.

/// The text that is still to be read.
pub struct Cursor<'a>(pub &'a str);

impl<'a> Cursor<'a> {
    pub fn skip_space(&mut self) -> &mut Self {
        self.0 = self.0.trim_start();
        self
    }

    /// Takes `prefix` if it comes next, in any letter case.
    pub fn take(&mut self, prefix: &str) -> bool {
        match self.0.split_at_checked(prefix.len()) {
            Some((start, rest)) if start.eq_ignore_ascii_case(prefix) => self.0 = rest,
            _ => return false,
        }
        true
    }

    /// Takes an operator or keyword after any white space. A keyword must end where a word does.
    pub fn symbol(&mut self, symbol: &str) -> bool {
        let in_word = |character: char| character.is_alphanumeric() || character == '_';
        let mut ahead = Cursor(self.skip_space().0);
        let found =
            ahead.take(symbol) && !(symbol.ends_with(in_word) && ahead.0.starts_with(in_word));
        if found {
            self.0 = ahead.0;
        }
        found
    }

    pub fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let rest = self.0.trim_start_matches(test);
        let taken = &self.0[..self.0.len() - rest.len()];
        self.0 = rest;
        taken
    }

    /// The text up to `end`, which is taken too.
    pub fn until(&mut self, end: char) -> Option<&'a str> {
        let (text, rest) = self.0.split_once(end)?;
        self.0 = rest;
        Some(text)
    }
}
