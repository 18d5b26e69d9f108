//! Follows one `<task>` of a `LogCompilation` file, to learn what became of each call.
//!
//! A task numbers the classes and methods it meets, and nests a `<parse>` for each inlined body.
//! At a call site (`<bc>`) it names one `<call>`, or several if it guesses at receiver types, and
//! then says what it did. An `<intrinsic>` may overrule a refusal just before it. C2 puts off some
//! calls until the whole method is parsed; a `<late_inline>` then gives the path back to the site.

use quick_xml::events::BytesStart;

use super::decisions::{Decision, Decisions, Late, TypeProfile};
use super::symbols::Symbols;
use super::tag::{attributes, number, unescape};
use crate::code::{C2, Code};
use crate::model::Outcome;
use crate::name::{Name, Names};

/// A call site has at most a declared method, two receivers and a few method-handle targets.
const MAX_CANDIDATES: usize = 16;

/// One method body being parsed, with the call site it has reached.
#[derive(Default)]
struct Frame {
    method: Option<u32>,
    /// The decision that inlined this body.
    parent: Option<usize>,
    bci: Option<u32>,
    /// The decisions made at this site.
    site: Vec<usize>,
}

pub struct Task {
    pub code: Code,
    pub failure: Option<Name>,
    /// Whether the user asked for this method's inlining tree.
    pub wants_tree: bool,
    symbols: Symbols,
    current: Frame,
    outer: Vec<Frame>,
    decisions: Vec<Decision>,
    late: Vec<Late>,
    in_late_path: bool,
}

impl Task {
    pub fn new(code: Code, wants_tree: bool) -> Task {
        Task {
            symbols: Symbols::new(wants_tree || code.tier == C2),
            code,
            failure: None,
            wants_tree,
            current: Frame::default(),
            outer: Vec::new(),
            decisions: Vec::new(),
            late: Vec::new(),
            in_late_path: false,
        }
    }

    pub fn depth(&self) -> usize {
        self.outer.len()
    }

    /// Whether positions and counts are of use. Those of C1's calls seldom are, and they are many.
    fn detailed(&self) -> bool {
        self.wants_tree || self.code.tier == C2
    }

    /// Takes in a start tag or an empty one. Tags that lack what is needed are passed over.
    pub fn read(&mut self, tag: &BytesStart, names: &mut Names) -> Option<()> {
        match tag.name().0 {
            "bc" => {
                self.leave_site();
                if self.detailed() {
                    self.current.bci = number(attributes(tag, ["bci"])[0]);
                }
            }
            "type" => self.symbols.define_primitive(tag)?,
            "klass" => self.symbols.define_class(tag, names)?,
            "method" => self.symbols.define_method(tag, names)?,
            "parse" => self.enter_body(tag),
            "call" => self.add_candidate(tag)?,
            "late_inline" => {
                self.leave_site();
                self.add_candidate(tag)?;
                self.in_late_path = true;
                self.late.push(Late {
                    decision: self.decisions.len() - 1,
                    path: Vec::new(),
                });
            }
            // A late inlining lists its callers, the nearest first.
            "jvms" if self.in_late_path => {
                let [bci, method] = attributes(tag, ["bci", "method"]).map(number);
                self.current.method = self.current.method.or(method);
                self.late.last_mut()?.path.push((method?, bci));
            }
            "inline_success" => {
                self.latest()?.outcome = match attributes(tag, ["reason"]) {
                    [Some("intrinsic")] => Some(Outcome::Intrinsic),
                    _ => Some(Outcome::Inlined),
                };
            }
            "inline_fail" => self.latest()?.outcome = Some(Outcome::Refused(reason(tag, names)?)),
            // With inlining switched off, C2 gives no reason.
            "direct_call" => {
                let outcome = &mut self.latest()?.outcome;
                outcome.get_or_insert_with(|| Outcome::Refused(names.get("not attempted")));
            }
            "intrinsic" => self.apply_intrinsic(tag)?,
            "failure" => self.failure = reason(tag, names),
            _ => {}
        }
        Some(())
    }

    pub fn close(&mut self, name: &str) {
        match name {
            "parse" => {
                self.leave_site();
                self.current = self.outer.pop().unwrap_or_default();
            }
            "late_inline" => self.in_late_path = false,
            _ => {}
        }
    }

