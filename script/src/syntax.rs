//! A script as a tree, with every variable found.

use alloc::{boxed::Box, rc::Rc, vec::Vec};

use crate::Value;

pub struct Program {
    pub functions: Vec<Function>,
    /// The library's functions come first, and then the game's commands.
    pub globals: Vec<Global>,
}

impl Program {
    /// The function that holds the statements outside every other.
    pub const TOP_LEVEL: usize = 0;
}

pub struct Global {
    pub name: Rc<str>,
    pub first_named_on: u32,
    pub set_on: Option<u32>,
}

#[derive(Default)]
pub struct Function {
    pub parameters: usize,
    /// The most locals that it has at once, with its parameters.
    pub locals: usize,
    pub body: Block,
}

/// Each statement with its line.
pub type Block = Vec<(Statement, u32)>;

pub enum Statement {
    Assign(Expression, Expression),
    Call(Expression),
    /// Each condition with its block. That of `else` is `true`.
    If(Vec<(Expression, Block)>),
    While(Expression, Block),
    Count {
        local: usize,
        from_to_step: Box<[Expression; 3]>,
        body: Block,
    },
    /// The key goes in `local` and the value in the next.
    Each {
        local: usize,
        table: Expression,
        with_fields: bool,
        body: Block,
    },
    Return(Expression),
    Break,
}

pub enum Expression {
    Constant(Value),
    Local(usize),
    Global(usize),
    /// A table and a key.
    Index(Box<[Expression; 2]>),
    Call(Box<Expression>, Vec<Expression>),
    /// Each key and value with its line.
    Table(Vec<(Expression, Expression, u32)>),
    Not(Box<Expression>),
    Length(Box<Expression>),
    Binary(Operator, Box<[Expression; 2]>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Or,
    And,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    Join,
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
}

/// Each operator with its sign and how tightly it binds.
pub const OPERATORS: [(Operator, &str, u8); 15] = [
    (Operator::Or, "or", 1),
    (Operator::And, "and", 2),
    (Operator::Less, "<", 3),
    (Operator::LessOrEqual, "<=", 3),
    (Operator::Greater, ">", 3),
    (Operator::GreaterOrEqual, ">=", 3),
    (Operator::Equal, "==", 3),
    (Operator::NotEqual, "~=", 3),
    (Operator::Join, "..", 4),
    (Operator::Add, "+", 5),
    (Operator::Subtract, "-", 5),
    (Operator::Multiply, "*", 6),
    (Operator::Divide, "/", 6),
    (Operator::FloorDivide, "//", 6),
    (Operator::Remainder, "%", 6),
];

/// How tightly `not`, `#` and a leading minus bind.
pub const UNARY: u8 = 7;
