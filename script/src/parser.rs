//! Builds a script's tree from its tokens.

use alloc::{boxed::Box, collections::BTreeMap, format, rc::Rc, string::String, vec, vec::Vec};

use crate::lexer::Token;
use crate::syntax::*;
use crate::{Fault, Outcome, Value, library};

/// How deep blocks and expressions may lie in one another, which bounds the stack.
const MOST_NESTING: usize = 60;
const MOST_LOCALS: usize = 200;

struct Parser<'a> {
    /// Those that are left, from the last.
    tokens: Vec<(Token<'a>, u32)>,
    program: Program,
    slots: BTreeMap<Rc<str>, usize>,
    /// The locals that are in scope, by slot.
    locals: Vec<&'a str>,
    most_locals: usize,
    blocks: usize,
    loops: usize,
    nesting: usize,
}

pub fn parse(mut tokens: Vec<(Token<'_>, u32)>, commands: &[&str]) -> Outcome<Program> {
    tokens.reverse();
    let mut parser = Parser {
        tokens,
        program: Program { functions: vec![Function::default()], globals: Vec::new() },
        slots: BTreeMap::new(),
        locals: Vec::new(),
        most_locals: 0,
        blocks: 0,
        loops: 0,
        nesting: 0,
    };
    for name in library::NAMES.iter().chain(commands) {
        parser.global(name);
    }
    let built_in = parser.program.globals.len();
    let body = parser.block()?;
    if *parser.peek() != Token::End {
        return Err(parser.expected("a statement"));
    }
    let mut program = parser.program;
    program.functions[Program::TOP_LEVEL] = Function { parameters: 0, locals: parser.most_locals, body };
    match program.globals[built_in..].iter().find(|global| global.set_on.is_none()) {
        Some(Global { name, first_named_on, .. }) => {
            Err(Fault::new(*first_named_on, format!("there is nothing called {name}")))
        }
        None => Ok(program),
    }
}

/// Tokens and names.
impl<'a> Parser<'a> {
    fn peek(&self) -> &Token<'a> {
        self.tokens.last().map_or(&Token::End, |(token, _)| token)
    }

    fn line(&self) -> u32 {
        self.tokens.last().map_or(1, |(_, line)| *line)
    }

    /// The end of the file is never used up.
    fn advance(&mut self) {
        self.tokens.pop_if(|(token, _)| *token != Token::End);
    }

    fn take(&mut self, fixed: &str) -> bool {
        self.tokens.pop_if(|(token, _)| matches!(token, Token::Fixed(own) if *own == fixed)).is_some()
    }

    fn expected(&self, wanted: &str) -> Fault {
        let found: String = match self.peek() {
            Token::Name(word) => format!("\"{word}\""),
            Token::Fixed(word) => format!("\"{word}\""),
            Token::Number(_) => "a number".into(),
            Token::Text(_) => "a string".into(),
            Token::End => "the end of the file".into(),
        };
        Fault::new(self.line(), format!("expected {wanted}, and found {found}"))
    }

    fn require(&mut self, fixed: &str) -> Outcome<()> {
        if self.take(fixed) { Ok(()) } else { Err(self.expected(&format!("\"{fixed}\""))) }
    }

    fn close(&mut self, fixed: &str, opened_on: u32) -> Outcome<()> {
        if self.take(fixed) {
            Ok(())
        } else {
            Err(self.expected(&format!("the \"{fixed}\" for line {opened_on}")))
        }
    }

    fn name(&mut self) -> Outcome<&'a str> {
        let Token::Name(name) = *self.peek() else { return Err(self.expected("a name")) };
        self.advance();
        Ok(name)
    }

    fn go_deeper(&mut self) -> Outcome<()> {
        self.nesting += 1;
        if self.nesting > MOST_NESTING {
            return Err(Fault::new(self.line(), format!("this is nested more than {MOST_NESTING} deep")));
        }
        Ok(())
    }

    fn global(&mut self, name: &str) -> usize {
        let first_named_on = self.line();
        let globals = &mut self.program.globals;
        *self.slots.entry(name.into()).or_insert_with_key(|name| {
            globals.push(Global { name: name.clone(), first_named_on, set_on: None });
            globals.len() - 1
        })
    }

    fn declare(&mut self, name: &'a str) -> Outcome<usize> {
        if self.locals.len() == MOST_LOCALS {
            return Err(Fault::new(self.line(), format!("a function has at most {MOST_LOCALS} locals")));
        }
        self.locals.push(name);
        self.most_locals = self.most_locals.max(self.locals.len());
        Ok(self.locals.len() - 1)
    }
}

