//! Custom numeric format strings, such as `#,##0.00;(#,##0.00);none`.

use super::digits::Digits;

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    /// `0` when required, `#` otherwise.
    Digit {
        required: bool,
    },
    Point,
    Comma,
    /// A percent or per mille sign, and the power of ten that it multiplies by.
    Scale(char, i32),
    Exponent {
        letter: char,
        always_signed: bool,
        width: usize,
    },
    Literal(char),
}

/// Splits a format into its sections for positive, negative and zero values.
fn sections(format: &str) -> Vec<Vec<Mark>> {
    let mut sections = Vec::new();
    let mut marks = Vec::new();
    let mut characters = format.chars();
    while let Some(character) = characters.next() {
        match character {
            ';' => sections.push(std::mem::take(&mut marks)),
            '0' | '#' => marks.push(Mark::Digit {
                required: character == '0',
            }),
            '.' => marks.push(Mark::Point),
            ',' => marks.push(Mark::Comma),
            '%' => marks.push(Mark::Scale('%', 2)),
            '‰' => marks.push(Mark::Scale('‰', 3)),
            '\\' => marks.extend(characters.next().map(Mark::Literal)),
            '\'' | '"' => {
                marks.extend(
                    characters
                        .by_ref()
                        .take_while(|&c| c != character)
                        .map(Mark::Literal),
                );
            }
            'E' | 'e' => {
                let is_second = marks
                    .iter()
                    .any(|mark| matches!(mark, Mark::Exponent { .. }));
                let rest = characters.as_str();
                let unsigned = rest.strip_prefix(['+', '-']).unwrap_or(rest);
                let after = unsigned.trim_start_matches('0');
                match unsigned.len() - after.len() {
                    0 => marks.push(Mark::Literal(character)),
                    _ if is_second => {
                        let written = [character]
                            .into_iter()
                            .chain(rest[..rest.len() - after.len()].chars());
                        marks.extend(written.map(Mark::Literal));
                        characters = after.chars();
                    }
                    width => {
                        let (always_signed, width) = (rest.starts_with('+'), width.min(10));
                        marks.push(Mark::Exponent {
                            letter: character,
                            always_signed,
                            width,
                        });
                        characters = after.chars();
                    }
                }
            }
            _ => marks.push(Mark::Literal(character)),
        }
    }
    sections.push(marks);
    sections
}

/// What a section asks for as a whole.
#[derive(Default)]
struct Layout {
    whole: i32,
    decimals: i32,
    required_whole: i32,
    required_decimals: i32,
    shift: i32,
    grouped: bool,
    scientific: bool,
}

impl Layout {
    fn of(marks: &[Mark]) -> Self {
        let mut layout = Self::default();
        let (mut after_point, mut commas) = (false, 0);
        for mark in marks {
            match *mark {
                Mark::Digit { required } if after_point => {
                    layout.decimals += 1;
                    if required {
                        layout.required_decimals = layout.decimals;
                    }
                }
                Mark::Digit { required } => {
                    layout.whole += 1;
                    layout.required_whole += i32::from(required || layout.required_whole > 0);
                    layout.grouped |= std::mem::take(&mut commas) > 0;
                }
                Mark::Point => after_point = true,
                Mark::Comma => commas += i32::from(layout.whole > 0 && !after_point),
                Mark::Scale(_, power) => layout.shift += power,
                Mark::Exponent { .. } => layout.scientific = true,
                Mark::Literal(_) => {}
            }
        }
        // Commas that no digit follows each divide by a thousand.
        layout.shift -= 3 * commas;
        layout
    }
}

pub fn write(out: &mut String, number: &mut Digits, format: &str) {
    let sections = sections(format);
    let choose = |wanted: usize| match sections.get(wanted) {
        Some(marks) if !marks.is_empty() => wanted,
        _ => 0,
    };
    let mut section = choose(usize::from(number.negative));
    if !number.is_zero() {
        let layout = Layout::of(&sections[section]);
        number.scale += layout.shift;
        number.round(
            if layout.scientific {
                layout.whole
            } else {
                number.scale
            } + layout.decimals,
        );
    }
    if number.is_zero() && (section == 0 || choose(2) != section) {
        section = choose(2);
    }
    if number.negative && section == 0 {
        out.push('-');
    }
    write_section(out, number, &sections[section]);
}

fn write_section(out: &mut String, number: &Digits, marks: &[Mark]) {
    let layout = Layout::of(marks);
    let scale = if layout.scientific {
        layout.whole
    } else {
        number.scale
    };
    let shown_whole = scale.max(layout.required_whole);
    let shown_decimals = (number.count() - scale).max(layout.required_decimals);
    // Places count down to 1 for the units; the first mark also takes those with no mark.
    let mut next = shown_whole;
    let mut write_down_to = |out: &mut String, last: i32| {
        while next >= last.max(1) {
            out.push(number.at(scale - next));
            if layout.grouped && next > 1 && next % 3 == 1 {
                out.push(',');
            }
            next -= 1;
        }
    };
    let (mut place, mut after_point) = (layout.whole, false);
    for mark in marks {
        match *mark {
            Mark::Digit { .. } => {
                write_down_to(out, place);
                if place <= 0 && -place < shown_decimals {
                    out.push(number.at(scale - place));
                }
                place -= 1;
            }
            Mark::Point if !after_point => {
                after_point = true;
                write_down_to(out, 1);
                if layout.decimals > 0 && shown_decimals > 0 {
                    out.push('.');
                }
            }
            Mark::Point | Mark::Comma => {}
            Mark::Scale(character, _) | Mark::Literal(character) => out.push(character),
            Mark::Exponent {
                letter,
                always_signed,
                width,
            } => {
                let exponent = if number.is_zero() {
                    0
                } else {
                    number.scale - layout.whole
                };
                let sign = if exponent < 0 {
                    "-"
                } else if always_signed {
                    "+"
                } else {
                    ""
                };
                out.push_str(&format!("{letter}{sign}{:0width$}", exponent.abs()));
            }
        }
    }
}
