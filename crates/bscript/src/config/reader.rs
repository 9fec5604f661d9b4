//! TOML values to settings, with each fault at its line.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};

use bscript_metadata::path;
use bscript_source::{Code, Diagnostic, Fault, SourceFile, Span};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Config;
use super::keys::KEYS;
use super::variables::{self, Quoting};

pub type Value<'a> = Spanned<DeValue<'a>>;

const BACKSLASHES: &str = "put a Windows path in single quotes, where `\\` is plain: 'D:\\Drop'";

pub fn read(
    file: &SourceFile,
    environment: &dyn Fn(&str) -> Option<String>,
) -> (Config, Vec<Diagnostic>) {
    let folder = file.path().parent().unwrap_or(Path::new(""));
    let mut config = Config {
        folder: folder.to_owned(),
        inputs: vec![or_current(folder.to_owned())],
        ..Config::default()
    };
    let mut reader = Reader {
        file,
        folder,
        environment,
        diagnostics: Vec::new(),
    };
    match DeTable::parse(file.text()) {
        Ok(table) => reader.keys(&mut config, table.get_ref()),
        Err(error) => {
            let at = error.span().unwrap_or_default();
            let mut fault = Fault::new(Code::BadConfig, error.message());
            let line = file.line_range(file.location(at.start).line);
            if file.text()[line].contains('\\') {
                fault = fault.hint(BACKSLASHES);
            }
            reader.report::<()>(fault, at);
        }
    }
    reader.diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    (config, reader.diagnostics)
}

pub struct Reader<'a> {
    file: &'a SourceFile,
    folder: &'a Path,
    environment: &'a dyn Fn(&str) -> Option<String>,
    diagnostics: Vec<Diagnostic>,
}