/// Statements.
impl<'a> Parser<'a> {
    fn block(&mut self) -> Outcome<Block> {
        self.go_deeper()?;
        self.blocks += 1;
        let outer_locals = self.locals.len();
        let mut block = Vec::new();
        while !self.is_at_end_of_block() {
            if !self.take(";") {
                let line = self.line();
                block.push((self.statement(line)?, line));
            }
        }
        self.locals.truncate(outer_locals);
        self.blocks -= 1;
        self.nesting -= 1;
        Ok(block)
    }

    fn is_at_end_of_block(&self) -> bool {
        matches!(self.peek(), Token::End | Token::Fixed("end" | "else" | "elseif"))
    }

    fn statement(&mut self, line: u32) -> Outcome<Statement> {
        if self.take("if") {
            self.branches(line)
        } else if self.take("while") {
            Ok(Statement::While(self.expression(0)?, self.loop_body(line)?))
        } else if self.take("for") {
            self.for_loop(line)
        } else if self.take("function") {
            self.function(line)
        } else if self.take("local") {
            self.local(line)
        } else if self.take("return") {
            let is_bare = self.is_at_end_of_block() || self.take(";");
            Ok(Statement::Return(if is_bare {
                Expression::Constant(Value::Nil)
            } else {
                self.expression(0)?
            }))
        } else if self.loops > 0 && self.take("break") {
            Ok(Statement::Break)
        } else if matches!(self.peek(), Token::Name(_)) {
            match self.suffixed()? {
                call @ Expression::Call(..) => Ok(Statement::Call(call)),
                _ if !self.take("=") => {
                    Err(Fault::new(line, "this is neither a call nor an assignment with \"=\""))
                }
                place => {
                    let value = self.expression(0)?;
                    Ok(self.assignment(place, value, line))
                }
            }
        } else {
            Err(self.expected("a statement"))
        }
    }

    fn assignment(&mut self, place: Expression, value: Expression, line: u32) -> Statement {
        if let Expression::Global(slot) = place {
            self.program.globals[slot].set_on.get_or_insert(line);
        }
        Statement::Assign(place, value)
    }

    fn local(&mut self, line: u32) -> Outcome<Statement> {
        if self.take("function") {
            return self.function(line);
        }
        let name = self.name()?;
        let value = if self.take("=") { self.expression(0)? } else { Expression::Constant(Value::Nil) };
        // Functions share the file's outermost locals, which therefore live as long as globals do.
        let place = if self.blocks == 1 {
            Expression::Global(self.global(name))
        } else {
            Expression::Local(self.declare(name)?)
        };
        Ok(self.assignment(place, value, line))
    }

    fn function(&mut self, line: u32) -> Outcome<Statement> {
        if self.blocks > 1 {
            return Err(Fault::new(
                line,
                "a function cannot be inside a block; is an \"end\" missing above?",
            ));
        }
        let name = self.name()?;
        let outer_most = core::mem::take(&mut self.most_locals);
        self.require("(")?;
        while !self.take(")") {
            if !self.locals.is_empty() {
                self.require(",")?;
            }
            let parameter = self.name()?;
            self.declare(parameter)?;
        }
        let parameters = self.locals.len();
        let body = self.block()?;
        self.close("end", line)?;
        self.locals.clear();
        let locals = core::mem::replace(&mut self.most_locals, outer_most);
        let value = Expression::Constant(Value::Function(self.program.functions.len() as u16));
        self.program.functions.push(Function { parameters, locals, body });
        let place = Expression::Global(self.global(name));
        Ok(self.assignment(place, value, line))
    }

    fn branches(&mut self, line: u32) -> Outcome<Statement> {
        let mut branches = Vec::new();
        while branches.is_empty() || self.take("elseif") {
            let condition = self.expression(0)?;
            self.require("then")?;
            branches.push((condition, self.block()?));
        }
        if self.take("else") {
            branches.push((Expression::Constant(true.into()), self.block()?));
        }
        self.close("end", line)?;
        Ok(Statement::If(branches))
    }

    fn loop_body(&mut self, line: u32) -> Outcome<Block> {
        self.require("do")?;
        self.loops += 1;
        let body = self.block()?;
        self.loops -= 1;
        self.close("end", line)?;
        Ok(body)
    }

    fn for_loop(&mut self, line: u32) -> Outcome<Statement> {
        let outer_locals = self.locals.len();
        let first = self.name()?;
        let statement = if self.take("=") {
            let from = self.expression(0)?;
            self.require(",")?;
            let to = self.expression(0)?;
            let step = if self.take(",") { self.expression(0)? } else { Expression::Constant(1.0.into()) };
            let from_to_step = Box::new([from, to, step]);
            Statement::Count { local: self.declare(first)?, from_to_step, body: self.loop_body(line)? }
        } else {
            let second = if self.take(",") { self.name()? } else { "" };
            self.require("in")?;
            let Token::Name(kind @ ("pairs" | "ipairs")) = *self.peek() else {
                return Err(self.expected("pairs or ipairs"));
            };
            self.advance();
            self.require("(")?;
            let table = self.expression(0)?;
            self.require(")")?;
            let local = self.declare(first)?;
            self.declare(second)?;
            Statement::Each { local, table, with_fields: kind == "pairs", body: self.loop_body(line)? }
        };
        self.locals.truncate(outer_locals);
        Ok(statement)
    }
}

