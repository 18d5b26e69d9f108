//! What the code in a class file does that a deep copy must allow for.
//!
//! The result is a list of facts, which `ClassCode` reads on the Java side and whose kinds it
//! explains. Each is `kind;method;owner;name[`: the JVM allows neither separator in a name.

use std::collections::{BTreeSet, HashMap};

use noak::error::DecodeError;
use noak::reader::attributes::{Code, RawInstruction as Op, RuntimeVisibleAnnotations};
use noak::reader::cpool::{ConstantPool, FieldRef, Index, Item, MethodKind};
use noak::reader::{Attribute, Class, DecodeMany};
use noak::{AccessFlags, MStr};

use super::flow::Flow;

type Result<T> = std::result::Result<T, DecodeError>;
type Text<'a> = &'a [u8];

/// The method that a method reference is put down to. Anything may call it.
const HANDLE: Text = b"<handle>";
/// The bodies of all a class's lambdas, since a lambda's object does not tell which is its own.
const LAMBDA: Text = b"<lambda>";
const OBJECT: Text = b"Ljava/lang/Object;";

/// A field or method that an instruction names.
#[derive(Clone, Copy)]
struct Member<'a> {
    owner: Text<'a>,
    name: Text<'a>,
    descriptor: Text<'a>,
}

/// The facts of a class file in modified UTF-8, or `None` if it can't be read.
pub fn facts(file: &[u8]) -> Option<Vec<u8>> {
    let class = Class::new(file).ok()?;
    let pool = class.pool();
    let mut reader = Reader {
        pool,
        this: pool.retrieve(class.this_class()).ok()?.name.as_bytes(),
        facts: BTreeSet::new(),
        written: BTreeSet::new(),
    };
    reader.class(&class).ok()?;
    Some(reader.facts.into_iter().flatten().collect())
}

struct Reader<'p, 'a> {
    pool: &'p ConstantPool<'a>,
    this: Text<'a>,
    facts: BTreeSet<Vec<u8>>,
    /// The instance fields that are written outside constructors, each with the method that does.
    written: BTreeSet<(Text<'a>, Text<'a>)>,
}

