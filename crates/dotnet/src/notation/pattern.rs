//! .NET regular expressions, rewritten in the syntax of `fancy-regex`.
//!
//! The two agree on most things. They differ in what `$` matches, in which characters are special
//! inside a class, and in the numbering of groups: .NET counts the unnamed ones first.

use std::str::Chars;

use rustc_hash::FxHashMap;

/// The bits of `RegexOptions`.
pub mod option {
    pub const IGNORE_CASE: i64 = 1;
    pub const MULTILINE: i64 = 2;
    pub const EXPLICIT_CAPTURE: i64 = 4;
    pub const SINGLELINE: i64 = 16;
    pub const IGNORE_WHITESPACE: i64 = 32;
}

/// Groups within one another that `fancy-regex` can read.
const DEEPEST: usize = 60;

/// A group as .NET shows it.
pub struct Group {
    pub name: String,
    /// The groups of the translation that fill it: a name may be used several times.
    pub captures: Vec<usize>,
    /// Whether it is inside a repetition, and so may capture more than once.
    pub repeats: bool,
}

pub struct Translation {
    pub pattern: String,
    /// In .NET's order, starting with the whole match.
    pub groups: Vec<Group>,
}

pub enum Refusal {
    /// .NET refuses it too.
    Malformed(&'static str),
    Unsupported(&'static str),
}

pub fn translate(pattern: &str, options: i64) -> Result<Translation, Refusal> {
    // A backreference may come before its group, so a first pass finds the groups.
    let groups = Translator::run(pattern, options, &[])?.groups;
    Translator::run(pattern, options, &groups)
}

struct Translator<'a> {
    rest: Chars<'a>,
    out: String,
    options: i64,
    /// For each open group, the options outside it and the number of captures before it.
    open: Vec<(i64, usize)>,
    /// The name of each capture, if it has one, and whether it repeats.
    captures: Vec<(Option<&'a str>, bool)>,
    known: &'a [Group],
}

impl<'a> Translator<'a> {
    fn run(pattern: &'a str, options: i64, known: &'a [Group]) -> Result<Translation, Refusal> {
        let (rest, open, captures) = (pattern.chars(), Vec::new(), Vec::new());
        let mut this = Self {
            rest,
            out: String::new(),
            options,
            open,
            captures,
            known,
        };
        this.out.push_str(if options & option::IGNORE_CASE != 0 {
            "(?i)"
        } else {
            ""
        });
        while let Some(character) = this.rest.next() {
            this.item(character)?;
        }
        if !this.open.is_empty() {
            return Err(Refusal::Malformed("Not enough )'s."));
        }
        let mut groups = vec![Group {
            name: "0".into(),
            captures: vec![0],
            repeats: false,
        }];
        let mut captures: Vec<_> = (1..).zip(&this.captures).collect();
        let mut positions = FxHashMap::default();
        captures.sort_by_key(|(_, (name, _))| name.is_some());
        for (capture, &(name, repeats)) in captures {
            let name = name.map_or_else(|| groups.len().to_string(), str::to_owned);
            let position = *positions.entry(name.clone()).or_insert(groups.len());
            match groups.get_mut(position) {
                Some(group) => {
                    group.captures.push(capture);
                    group.repeats = true;
                }
                None => groups.push(Group {
                    name,
                    captures: vec![capture],
                    repeats,
                }),
            }
        }
        Ok(Translation {
            pattern: this.out,
            groups,
        })
    }

    fn has(&self, option: i64) -> bool {
        self.options & option != 0
    }

    fn take(&mut self, prefix: &str) -> bool {
        self.rest
            .as_str()
            .strip_prefix(prefix)
            .map(|rest| self.rest = rest.chars())
            .is_some()
    }

    fn take_while(&mut self, most: usize, test: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest.as_str();
        let length = rest
            .chars()
            .take(most)
            .take_while(|&c| test(c))
            .map(char::len_utf8)
            .sum();
        self.rest = rest[length..].chars();
        &rest[..length]
    }

    fn until(&mut self, end: char) -> Result<&'a str, Refusal> {
        let text = self.take_while(usize::MAX, |character| character != end);
        self.rest
            .next()
            .map(|_| text)
            .ok_or(Refusal::Malformed("Unrecognized grouping construct."))
    }

    fn literal(&mut self, character: char) {
        match character.is_alphanumeric() {
            true => self.out.push(character),
            false => self
                .out
                .push_str(&format!(r"\x{{{:X}}}", u32::from(character))),
        }
    }

    fn item(&mut self, character: char) -> Result<(), Refusal> {
        match character {
            '\\' => self.escape()?,
            '[' => self.class(0)?,
            '(' => self.group()?,
            ')' => {
                let (options, before) =
                    self.open.pop().ok_or(Refusal::Malformed("Too many )'s."))?;
                self.options = options;
                let repeats = self.rest.as_str().starts_with(['*', '+', '{']);
                self.captures[before..]
                    .iter_mut()
                    .for_each(|capture| capture.1 |= repeats);
                self.out.push(')');
            }
            '.' if self.has(option::SINGLELINE) => self.out.push_str("(?s:.)"),
            '^' if self.has(option::MULTILINE) => self.out.push_str("(?m:^)"),
            '$' if self.has(option::MULTILINE) => self.out.push_str("(?m:$)"),
            '$' => self.out.push_str(END),
            '.' | '^' | '|' | '*' | '+' | '?' => self.out.push(character),
            '{' => match self.rest.as_str().split_once('}') {
                Some((counts, rest)) if is_repetition(counts) => {
                    self.out.push_str(&format!("{{{counts}}}"));
                    self.rest = rest.chars();
                }
                _ => self.literal('{'),
            },
            '#' if self.has(option::IGNORE_WHITESPACE) => {
                self.take_while(usize::MAX, |c| c != '\n');
            }
            _ if character.is_ascii_whitespace() && self.has(option::IGNORE_WHITESPACE) => {}
            _ => self.literal(character),
        }
        Ok(())
    }

    fn group(&mut self) -> Result<(), Refusal> {
        if self.open.len() == DEEPEST {
            return Err(Refusal::Unsupported("groups that are nested so deeply"));
        }
        let outside = (self.options, self.captures.len());
        if !self.take("?") {
            if self.has(option::EXPLICIT_CAPTURE) {
                self.out.push_str("(?:");
            } else {
                self.captures.push((None, false));
                self.out.push('(');
            }
        } else if let Some(kind) = ["=", "!", "<=", "<!", ">"]
            .into_iter()
            .find(|kind| self.take(kind))
        {
            self.out.push_str(&format!("(?{kind}"));
        } else if self.take("#") {
            return self.until(')').map(drop);
        } else if self.take("(") {
            return Err(Refusal::Unsupported("a conditional group"));
        } else if let Some(name) = self.bracketed_name()? {
            if name.contains('-') {
                return Err(Refusal::Unsupported("a balancing group"));
            }
            if name.starts_with(|first: char| first.is_ascii_digit()) {
                return Err(Refusal::Unsupported("a group that is named by a number"));
            }
            self.captures.push((Some(name), false));
            self.out.push('(');
        } else if !self.inline_options()? {
            return Ok(());
        }
        self.open.push(outside);
        Ok(())
    }

    fn bracketed_name(&mut self) -> Result<Option<&'a str>, Refusal> {
        let end = [("<", '>'), ("'", '\'')]
            .into_iter()
            .find(|(start, _)| self.take(start));
        end.map(|(_, end)| self.until(end)).transpose()
    }