/// Expressions.
impl Parser<'_> {
    /// It ends before an operator that binds no more tightly than `floor`.
    fn expression(&mut self, floor: u8) -> Outcome<Expression> {
        let outer_nesting = self.nesting;
        self.go_deeper()?;
        let mut left = if self.take("not") {
            Expression::Not(Box::new(self.expression(UNARY)?))
        } else if self.take("#") {
            Expression::Length(Box::new(self.expression(UNARY)?))
        } else if self.take("-") {
            let operands = [Expression::Constant(0.0.into()), self.expression(UNARY)?];
            Expression::Binary(Operator::Subtract, Box::new(operands))
        } else {
            self.simple()?
        };
        while let Some((operator, _, binding)) = OPERATORS
            .into_iter()
            .find(|&(_, sign, binding)| binding > floor && *self.peek() == Token::Fixed(sign))
        {
            self.advance();
            self.go_deeper()?;
            left = Expression::Binary(operator, Box::new([left, self.expression(binding)?]));
        }
        self.nesting = outer_nesting;
        Ok(left)
    }

    fn simple(&mut self) -> Outcome<Expression> {
        let constant = match self.peek() {
            Token::Number(number) => Value::Number(*number),
            Token::Text(text) => text.as_str().into(),
            Token::Fixed("nil") => Value::Nil,
            Token::Fixed(word @ ("true" | "false")) => Value::Bool(*word == "true"),
            Token::Fixed("{") => return self.table(),
            _ => return self.suffixed(),
        };
        self.advance();
        Ok(Expression::Constant(constant))
    }

    fn table(&mut self) -> Outcome<Expression> {
        let opened_on = self.line();
        self.advance();
        let mut entries = Vec::new();
        let mut items = 0.0;
        while *self.peek() != Token::Fixed("}") {
            let line = self.line();
            let key = match self.tokens[..] {
                [.., (Token::Fixed("="), _), (Token::Name(name), _)] => {
                    self.tokens.truncate(self.tokens.len() - 2);
                    Expression::Constant(name.into())
                }
                [.., (Token::Fixed("["), _)] => {
                    self.advance();
                    let key = self.expression(0)?;
                    self.require("]")?;
                    self.require("=")?;
                    key
                }
                _ => {
                    items += 1.0;
                    Expression::Constant(Value::Number(items))
                }
            };
            entries.push((key, self.expression(0)?, line));
            if !self.take(",") && !self.take(";") && *self.peek() != Token::Fixed("}") {
                return Err(self.expected(&format!("a comma, or the \"}}\" for line {opened_on}")));
            }
        }
        self.advance();
        Ok(Expression::Table(entries))
    }

    fn variable(&mut self) -> Outcome<Expression> {
        let line = self.line();
        let Ok(name) = self.name() else { return Err(self.expected("a value")) };
        if let Some(slot) = self.locals.iter().rposition(|local| *local == name) {
            return Ok(Expression::Local(slot));
        }
        let known = self.program.globals.len();
        let slot = if matches!(name, "math" | "table") && self.take(".") {
            let member = self.name()?;
            self.global(&format!("{name}.{member}"))
        } else {
            self.global(name)
        };
        if slot == known {
            self.program.globals[slot].first_named_on = line;
        }
        Ok(Expression::Global(slot))
    }

    /// A variable or a bracket, with the keys and calls that follow it.
    fn suffixed(&mut self) -> Outcome<Expression> {
        let outer_nesting = self.nesting;
        let line = self.line();
        let mut value = if self.take("(") {
            let inner = self.expression(0)?;
            self.close(")", line)?;
            inner
        } else {
            self.variable()?
        };
        loop {
            if self.take(".") {
                value = Expression::Index(Box::new([value, Expression::Constant(self.name()?.into())]));
            } else if self.take("[") {
                value = Expression::Index(Box::new([value, self.expression(0)?]));
                self.close("]", line)?;
            } else if self.take("(") {
                let mut arguments = Vec::new();
                while *self.peek() != Token::Fixed(")") && (arguments.is_empty() || self.take(",")) {
                    arguments.push(self.expression(0)?);
                }
                self.close(")", line)?;
                value = Expression::Call(Box::new(value), arguments);
            } else {
                self.nesting = outer_nesting;
                return Ok(value);
            }
            self.go_deeper()?;
        }
    }
}
