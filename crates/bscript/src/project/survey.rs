//! What a file's text tells, before it runs, of the root collections that it reads and adds to.
//!
//! This is a reading of text, so it can miss what a script computes. The run notices that too,
//! and reports it.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use bscript_model::vocabulary::{lists_behind, root_list};
use bscript_model::{Kind, Word};
use bscript_runtime::{Parsed, Script, Templates};
use bscript_source::FileId;
use bscript_syntax::SegmentKind;

const ROOT_NAMES: &[&str] = &["root", "RootNode"];
const CALL_NAMES: &[&str] = &["render", "CallBimlScript", "CallBimlScriptWithOutput"];

#[derive(Default)]
pub struct Survey {
    pub tier: Option<i64>,
    pub has_code: bool,
    pub has_root: bool,
    /// Whether its code, or code that it calls, might read the model at all.
    pub may_see_model: bool,
    pub reads: HashSet<Word>,
    pub adds: HashSet<Word>,
    /// The files that it includes or calls, however indirectly.
    pub uses: HashSet<FileId>,
}

impl Survey {
    pub fn of(templates: &Templates, file: &Arc<Parsed>) -> Survey {
        let script = templates.script(file, false);
        let survey = Survey {
            tier: script.tier,
            has_code: script.code().next().is_some(),
            ..Survey::default()
        };
        let mut surveyor = Surveyor {
            templates,
            survey,
            open: Vec::new(),
            depth: 0,
        };
        surveyor.script(&script, file.file.path());
        surveyor.survey.uses.remove(&file.file.id());
        surveyor.survey
    }

    /// The tier that it declares, else Biml's default.
    pub fn tier(&self) -> i64 {
        self.tier.unwrap_or(self.has_code.into())
    }

    /// The lists that its reads can lead to by following references.
    pub fn reaches(&self) -> impl Iterator<Item = Word> {
        self.reads.iter().flat_map(|list| lists_behind(*list))
    }
}

struct Surveyor<'a> {
    templates: &'a Templates,
    survey: Survey,
    /// The elements open at this point of the text, were each branch and loop taken once.
    open: Vec<String>,
    depth: usize,
}

impl Surveyor<'_> {
    fn script(&mut self, script: &Script, path: &Path) {
        self.survey.uses.extend(script.included_files());
        for file in &script.code_files {
            self.code(file.text(), file.path(), path);
        }
        let mut text = String::new();
        for part in &script.parts {
            match part.kind {
                SegmentKind::Text => text.push_str(part.text()),
                SegmentKind::Statement | SegmentKind::Expression | SegmentKind::Members => {
                    let read = self.tags(&text);
                    text.drain(..read);
                    self.code(
                        part.text(),
                        self.templates.sources().get(part.span.file).path(),
                        path,
                    );
                }
                SegmentKind::Comment | SegmentKind::Directive(_) => {}
            }
        }
        self.tags(&text);
    }

    /// Follows the whole tags in `text`, and says how much of it is done with.
    fn tags(&mut self, text: &str) -> usize {
        let mut rest = text;
        while let Some(start) = rest.find('<') {
            let tag = &rest[start + 1..];
            let closer = [("!--", "-->"), ("![", "]]>")]
                .into_iter()
                .find(|(opener, _)| tag.starts_with(opener))
                .map_or(">", |(_, closer)| closer);
            let Some((inside, after)) = tag.split_once(closer) else {
                return text.len() - tag.len() - 1;
            };
            let name = inside
                .trim_start_matches('/')
                .split(|c: char| !c.is_alphanumeric())
                .next()
                .unwrap_or_default();
            if inside.starts_with('/') {
                let opened = self.open.iter().rposition(|open| open == name);
                self.open.truncate(opened.unwrap_or(self.open.len()));
            } else if !name.is_empty() {
                self.survey.has_root |= name == "Biml" && self.open.is_empty();
                if !inside.ends_with('/') && self.open.len() < bscript_source::limits::XML_NESTING {
                    self.note_added(name);
                    self.open.push(name.to_owned());
                }
            }
            rest = after;
        }
        text.len()
    }

    fn note_added(&mut self, element: &str) {
        if self.open.last().is_some_and(|parent| parent == "Biml") {
            self.survey.adds.extend(root_list(element));
        }
    }

    fn code(&mut self, code: &str, holder: &Path, includer: &Path) {
        let lines: Vec<_> = code
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"))
            .collect();
        let code = lines.join("\n");
        let mut rest = code.as_str();
        while let Some(start) = rest.find(is_word_character) {
            let (word, after) = split_word(&rest[start..]);
            if rest[..start].ends_with('<') {
                self.note_added(word);
            } else if ROOT_NAMES.contains(&word) {
                self.survey.may_see_model = true;
                self.root_member(after);
            } else if CALL_NAMES.contains(&word) {
                self.call(after, holder, includer);
            }
            self.survey.may_see_model |= word == "CallBimlScriptContent";
            rest = after;
        }
    }

    fn root_member(&mut self, after_root: &str) {
        let Some((member, after)) = next_member(after_root) else {
            return;
        };
        let is_addition = next_member(after).is_some_and(|(method, _)| {
            ["add", "push", "Add", "AddRange", "Insert"].contains(&method)
        });
        match root_list(member) {
            Some(list) if is_addition => self.survey.adds.extend([list]),
            Some(list) => self.survey.reads.extend([list]),
            None if ["biml", "GetBiml", "EmitAllXml"].contains(&member) => self
                .survey
                .reads
                .extend(Kind::Root.children().map(|list| list.name)),
            None if ["tag", "GetTag"].contains(&member) => {
                self.survey.reads.extend([Word::Annotations])
            }
            None => {}
        }
    }

    fn call(&mut self, after_name: &str, holder: &Path, includer: &Path) {
        let folder = |file: &'_ Path| file.parent().unwrap_or(Path::new("")).to_owned();
        let literal = after_name.trim_start().strip_prefix('(').and_then(|rest| {
            rest.trim_start()
                .trim_start_matches('@')
                .strip_prefix(['"', '`'])
        });
        let written = literal.and_then(|rest| rest.split(['"', '`']).next());
        let Some(callee) = written.and_then(|written| {
            self.templates
                .find(&folder(holder), &folder(includer), written)
                .ok()
        }) else {
            self.survey.may_see_model = true;
            return;
        };
        if self.depth < bscript_source::limits::RENDER_DEPTH
            && self.survey.uses.insert(callee.file.id())
        {
            self.depth += 1;
            self.script(&self.templates.script(&callee, true), callee.file.path());
            self.depth -= 1;
        }
    }
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_at(
        text.find(|character| !is_word_character(character))
            .unwrap_or(text.len()),
    )
}

/// The name after the dot that `text` starts with, and what follows that.
fn next_member(text: &str) -> Option<(&str, &str)> {
    Some(split_word(
        text.trim_start()
            .trim_start_matches('?')
            .strip_prefix('.')?
            .trim_start(),
    ))
}
