//! The .NET projects inside script tasks and script components.
//!
//! A real package holds a project's source and the assembly compiled from it, and runs the
//! assembly. bscript has no .NET compiler, so it writes the source alone, and only when asked to.

mod msbuild;

use bscript_model::Word;
use bscript_source::{Code, Fault};

use crate::context::Context;
use crate::element::Element;
use crate::id::Guid;
use crate::options::Target;

/// What runs a project.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Task,
    Component,
}

pub struct Language {
    /// As a package names it.
    pub name: &'static str,
    pub extension: &'static str,
    /// Visual Studio's id for its projects.
    project_type: &'static str,
}

const C_SHARP: Language = Language {
    name: "CSharp",
    extension: "cs",
    project_type: "{FAE04EC0-301F-11D3-BF4B-00C04F79EFBC}",
};
const VISUAL_BASIC: Language = Language {
    name: "VisualBasic",
    extension: "vb",
    project_type: "{F184B08F-C81C-45F6-A57F-5ABD9991F28F}",
};

/// A file of a project.
pub struct Item {
    pub name: String,
    pub encoding: &'static str,
    pub text: String,
    /// What MSBuild does with it.
    action: &'static str,
}

impl Item {
    /// A source file to compile.
    pub fn code(name: String, text: String) -> Self {
        Self {
            name,
            encoding: "UTF8",
            text,
            action: "Compile",
        }
    }
}

pub struct Project<'a> {
    /// The `ScriptTaskProject` or `ScriptComponentProject`.
    pub element: Element<'a>,
    pub name: String,
    pub language: &'static Language,
    /// The major version of Visual Studio Tools for Applications.
    pub editor_version: u16,
    /// Qualified names, between commas.
    pub read_only: String,
    pub read_write: String,
    kind: Kind,
    id: Guid,
    target: Target,
    files: Vec<Item>,
}

impl<'a> Project<'a> {
    /// The project of a script task or component, whether it is given in place or referred to.
    pub fn read(cx: &Context<'a>, owner: Element<'a>, kind: Kind) -> Option<Self> {
        let noun = if kind == Kind::Task {
            "task"
        } else {
            "component"
        };
        if !cx.options.script_source {
            let fault = Fault::new(
                Code::ScriptNotCompiled,
                format!(
                    "the script {noun} `{}` needs a .NET compiler, which bscript does not have",
                    owner.name()
                ),
            );
            owner.report(fault.hint("pass `--script-source` to write its source; it must then be compiled in Visual Studio before it runs"));
            owner.skip();
            return None;
        }
        let fault = Fault::new(
            Code::ScriptNotCompiled,
            format!(
                "this script {noun} is written as source, and must be compiled in Visual Studio before it runs"
            ),
        );
        owner.warn(
            fault.hint("open it in the designer, choose Edit Script, build, and save the package"),
        );

        let holder = owner.choice(Word::ScriptProject)?;
        let element = match holder.kind() {
            Word::ScriptTaskProjectReference => holder.reference(Word::ScriptTaskProjectName)?,
            Word::ScriptComponentProjectReference => {
                holder.reference(Word::ScriptComponentProjectName)?
            }
            project => holder.child(project)?,
        };
        element.require_all_read();
        // The target server decides which editor opens the project.
        element.ignore(Word::VstaMajorVersion);
        element.ignore(Word::VstaMinorVersion);
        let path: Vec<_> = owner.ancestry().map(Element::name).collect();
        let id = cx.id_of(element, "script", &path.join("\\"));
        let given = [
            owner.text(Word::ProjectCoreName),
            element.text(Word::ProjectCoreName),
        ]
        .into_iter()
        .find(|name| !name.is_empty());
        let language = if element.text(Word::ScriptLanguage) == "VB" {
            &VISUAL_BASIC
        } else {
            &C_SHARP
        };
        let name = given.map_or_else(
            || {
                format!(
                    "S{}_{}",
                    if kind == Kind::Task { 'T' } else { 'C' },
                    id.digits()
                )
            },
            |name| {
                name.trim_end_matches(".csproj")
                    .trim_end_matches(".vbproj")
                    .to_owned()
            },
        );
        Some(Self {
            element,
            name,
            language,
            editor_version: match cx.target {
                Target::Sql2016 => 14,
                Target::Sql2017 | Target::Sql2019 => 15,
                Target::Sql2022 | Target::Sql2025 => 16,
            },
            read_only: variables(cx, owner, element, Word::ReadOnlyVariables),
            read_write: variables(cx, owner, element, Word::ReadWriteVariables),
            kind,
            id,
            target: cx.target,
            files: element
                .items(Word::Files)
                .filter_map(|file| read_file(cx, file))
                .collect(),
        })
    }

    /// The user's files, then the `generated` ones that the user did not supply, then the project files.
    pub fn items(mut self, mut generated: Vec<Item>) -> Vec<Item> {
        generated.retain(|item| {
            self.files
                .iter()
                .all(|own| !own.name.eq_ignore_ascii_case(&item.name))
        });
        self.files.append(&mut generated);
        let project_files = msbuild::project_files(&self);
        self.files.extend(project_files);
        self.files
    }
}

/// The variables that the project lists, and those that its task or component adds.
fn variables<'a>(cx: &Context<'a>, owner: Element<'a>, project: Element<'a>, list: Word) -> String {
    let of_project = project.items(list).map(|item| {
        // The variable's own declaration has the type.
        item.ignore(Word::DataType);
        let namespace = match item.text(Word::Namespace) {
            "" => None,
            "Package" => Some("$Package"),
            "Project" => Some("$Project"),
            other => Some(other),
        };
        let name = item.text(Word::VariableName);
        cx.find_variable(owner, namespace, name)
            .map(|variable| variable.qualified)
            .or_else(|| {
                // Biml does not check these, and packages in use have stale ones in scripts that seldom run.
                let spelt = format!("{}::{name}", namespace.unwrap_or("User"));
                let message = format!(
                    "`{}` will fail when it runs, since `{spelt}` is not in scope there",
                    owner.name()
                );
                item.warn_at(
                    Word::VariableName,
                    Fault::new(Code::UnknownSsisVariable, message)
                        .suggest(&spelt, cx.variable_names(owner)),
                );
                Some(spelt)
            })
    });
    let of_owner = owner
        .items(list)
        .map(|item| Some(cx.variable(item, Word::VariableName)?.qualified));
    let names: indexmap::IndexSet<_> = of_project.chain(of_owner).flatten().collect();
    names.into_iter().collect::<Vec<_>>().join(",")
}

fn read_file(cx: &Context, file: Element) -> Option<Item> {
    let (name, action) = (
        file.text(Word::Path).to_owned(),
        file.code(Word::BuildAction, msbuild::ACTIONS)?,
    );
    let text = match file.given(Word::ExternalPath) {
        Some(path) => cx
            .job
            .read_beside(file.node(), path)
            .map_err(|fault| file.report_at(Word::ExternalPath, fault))
            .ok()?,
        None => file.content().to_owned(),
    };
    Some(Item {
        action,
        ..Item::code(name, text)
    })
}
