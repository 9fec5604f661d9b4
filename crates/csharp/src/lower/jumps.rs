//! Leaving loops, switches and `try` blocks. Rhai can break only from its innermost loop, and has
//! no `finally`. So each of these is a Rhai loop, called a frame, and a jump that goes further
//! sets the frame's flag, breaks, and is made again from outside.

use std::rc::Rc;

use bscript_source::{Code, Fault, Span};

use super::{Lowerer, Value};
use crate::emit::Node;
use crate::tree::{Jump, Statement, StatementKind};

pub struct Frame {
    kind: FrameKind,
    flag: Rc<str>,
    /// The jumps that pass through it. The flag holds a position here, from 1.
    escapes: Vec<Exit>,
    pub is_continued: bool,
}

pub enum FrameKind {
    Loop,
    /// With the variables for the subject, and for whether to go to the default.
    Switch(Value, Rc<str>),
    /// A block with these labels, and the variable for the number of the one to start at.
    Labels(Vec<Rc<str>>, Rc<str>),
    Finally,
}

/// A jump, to the frame at a position.
#[derive(Clone, Copy, PartialEq)]
enum Exit {
    Break(usize),
    Continue(usize),
    Return,
}

impl Lowerer<'_> {
    /// Lowers the body of a frame.
    pub fn framed<T>(&mut self, kind: FrameKind, work: impl FnOnce(&mut Self) -> T) -> (T, Frame) {
        let flag = self.fresh("exit");
        let (escapes, is_continued) = (Vec::new(), false);
        self.function.frames.push(Frame {
            kind,
            flag,
            escapes,
            is_continued,
        });
        let result = work(self);
        (
            result,
            self.function.frames.remove(self.function.frames.len() - 1),
        )
    }

    /// `code`, which holds the frame's loop, and then the jumps that left it.
    pub fn close_frame(&mut self, frame: Frame, code: Vec<Node>, span: Span) -> Vec<Node> {
        let mut nodes = Vec::new();
        nodes.extend(
            (!frame.escapes.is_empty()).then(|| Node::declare(&frame.flag, Node::Integer(0))),
        );
        nodes.extend(code);
        for (exit, number) in frame.escapes.into_iter().zip(1..) {
            let taken = Node::variable(&frame.flag).operator("==", Node::Integer(number), span);
            nodes.push(taken.guard(self.exit(exit), span));
        }
        nodes
    }

    fn crosses_finally(&self) -> bool {
        self.function
            .frames
            .iter()
            .any(|frame| matches!(frame.kind, FrameKind::Finally))
    }

    fn exit(&mut self, exit: Exit) -> Vec<Node> {
        let returns_directly = exit == Exit::Return && !self.crosses_finally();
        let innermost = self.function.frames.len().wrapping_sub(1);
        let Some(frame) = self
            .function
            .frames
            .last_mut()
            .filter(|_| !returns_directly)
        else {
            return vec![Node::Return(
                self.function
                    .result
                    .as_ref()
                    .map_or(Node::Null, Node::variable)
                    .into(),
            )];
        };
        if exit == Exit::Break(innermost) {
            return vec![Node::Break];
        }
        if exit == Exit::Continue(innermost) {
            frame.is_continued = true;
            return vec![Node::Continue];
        }
        let number = frame
            .escapes
            .iter()
            .position(|known| *known == exit)
            .unwrap_or_else(|| {
                frame.escapes.push(exit);
                frame.escapes.len() - 1
            });
        vec![
            Node::assign(&frame.flag, Node::Integer(number as i64 + 1)),
            Node::Break,
        ]
    }

    pub fn leave_function(&mut self, value: Node) -> Vec<Node> {
        if !self.crosses_finally() {
            return vec![Node::Return(value.into())];
        }
        let result = self
            .function
            .result
            .clone()
            .unwrap_or_else(|| self.fresh("result"));
        let mut nodes = vec![Node::assign(&result, value)];
        self.function.result = Some(result);
        nodes.extend(self.exit(Exit::Return));
        nodes
    }

    pub fn jump(&mut self, jump: &Jump, span: Span) -> Vec<Node> {
        let target = self
            .function
            .frames
            .iter()
            .rposition(|frame| match (jump, &frame.kind) {
                (Jump::Label(label), FrameKind::Labels(labels, _)) => labels.contains(&label.text),
                (Jump::Break | Jump::Continue, FrameKind::Loop) => true,
                (Jump::Break | Jump::Case(_), FrameKind::Switch(..)) => true,
                _ => false,
            });
        let Some(target) = target else {
            let message = match jump {
                Jump::Break => "`break` is outside any loop or switch".to_owned(),
                Jump::Continue => "`continue` is outside any loop".to_owned(),
                Jump::Case(_) => "this `goto` is outside any switch".to_owned(),
                Jump::Label(label) => format!(
                    "there is no label `{}` in the blocks around this",
                    label.text
                ),
            };
            return vec![
                self.fail(Fault::new(Code::ScriptSyntax, message), span)
                    .code,
            ];
        };
        let mut nodes = match (jump, &self.function.frames[target].kind) {
            (Jump::Break, _) => return self.exit(Exit::Break(target)),
            (Jump::Label(label), FrameKind::Labels(labels, start)) => {
                let number = labels
                    .iter()
                    .take_while(|name| **name != label.text)
                    .count()
                    + 1;
                vec![Node::assign(start, Node::Integer(number as i64))]
            }
            (
                Jump::Case(case),
                FrameKind::Switch(
                    Value {
                        code: Node::Variable(subject),
                        ..
                    },
                    to_default,
                ),
            ) => {
                let (subject, mut nodes) = (
                    subject.clone(),
                    vec![Node::assign(to_default, Node::Boolean(case.is_none()))],
                );
                nodes.extend(
                    case.iter()
                        .map(|case| Node::assign(&subject, self.expr(case).code)),
                );
                nodes
            }
            _ => Vec::new(),
        };
        nodes.extend(self.exit(Exit::Continue(target)));
        nodes
    }
}

/// Whether the statement holds a `break` or `goto case` for the switch around it.
pub fn leaves_switch(statement: &Statement) -> bool {
    holds_jump(statement, true)
}

fn holds_jump(statement: &Statement, breaks_count: bool) -> bool {
    let any = |list: &[Statement]| list.iter().any(|inner| holds_jump(inner, breaks_count));
    crate::with_stack(|| match &*statement.kind {
        StatementKind::Jump(Jump::Break) => breaks_count,
        StatementKind::Jump(Jump::Case(_)) => true,
        StatementKind::Block(list) | StatementKind::Checked(_, list) => any(list),
        StatementKind::If(_, then, otherwise) => {
            holds_jump(then, breaks_count) || any(otherwise.as_slice())
        }
        StatementKind::Try(body, catches, _) => {
            any(body) || catches.iter().any(|catch| any(&catch.body))
        }
        StatementKind::Using(_, body) => any(body.as_slice()),
        StatementKind::Loop(repeat) => holds_jump(&repeat.body, false),
        StatementKind::ForEach(_, _, body) => holds_jump(body, false),
        _ => false,
    })
}