impl<'a> Reader<'_, 'a> {
    fn note(&mut self, kind: &str, method: Text, owner: Text, name: Text) {
        let mut fact = [kind.as_bytes(), method, owner, name].join(&b';');
        fact.push(b'[');
        self.facts.insert(fact);
    }

    fn class(&mut self, class: &Class<'a>) -> Result<()> {
        for method in class.methods() {
            let method = method?;
            let name = self.pool.retrieve(method.name())?.as_bytes();
            let flags = method.access_flags();
            let synthetic = flags.contains(AccessFlags::SYNTHETIC);
            let is_accessor = name == b"<init>" && synthetic;
            if !flags.contains(AccessFlags::PRIVATE) && !is_accessor {
                self.note("entry", name, b"", b"");
            }
            let descriptor = self.pool.retrieve(method.descriptor())?.as_bytes();
            if name == b"<init>" && !synthetic && descriptor != b"()V" {
                self.note("parameters", name, b"", b"");
            }
            if descriptor.ends_with(b")Ljava/lang/String;") {
                self.note("text", name, b"", b"");
            }
            if !flags.intersects(AccessFlags::PRIVATE | AccessFlags::STATIC) {
                self.note("serves", name, b"", b"");
            }
            let gives_hash = descriptor == b"()I" && name.starts_with(b"hash");
            if let Some(code) = method.attributes().find_attribute::<Code>(self.pool)? {
                self.note("code", name, b"", b"");
                self.method(name, &code, gives_hash)?;
            }
        }
        for field in class.fields() {
            let field = field?;
            let name = self.pool.retrieve(field.name())?.as_bytes();
            let mut writers = self.written.iter().filter(|(field, _)| *field == name);
            let only_by_hash_code = writers.all(|(_, method)| *method == b"hashCode")
                && self.written.contains(&(name, b"hashCode"))
                && field.access_flags().contains(AccessFlags::PRIVATE);
            if only_by_hash_code || self.is_annotated(field.attributes(), b"/LazyInit;")? {
                self.note("cache", b"", b"", name);
            }
        }
        if self.is_annotated(class.attributes(), b"Lkotlin/Metadata;")? {
            self.note("kotlin", b"", b"", b"");
        }
        self.constants()
    }

    fn is_annotated(
        &self,
        attributes: DecodeMany<'a, Attribute<'a>, u16>,
        ending: Text,
    ) -> Result<bool> {
        let found = attributes.find_attribute::<RuntimeVisibleAnnotations>(self.pool)?;
        for annotation in found.iter().flat_map(|found| found.annotations()) {
            let name: &MStr = self.pool.retrieve(annotation?.type_())?;
            if name.as_bytes().ends_with(ending) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Notes the classes of the same nest, and what method references lead to.
    fn constants(&mut self) -> Result<()> {
        for item in self.pool.iter() {
            if let Item::Class(class) = item {
                let name = self.pool.retrieve(class.name)?.as_bytes();
                if outermost(name) == outermost(self.this) {
                    self.note("nest", b"", name, b"");
                }
            } else if let Item::MethodHandle(handle) = item
                && let Some(target) = self.callee(handle.reference)?
            {
                if handle.kind == MethodKind::NewInvokeSpecial {
                    self.note("new", HANDLE, target.owner, b"");
                } else if !target.name.starts_with(b"lambda$") {
                    self.call(HANDLE, target, handle.kind == MethodKind::InvokeStatic);
                }
            }
        }
        Ok(())
    }

    fn method(&mut self, method: Text<'a>, code: &Code<'a>, gives_hash: bool) -> Result<()> {
        // The top of the operand stack, as far as it is known: for each value, the static field
        // that it was read from, if any. An instruction that is not modelled forgets it all.
        let mut stack: Vec<Option<Member>> = Vec::new();
        let mut locals: HashMap<u16, Option<Member>> = HashMap::new();
        let mut flow = Flow::default();
        for instruction in code.raw_instructions() {
            let (at, op) = instruction?;
            let is_reached = flow.step(at.as_u32(), &op, matches!(stack.last(), Some(Some(_))));
            match op {
                Op::GetStatic { index } => {
                    let field = self.field(index)?;
                    if field.descriptor.len() > 1 {
                        let kind = if may_be_token(field) {
                            "token"
                        } else {
                            "reads"
                        };
                        self.note(kind, b"", field.owner, field.name);
                    }
                    if is_comparator(field) {
                        self.note("comparator", b"", field.owner, field.name);
                    }
                    stack.push(Some(field));
                }
                Op::IfACmpEq { .. } | Op::IfACmpNe { .. } => {
                    for field in [stack.pop(), stack.pop()].into_iter().flatten().flatten() {
                        self.recognizes("compares", method, field);
                    }
                }
                Op::IfNull { .. } | Op::IfNonNull { .. } => {
                    if let Some(field) = stack.pop().flatten() {
                        self.note("tests", method, field.owner, field.name);
                    }
                }
                Op::PutStatic { index } => {
                    let field = self.field(index)?;
                    self.note("stores", method, field.owner, field.name);
                    stack.pop();
                }
                Op::PutField { index } => {
                    let field = self.field(index)?;
                    if method != b"<init>" {
                        self.written.insert((field.name, method));
                    }
                    if gives_hash && field.descriptor == b"I" {
                        self.note("remembers", b"", b"", field.name);
                    }
                    stack.clear();
                }
                Op::New { index } => {
                    let made = self.pool.retrieve(index)?.name.as_bytes();
                    if outermost(made) == outermost(self.this) {
                        self.note("new", method, made, at.as_u32().to_string().as_bytes());
                        if is_reached {
                            self.note("eager", method, made, b"");
                        }
                    }
                    stack.push(None);
                }
                Op::GetField { .. } | Op::ArrayLength => replace(&mut stack, 1),
                Op::AALoad | Op::IAdd | Op::ISub | Op::IAnd => replace(&mut stack, 2),
                Op::Dup => stack.push(stack.last().copied().flatten()),
                Op::CheckCast { .. } => {}
                Op::AConstNull => stack.push(None),
                _ if pushes_an_int(&op) => stack.push(None),
                _ => match (local(&op), self.invoked(&op)?) {
                    (Some((index, true)), _) => stack.push(locals.get(&index).copied().flatten()),
                    (Some((index, false)), _) => drop(locals.insert(index, stack.pop().flatten())),
                    (_, Some(callee)) => {
                        let is_static = matches!(op, Op::InvokeStatic { .. });
                        if matches!(op, Op::InvokeSpecial { .. }) && is_objects_hash(callee) {
                            self.note("identity", method, b"", b"");
                        }
                        if is_compare_and_set(callee)
                            && let [.., Some(expected), _] = stack[..]
                        {
                            self.recognizes("compares", method, expected);
                        }
                        for field in stack.iter().rev().take(equated(callee)).flatten() {
                            self.recognizes("equates", method, *field);
                        }
                        self.call(source_method(method), callee, is_static);
                        if method.starts_with(b"lambda$") {
                            self.call(LAMBDA, callee, is_static);
                        }
                        if callee.descriptor.ends_with(b"V") {
                            stack.clear();
                        } else {
                            replace(&mut stack, arity(callee) + usize::from(!is_static));
                        }
                    }
                    _ => stack.clear(),
                },
            }
        }
        Ok(())
    }

    /// A program's entry point may compare a template with its copy, which makes no marker.
    fn recognizes(&mut self, kind: &str, method: Text, field: Member) {
        if source_method(method) != b"main" {
            self.note(kind, b"", field.owner, field.name);
        }
    }

    fn call(&mut self, caller: Text, callee: Member, is_static: bool) {
        let Member { owner, name, .. } = callee;
        let (parameters, result) = split(callee.descriptor);
        let gives_number = result == b"I" || result == b"J";
        let takes_object = parameters.contains(&b';');
        let of_jdk = owner.starts_with(b"java/");
        if name == b"identityHashCode" || owner == b"java/util/function/ToIntFunction" {
            self.note("identity", caller, b"", b"");
        } else if name == b"hashCode" && parameters.is_empty() {
            if !is_plain_value(owner) {
                self.note("hashes", caller, b"", b"");
            }
        } else if of_jdk && matches!(name, b"hash" | b"hashCode" | b"deepHashCode") {
            if takes_object {
                self.note("hashes", caller, b"", b"");
            }
        } else if matches!(name, b"compare" | b"compareTo") && takes_object && !is_static {
            if !of_jdk || parameters.starts_with(OBJECT) {
                self.note("orders", caller, b"", b"");
            }
        } else if !of_jdk && !owner.starts_with(b"[") {
            // A Scala object's methods are what static ones are to Java.
            let is_helper = (is_static || owner.ends_with(b"$"))
                && takes_object
                && (result.len() == 1 || package(owner) == package(self.this));
            if is_helper || outermost(owner) == outermost(self.this) {
                self.note("helper", caller, owner, name);
            } else if gives_number || (is_static && takes_object) {
                let asks = gives_number && takes_object;
                self.note(if asks { "asks" } else { "calls" }, caller, owner, name);
            }
            if gives_number && !is_static && parameters == OBJECT {
                self.note("strategy", caller, owner, name);
            }
        }
    }

    fn field(&self, index: Index<FieldRef<'a>>) -> Result<Member<'a>> {
        let field = self.pool.retrieve(index)?;
        Ok(Member {
            owner: field.class.name.as_bytes(),
            name: field.name_and_type.name.as_bytes(),
            descriptor: field.name_and_type.descriptor.as_bytes(),
        })
    }

    fn invoked(&self, op: &Op<'a>) -> Result<Option<Member<'a>>> {
        match *op {
            Op::InvokeStatic { index } | Op::InvokeSpecial { index } => self.callee(index),
            Op::InvokeVirtual { index } => self.callee(Index::new(index.as_u16())?),
            Op::InvokeInterface { index, .. } => self.callee(Index::new(index.as_u16())?),
            _ => Ok(None),
        }
    }

    /// The method at this place in the pool, or `None` if something else is there.
    fn callee(&self, index: Index<Item<'a>>) -> Result<Option<Member<'a>>> {
        let (class, signature) = match self.pool.get(index)? {
            Item::MethodRef(method) => (method.class, method.name_and_type),
            Item::InterfaceMethodRef(method) => (method.class, method.name_and_type),
            _ => return Ok(None),
        };
        let signature = self.pool.retrieve(signature)?;
        Ok(Some(Member {
            owner: self.pool.retrieve(class)?.name.as_bytes(),
            name: signature.name.as_bytes(),
            descriptor: signature.descriptor.as_bytes(),
        }))
    }
}

/// Takes `count` values off the stack, and pushes one that is no static field's.
fn replace(stack: &mut Vec<Option<Member>>, count: usize) {
    stack.truncate(stack.len().saturating_sub(count));
    stack.push(None);
}

/// The variable whose reference the instruction moves, and whether it loads it.
fn local(op: &Op) -> Option<(u16, bool)> {
    Some(match *op {
        Op::ALoad0 => (0, true),
        Op::ALoad1 => (1, true),
        Op::ALoad2 => (2, true),
        Op::ALoad3 => (3, true),
        Op::ALoad { index } => (index.into(), true),
        Op::AStore0 => (0, false),
        Op::AStore1 => (1, false),
        Op::AStore2 => (2, false),
        Op::AStore3 => (3, false),
        Op::AStore { index } => (index.into(), false),
        _ => return None,
    })
}

fn pushes_an_int(op: &Op) -> bool {
    matches!(op, Op::ILoad0 | Op::ILoad1 | Op::ILoad2 | Op::ILoad3)
        || matches!(op, Op::ILoad { .. } | Op::IConst0 | Op::IConst1)
}

/// A method descriptor's parameters and its result.
fn split(descriptor: Text<'_>) -> (Text<'_>, Text<'_>) {
    let end = descriptor.iter().rposition(|&byte| byte == b')');
    let parts = end.and_then(|end| Some((descriptor.get(1..end)?, &descriptor[end + 1..])));
    parts.unwrap_or_default()
}

fn arity(method: Member) -> usize {
    let mut in_name = false;
    let starts = split(method.descriptor).0.iter().filter(|&&byte| {
        let starts = !in_name && byte != b'[';
        in_name = if in_name { byte != b';' } else { byte == b'L' };
        starts
    });
    starts.count()
}

/// The method in whose source a lambda's body stands, or else the method itself.
fn source_method(method: Text<'_>) -> Text<'_> {
    match method.strip_prefix(b"lambda$").map(outermost) {
        Some(b"new" | b"static") => HANDLE,
        Some(name) => name,
        None => method,
    }
}

fn outermost(class: Text<'_>) -> Text<'_> {
    class.split(|&byte| byte == b'$').next().unwrap_or(class)
}

fn package(class: Text<'_>) -> Text<'_> {
    &class[..class.iter().rposition(|&byte| byte == b'/').unwrap_or(0)]
}

fn may_be_token(field: Member) -> bool {
    matches!(
        field.descriptor,
        OBJECT | b"Ljava/lang/ThreadLocal;" | [b'[', ..]
    )
}

fn is_comparator(field: Member) -> bool {
    field.descriptor.ends_with(b"Comparator;") || field.descriptor.ends_with(b"/Ordering;")
}

/// How many of its last operands a method compares by `equals`.
fn equated(method: Member) -> usize {
    let seeks = method.owner.starts_with(b"java/util/") && split(method.descriptor).0 == OBJECT;
    match method.name {
        b"equals" | b"equal" | b"areEqual" => 2,
        b"contains" | b"containsKey" | b"containsValue" | b"get" | b"remove" => seeks.into(),
        b"indexOf" | b"lastIndexOf" => seeks.into(),
        _ => 0,
    }
}

/// These compare their last argument but one by identity.
fn is_compare_and_set(method: Member) -> bool {
    method.owner.starts_with(b"java/") && method.name.starts_with(b"compareAnd")
}

fn is_objects_hash(method: Member) -> bool {
    method.owner == b"java/lang/Object" && method.name == b"hashCode"
}

fn is_plain_value(class: Text) -> bool {
    let name = class.strip_prefix(b"java/").unwrap_or_default();
    matches!(
        name,
        b"lang/String" | b"lang/Integer" | b"lang/Long" | b"util/UUID"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parameters_are_counted_whatever_their_names_hold() {
        let arity_of = |descriptor| {
            arity(Member {
                owner: b"",
                name: b"",
                descriptor,
            })
        };
        assert_eq!(arity_of(b"()V"), 0);
        assert_eq!(arity_of(b"(J[[ILa/LIST;[La/B;Z)La/C;"), 5);
        assert_eq!(arity_of(b")"), 0);
    }

    #[test]
    fn a_lambda_counts_as_the_method_that_it_stands_in() {
        assert_eq!(source_method(b"lambda$hashCode$3"), b"hashCode");
        assert_eq!(source_method(b"lambda$new$0"), HANDLE);
        assert_eq!(source_method(b"put"), b"put");
    }

    #[test]
    fn what_is_no_class_file_has_no_facts() {
        assert_eq!(facts(b""), None);
        assert_eq!(facts(b"\xCA\xFE\xBA\xBE\0\0\0\x3D\xFF\xFF\x01"), None);
    }
}
