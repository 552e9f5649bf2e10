//! A script's tables, and the count of its memory.

use alloc::{vec, vec::Vec};

use crate::{TableId, Value, Values};

/// The bytes that each thing counts as, which must not depend on the target.
const TABLE_BYTES: usize = 48;
const ITEM_BYTES: usize = 16;
const FIELD_BYTES: usize = 32;

/// A table of a script.
#[derive(Debug, Default)]
pub struct Table {
    /// The values of the keys 1, 2, 3 and so on.
    pub items: Values,
    /// Its other keys, in the order in which they were first set.
    pub fields: Vec<Field>,
}

/// A key of a [`Table`] with its value.
#[derive(Debug)]
pub struct Field {
    /// It is never nil.
    pub key: Value,
    /// It is nil once the script has removed it. The field keeps its place, so that `pairs` can go on.
    pub value: Value,
    /// Where the script last set it.
    pub line: u32,
}

impl Table {
    pub(crate) fn get(&self, key: &Value) -> Value {
        let item = key.as_index().and_then(|index| self.items.get(index));
        let field = || self.fields.iter().find(|field| field.key == *key).map(|field| &field.value);
        item.or_else(field).cloned().unwrap_or_default()
    }

    fn values(&self) -> impl Iterator<Item = &Value> {
        self.items.iter().chain(self.fields.iter().flat_map(|field| [&field.key, &field.value]))
    }

    fn bytes(&self) -> usize {
        TABLE_BYTES + ITEM_BYTES * self.items.len() + FIELD_BYTES * self.fields.len()
    }
}

#[derive(Default)]
pub(crate) struct Heap {
    tables: Vec<Table>,
    free: Vec<u32>,
    /// What the last collection found, and all that has been made since.
    pub bytes: usize,
}

impl Heap {
    pub fn get(&self, table: TableId) -> &Table {
        &self.tables[table.0 as usize]
    }

    pub fn add(&mut self, table: Table) -> TableId {
        self.bytes += table.bytes();
        let index = self.free.pop().unwrap_or_else(|| {
            self.tables.push(Table::default());
            self.tables.len() as u32 - 1
        });
        self.tables[index as usize] = table;
        TableId(index)
    }

    pub fn set(&mut self, table: TableId, key: Value, value: Value, line: u32) {
        let table = &mut self.tables[table.0 as usize];
        let index = key.as_index();
        if let Some(item) = index.and_then(|index| table.items.get_mut(index)) {
            *item = value;
            while table.items.pop_if(|last| *last == Value::Nil).is_some() {}
        } else if index == Some(table.items.len()) && value != Value::Nil {
            self.bytes += ITEM_BYTES;
            table.fields.retain(|field| field.key != key);
            table.items.push(value);
            // Keys that were set out of order join the list when it reaches them.
            let is_next = |field: &Field, len| field.key.as_index() == Some(len) && field.value != Value::Nil;
            while let Some(next) = table.fields.iter().position(|field| is_next(field, table.items.len())) {
                table.items.push(table.fields.remove(next).value);
            }
        } else if let Some(field) = table.fields.iter_mut().find(|field| field.key == key) {
            field.value = value;
            field.line = line;
        } else if value != Value::Nil {
            self.bytes += FIELD_BYTES;
            table.fields.push(Field { key, value, line });
        }
    }

    pub fn set_items(&mut self, table: TableId, items: impl IntoIterator<Item = Value>) {
        let own = &mut self.tables[table.0 as usize].items;
        let before = own.len();
        own.clear();
        own.extend(items);
        self.bytes += ITEM_BYTES * own.len().saturating_sub(before);
    }

    pub fn remove_item(&mut self, table: TableId, index: usize) -> Value {
        let items = &mut self.tables[table.0 as usize].items;
        if index < items.len() { items.remove(index) } else { Value::Nil }
    }

    /// Frees every table that `roots` do not lead to, and counts what is left.
    pub fn collect(&mut self, roots: impl Iterator<Item = Value>) {
        let mut is_live = vec![false; self.tables.len()];
        let mut waiting = Vec::new();
        let mut visit = |value: &Value, waiting: &mut Vec<usize>| match value {
            Value::Table(TableId(index)) if !core::mem::replace(&mut is_live[*index as usize], true) => {
                waiting.push(*index as usize);
                0
            }
            Value::Text(text) => text.len(),
            _ => 0,
        };
        self.bytes = roots.map(|root| visit(&root, &mut waiting)).sum();
        while let Some(index) = waiting.pop() {
            let table = &mut self.tables[index];
            table.fields.retain(|field| field.value != Value::Nil);
            // Room that a table once needed would otherwise be held without being counted.
            table.items.shrink_to(2 * table.items.len() + 16);
            table.fields.shrink_to(2 * table.fields.len() + 4);
            self.bytes +=
                table.bytes() + table.values().map(|value| visit(value, &mut waiting)).sum::<usize>();
        }
        self.free.clear();
        for (index, _) in is_live.iter().enumerate().filter(|(_, is_live)| !**is_live) {
            self.tables[index] = Table::default();
            self.free.push(index as u32);
        }
    }
}
