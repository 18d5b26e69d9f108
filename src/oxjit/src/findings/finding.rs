//! One thing to fix, with its evidence.

use std::fmt;

use clap::ValueEnum;
use serde::Serialize;

use crate::code::Site;
use crate::model::Log;
use crate::name::Name;
use crate::pattern::Pattern;

#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    CodeCacheFull,
    GaveUp,
    DeoptLoop,
    NotC2,
    NotInlined,
    Megamorphic,
    MissedIntrinsic,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

#[derive(Clone, Serialize)]
pub struct Limit {
    pub flag: &'static str,
    pub value: u64,
}

#[derive(Clone, Serialize)]
pub struct Receiver {
    pub class: Name,
    pub count: u64,
}

#[derive(Clone, Serialize)]
pub struct Finding {
    pub kind: Kind,
    pub title: String,
    /// `None` for a finding about the JVM as a whole.
    pub site: Option<Site>,
    pub evidence: String,
    pub advice: String,
    /// The JVMs that show it. The figures are from the first, where it cost most.
    pub runs: Vec<u32>,
    /// The method whose compiled code holds the site.
    pub compiled_in: Option<Name>,
    pub count: Option<u64>,
    pub samples: Option<u64>,
    pub callee: Option<Name>,
    pub bytecode_bytes: Option<u32>,
    pub limit: Option<Limit>,
    pub receivers: Vec<Receiver>,
    /// The size of the callee's machine code, where that kept it from being inlined.
    pub machine_code_bytes: Option<u32>,
    /// The call is a dispatch over many classes, of which no few are common.
    pub by_design: bool,
    /// The estimated saving, as a part of the JVM's samples.
    pub saving_percent: Option<f64>,
    /// Its cure is unlikely to pay, so it comes last and a report only counts it.
    pub minor: bool,
    /// The estimated saving as a part of the run, where there is a way to tell.
    #[serde(skip)]
    pub(super) share: Option<f64>,
    /// The estimated saving in nanoseconds, which is only good for comparing findings.
    #[serde(skip)]
    pub(super) cost: f64,
    /// It affects all code, so no filter hides it, even if it names a method as an example.
    #[serde(skip)]
    pub(super) whole_jvm: bool,
}

impl Finding {
    pub(super) fn new(kind: Kind, site: Option<Site>, cost: f64) -> Finding {
        Finding {
            kind,
            title: String::new(),
            whole_jvm: site.is_none(),
            site,
            evidence: String::new(),
            advice: String::new(),
            runs: Vec::new(),
            compiled_in: None,
            count: None,
            samples: None,
            callee: None,
            bytecode_bytes: None,
            limit: None,
            receivers: Vec::new(),
            machine_code_bytes: None,
            by_design: false,
            saving_percent: None,
            minor: false,
            share: None,
            cost,
        }
    }

    /// Whether it lies in one of these methods, in what they inlined, or is about a call to one.
    pub fn concerns(&self, wanted: impl Fn(&Name) -> bool) -> bool {
        let own = self.site.as_ref().map(|site| &site.method);
        let mut methods = own.into_iter().chain(&self.compiled_in).chain(&self.callee);
        self.whole_jvm || methods.any(wanted)
    }

    pub fn matches(&self, pattern: &Pattern) -> bool {
        self.concerns(|name| pattern.matches(name))
    }

    /// Whether the place to change is in the JDK, and no method of the user's is the callee.
    pub fn is_in_jdk(&self) -> bool {
        let own = self.site.as_ref().map(|site| &site.method);
        !self.whole_jvm && own.into_iter().chain(&self.callee).all(Name::is_jdk)
    }

    /// A copy whose site has its source line, where one can be found.
    pub fn located(&self, log: &Log) -> Finding {
        Finding {
            site: self
                .site
                .as_ref()
                .map(|site| log.locate(self.runs[0], site)),
            ..self.clone()
        }
    }
}
