//! Finds hot calls in C2's code that are megamorphic, not inlined, or not made intrinsics.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::finding::{Finding, Kind};
use super::limits::{self, Size};
use super::megamorphic::{self, LOSSY_NOTE, with_dropped};
use super::run::{HOT_COUNT, Run};
use super::saving::Cure;
use crate::code::{C2, HUGE_METHOD_BYTES, Site};
use crate::intrinsics::{self, Candidate};
use crate::model::{CallSite, Compilation, Format, Outcome};
use crate::name::Name;
use crate::table::{count, grouped};

/// What the compilations of one JVM say about the callees in it.
#[derive(Default)]
struct Callees<'a> {
    /// C2's code for each method, in time order.
    optimized: HashMap<(&'a Name, &'a Option<Name>), Vec<&'a Compilation>>,
    /// The classes that have compiled code for a method of this name and descriptor.
    classes: HashMap<(&'a str, &'a Option<Name>), HashSet<&'a str>>,
    /// The counts of all the calls that are left in C2's last code.
    all_calls: u64,
}

impl<'a> Callees<'a> {
    fn add(&mut self, compilation: &'a Compilation) {
        let code = &compilation.code;
        if code.tier == C2 && !code.osr {
            self.optimized
                .entry((&code.method, &code.signature))
                .or_default()
                .push(compilation);
        }
        if let Some((class, name)) = code.method.as_str().split_once("::") {
            self.classes
                .entry((name, &code.signature))
                .or_default()
                .insert(class);
        }
    }

    /// The size of the code that the callee had when `caller` was compiled.
    fn machine_bytes(&self, callee: &Site, caller: &Compilation) -> Option<u32> {
        let all = self.optimized.get(&(&callee.method, &callee.signature))?;
        all[..all.partition_point(|code| code.at < caller.at)]
            .last()?
            .machine_bytes
    }

    fn overrides(&self, callee: &Site) -> usize {
        let name = callee.method.as_str().rsplit("::").next().unwrap_or("");
        self.classes
            .get(&(name, &callee.signature))
            .map_or(0, HashSet::len)
    }
}

pub fn find(run: &Run) -> Vec<Finding> {
    // Only the last code for each method and loop is what the program went on with.
    let mut latest = HashMap::default();
    let mut long_running = HashSet::default();
    let mut callees = Callees::default();
    for c in run.compilations.iter().filter(|c| c.compiled_bytecode()) {
        callees.add(c);
        if c.code.osr {
            long_running.insert((&c.code.method, &c.code.signature));
        }
        if c.code.tier == C2 && c.calls.is_some() {
            let code = &c.code;
            latest.insert((&code.method, &code.signature, code.osr, code.osr_bci), c);
        }
    }
    let mut findings = Vec::new();
    // Of two compilations that show a fault equally, the newer one is reported.
    let mut latest: Vec<_> = latest.into_values().collect();
    latest.sort_by_key(|compilation| Reverse(compilation.code.id));
    let calls = latest.iter().flat_map(|compilation| &compilation.costly);
    callees.all_calls = calls.map(|call| call.count_here).sum();
    for compilation in latest {
        for call in &compilation.costly {
            let Some(mut finding) = examine(run, &callees, compilation, call) else {
                continue;
            };
            // Beside a loop that runs long enough for OSR, the call costs nothing.
            let loops = long_running.contains(&(&call.callee.method, &call.callee.signature));
            if !(loops && finding.kind == Kind::NotInlined && run.is_sampled()) {
                finding.compiled_in = Some(compilation.code.method.clone());
                findings.push(finding);
            }
        }
    }
    if run.log.format == Format::FlightRecording && run.is_sampled() {
        findings.extend(
            run.jvm
                .profile
                .sites()
                .filter_map(|at| megamorphic::from_samples(run, at)),
        );
    }
    findings.retain(run.wanted);
    one_for_each_cure(findings)
}

/// A site is inlined into many compilations, and one callee may be refused at many sites.
fn one_for_each_cure(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by(|a, b| {
        let place = |f: &Finding| {
            (
                f.compiled_in.is_none(),
                f.site.clone(),
                f.compiled_in.clone(),
            )
        };
        b.cost
            .total_cmp(&a.cost)
            .then_with(|| place(a).cmp(&place(b)))
    });
    let mut sites = HashSet::default();
    findings.retain(|finding| {
        let callee = finding
            .callee
            .clone()
            .filter(|_| finding.kind != Kind::Megamorphic);
        sites.insert((finding.kind, finding.site.clone(), callee))
    });
    let mut kept: Vec<(Finding, u64)> = Vec::new();
    let mut by_callee = HashMap::default();
    for finding in findings {
        let site = finding
            .site
            .clone()
            .filter(|_| finding.kind == Kind::Megamorphic);
        // The user's own calls are kept apart from the JDK's, which are out of reach.
        let key = (
            finding.kind,
            finding.callee.clone(),
            finding.bytecode_bytes,
            site,
            finding.is_in_jdk(),
        );
        let index = *by_callee.entry(key).or_insert(kept.len());
        match kept.get_mut(index) {
            Some((first, others)) => {
                first.cost += finding.cost;
                first.share = first.share.zip(finding.share).map(|(a, b)| a + b);
                *others += 1;
            }
            None => kept.push((finding, 0)),
        }
    }
    let with_others = kept.into_iter().map(|(mut finding, others)| {
        if others > 0 {
            finding.evidence += &format!(" The same goes for {}.", count(others, "other hot site"));
        }
        finding
    });
    with_others.collect()
}

