//! Turns Rhai's syntax tree into plans, and reports the names that cannot be resolved.

use std::mem::take;

use bscript_source::{Code, Diagnostic, Fault, Span};
use rhai::{AST, ASTFlags, Expr, Position, ScriptFuncDef, ScriptFuncPayload, Stmt, StmtBlock};
use rustc_hash::FxHashMap;

use super::variables::THIS;
use super::{Assign, For, Join, Let, Operator, Placed, Plan, Routine, Variable, bridge};
use crate::function::Callee;
use crate::{Library, Template, Text, Value};

/// Gives the template's body and its routines.
pub fn build(
    template: &Template,
    tree: &AST,
    library: &Library,
    is_fast: bool,
) -> Result<(Plan, Vec<Routine>), Vec<Diagnostic>> {
    let definitions: Vec<_> = tree.iter_fn_def().collect();
    let signatures = definitions
        .iter()
        .enumerate()
        .map(|(index, found)| ((found.name.clone(), found.params.len()), index));
    let mut builder = Builder {
        template,
        library,
        is_fast,
        routines: signatures.collect(),
        variables: vec![Text::new()],
        top_variables: Vec::new(),
        this: None,
        depth: 0,
        faults: Vec::new(),
    };
    let body = builder.block(tree.statements().to_vec(), false);
    if let Some(span) = builder.this {
        let fault = Fault::new(
            Code::UnknownVariable,
            "`this` has no value outside a function",
        );
        builder.faults.push(fault.at(span));
    }
    let routines = definitions
        .iter()
        .map(|definition| builder.routine(definition))
        .collect();
    builder.faults.sort_by_key(|fault| fault.span);
    builder.faults.dedup();
    if builder.faults.is_empty() {
        Ok((body, routines))
    } else {
        Err(builder.faults)
    }
}

pub struct Builder<'a> {
    pub template: &'a Template,
    pub library: &'a Library,
    pub is_fast: bool,
    /// The index of each routine, by name and number of parameters.
    pub routines: FxHashMap<(Text, usize), usize>,
    /// The variables in scope, each at its slot.
    variables: Vec<Text>,
    top_variables: Vec<Text>,
    this: Option<Span>,
    /// Blocks entered. The template's own statements are at 1.
    depth: usize,
    faults: Vec<Diagnostic>,
}

