//! Works out a script's tree, counting its steps and its memory.

use alloc::{format, string::String, vec::Vec};
use core::cmp::Ordering;

use crate::heap::{Heap, Table};
use crate::library;
use crate::syntax::*;
use crate::*;

/// How deep blocks and expressions may lie in one another across calls. It suits a stack of 256 KiB.
const MOST_DEPTH: u32 = 160;
/// The bytes that may be made between two collections.
const COLLECT_AFTER: usize = 16 << 10;

/// How a block ended.
enum Exit {
    Finished,
    Broke,
    Returned(Value),
}

#[derive(Default)]
pub struct Interpreter {
    pub heap: Heap,
    pub globals: Values,
    pub kept: Vec<TableId>,
    pub commands: Vec<Command>,
    pub random: u32,
    /// Of the statement that is running.
    pub line: u32,
    /// The locals of every function that is running, and where those of the innermost start.
    stack: Values,
    base: usize,
    steps_left: u32,
    depth: u32,
    bytes_after_collecting: usize,
    /// Where the script last made its tables or strings larger.
    grew_on: u32,
}

pub fn string_too_long() -> String {
    format!("a string has grown past {MOST_STRING_BYTES} bytes, which is the limit")
}

impl Interpreter {
    pub fn new(program: &Program, commands: usize, seed: u32) -> Self {
        let mut globals: Values =
            (0..library::NAMES.len() + commands).map(|own| Value::BuiltIn(own as u16)).collect();
        globals.resize(program.globals.len(), Value::Nil);
        Self { globals, random: grapnel_sim::math::scramble(seed), ..Self::default() }
    }

    pub fn run(&mut self, program: &Program, function: usize, arguments: &[Value]) -> Outcome<()> {
        self.commands.clear();
        self.stack.clear();
        // No function is running, so nothing but these can lead to a table.
        if self.heap.bytes > self.bytes_after_collecting + COLLECT_AFTER {
            let roots = self.globals.iter().chain(arguments).cloned();
            self.heap.collect(roots.chain(self.kept.iter().map(|&table| table.into())));
            self.bytes_after_collecting = self.heap.bytes;
            self.check_memory(MOST_MEMORY)?;
        }
        self.steps_left = MOST_STEPS;
        self.depth = 0;
        self.stack.extend_from_slice(arguments);
        self.enter(program, function, 0).map(drop)
    }

