//! Finds the secrets in the XML that a custom connection or task passes into a package.

use std::ops::Range;

use quick_xml::escape::escape;
use roxmltree::Node;

use super::public_setting;
use crate::markup;

/// The well-formed fragment without its secrets, if it has any. All else keeps its spelling.
pub fn without_secrets(fragment: &str) -> Option<String> {
    let (text, start) = markup::as_document(fragment);
    let document = markup::parse(&text).ok()?;
    let mut edits: Vec<(Range<usize>, String)> = Vec::new();
    for element in document.descendants().filter(Node::is_element) {
        let attribute = |name: &str| {
            let found = element
                .attributes()
                .find(|found| found.name().eq_ignore_ascii_case(name));
            found.map(|found| found.value())
        };
        let is_set = |name| matches!(attribute(name), Some("1" | "true" | "True"));
        // `<Property Name="Password">` holds its value as text, or in `Value`.
        let name = attribute("Name").unwrap_or(element.tag_name().name());
        let public_value = |value: &str| match (is_set("Encrypted"), is_set("Sensitive")) {
            (true, _) => None,
            (false, true) => (!value.trim().is_empty()).then(String::new),
            (false, false) => public_setting(name, value),
        };
        for attribute in element.attributes() {
            let kept = match attribute.name() {
                "Value" | "value" => public_value(attribute.value()),
                name => public_setting(name, attribute.value()),
            };
            edits.extend(kept.map(|kept| (attribute.range_value(), kept)));
        }
        if !element.children().any(|child| child.is_element())
            && let Some(first) = element.first_child()
        {
            let texts = element.children().filter(Node::is_text);
            let value: String = texts.filter_map(|node| node.text()).collect();
            let end = text[..element.range().end].rfind("</")?;
            edits.extend(public_value(&value).map(|kept| (first.range().start..end, kept)));
        }
    }
    if edits.is_empty() {
        return None;
    }
    let (mut kept, mut copied) = (String::new(), start);
    for (range, value) in edits {
        kept.extend([&text[copied..range.start], &escape(&value)]);
        copied = range.end;
    }
    Some(kept + &text[copied..start + fragment.len()])
}

#[cfg(test)]
mod tests {
    use super::without_secrets;

    #[test]
    fn removes_secrets_wherever_they_stand() {
        for (fragment, kept) in [
            (
                "<DTS:M DTS:ConnectionString = 'Host=a;Pwd=p&amp;w;App=&lt;' B='é' />",
                "<DTS:M DTS:ConnectionString = 'Host=a;App=&lt;' B='é' />",
            ),
            (
                "<M ServerPassword=\"p\" UsePassword=\"True\"/>",
                "<M ServerPassword=\"\" UsePassword=\"True\"/>",
            ),
            (
                "<A/><Password><![CDATA[p]]>w</Password>",
                "<A/><Password></Password>",
            ),
            (
                "<P Name=\"ApiKey\" Value=\"k\"/>",
                "<P Name=\"ApiKey\" Value=\"\"/>",
            ),
            (
                "<P Name=\"Pin\" Sensitive=\"1\">1234</P>",
                "<P Name=\"Pin\" Sensitive=\"1\"></P>",
            ),
        ] {
            assert_eq!(without_secrets(fragment).as_deref(), Some(kept));
        }
    }

    #[test]
    fn leaves_other_settings_alone() {
        for fragment in [
            "<Password Sensitive=\"1\" Encrypted=\"1\">AQAAANCM</Password>",
            "<T Password=\"@[User::Password]\" Token=\"User::Token\" Signature=\"Regards\" />",
            "<Sql>UPDATE a SET b=1; UPDATE c SET password=?</Sql>",
            "<Sql>SELECT * FROM OPENROWSET('a', 'Server=a;Uid=u;Pwd=p', 'SELECT 1')</Sql>",
        ] {
            assert_eq!(without_secrets(fragment), None, "{fragment}");
        }
    }
}