impl Builder<'_> {
    pub fn span(&self, position: Position) -> Span {
        let code = &self.template.code;
        code.span(super::parse::offset(code, position))
            .unwrap_or(self.template.start())
    }

    /// Reports a fault, and gives a plan to carry on with.
    pub fn fail(&mut self, fault: Fault, position: Position) -> Plan {
        self.faults.push(fault.at(self.span(position)));
        Plan::Constant(Value::UNIT)
    }

    pub fn unsupported(&mut self, what: &str, position: Position) -> Plan {
        self.fail(
            Fault::new(
                Code::Unsupported,
                format!("bscript does not support {what}"),
            ),
            position,
        )
    }

    fn routine(&mut self, definition: &ScriptFuncDef) -> Routine {
        self.variables.truncate(THIS + 1);
        self.variables.extend(definition.params.iter().cloned());
        (self.this, self.depth) = (None, 1);
        let body = match &definition.body {
            ScriptFuncPayload::Statements(body) if definition.this_type.is_none() => {
                self.block(body.statements().to_vec(), true)
            }
            other => self.unsupported(
                "functions declared for one type of `this`",
                other.start_position(),
            ),
        };
        let name = if definition.name.contains('$') {
            Text::new()
        } else {
            definition.name.clone()
        };
        Routine {
            name,
            parameter_count: definition.params.len(),
            this: self.this,
            body: without_last_return(body),
        }
    }

    /// `is_used` tells whether anything reads the value.
    fn block(&mut self, mut statements: Vec<Stmt>, is_used: bool) -> Plan {
        statements.retain(|statement| !matches!(statement, Stmt::Noop(_)));
        let (variables, count) = (self.variables.len(), statements.len());
        let declares = statements
            .iter()
            .any(|statement| matches!(statement, Stmt::Var(..)));
        self.depth += 1;
        let plan = |(index, statement)| self.statement(statement, is_used && index + 1 == count);
        let mut plans: Vec<_> = statements.into_iter().enumerate().map(plan).collect();
        self.depth -= 1;
        let left = self.variables.split_off(variables);
        if self.depth == 0 {
            self.top_variables = left;
        }
        match plans.pop_if(|_| count == 1 && !declares) {
            Some(only) => only,
            None if count == 0 => Plan::Constant(Value::UNIT),
            None => Plan::Block(plans.into()),
        }
    }

    fn body(&mut self, block: &mut StmtBlock, names: &[&Text], is_used: bool) -> Plan {
        let variables = self.variables.len();
        self.variables.extend(names.iter().copied().cloned());
        let plan = self.block(take(block).into_iter().collect(), is_used);
        self.variables.truncate(variables);
        plan
    }

    fn statement(&mut self, statement: Stmt, is_used: bool) -> Plan {
        let is_fast = self.is_fast;
        match statement {
            Stmt::Expr(expression) => self.expression(*expression, is_used),
            Stmt::FnCall(call, position) => self.call(*call, position, is_used),
            Stmt::Block(mut block) => self.body(&mut block, &[], is_used),
            Stmt::Var(declaration, flags, _) => {
                let (name, value, _) = *declaration;
                let value = self.expression(value, true);
                self.variables.push(name.name.clone());
                let is_global = self.depth == 1 && flags.contains(ASTFlags::CONSTANT);
                Plan::Let(Box::new(Let {
                    value,
                    global: is_global.then_some(name.name),
                }))
            }
            Stmt::Assignment(assignment) => {
                let (operator, sides) = *assignment;
                let span = self.span(operator.position());
                let operators =
                    operator
                        .get_op_assignment_info()
                        .map(|(.., in_place, _, plain)| {
                            (Operator::new(in_place, span), Operator::new(plain, span))
                        });
                let (value, target) = (self.expression(sides.rhs, true), self.path(sides.lhs));
                if target.steps.is_empty()
                    && !matches!(
                        target.base,
                        Plan::Variable(_) | Plan::Output | Plan::Constant(_)
                    )
                {
                    return self.fail(
                        Fault::new(Code::ScriptSyntax, "this cannot be assigned to"),
                        operator.position(),
                    );
                }
                Plan::Assign(Box::new(Assign {
                    target,
                    operators,
                    value,
                    span,
                }))
            }
            Stmt::If(mut flow, _) if is_fast => {
                let condition = self.placed(take(&mut flow.expr));
                Plan::If(Box::new((
                    condition,
                    self.body(&mut flow.body, &[], is_used),
                    self.body(&mut flow.branch, &[], is_used),
                )))
            }
            Stmt::While(mut flow, position) if is_fast => {
                let condition = Placed {
                    span: self.span(position),
                    plan: self.expression(take(&mut flow.expr), true),
                };
                Plan::While(Box::new((condition, self.body(&mut flow.body, &[], false))))
            }
            Stmt::For(each, _) if is_fast => {
                let (item, counter, mut flow) = *each;
                let (item, counter, items) = (
                    item.name,
                    counter.map(|counter| counter.name),
                    self.placed(take(&mut flow.expr)),
                );
                let body = self.body(
                    &mut flow.body,
                    &Vec::from_iter(counter.iter().chain([&item])),
                    false,
                );
                Plan::For(Box::new(For {
                    has_counter: counter.is_some(),
                    items,
                    body,
                }))
            }
            Stmt::TryCatch(mut flow, _) => {
                let name = if let Expr::Variable(variable, ..) = &flow.expr {
                    Some(variable.1.clone())
                } else {
                    None
                };
                let body = self.body(&mut flow.body, &[], is_used);
                let handler = self.body(&mut flow.branch, &Vec::from_iter(&name), false);
                Plan::Try(Box::new((body, name.is_some(), handler)))
            }
            Stmt::BreakLoop(value, flags, _) if flags.contains(ASTFlags::BREAK) => {
                Plan::Break(self.optional(value))
            }
            Stmt::BreakLoop(..) => Plan::Continue,
            Stmt::Return(value, flags, position) if flags.contains(ASTFlags::BREAK) => Plan::Throw(
                value.map(|value| self.expression(*value, true).into()),
                self.span(position),
            ),
            Stmt::Return(value, ..) => Plan::Return(self.optional(value)),
            Stmt::Import(_, position) | Stmt::Export(_, position) => self.unsupported(
                "Rhai's modules; share code with `<#@ code file=\"...\" #>`",
                position,
            ),
            other => self.leave_to_rhai(other, is_used),
        }
    }

    /// Keeps the statement for Rhai to run, with plans in place of its parts.
    fn leave_to_rhai(&mut self, mut statement: Stmt, is_used: bool) -> Plan {
        let position = statement.position();
        let embed_body = |builder: &mut Self, block: &mut StmtBlock, names: &[&Text], is_used| {
            let plan = bridge::embed(builder.body(block, names, is_used), position);
            *block = Stmt::Expr(plan.into()).into();
        };
        match &mut statement {
            Stmt::If(flow, _) => {
                self.embed_condition(&mut flow.expr);
                embed_body(self, &mut flow.body, &[], is_used);
                embed_body(self, &mut flow.branch, &[], is_used);
            }
            Stmt::While(flow, _) | Stmt::Do(flow, ..) => {
                self.embed_condition(&mut flow.expr);
                embed_body(self, &mut flow.body, &[], false);
            }
            Stmt::For(each, _) => {
                let (item, counter, flow) = &mut **each;
                flow.expr = bridge::embed(
                    Plan::Walk(self.placed(take(&mut flow.expr)).into()),
                    position,
                );
                embed_body(
                    self,
                    &mut flow.body,
                    &Vec::from_iter(counter.iter().chain([&*item]).map(|name| &name.name)),
                    false,
                );
            }
            Stmt::Switch(switch, _) => {
                // Rhai matches cases by hash, which a handle does not have.
                let subject = self.expression(take(&mut switch.0), true);
                switch.0 = bridge::embed(
                    self.library_call("__plain", vec![subject], position),
                    position,
                );
                for case in &mut switch.1.expressions {
                    self.embed_condition(&mut case.lhs);
                    self.embed(&mut case.rhs, is_used);
                }
            }
            _ => return self.unsupported("this statement", position),
        }
        Plan::Rhai(
            Expr::Stmt(StmtBlock::new([statement], position, position).into()).into(),
            self.span(position),
        )
    }

    fn embed(&mut self, expression: &mut Expr, is_used: bool) {
        let position = expression.position();
        *expression = bridge::embed(self.expression(take(expression), is_used), position);
    }

    /// The plan checks that the value is a boolean, so the message is the same either way.
    fn embed_condition(&mut self, condition: &mut Expr) {
        let (position, operands) = (condition.position(), [self.placed(take(condition))].into());
        *condition = bridge::embed(
            Plan::Logic {
                stops_at: true,
                operands,
            },
            position,
        );
    }

    fn optional(&mut self, value: Option<Box<Expr>>) -> Box<Plan> {
        Box::new(value.map_or(Plan::Constant(Value::UNIT), |value| {
            self.expression(*value, true)
        }))
    }

    fn placed(&mut self, expression: Expr) -> Placed {
        Placed {
            span: self.span(expression.start_position()),
            plan: self.expression(expression, true),
        }
    }

    pub fn expressions(&mut self, expressions: impl IntoIterator<Item = Expr>) -> Box<[Plan]> {
        expressions
            .into_iter()
            .map(|expression| self.expression(expression, true))
            .collect()
    }

    pub fn expression(&mut self, expression: Expr, is_used: bool) -> Plan {
        let position = expression.position();
        match expression {
            Expr::DynamicConstant(value, _) if value.is_fnptr() => {
                self.closure(&value, Box::default(), position)
            }
            Expr::Variable(variable, ..) if !variable.2.is_empty() => {
                match variable.2.to_string().as_str() {
                    "global" => Plan::Global(variable.1, self.span(position)),
                    _ => self.unsupported("Rhai's modules", position),
                }
            }
            Expr::Variable(variable, ..) => self.variable(variable.1, position),
            Expr::ThisPtr(_) => {
                let span = self.span(position);
                self.this.get_or_insert(span);
                Plan::Variable(Variable { slot: THIS, span })
            }
            Expr::InterpolatedString(parts, _) => {
                let placed = |part: Expr| {
                    let position = part.start_position();
                    (part, position)
                };
                self.join(parts.into_iter().map(placed), None)
            }
            Expr::Array(items, _) => Plan::Array(self.expressions(items), self.span(position)),
            Expr::Map(entries, _) => {
                let (entries, keys) = *entries;
                let plans = entries
                    .into_iter()
                    .map(|(key, value)| (key.name, self.expression(value, true)))
                    .collect();
                Plan::Map(Box::new((keys, plans)), self.span(position))
            }
            Expr::Stmt(mut block) => {
                // Closures share what they capture themselves.
                block
                    .statements_mut()
                    .retain(|statement| !matches!(statement, Stmt::Share(_)));
                self.body(&mut block, &[], is_used)
            }
            Expr::FnCall(call, _) => self.call(*call, position, is_used),
            Expr::Dot(..) | Expr::Index(..) => self.chain(expression, is_used),
            Expr::And(operands, _) => Plan::Logic {
                stops_at: false,
                operands: operands.into_iter().map(|each| self.placed(each)).collect(),
            },
            Expr::Or(operands, _) => Plan::Logic {
                stops_at: true,
                operands: operands.into_iter().map(|each| self.placed(each)).collect(),
            },
            Expr::Coalesce(choices, _) => {
                let mut choices = self.expressions(*choices);
                for choice in choices.iter_mut().rev().skip(1) {
                    if let Plan::Path(path) = choice {
                        path.is_lenient = true;
                    }
                }
                Plan::Coalesce(choices)
            }
            other => match other.get_literal_value(None) {
                Some(value) => Plan::Constant(value),
                None => self.unsupported("this expression", position),
            },
        }
    }

    pub fn join(
        &mut self,
        parts: impl IntoIterator<Item = (Expr, Position)>,
        show: Option<Callee>,
    ) -> Plan {
        let is_wanted = |(part, _): &(Expr, _)| !matches!(part, Expr::StringConstant(text, _) if text.is_empty());
        let placed = |(part, position)| Placed {
            span: self.span(position),
            plan: self.expression(part, true),
        };
        let parts: Vec<_> = parts.into_iter().filter(is_wanted).map(placed).collect();
        match parts.is_empty() {
            true => Plan::Constant(Text::new().into()),
            false => Plan::Join(Join { parts, show }.into()),
        }
    }

    fn variable(&mut self, name: Text, position: Position) -> Plan {
        if let Some(slot) = self.variables.iter().rposition(|known| *known == name) {
            return Plan::Variable(Variable {
                slot,
                span: self.span(position),
            });
        }
        match (name.as_str(), self.routine_named(&name)) {
            ("output", _) => Plan::Output,
            ("root", _) => self.library_call("__root", Vec::new(), position),
            (_, Some(routine)) => Plan::Closure(routine, Box::default()),
            (_, None) => {
                let fault = Fault::new(
                    Code::UnknownVariable,
                    format!("there is no variable `{name}`"),
                );
                let fault = match self.top_variables.contains(&name) {
                    true => fault.hint("a function sees only its parameters: pass it in, or reach a `const` as `global::NAME`"),
                    false => fault.suggest(&name, self.variables.iter().map(Text::as_str).chain(["root", "output"])),
                };
                self.fail(fault, position)
            }
        }
    }
}

/// A `return` at the end of a function need not unwind.
fn without_last_return(plan: Plan) -> Plan {
    match plan {
        Plan::Return(value) => *value,
        Plan::Block(statements) => {
            let mut statements = statements.into_vec();
            let last = statements.pop().map(without_last_return);
            Plan::Block(statements.into_iter().chain(last).collect())
        }
        other => other,
    }
}
