//! The metadata of a chunk, which gives the layout of every event and constant in it.

use std::rc::Rc;

use foldhash::HashMap;

use super::cursor::{Cursor, Decoded};

/// The JDK's metadata has about 100 KiB. This leaves room for thousands of a program's own events.
const MAX_METADATA_BYTES: usize = 8 << 20;
/// The JDK nests metadata five deep, and values three deep.
const MAX_DEPTH: u32 = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Byte,
    /// An integer or a float of this many bytes.
    Integer(usize),
    Float(usize),
    Text,
    Fields,
}

pub struct Type {
    pub name: Rc<str>,
    pub layout: Layout,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub name: Rc<str>,
    pub type_id: u64,
    /// The field holds the key of a constant, in place of a value.
    pub pooled: bool,
    pub array: bool,
}

#[derive(Default)]
pub struct Types(HashMap<u64, Type>);

impl Types {
    /// Reads the fields of a metadata event: a table of strings, then a tree of elements.
    pub fn read(mut event: Cursor) -> Decoded<Types> {
        if event.remaining() > MAX_METADATA_BYTES {
            let limit = MAX_METADATA_BYTES >> 20;
            return event.damaged(format!("the metadata is over the limit of {limit} MiB"));
        }
        for _start_duration_and_id in 0..3 {
            event.number(8)?;
        }
        let (mut strings, empty) = (Vec::new(), Rc::<str>::from(""));
        for _ in 0..event.count()? {
            let text = event.text()?.decode().filter(|text| !text.is_empty());
            strings.push(text.map_or_else(|| empty.clone(), Rc::from));
        }
        let mut types = Types::default();
        types.read_element(&mut event, &strings, 0)?;
        event.expect_end()?;
        Ok(types)
    }

    /// Adds the types that an element declares. If it is a field, returns that.
    fn read_element(
        &mut self,
        input: &mut Cursor,
        strings: &[Rc<str>],
        depth: u32,
    ) -> Decoded<Option<Field>> {
        if depth == MAX_DEPTH {
            return input.damaged("the metadata nests too deeply");
        }
        let string = |input: &mut Cursor| match strings.get(input.number(4)? as usize) {
            Some(string) => Ok(string),
            None => input.damaged("the metadata refers to a string that it lacks"),
        };
        let element = string(input)?;
        let (mut name, mut id, mut pooled, mut array) = (None, None, false, false);
        for _ in 0..input.count()? {
            let (key, value) = (string(input)?, string(input)?);
            match &**key {
                "name" => name = Some(value.clone()),
                "id" | "class" => id = value.parse().ok(),
                "constantPool" => pooled = &**value == "true",
                "dimension" => array = &**value != "0",
                _ => {}
            }
        }
        let mut fields = Vec::new();
        for _ in 0..input.count()? {
            fields.extend(self.read_element(input, strings, depth + 1)?);
        }
        match (&**element, name.zip(id)) {
            ("class" | "field", None) => input.damaged("a type or a field has no name or no id"),
            ("class", Some((name, id))) => {
                let layout = layout(&name);
                self.0.insert(
                    id,
                    Type {
                        name,
                        layout,
                        fields,
                    },
                );
                Ok(None)
            }
            ("field", Some((name, type_id))) => Ok(Some(Field {
                name,
                type_id,
                pooled,
                array,
            })),
            _ => Ok(None),
        }
    }

    pub fn get(&self, id: u64) -> Option<&Type> {
        self.0.get(&id)
    }

    pub fn skip_value(&self, input: &mut Cursor, type_id: u64, depth: u32) -> Decoded<()> {
        let Some(of) = self.get(type_id) else {
            return input.damaged(format!("a value has the undeclared type {type_id}"));
        };
        match of.layout {
            Layout::Byte => input.byte().map(drop),
            Layout::Integer(width) => input.number(width).map(drop),
            Layout::Float(width) => input.take(width).map(drop),
            Layout::Text => input.text().map(drop),
            // Every value must take a byte, or a short file could hold any number of them.
            Layout::Fields if of.fields.is_empty() => input.damaged("a value's type has no fields"),
            Layout::Fields if depth == MAX_DEPTH => input.damaged("a type contains itself"),
            Layout::Fields => {
                (of.fields.iter()).try_for_each(|field| self.skip_field(input, field, depth + 1))
            }
        }
    }

    pub fn skip_field(&self, input: &mut Cursor, field: &Field, depth: u32) -> Decoded<()> {
        let count = if field.array { input.count()? } else { 1 };
        (0..count).try_for_each(|_| self.skip_item(input, field, depth))
    }

    /// Skips the value of a field or, if that is an array, one of its items.
    pub fn skip_item(&self, input: &mut Cursor, field: &Field, depth: u32) -> Decoded<()> {
        match field.pooled {
            true => input.number(8).map(drop),
            false => self.skip_value(input, field.type_id, depth),
        }
    }
}

fn layout(type_name: &str) -> Layout {
    match type_name {
        "boolean" | "byte" => Layout::Byte,
        "char" | "short" => Layout::Integer(2),
        "int" => Layout::Integer(4),
        "long" => Layout::Integer(8),
        "float" => Layout::Float(4),
        "double" => Layout::Float(8),
        "java.lang.String" => Layout::Text,
        _ => Layout::Fields,
    }
}