impl Reader<'_> {
    fn keys(&mut self, config: &mut Config, table: &DeTable) {
        let mut seen = Vec::new();
        for (written, value) in table {
            let name = written.get_ref().replace('_', "-");
            let fault = match KEYS.iter().find(|(known, _)| *known == name) {
                Some(_) if seen.contains(&name) => {
                    Fault::new(Code::BadConfig, format!("`{name}` is given twice"))
                }
                Some(_) if name == "record" && table.contains_key("snapshot") => {
                    Fault::new(Code::BadConfig, "a run cannot both record and replay")
                        .hint("keep `snapshot` here, and pass `--record FILE` to renew it")
                }
                Some((_, read)) => {
                    read(config, self, value);
                    seen.push(name);
                    continue;
                }
                None => unknown_key(written.get_ref()),
            };
            self.report::<()>(fault, written.span());
        }
    }

    fn report<T>(&mut self, fault: Fault, at: Range<usize>) -> Option<T> {
        self.diagnostics
            .push(fault.at(Span::new(self.file.id(), at)));
        None
    }

    fn expected<T>(&mut self, what: &str, value: &Value) -> Option<T> {
        self.report(
            Fault::new(Code::BadConfig, format!("expected {what}")),
            value.span(),
        )
    }

    pub fn flag(&mut self, value: &Value) -> Option<bool> {
        let flag = value.get_ref().as_bool();
        flag.or_else(|| self.expected("`true` or `false`", value))
    }

    pub fn count(&mut self, value: &Value) -> Option<NonZeroUsize> {
        let count = integer(value).and_then(|number| NonZeroUsize::new(number.try_into().ok()?));
        count.or_else(|| self.expected("a whole number above zero", value))
    }

    fn literal<'v>(&mut self, value: &'v Value) -> Option<&'v str> {
        let text = value.get_ref().as_str();
        text.or_else(|| self.expected("text in quotes", value))
    }

    fn text(&mut self, value: &Value) -> Option<String> {
        match variables::expand(self.literal(value)?, Quoting::None, self.environment) {
            Ok(text) => Some(text),
            Err(fault) => self.report(fault, value.span()),
        }
    }

    pub fn connection_string(&mut self, value: &Value) -> Option<Result<String, Box<Diagnostic>>> {
        let written = self.literal(value)?;
        self.refuse_escapes(written, value.span())?;
        let expanded = variables::expand(written, Quoting::of(written), self.environment);
        Some(expanded.map_err(|fault| Box::new(fault.at(Span::new(self.file.id(), value.span())))))
    }

    /// Any single value, as it would be typed on a command line.
    pub fn scalar(&mut self, value: &Value) -> Option<String> {
        match value.get_ref() {
            DeValue::String(_) => self.text(value),
            DeValue::Integer(_) => integer(value)
                .map(|number| number.to_string())
                .or_else(|| self.expected("a smaller number", value)),
            DeValue::Float(number) => Some(number.as_str().to_owned()),
            DeValue::Boolean(flag) => Some(flag.to_string()),
            DeValue::Datetime(moment) => Some(moment.to_string()),
            DeValue::Array(_) | DeValue::Table(_) => {
                self.expected("text, a number, `true` or `false`", value)
            }
        }
    }

    pub fn parsed<T>(&mut self, value: &Value, parse: fn(&str) -> Result<T, String>) -> Option<T> {
        match parse(&self.text(value)?) {
            Ok(parsed) => Some(parsed),
            Err(message) => self.report(Fault::new(Code::BadConfig, message), value.span()),
        }
    }

    pub fn path_text(&mut self, value: &Value) -> Option<String> {
        let text = self.text(value)?;
        self.refuse_escapes(&text, value.span())?;
        Some(text.replace('\\', "/"))
    }

    pub fn path(&mut self, value: &Value) -> Option<PathBuf> {
        Some(or_current(path::join(self.folder, &self.path_text(value)?)))
    }

    /// `"D:\temp\new"` is valid TOML, and holds a tab and a line break.
    fn refuse_escapes(&mut self, text: &str, at: Range<usize>) -> Option<()> {
        let source = self.file.text().get(at.clone()).unwrap_or_default();
        let is_one_line = source.starts_with('"') && !source.starts_with("\"\"\"");
        if is_one_line && text.contains(char::is_control) {
            let message = "in double quotes, this backslash makes a control character";
            return self.report(Fault::new(Code::BadConfig, message).hint(BACKSLASHES), at);
        }
        Some(())
    }

    /// An array, or one item alone.
    pub fn list<T>(&mut self, value: &Value, item: fn(&mut Self, &Value) -> Option<T>) -> Vec<T> {
        match value.get_ref().as_array() {
            Some(items) => items.iter().filter_map(|value| item(self, value)).collect(),
            None => item(self, value).into_iter().collect(),
        }
    }

    pub fn table<T>(
        &mut self,
        value: &Value,
        item: fn(&mut Self, &Value) -> Option<T>,
    ) -> Option<Vec<(String, T)>> {
        let Some(table) = value.get_ref().as_table() else {
            return self.expected("a table, such as `{ name = \"value\" }`", value);
        };
        let entries = table.iter().filter_map(|(key, value)| {
            self.refuse_escapes(key.get_ref(), key.span())?;
            Some((key.get_ref().to_string(), item(self, value)?))
        });
        Some(entries.collect())
    }
}

fn or_current(path: PathBuf) -> PathBuf {
    if path.as_os_str().is_empty() {
        ".".into()
    } else {
        path
    }
}

fn integer(value: &Value) -> Option<i64> {
    let number = value.get_ref().as_integer()?;
    i64::from_str_radix(number.as_str(), number.radix()).ok()
}

fn unknown_key(written: &str) -> Fault {
    let names = KEYS.iter().map(|(name, _)| *name);
    let fault = Fault::new(Code::BadConfig, format!("there is no key `{written}`"))
        .suggest(written, names.clone());
    match fault.suggestion {
        Some(_) => fault,
        None => fault.hint(format!(
            "the keys are {}",
            names.collect::<Vec<_>>().join(", ")
        )),
    }
}