fn examine(run: &Run, callees: &Callees, caller: &Compilation, call: &CallSite) -> Option<Finding> {
    let at_site = run.jvm.profile.at(&call.site);
    let samples = run.is_sampled().then(|| at_site.map_or(0, |at| at.samples));
    let dispatches =
        matches!(&call.outcome, Outcome::Refused(why) if why.as_str() == "virtual call");
    let weight = samples.map(|samples| match dispatches {
        true => with_dropped(run, samples, call.count_here),
        false => samples,
    });
    if !weight.map_or(call.count_here >= HOT_COUNT, |weight| run.is_hot(weight)) {
        return None;
    }
    let callee = &call.callee;
    let candidate = intrinsics::candidate(&callee.method, || callee.signature.clone());
    let mut finding = match (&call.outcome, candidate) {
        (_, Some(candidate)) => missed_intrinsic(run, call, candidate),
        _ if dispatches => megamorphic::from_call(call, at_site, callees.overrides(callee))?,
        (Outcome::Refused(why), _) => {
            not_inlined(run, callee, why, callees.machine_bytes(callee, caller))?
        }
        _ => return None,
    };
    let heat = [
        samples.map(|samples| run.share(samples)),
        call.count
            .map(|n| format!("{} calls before it was compiled", grouped(n))),
    ];
    let heat: Vec<_> = heat.into_iter().flatten().collect();
    finding.evidence = format!("{}. {}", heat.join("; "), finding.evidence);
    if weight != samples {
        finding.evidence += LOSSY_NOTE;
    }
    let cure = match finding.kind {
        Kind::MissedIntrinsic => Cure::INTRINSIC,
        Kind::Megamorphic => Cure::DIRECT_CALL,
        _ => Cure::inlining(finding.bytecode_bytes, finding.machine_code_bytes),
    };
    let saving = match at_site.filter(|_| run.is_sampled()) {
        Some(at) if finding.kind == Kind::Megamorphic => {
            megamorphic::saving(run, at, call.count_here)
        }
        Some(at) => {
            let at_call = (finding.kind != Kind::MissedIntrinsic).then_some(at.at_call);
            // A site with two receivers has the samples of both.
            let own = at.samples as f64 * at.part_of(&callee.method);
            cure.by_samples(run, own, at_call)
        }
        None => cure.by_counts(call.count_here, callees.all_calls),
    };
    (finding.cost, finding.share) = (saving.ns, Some(saving.share));
    (finding.count, finding.samples) = (call.count, samples);
    finding.callee = Some(callee.method.clone());
    (finding.site, finding.whole_jvm) = (Some(call.site.clone()), false);
    Some(finding)
}

fn not_inlined(
    run: &Run,
    callee: &Site,
    reason: &Name,
    machine_code: Option<u32>,
) -> Option<Finding> {
    let bytes = callee
        .bytes
        .or_else(|| run.jvm.sources.locate(callee).bytes);
    // That it is never compiled at all is the larger problem, and a finding of its own.
    if bytes > Some(HUGE_METHOD_BYTES) && run.jvm.switch("DontCompileHugeMethods") != Some(false) {
        return None;
    }
    let machine_code = machine_code.filter(|_| reason.as_str().starts_with("already compiled"));
    let size = Size {
        bytecode: bytes,
        machine_code,
    };
    let obstacle = limits::obstacle(reason.as_str(), &callee.method, size, run.jvm)?;
    let size = bytes.map_or("bytecode of unknown size".to_owned(), |bytes| {
        format!("{} bytes of bytecode", grouped(bytes.into()))
    });
    Some(Finding {
        title: format!("C2 did not inline a hot call to {}", callee.method.short()),
        evidence: format!("The callee has {size}; {}.", obstacle.cause),
        advice: obstacle.advice,
        bytecode_bytes: bytes,
        machine_code_bytes: machine_code,
        limit: obstacle.limit,
        ..Finding::new(Kind::NotInlined, None, 0.0)
    })
}

fn missed_intrinsic(run: &Run, call: &CallSite, candidate: Candidate) -> Finding {
    let jvm = run.jvm;
    let listed = ["DisableIntrinsic", "ControlIntrinsic"].into_iter();
    let mut listed = listed.filter_map(|flag| Some(format!("-XX:{flag}={}", jvm.flag(flag)?)));
    let switches = candidate.flag.into_iter().chain(["InlineNatives"]);
    let mut off = switches.filter(|flag| jvm.switch(flag) == Some(false));
    let culprit = off
        .next()
        .map(|flag| format!("-XX:-{flag}"))
        .or_else(|| listed.next());
    let advice = match (
        culprit,
        candidate.flag.filter(|flag| flag.starts_with("Use")),
    ) {
        (Some(flag), _) => format!("Run without {}.", Name::from(flag.as_str())),
        (None, Some(flag)) => format!(
            "See whether {flag} is on in `java -XX:+UnlockDiagnosticVMOptions \
             -XX:+PrintFlagsFinal`. The JVM turns it off if the CPU lacks the instructions."
        ),
        (None, None) => "Look for traps at this site: C2 drops an intrinsic whose guard has \
            failed, as after an overflow or a bad index."
            .to_owned(),
    };
    Finding {
        title: format!(
            "A hot call to {} did not become an intrinsic",
            call.callee.method.short()
        ),
        evidence: format!(
            "C2 normally replaces this method with special code; here it was {}.",
            call.outcome
        ),
        advice,
        ..Finding::new(Kind::MissedIntrinsic, None, 0.0)
    }
}
