//! Lays JSON out with one row or column on each line, so that a diff shows what changed.

use serde_json::Value as Json;

/// The lists whose items each take one line.
const ONE_A_LINE: &[&str] = &["rows", "columns", "indexes", "foreign_keys", "checks"];

pub(super) fn write(json: &Json) -> String {
    let mut text = String::new();
    write_within(&mut text, json, "", 0);
    text + "\n"
}

fn write_within(text: &mut String, json: &Json, key: &str, depth: usize) {
    let (brackets, items): (_, Vec<_>) = match json {
        Json::Array(items) if !items.is_empty() => {
            (['[', ']'], items.iter().map(|item| (None, item)).collect())
        }
        Json::Object(map) if !map.is_empty() => (
            ['{', '}'],
            map.iter().map(|(key, item)| (Some(key), item)).collect(),
        ),
        _ => return text.push_str(&json.to_string()),
    };
    text.push(brackets[0]);
    for (index, (name, item)) in items.into_iter().enumerate() {
        text.push_str(if index == 0 { "\n" } else { ",\n" });
        text.push_str(&"  ".repeat(depth + 1));
        match name {
            Some(name) => {
                text.push_str(&format!("\"{name}\": "));
                write_within(text, item, name, depth + 1);
            }
            None if ONE_A_LINE.contains(&key) => text.push_str(&item.to_string()),
            None => write_within(text, item, "", depth + 1),
        }
    }
    text.push('\n');
    text.push_str(&"  ".repeat(depth));
    text.push(brackets[1]);
}
