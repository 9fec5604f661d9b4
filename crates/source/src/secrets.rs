//! Keeps passwords and tokens out of what bscript shows.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// Each alternative captures the secret alone.
static SECRET: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?ix)
        (?: pass(?:word|wd|phrase) | pwd | psw | token | secret | signature | \bsig
          | (?:account|access|api|private|secret) [\ _-]? key ) \s* = \s*
        (?: &quot; (.*?) &quot;
          | \\" (.*?) \\"
          | "" ([^"\s;].*?) ""
          | @?" ((?:[^"]|"")*) "
          | ' ((?:[^']|'')*) '
          | \{ ((?:[^}]|\}\})*) \}
          | ((?:&\w+;|[^;"`\r\n=])(?:&\w+;|[^;"`\r\n])*) )
        | :// [^\s:/@]* : ([^\s"]*) @
        | sensitive \s* = \s* ["'](?:true|1)["'] [^>]* > ([^<]+)
        | (?: pass(?:word|wd|phrase) | pwd | secret | token | api_?key ) \]? (?: \.Properties\[Value\] )?
          (?: ["'] [^<>]*? \s value \s* = \s* "([^"]+)" | ["'] [^<>]* > ([^<@][^<]*) </ | > ([^<]+) </ | &gt; (.+?) &lt;/ )
    "#;
    Regex::new(pattern).expect("the pattern is valid")
});

/// Where `text` holds secrets, in order.
pub(crate) fn secrets(text: &str) -> impl Iterator<Item = Range<usize>> {
    SECRET
        .captures_iter(text)
        .filter_map(|found| Some(found.iter().skip(1).flatten().next()?.range()))
}

/// What stands in for a secret.
pub(crate) const MASK: &str = "***";

/// The text with the passwords and tokens of connection strings and URLs masked.
pub fn redact(text: &str) -> Cow<'_, str> {
    if !text.contains(['=', '@', '<', '&']) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::new();
    let mut copied = 0;
    for secret in secrets(text) {
        shown.extend([&text[copied..secret.start], MASK]);
        copied = secret.end;
    }
    Cow::Owned(shown + &text[copied..])
}

#[cfg(test)]
mod tests {
    use super::redact;

    #[test]
    fn masks_each_way_of_writing_a_secret() {
        for (text, shown) in [
            (
                "User ID=a;Password=h 2;Server=x",
                "User ID=a;Password=***;Server=x",
            ),
            ("PWD={a;b}}c};UID=a", "PWD={***};UID=a"),
            ("Password='a;''b';X=1", "Password='***';X=1"),
            (
                "Password=&quot;a;b&quot;;X=1",
                "Password=&quot;***&quot;;X=1",
            ),
            (
                "S=\"Password=a&amp;b\" N=\"1\"",
                "S=\"Password=***\" N=\"1\"",
            ),
            ("var pwd = \"a;b\";", "var pwd = \"***\";"),
            ("postgres://me:p@ss@host/db", "postgres://me:***@host/db"),
            (
                "<P IsSensitive=\"true\">abc</P>",
                "<P IsSensitive=\"true\">***</P>",
            ),
            ("<Password>a</Password>", "<Password>***</Password>"),
            ("<P Name='ApiKey'>a</P>", "<P Name='ApiKey'>***</P>"),
            (
                "<V Path='C.Properties[Password]' Value=\"a\"/>",
                "<V Path='C.Properties[Password]' Value=\"***\"/>",
            ),
            ("if token == 1", "if token == 1"),
        ] {
            assert_eq!(redact(text), shown);
        }
    }
}
