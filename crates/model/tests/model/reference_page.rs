//! Writes `docs/vocabulary.md` from the vocabulary, and keeps it current.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use bscript_model::Kind;
use bscript_model::vocabulary::{AttributeDef, ChildDef, Enumeration, ValueType};

const INTRODUCTION: &str = "\
# Vocabulary

Every element and attribute that bscript knows. This page is generated from `grammar/vocabulary` by
`BLESS=1 cargo test -p bscript-model reference_page`.

A heading names a kind of node, which C# knows with `Ast` before it and `Node` after. A kind also has
all that its bases have. Names in **bold** are required. Values of enumerations may be in any letter
case. [The model](model.md) says how scripts read all this, and `bscript build` names whatever it
accepts here but cannot write into a package.
";

#[test]
fn reference_page_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/vocabulary.md");
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(&path, page()).unwrap();
    }
    let saved = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(
        saved == page(),
        "run `BLESS=1 cargo test -p bscript-model reference_page`"
    );
}

fn page() -> String {
    let kinds: Vec<_> = Kind::all().filter(|&kind| is_listed(kind)).collect();
    let subjects: Vec<_> = kinds
        .chunk_by(|left, right| left.subject() == right.subject())
        .collect();
    let mut page = INTRODUCTION.to_owned() + "\n| Subject | Kinds |\n|---|---|\n";
    for kinds in &subjects {
        let links: Vec<_> = kinds.iter().map(|&kind| link(kind)).collect();
        page += &format!("| {} | {} |\n", title(kinds[0]), links.join(", "));
    }
    for kinds in subjects {
        page += &format!("\n## {}\n", title(kinds[0]));
        page.extend(kinds.iter().map(|&kind| section(kind)));
    }
    page += "\n## Enumerations\n\n| Name | Values |\n|---|---|\n";
    for names in Enumeration::all() {
        let other = if names.open { ", or other text" } else { "" };
        page += &format!(
            "| {} | `{}`{other} |\n",
            names.name,
            names.values.join("`, `")
        );
    }
    page + &unsupported()
}

fn is_listed(kind: Kind) -> bool {
    !kind.is_list() && !kind.is_later() && !matches!(kind, Kind::Unknown | Kind::Text)
}

fn title(kind: Kind) -> String {
    let (first, rest) = kind.subject().split_at(1);
    format!("{}{rest} vocabulary", first.to_uppercase())
}

fn link(kind: Kind) -> String {
    match is_listed(kind) {
        true => format!("[{}](#{})", kind.name(), kind.name().to_lowercase()),
        false => "text".to_owned(),
    }
}

fn all_children() -> impl Iterator<Item = &'static ChildDef> {
    Kind::all().flat_map(Kind::children)
}

fn section(kind: Kind) -> String {
    let bases = &kind.lineage()[1..];
    let elements: BTreeSet<_> = all_children()
        .filter(|def| def.kind == kind)
        .map(|def| format!("`<{}>`", def.name))
        .collect();
    let mut text = format!("\n### {}\n\n{}", kind.name(), kind.help());
    let sentences = [
        ("Written as", elements.into_iter().collect()),
        ("Bases:", bases.iter().map(|&base| link(base)).collect()),
        (
            "Outputs:",
            kind.outputs()
                .iter()
                .map(|name| format!("`{name}`"))
                .collect::<Vec<_>>(),
        ),
    ];
    for (start, items) in sentences.into_iter().filter(|(_, items)| !items.is_empty()) {
        text += &format!(" {start} {}.", items.join(", "));
    }
    text += if kind.holds_text() {
        " It holds text.\n"
    } else {
        "\n"
    };
    let inherits_attribute = |def| {
        bases
            .iter()
            .any(|base| base.attributes().any(|other| std::ptr::eq(def, other)))
    };
    let inherits_child = |def| {
        bases
            .iter()
            .any(|base| base.children().any(|other| std::ptr::eq(def, other)))
    };
    let attributes: String = kind
        .attributes()
        .filter(|def| !inherits_attribute(*def))
        .map(attribute)
        .collect();
    if !attributes.is_empty() {
        text +=
            &format!("\n| Attribute | Type | Default | Meaning |\n|---|---|---|---|\n{attributes}");
    }
    let children: Vec<_> = kind
        .children()
        .filter(|def| !inherits_child(*def))
        .collect();
    let children: String = children
        .chunk_by(|left, right| left.choice.is_some() && left.choice == right.choice)
        .filter_map(child)
        .collect();
    if !children.is_empty() {
        text += &format!("\n| Child | Holds | Meaning |\n|---|---|---|\n{children}");
    }
    if !kind.views().is_empty() {
        text += "\n| For scripts | From | Meaning |\n|---|---|---|\n";
        text.extend(
            kind.views()
                .iter()
                .map(|view| format!("| `{}` | `{}` | {} |\n", view.name, view.list, view.help)),
        );
    }
    text
}

fn name(name: &str, alias: Option<bscript_model::Word>, required: bool) -> String {
    let bold = if required { "**" } else { "" };
    format!(
        "{bold}`{name}`{bold}{}",
        alias.map_or(String::new(), |alias| format!(" or `{alias}`"))
    )
}

fn attribute(def: &AttributeDef) -> String {
    let value = match def.value {
        ValueType::Boolean => "Boolean".to_owned(),
        ValueType::Enumeration(names) => format!("[{}](#enumerations)", names.name),
        ValueType::Reference(kind) => format!("name of {}", link(kind)),
        ValueType::Output(kind) => format!("output of {}", link(kind)),
        other => other.describe().trim_start_matches("a ").to_owned(),
    };
    let default = if def.required || def.default.is_empty() {
        String::new()
    } else {
        format!("`{}`", def.default)
    };
    format!(
        "| {} | {value} | {default} | {} |\n",
        name(def.name.as_str(), def.alias, def.required),
        def.help
    )
}

/// The row of a child, a list, or the alternatives of a choice.
fn child(defs: &[&'static ChildDef]) -> Option<String> {
    let def = defs[0];
    let elements = |defs: Vec<&ChildDef>| {
        let shown = defs.into_iter().filter(|def| !def.kind.is_later());
        shown
            .map(|def| format!("`{}` ({})", def.name, link(def.kind)))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let holds = match def.choice {
        _ if def.kind.is_later() => return None,
        Some(_) => format!("one of {}", elements(defs.to_vec())),
        None if def.kind.is_list() => {
            Some(elements(def.kind.children().collect())).filter(|items| !items.is_empty())?
        }
        None => link(def.kind),
    };
    let name = match def.choice {
        Some(group) => format!("({})", name(group.as_str(), None, def.required)),
        None => name(def.name.as_str(), def.alias, def.required),
    };
    Some(format!("| {name} | {holds} | {} |\n", def.help))
}

fn unsupported() -> String {
    let mut features: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for def in all_children().filter(|def| def.kind.is_later()) {
        features
            .entry(def.kind.help())
            .or_default()
            .insert(def.name.as_str());
    }
    let row = |(feature, names): (&str, BTreeSet<&str>)| {
        format!("| {feature} | `{}` |\n", Vec::from_iter(names).join("`, `"))
    };
    let rows: String = features.into_iter().map(row).collect();
    format!(
        "\n## Not supported\n\n`expand` keeps these elements, and `check` refuses them.\n\n| Feature | Elements |\n|---|---|\n{rows}"
    )
}