    pub fn finish(mut self) -> Decisions {
        self.leave_site();
        Decisions::new(self.symbols, self.decisions, &self.late)
    }

    fn latest(&mut self) -> Option<&mut Decision> {
        self.decisions.get_mut(*self.current.site.last()?)
    }

    fn enter_body(&mut self, tag: &BytesStart) {
        // After some failures C2 starts again with an optimization off. The last attempt counts.
        if self.outer.is_empty() && self.failure.take().is_some() {
            self.current = Frame::default();
            self.decisions.clear();
            self.late.clear();
        }
        let method = number(attributes(tag, ["method"])[0]);
        // The body is that of the candidate of the same name or, if the compiler found the one
        // override that can run, of the latest.
        let open = self.current.site.iter().copied();
        let open = open.filter(|&index| self.decisions[index].body.is_none());
        let parent = open.max_by_key(|&index| Some(self.decisions[index].callee) == method);
        if let Some(parent) = parent {
            self.decisions[parent].body = method;
        }
        let body = Frame {
            method,
            parent,
            ..Frame::default()
        };
        self.outer.push(std::mem::replace(&mut self.current, body));
    }

    fn add_candidate(&mut self, tag: &BytesStart) -> Option<()> {
        if self.current.site.len() == MAX_CANDIDATES {
            self.leave_site();
        }
        let callee = number(attributes(tag, ["method"])[0])?;
        self.symbols.method(callee)?;
        let profile = self.detailed().then(|| type_profile(tag));
        self.current.site.push(self.decisions.len());
        self.decisions.push(Decision {
            callee,
            parent: self.current.parent,
            bci: self.current.bci,
            profile: profile.unwrap_or_default(),
            ..Decision::default()
        });
        Some(())
    }

    /// `<intrinsic id='_hashCode'>` names no method. It belongs to the candidate whose name the
    /// id echoes, and among those to the one that is still a real call.
    fn apply_intrinsic(&mut self, tag: &BytesStart) -> Option<()> {
        let [id] = attributes(tag, ["id"]);
        let id = id?;
        let fit = |&index: &usize| {
            let candidate = &self.decisions[index];
            let method = self.symbols.method(candidate.callee);
            let name = method.and_then(|method| method.name.as_str().rsplit_once("::"));
            let echoed = name.is_some_and(|(_, name)| id.contains(name));
            let still_open = match candidate.outcome {
                Some(Outcome::Refused(_)) => 3,
                None => 2,
                Some(Outcome::Inlined) => 1,
                Some(Outcome::Intrinsic) => 0,
            };
            (echoed, still_open)
        };
        let best = self.current.site.iter().copied().max_by_key(fit)?;
        self.decisions[best].outcome = Some(Outcome::Intrinsic);
        Some(())
    }

    fn leave_site(&mut self) {
        let site = &mut self.current.site;
        let decided = |&&index: &&usize| self.decisions[index].outcome.is_some();
        let alone = site.iter().filter(decided).count() == 1;
        for index in site.drain(..) {
            let decision = &mut self.decisions[index];
            (decision.caller, decision.alone) = (self.current.method, alone);
        }
        if self.outer.is_empty() {
            self.current.method = None;
        }
    }
}

fn type_profile(tag: &BytesStart) -> TypeProfile {
    let keys = [
        "count",
        "prof_factor",
        "receiver",
        "receiver_count",
        "receiver2",
        "receiver2_count",
    ];
    let [count, factor, first, first_count, second, second_count] = attributes(tag, keys);
    // The decimal separator follows the JVM's locale.
    let factor = factor.and_then(|f| f.parse().or_else(|_| f.replace(',', ".").parse()).ok());
    TypeProfile {
        count: number(count),
        share: factor.unwrap_or(1.0),
        receivers: [(first, first_count), (second, second_count)]
            .map(|(class, count)| number(class).zip(number(count))),
    }
}

fn reason(tag: &BytesStart, names: &mut Names) -> Option<Name> {
    let [reason] = attributes(tag, ["reason"]);
    Some(names.get(&unescape(reason?)))
}
