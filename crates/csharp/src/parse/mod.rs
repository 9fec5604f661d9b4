//! C# text to a syntax tree: the lexer, a pass that settles what depends on context, the grammar.

mod brackets;
mod build;
mod context;
mod errors;
mod lexer;
mod preprocessor;
mod query;
mod token;
mod type_places;
mod type_reader;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    grammar,
    "/csharp.rs"
);

use bscript_source::{Code, Diagnostic, Fault, Span};
use bscript_syntax::{Directive, SegmentKind};

use self::build::Places;
pub use self::token::BUILTIN_TYPES;
use self::token::{Spanned, Token};
use self::type_reader::TypeReader;
use crate::Part;
use crate::tree::{Member, Name, Program, TypeName};

pub type Failure = Box<Diagnostic>;
pub type Parsed<T> = Result<T, Failure>;

fn syntax_error(message: impl Into<String>, span: Span) -> Failure {
    Fault::new(Code::ScriptSyntax, message).at(span).into()
}

/// Parses a template. Its statements make one body, and its `<#+ #>` nuggets one class.
pub fn template(parts: &[Part]) -> Parsed<Program> {
    let (mut body, mut members) = (Vec::new(), Vec::new());
    let mut program = Program::default();
    // While a method of a `<#+ #>` nugget is open, the text that follows is that method's.
    let mut open_braces = 0isize;
    for (number, &Part { kind, span, text }) in parts.iter().enumerate() {
        let in_members = open_braces > 0 || *kind == SegmentKind::Members;
        let tokens = if in_members { &mut members } else { &mut body };
        let start = tokens.len();
        match kind {
            SegmentKind::Text if text.trim().is_empty() => {
                tokens.push((Token::BlankText(number), span))
            }
            SegmentKind::Text => tokens.push((Token::Text(number), span)),
            SegmentKind::Statement | SegmentKind::Members => lexer::lex(text, span, tokens)?,
            SegmentKind::Expression => {
                tokens.push((Token::OpenPrint(number), span));
                lexer::lex(text, span, tokens)?;
                let end = span.end as usize;
                tokens.push((Token::ClosePrint, Span::new(span.file, end..end + 2)));
            }
            SegmentKind::Directive(directive) => declare(directive, &mut program)?,
            SegmentKind::Comment => {}
        }
        for (token, _) in tokens[start..].iter().filter(|_| in_members) {
            open_braces += isize::from(matches!(token, Token::OpenBrace));
            open_braces -= isize::from(matches!(token, Token::CloseBrace));
        }
    }
    let spelling = |span| {
        parts
            .iter()
            .find_map(|part| slice(part.text, part.span, span))
            .unwrap_or_default()
            .to_owned()
    };
    program.body = run("start body", &body, &spelling)?.body;
    program
        .members
        .extend(run("start members", &members, &spelling)?.members);
    Ok(program)
}

/// Parses declarations: a code file, or members of the library. `text` stands at `span`.
pub fn members(text: &str, span: Span) -> Parsed<Vec<Member>> {
    let mut tokens = Vec::new();
    lexer::lex(text, span, &mut tokens)?;
    let spelling = |part| slice(text, span, part).unwrap_or_default().to_owned();
    Ok(run("start members", &tokens, &spelling)?.members)
}

/// Parses the library's declarations, in which any word may be the name of a method or parameter.
pub fn library_members(text: &str, span: Span) -> Parsed<Vec<Member>> {
    let mut tokens = Vec::new();
    lexer::lex(text, span, &mut tokens)?;
    for index in 1..tokens.len() {
        if let (Token::Keyword(word), Token::Open | Token::Comma | Token::Close) =
            (&tokens[index - 1].0, &tokens[index].0)
            && *word != "default"
        {
            tokens[index - 1].0 = Token::Name((*word).into());
        }
    }
    Ok(run("start members", &tokens, &|_| String::new())?.members)
}

fn declare(directive: &Directive, program: &mut Program) -> Parsed<()> {
    match directive {
        Directive::Property(property) => {
            let ty = match &property.type_name {
                Some(ty) => type_name(&ty.value, ty.span)?,
                None => TypeName::Dynamic,
            };
            let name = Name::new(&property.name.value, property.name.span);
            program.properties.push((name, ty));
        }
        // Only aliases mean anything, and real files hold all sorts of other things.
        Directive::Import { namespace }
            if namespace.value.contains('=') || namespace.value.starts_with("static ") =>
        {
            let text = format!("using {};", namespace.value);
            program.members.extend(members(&text, namespace.span)?);
        }
        _ => {}
    }
    Ok(())
}

fn type_name(text: &str, span: Span) -> Parsed<TypeName> {
    let mut tokens = Vec::new();
    let text = text.replace("&lt;", "<").replace("&gt;", ">");
    lexer::lex(&text, span, &mut tokens)?;
    let mut reader = TypeReader::new(&tokens, 0);
    let ty = reader.ty().filter(|_| reader.at == tokens.len());
    ty.ok_or_else(|| syntax_error(format!("`{text}` is not a C# type"), span))
}

/// What stands at `part`, if that is inside `text`, which stands at `whole`.
fn slice(text: &str, whole: Span, part: Span) -> Option<&str> {
    let start = part
        .start
        .checked_sub(whole.start)
        .filter(|_| part.file == whole.file)? as usize;
    text.get(start..start + part.range().len())
}

fn run(
    start: &'static str,
    tokens: &[Spanned],
    spelling: &dyn Fn(Span) -> String,
) -> Parsed<Program> {
    let Some(&(_, first)) = tokens.first() else {
        return Ok(Program::default());
    };
    let mut tokens = context::resolve(tokens)?;
    tokens.insert(0, (Token::Keyword(start), first));
    let spans: Vec<Span> = tokens.iter().map(|(_, span)| *span).collect();
    let numbered = tokens
        .iter()
        .zip(0..)
        .map(|((token, _), index)| Ok((index, token.clone(), index + 1)));
    grammar::ProgramParser::new()
        .parse(Places(&spans), numbered)
        .map_err(|error| errors::explain(error, &tokens, spelling))
}
