//! Follows one `<task>` of a `LogCompilation` file, to learn what became of each call.
//!
//! A task numbers the classes and methods it meets, and nests a `<parse>` for each inlined body.
//! At a call site (`<bc>`) it names one `<call>`, or several if it guesses at receiver types, and
//! then says what it did. An `<intrinsic>` may overrule a refusal just before it.

use foldhash::HashMap;
use quick_xml::events::BytesStart;

use super::tag::{attributes, number, unescape};
use crate::model::{Call, Code, Outcome};
use crate::name::{Name, Names};

const ACC_NATIVE: u32 = 0x100;
/// A call site has at most a declared method, two receivers and a few method-handle targets.
const MAX_CANDIDATES: usize = 16;
/// Refusals that leave the target to run time, when it may well be an override in Java.
const DYNAMIC_DISPATCH: [&str; 2] = ["no static binding", "virtual call"];

#[derive(Clone)]
struct Method {
    name: Name,
    /// Native, and not one of the method-handle linkers, which have no JNI wrapper.
    jni: bool,
}

struct Candidate {
    method: Method,
    outcome: Option<Outcome>,
}

/// One method body being parsed, with the call site it has reached.
#[derive(Default)]
struct Frame {
    method: Option<Name>,
    site: Vec<Candidate>,
}

pub struct Task {
    pub code: Code,
    pub failure: Option<Name>,
    classes: HashMap<u32, Name>,
    methods: HashMap<u32, Method>,
    current: Frame,
    outer: Vec<Frame>,
    calls: HashMap<Call, u32>,
}

impl Task {
    pub fn new(code: Code) -> Task {
        Task {
            code,
            failure: None,
            classes: HashMap::default(),
            methods: HashMap::default(),
            current: Frame::default(),
            outer: Vec::new(),
            calls: HashMap::default(),
        }
    }

    pub fn depth(&self) -> usize {
        self.outer.len()
    }

    /// Takes in a start tag or an empty one. Tags that lack what is needed are passed over.
    pub fn read(&mut self, tag: &BytesStart, names: &mut Names) -> Option<()> {
        match tag.name().0 {
            "bc" => self.leave_site(),
            "klass" => {
                let [id, name] = attributes(tag, ["id", "name"]);
                self.classes
                    .insert(number(id)?, names.get(&unescape(name?)));
            }
            "method" => self.define_method(tag, names)?,
            "parse" => self.enter_body(tag),
            "call" => self.add_candidate(tag)?,
            "late_inline" => {
                self.leave_site();
                self.add_candidate(tag)?;
            }
            // A late inlining lists its callers, the nearest first.
            "jvms" if self.current.method.is_none() && !self.current.site.is_empty() => {
                self.current.method = Some(self.method(tag)?.name);
            }
            "inline_success" => {
                self.current.site.last_mut()?.outcome = match attributes(tag, ["reason"]) {
                    [Some("intrinsic")] => Some(Outcome::Intrinsic),
                    _ => Some(Outcome::Inlined),
                };
            }
            "inline_fail" => {
                self.current.site.last_mut()?.outcome = Some(Outcome::Refused(reason(tag, names)?));
            }
            // With inlining switched off, C2 gives no reason.
            "direct_call" => {
                let outcome = &mut self.current.site.last_mut()?.outcome;
                outcome.get_or_insert_with(|| Outcome::Refused(names.get("not attempted")));
            }
            "intrinsic" => self.apply_intrinsic(tag)?,
            "failure" => self.failure = reason(tag, names),
            _ => {}
        }
        Some(())
    }

    pub fn leave_body(&mut self) {
        self.leave_site();
        self.current = self.outer.pop().unwrap_or_default();
    }

    pub fn into_calls(mut self) -> Box<[(Call, u32)]> {
        self.leave_site();
        let mut calls: Box<[_]> = self.calls.into_iter().collect();
        calls.sort_unstable();
        calls
    }

    fn define_method(&mut self, tag: &BytesStart, names: &mut Names) -> Option<()> {
        let [id, holder, name, flags] = attributes(tag, ["id", "holder", "name", "flags"]);
        let class = self.classes.get(&number(holder)?)?.as_str();
        let native = number(flags).is_some_and(|flags| flags & ACC_NATIVE != 0);
        let method = Method {
            name: names.method(class, &unescape(name?)),
            jni: native && class != "java.lang.invoke.MethodHandle",
        };
        self.methods.insert(number(id)?, method);
        Some(())
    }

    fn method(&self, tag: &BytesStart) -> Option<Method> {
        let [id] = attributes(tag, ["method"]);
        self.methods.get(&number(id)?).cloned()
    }

    fn enter_body(&mut self, tag: &BytesStart) {
        // After some failures C2 starts again with an optimization off. The last attempt counts.
        if self.outer.is_empty() && self.failure.take().is_some() {
            self.current = Frame::default();
            self.calls.clear();
        }
        let body = Frame {
            method: self.method(tag).map(|method| method.name),
            site: Vec::new(),
        };
        self.outer.push(std::mem::replace(&mut self.current, body));
    }

    fn add_candidate(&mut self, tag: &BytesStart) -> Option<()> {
        if self.current.site.len() == MAX_CANDIDATES {
            self.leave_site();
        }
        let method = self.method(tag)?;
        self.current.site.push(Candidate {
            method,
            outcome: None,
        });
        Some(())
    }

    /// `<intrinsic id='_hashCode'>` names no method. It belongs to the candidate whose name the
    /// id echoes, and among those to the one that is still a real call.
    fn apply_intrinsic(&mut self, tag: &BytesStart) -> Option<()> {
        let [id] = attributes(tag, ["id"]);
        let id = id?;
        let fit = |candidate: &&mut Candidate| {
            let name = candidate.method.name.as_str();
            let echoed = name.rsplit_once("::").is_some_and(|(_, m)| id.contains(m));
            let still_open = match candidate.outcome {
                Some(Outcome::Refused(_)) => 3,
                None => 2,
                Some(Outcome::Inlined) => 1,
                Some(Outcome::Intrinsic) => 0,
            };
            (echoed, still_open)
        };
        self.current.site.iter_mut().max_by_key(fit)?.outcome = Some(Outcome::Intrinsic);
        Some(())
    }

    fn leave_site(&mut self) {
        for Candidate { method, outcome } in self.current.site.drain(..) {
            let Some(outcome) = outcome else { continue };
            let bound = matches!(&outcome, Outcome::Refused(why) if !DYNAMIC_DISPATCH.contains(&why.as_str()));
            let call = Call {
                callee: method.name,
                caller: self.current.method.clone(),
                outcome,
                native: method.jni && bound,
            };
            let sites = self.calls.entry(call).or_default();
            *sites = sites.saturating_add(1);
        }
        if self.outer.is_empty() {
            self.current.method = None;
        }
    }
}

fn reason(tag: &BytesStart, names: &mut Names) -> Option<Name> {
    let [reason] = attributes(tag, ["reason"]);
    Some(names.get(&unescape(reason?)))
}
