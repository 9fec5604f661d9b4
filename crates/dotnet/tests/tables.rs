//! What must hold for every row of the tables.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use bscript_dotnet::{INTRINSICS, api, reference};
use bscript_metadata::Host;
use bscript_runtime::{
    Arguments, Call, FrontEnd, Library, Name, Rejection, Result, Script, Session, Settings,
    Templates, Value, ValueExt,
};
use bscript_source::Generated;
use bscript_syntax::Language;

#[test]
fn the_manual_lists_the_tables() {
    const MARKER: &str = "<!-- The rest is generated from the tables in crates/dotnet. -->\n";
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/csharp-api.md");
    let page = std::fs::read_to_string(&path).unwrap();
    let wanted = [page.split(MARKER).next().unwrap(), MARKER, &reference()].concat();
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(&path, &wanted).unwrap();
    } else {
        assert!(
            page == wanted,
            "docs/csharp-api.md is out of date: run the tests with BLESS=1"
        );
    }
}

/// The types that come from tables, and not from the vocabulary.
fn tabled() -> Vec<&'static str> {
    let page = reference();
    api::type_names()
        .into_iter()
        .filter(|name| page.contains(&format!("### {name}\n")))
        .collect()
}

#[test]
fn declarations_name_only_types_that_exist() {
    const DELEGATES: [&str; 4] = ["Func", "Action", "Predicate", "Comparison"];
    let mut unknown = BTreeSet::new();
    for owner in tabled() {
        for member in api::member_names(owner) {
            let parts = api::members(owner, member).unwrap().split([',', ';']);
            let words = parts
                .filter_map(|part| part.split('=').next())
                .flat_map(|part| part.split(|c: char| !c.is_alphanumeric() && c != '_'));
            let types = words.filter(|word| {
                word.len() > 1 && word.starts_with(char::is_uppercase) && *word != member
            });
            unknown.extend(
                types
                    .filter(|name| !DELEGATES.contains(name) && api::declaration(name).is_none())
                    .map(|name| format!("{owner}.{member}: {name}")),
            );
        }
    }
    assert_eq!(unknown, BTreeSet::new());
}

struct NoCSharp;

impl FrontEnd for NoCSharp {
    fn lower(&self, _: &Script, _: &Library) -> std::result::Result<Generated, Rejection> {
        unreachable!("the template says that it is Rhai")
    }
}

const SEEDS: &str = r#"<#@ template language="Rhai" #><#
let xml = __new("XmlDocument");
__call(xml, "LoadXml", "<?xml version='1.0'?><a b='1'>x<!--c--><d/></a>");
explore([(), true, false, -1, 0, 1, 2, 3, 40, 2147483647, -2147483648, 9223372036854775807, 0.5, -1e300, 'a', '😀',
    "", " ", "a", "é😀x", "a,b", "{0}", "1.5", "2020-01-31", "(a)|b", "<a b='1'><c/>x</a>", "*", "N2", "Int32", "C:\\a\\b.c",
    [1, 2], #{ a: 1 }, __array([3, 1, 2]), __array(["b", (), "a"]), __array(['a', 'é']), __new_array(0, 2, 2), __cell(()), xml,
    __number("79228162514264337593543950335", "Decimal"), __number("18446744073709551615", "UInt64"), __typeof("String"),
    || 1, |x| x, |x| true, |x| [x], |x, y| 1, |x, y| x]);
#>"#;

/// Uses every member with random arguments. What members give joins the values to choose from.
fn explore(call: &mut Call, given: &[Value]) -> Result {
    let seeds = call.items(&given[0])?;
    let mut random =
        fastrand::Rng::with_seed(std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap()));
    let (mut found, mut panics, mut successes) =
        (BTreeMap::<String, Value>::new(), BTreeSet::new(), 0);
    let types = tabled();
    for _ in 0..4 {
        for &owner in &types {
            let pool: Vec<_> = seeds.iter().chain(found.values()).cloned().collect();
            let is_instance = |value: &&Value| {
                call.function(&Name::new("__is"), &[(*value).clone(), owner.into()])
                    .unwrap()
                    .unwrap()
                    .as_bool()
                    == Ok(true)
            };
            let instances: Vec<_> = pool.iter().filter(is_instance).collect();
            for member in api::member_names(owner) {
                for _ in 0..20 {
                    let mut arguments: Vec<Value> =
                        match random.choice(&instances).filter(|_| random.u8(..4) > 0) {
                            Some(&receiver) => vec![receiver.clone(), member.into()],
                            None => vec![owner.into(), member.into()],
                        };
                    let (is_static, count) = (
                        arguments[0].string().is_some_and(|text| text == owner),
                        random.usize(..5).min(random.usize(..6)),
                    );
                    for _ in 0..count {
                        let from = if random.u8(..4) > 0 { &seeds } else { &pool };
                        arguments.extend(random.choice(from).cloned());
                    }
                    let function = match (is_static, count, random.bool()) {
                        (true, 0, true) => "__static",
                        (true, ..) => "__call_static",
                        (false, 0, true) => "__get",
                        (false, 1, true) => "__set",
                        (false, ..) => "__call",
                    };
                    let attempt = || {
                        let result = call.function(&Name::new(function), &arguments).ok()??;
                        let _ = call.function(&Name::new("__show"), std::slice::from_ref(&result));
                        let _ = call.iterate(&result).and_then(|mut items| items.next(call));
                        Some(result)
                    };
                    match catch_unwind(AssertUnwindSafe(attempt)) {
                        Ok(Some(result)) => {
                            successes += 1;
                            // An endless sequence would only use up the time.
                            found.extend(
                                (result.is_variant() && owner != "Enumerable")
                                    .then(|| (result.kind(), result)),
                            );
                        }
                        Ok(None) => {}
                        Err(_) => _ = panics.insert(format!("{owner}.{member}")),
                    }
                }
            }
        }
    }
    assert_eq!(panics, BTreeSet::new());
    assert!(
        successes > 5_000 && found.len() > 80,
        "{successes} uses gave {} types",
        found.len()
    );
    Ok(Value::UNIT)
}

#[test]
fn no_member_panics_whatever_it_is_given() {
    let (mut library, host) = (Library::default(), Host::new());
    library.extend(INTRINSICS);
    library.add("explore", Arc::new(explore));
    let templates = Templates::new(
        host.files().clone(),
        library.into(),
        Arc::new(NoCSharp),
        Language::Rhai,
    );
    let template = templates
        .compile(
            &templates
                .parse_text(Path::new("explore.biml"), SEEDS)
                .unwrap(),
            None,
        )
        .unwrap();
    let session = Session::new(
        templates.into(),
        host,
        Settings {
            time_limit: std::time::Duration::MAX,
            pinned_time: Some(0),
            ..Settings::default()
        },
    );
    let rendered = session.render(&template, Arguments::Positional(Vec::new()));
    assert!(rendered.is_some(), "{:?}", session.take_diagnostics());
}