    /// Reads `imnsx-imnsx` and the `:` or `)` after it. True if that opens a group.
    fn inline_options(&mut self) -> Result<bool, Refusal> {
        let mut on = true;
        loop {
            let option = match self.rest.next() {
                Some('i') => option::IGNORE_CASE,
                Some('m') => option::MULTILINE,
                Some('n') => option::EXPLICIT_CAPTURE,
                Some('s') => option::SINGLELINE,
                Some('x') => option::IGNORE_WHITESPACE,
                Some(sign @ ('-' | '+')) => {
                    on = sign == '+';
                    continue;
                }
                Some(end @ (':' | ')')) => {
                    let case = if self.has(option::IGNORE_CASE) {
                        "i"
                    } else {
                        "-i"
                    };
                    self.out.push_str(&format!("(?{case}{end}"));
                    return Ok(end == ':');
                }
                _ => return Err(Refusal::Malformed("Unrecognized grouping construct.")),
            };
            self.options = if on {
                self.options | option
            } else {
                self.options & !option
            };
        }
    }

    fn escape(&mut self) -> Result<(), Refusal> {
        if self.take("Z") {
            self.out.push_str(END);
        } else if let Some(anchor) = ["A", "z", "b", "B", "G"]
            .into_iter()
            .find(|anchor| self.take(anchor))
        {
            self.out.push_str(&format!(r"\{anchor}"));
        } else if self.take("k") {
            let name = self.bracketed_name()?.ok_or(Refusal::Malformed(
                "Malformed \\k<...> named back reference.",
            ))?;
            self.backreference(name)?;
        } else if self
            .rest
            .as_str()
            .starts_with(|first| matches!(first, '1'..='9'))
        {
            let number = self.take_while(9, |digit| digit.is_ascii_digit());
            self.backreference(number)?;
        } else if let Some(character) = self.class_or_character()? {
            self.literal(character);
        }
        Ok(())
    }