    pub fn fault(&self, cause: impl Into<String>) -> Fault {
        Fault::new(self.line, cause)
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Outcome<()> {
        match self.steps_left.checked_sub(steps as u32) {
            Some(left) => {
                self.steps_left = left;
                Ok(())
            }
            None => Err(self.out_of_steps()),
        }
    }

    #[cold]
    fn out_of_steps(&self) -> Fault {
        self.fault(format!("it has taken {MOST_STEPS} steps in one call; is there an endless loop?"))
    }

    fn check_memory(&self, limit: usize) -> Outcome<()> {
        if self.heap.bytes > limit {
            return Err(Fault::new(
                self.grew_on,
                format!("it has grown past {limit} bytes, which is the limit"),
            ));
        }
        Ok(())
    }

    fn note_growth(&mut self) -> Outcome<()> {
        self.grew_on = self.line;
        self.check_memory(2 * MOST_MEMORY)
    }

    pub fn new_text(&mut self, text: String) -> Outcome<Value> {
        if text.len() > MOST_STRING_BYTES {
            return Err(self.fault(string_too_long()));
        }
        self.spend(16 + text.len() / 8)?;
        self.heap.bytes += text.len();
        self.note_growth()?;
        Ok(text.as_str().into())
    }

    pub fn set(&mut self, table: TableId, key: Value, value: Value) -> Outcome<()> {
        if key == Value::Nil {
            return Err(self.fault("a table's key cannot be nil"));
        }
        self.spend(2 + self.heap.get(table).fields.len() / 2)?;
        let before = self.heap.bytes;
        self.heap.set(table, key, value, self.line);
        if self.heap.bytes > before { self.note_growth() } else { Ok(()) }
    }

    /// Runs a function whose arguments are on the stack from `base`.
    fn enter(&mut self, program: &Program, function: usize, base: usize) -> Outcome<Value> {
        let function = &program.functions[function];
        self.spend(function.locals / 4)?;
        self.stack.truncate(base + function.parameters);
        self.stack.resize(base + function.locals, Value::Nil);
        let outer = core::mem::replace(&mut self.base, base);
        let exit = self.block(program, &function.body)?;
        self.base = outer;
        Ok(if let Exit::Returned(value) = exit { value } else { Value::Nil })
    }

    fn go_deeper(&mut self) -> Outcome<()> {
        self.depth += 1;
        if self.depth > MOST_DEPTH {
            return Err(self.fault("its calls are nested too deep; does a function call itself for ever?"));
        }
        self.spend(1)
    }

    fn block(&mut self, program: &Program, block: &Block) -> Outcome<Exit> {
        self.go_deeper()?;
        let mut exit = Exit::Finished;
        for (statement, line) in block {
            self.line = *line;
            exit = self.statement(program, statement)?;
            if !matches!(exit, Exit::Finished) {
                break;
            }
        }
        self.depth -= 1;
        Ok(exit)
    }

    /// Runs `body` for as long as `next` says.
    fn repeat(
        &mut self,
        program: &Program,
        body: &Block,
        next: &mut dyn FnMut(&mut Self) -> Outcome<bool>,
    ) -> Outcome<Exit> {
        let line = self.line;
        while next(self)? {
            match self.block(program, body)? {
                Exit::Finished => self.line = line,
                Exit::Broke => break,
                returned => return Ok(returned),
            }
        }
        Ok(Exit::Finished)
    }

    fn statement(&mut self, program: &Program, statement: &Statement) -> Outcome<Exit> {
        match statement {
            Statement::Assign(place, value) => {
                let value = self.evaluate(program, value)?;
                self.assign(program, place, value)?;
            }
            Statement::Call(call) => _ = self.evaluate(program, call)?,
            Statement::If(branches) => {
                for (condition, block) in branches {
                    if self.evaluate(program, condition)?.is_true() {
                        return self.block(program, block);
                    }
                }
            }
            Statement::While(condition, body) => {
                return self
                    .repeat(program, body, &mut |own| Ok(own.evaluate(program, condition)?.is_true()));
            }
            Statement::Count { local, from_to_step, body } => {
                let mut numbers = [0.0; 3];
                for (number, expression) in numbers.iter_mut().zip(&**from_to_step) {
                    let value = self.evaluate(program, expression)?;
                    *number = self.number(&value, "for")?;
                }
                let [mut next, to, step] = numbers;
                return self.repeat(program, body, &mut |own| {
                    own.stack[own.base + local] = Value::Number(next);
                    let is_within = if step < 0.0 { next >= to } else { next <= to };
                    next += step;
                    Ok(is_within)
                });
            }
            Statement::Each { local, table, with_fields, body } => {
                let table = self.evaluate(program, table)?;
                let table = self.table(&table, "for")?;
                let mut cursor = [0; 2];
                return self.repeat(program, body, &mut |own| {
                    let Some([key, value]) = own.next_entry(table, &mut cursor, *with_fields)? else {
                        return Ok(false);
                    };
                    own.stack[own.base + local] = key;
                    own.stack[own.base + local + 1] = value;
                    Ok(true)
                });
            }
            Statement::Return(value) => return Ok(Exit::Returned(self.evaluate(program, value)?)),
            Statement::Break => return Ok(Exit::Broke),
        }
        Ok(Exit::Finished)
    }

    /// The key and value after `cursor`, which counts the items and the fields that have been passed.
    fn next_entry(
        &mut self,
        table: TableId,
        cursor: &mut [usize; 2],
        with_fields: bool,
    ) -> Outcome<Option<[Value; 2]>> {
        loop {
            self.spend(1)?;
            let Table { items, fields } = self.heap.get(table);
            let entry = if let Some(item) = items.get(cursor[0]) {
                cursor[0] += 1;
                [Value::Number(cursor[0] as f32), item.clone()]
            } else if let Some(field) = fields.get(cursor[1]).filter(|_| with_fields) {
                cursor[1] += 1;
                [field.key.clone(), field.value.clone()]
            } else {
                return Ok(None);
            };
            if entry[1] != Value::Nil {
                return Ok(Some(entry));
            } else if !with_fields {
                return Ok(None);
            }
        }
    }

    fn assign(&mut self, program: &Program, place: &Expression, value: Value) -> Outcome<()> {
        match place {
            Expression::Local(slot) => self.stack[self.base + slot] = value,
            Expression::Global(slot) => self.globals[*slot] = value,
            Expression::Index(parts) => {
                let (table, key) = self.table_and_key(program, parts)?;
                self.set(table, key, value)?;
            }
            _ => return Err(self.fault("this cannot be given a value")),
        }
        Ok(())
    }

    fn table_and_key(
        &mut self,
        program: &Program,
        [table, key]: &[Expression; 2],
    ) -> Outcome<(TableId, Value)> {
        let table = self.evaluate(program, table)?;
        let key = self.evaluate(program, key)?;
        match table {
            Value::Table(table) => Ok((table, key)),
            other => Err(self.fault(format!("{} has no field {key}, since it is not a table", other.kind()))),
        }
    }

    pub fn number(&self, value: &Value, user: &str) -> Outcome<f32> {
        value
            .as_number()
            .ok_or_else(|| self.fault(format!("{user} needs a number, and got {}", value.kind())))
    }

    pub fn table(&self, value: &Value, user: &str) -> Outcome<TableId> {
        value.as_table().ok_or_else(|| self.fault(format!("{user} needs a table, and got {}", value.kind())))
    }

    fn evaluate(&mut self, program: &Program, expression: &Expression) -> Outcome<Value> {
        self.go_deeper()?;
        let value = match expression {
            Expression::Constant(value) => value.clone(),
            Expression::Local(slot) => self.stack[self.base + slot].clone(),
            Expression::Global(slot) => self.globals[*slot].clone(),
            Expression::Index(parts) => {
                let (table, key) = self.table_and_key(program, parts)?;
                self.spend(self.heap.get(table).fields.len() / 2)?;
                self.heap.get(table).get(&key)
            }
            Expression::Call(function, arguments) => self.call(program, function, arguments)?,
            Expression::Table(entries) => self.construct(program, entries)?,
            Expression::Not(operand) => Value::Bool(!self.evaluate(program, operand)?.is_true()),
            Expression::Length(operand) => Value::Number(match self.evaluate(program, operand)? {
                Value::Text(text) => text.len() as f32,
                other => self.heap.get(self.table(&other, "#")?).items.len() as f32,
            }),
            Expression::Binary(operator, operands) => {
                let left = self.evaluate(program, &operands[0])?;
                match operator {
                    Operator::Or if left.is_true() => left,
                    Operator::And if !left.is_true() => left,
                    _ => {
                        let right = self.evaluate(program, &operands[1])?;
                        self.combine(*operator, left, right)?
                    }
                }
            }
        };
        self.depth -= 1;
        Ok(value)
    }

    #[inline(never)]
    fn construct(&mut self, program: &Program, entries: &[(Expression, Expression, u32)]) -> Outcome<Value> {
        let outer_line = self.line;
        let table = self.heap.add(Table::default());
        self.spend(4)?;
        self.note_growth()?;
        for (key, value, line) in entries {
            self.line = *line;
            let key = self.evaluate(program, key)?;
            let value = self.evaluate(program, value)?;
            self.set(table, key, value)?;
        }
        self.line = outer_line;
        Ok(table.into())
    }

    #[inline(never)]
    fn call(&mut self, program: &Program, function: &Expression, arguments: &[Expression]) -> Outcome<Value> {
        let function = self.evaluate(program, function)?;
        let base = self.stack.len();
        for argument in arguments {
            let value = self.evaluate(program, argument)?;
            self.stack.push(value);
        }
        let line = self.line;
        let result = match function {
            Value::Function(index) => self.enter(program, index.into(), base)?,
            Value::BuiltIn(index) if arguments.len() <= 3 => {
                let mut given = self.stack.drain(base..);
                let given_three = core::array::from_fn(|_| given.next().unwrap_or_default());
                drop(given);
                library::call(self, index.into(), given_three)?
            }
            Value::BuiltIn(_) => return Err(self.fault("a built-in function takes at most three arguments")),
            other => return Err(self.fault(format!("{} cannot be called", other.kind()))),
        };
        self.stack.truncate(base);
        self.line = line;
        Ok(result)
    }

    #[inline(never)]
    fn combine(&mut self, operator: Operator, left: Value, right: Value) -> Outcome<Value> {
        let sign = OPERATORS[operator as usize].1;
        let order = |wanted: fn(Ordering) -> bool| match (&left, &right) {
            (Value::Number(left), Value::Number(right)) => {
                Ok(left.partial_cmp(right).is_some_and(wanted).into())
            }
            (Value::Text(left), Value::Text(right)) => Ok(wanted(left.cmp(right)).into()),
            _ => Err(self.fault(format!("{sign} cannot compare {} with {}", left.kind(), right.kind()))),
        };
        let arithmetic =
            |work: fn(f32, f32) -> f32| match work(self.number(&left, sign)?, self.number(&right, sign)?) {
                result if result.is_finite() => Ok(Value::Number(result)),
                _ => Err(self.fault(format!("{left} {sign} {right} is not a finite number"))),
            };
        match operator {
            Operator::Or | Operator::And => Ok(right),
            Operator::Equal => Ok((left == right).into()),
            Operator::NotEqual => Ok((left != right).into()),
            Operator::Less => order(Ordering::is_lt),
            Operator::LessOrEqual => order(Ordering::is_le),
            Operator::Greater => order(Ordering::is_gt),
            Operator::GreaterOrEqual => order(Ordering::is_ge),
            Operator::Add => arithmetic(|a, b| a + b),
            Operator::Subtract => arithmetic(|a, b| a - b),
            Operator::Multiply => arithmetic(|a, b| a * b),
            Operator::Divide => arithmetic(|a, b| a / b),
            Operator::FloorDivide => arithmetic(|a, b| library::floor(a / b)),
            Operator::Remainder => arithmetic(|a, b| a - library::floor(a / b) * b),
            Operator::Join => match [&left, &right]
                .into_iter()
                .find(|own| !matches!(own, Value::Text(_) | Value::Number(_)))
            {
                Some(other) => {
                    Err(self.fault(format!(".. needs a string or a number, and got {}", other.kind())))
                }
                None => self.new_text(format!("{left}{right}")),
            },
        }
    }
}