    fn backreference(&mut self, name: &str) -> Result<(), Refusal> {
        match find_group(self.known, name).and_then(|index| self.known.get(index)) {
            Some(group) => {
                let choices: Vec<_> = group
                    .captures
                    .iter()
                    .map(|capture| format!(r"\{capture}"))
                    .collect();
                self.out.push_str(&format!("(?:{})", choices.join("|")));
                Ok(())
            }
            None if self.known.is_empty() => Ok(()),
            None => Err(Refusal::Malformed("Reference to undefined group.")),
        }
    }

    /// After a backslash: writes a class such as `\d`, or returns the character that is meant.
    fn class_or_character(&mut self) -> Result<Option<char>, Refusal> {
        match self.rest.clone().next() {
            Some(class @ ('d' | 'D' | 'w' | 'W' | 's' | 'S')) => {
                self.rest.next();
                self.out.extend(['\\', class]);
            }
            Some(letter @ ('p' | 'P')) => {
                self.rest.next();
                let category = self.until('}')?;
                if category.starts_with("{Is") {
                    return Err(Refusal::Unsupported("a named Unicode block"));
                }
                self.out.push_str(&format!(r"\{letter}{category}}}"));
            }
            _ => return escaped_character(&mut self.rest).map(Some),
        }
        Ok(None)
    }

    fn class(&mut self, depth: usize) -> Result<(), Refusal> {
        const UNTERMINATED: Refusal = Refusal::Malformed("Unterminated [] set.");
        let opening = if self.take("^") { "[[^" } else { "[[" };
        self.out.push_str(opening);
        let mut first = true;
        while std::mem::take(&mut first) || !self.take("]") {
            if depth < 8 && self.take("-[") {
                self.out.push_str("]--");
                self.class(depth + 1)?;
                self.out.push(']');
                return self.take("]").then_some(()).ok_or(UNTERMINATED);
            }
            let Some(low) = self.class_member()? else {
                continue;
            };
            self.literal(low);
            if !["-]", "-["]
                .iter()
                .any(|end| self.rest.as_str().starts_with(end))
                && self.take("-")
            {
                let high = self.class_member()?.filter(|&high| high >= low);
                self.out.push('-');
                self.literal(high.ok_or(Refusal::Malformed("[x-y] range in reverse order."))?);
            }
        }
        self.out.push_str("]]");
        Ok(())
    }

    fn class_member(&mut self) -> Result<Option<char>, Refusal> {
        match self
            .rest
            .next()
            .ok_or(Refusal::Malformed("Unterminated [] set."))?
        {
            '\\' => self.class_or_character(),
            character => Ok(Some(character)),
        }
    }
}

/// The end of the text, or just before a line feed that ends it.
const END: &str = r"(?=\n?\z)";

fn is_repetition(counts: &str) -> bool {
    let (least, most) = counts.split_once(',').unwrap_or((counts, ""));
    !least.is_empty()
        && least
            .bytes()
            .chain(most.bytes())
            .all(|byte| byte.is_ascii_digit())
}

/// The position of the group with this name or number.
pub fn find_group(groups: &[Group], name: &str) -> Option<usize> {
    let number = name.parse().ok().filter(|&number| number < groups.len());
    number.or_else(|| groups.iter().position(|group| group.name == name))
}

/// The character that the text after a backslash stands for.
pub fn escaped_character(rest: &mut Chars) -> Result<char, Refusal> {
    let code = |rest: &mut Chars, count: usize| {
        let (digits, after) = rest.as_str().split_at_checked(count).unwrap_or_default();
        let code = u32::from_str_radix(digits, 16)
            .or(Err(Refusal::Malformed("Insufficient hexadecimal digits.")))?;
        *rest = after.chars();
        char::from_u32(code).ok_or(Refusal::Unsupported("half of a surrogate pair"))
    };
    Ok(
        match rest
            .next()
            .ok_or(Refusal::Malformed("Illegal \\ at end of pattern."))?
        {
            'a' => '\u{7}',
            'b' => '\u{8}',
            'e' => '\u{1b}',
            'f' => '\u{c}',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'v' => '\u{b}',
            'x' => code(rest, 2)?,
            'u' => code(rest, 4)?,
            'c' => match rest.next().filter(char::is_ascii_alphabetic) {
                Some(letter) => char::from(letter as u8 & 0x1f),
                None => return Err(Refusal::Malformed("Unrecognized control character.")),
            },
            first @ '0'..='7' => {
                let count = rest
                    .clone()
                    .take(2)
                    .take_while(|digit| digit.is_digit(8))
                    .count();
                let digits = std::iter::once(first).chain(rest.take(count));
                char::from(digits.fold(0_u8, |code, digit| {
                    code.wrapping_mul(8) | (digit as u8 - b'0')
                }))
            }
            letter if letter.is_alphanumeric() || letter == '_' => {
                return Err(Refusal::Malformed("Unrecognized escape sequence."));
            }
            other => other,
        },
    )
}
