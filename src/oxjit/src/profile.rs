//! The execution samples of a flight recording, added up by method and by call site.

use foldhash::HashMap;

use crate::code::Site;
use crate::name::Name;

/// With fewer samples, shares are mostly chance.
const MIN_SAMPLES: u64 = 50;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Mode {
    Interpreted,
    Compiled,
    Inlined,
}

/// The samples taken in a method's own code, with all that was inlined into it.
#[derive(Debug)]
pub struct MethodSamples {
    pub site: Site,
    pub interpreted: u64,
    pub compiled: u64,
}

/// The samples taken at one bytecode or, for a call, in the callee's own code.
#[derive(Debug)]
pub struct SiteSamples {
    pub site: Site,
    pub samples: u64,
    /// The part of them in the call itself: at this very bytecode, or at the callee's entry.
    pub at_call: u64,
    /// The callees that compiled code reached here by a real call.
    pub callees: HashMap<Name, u64>,
}

impl SiteSamples {
    /// This callee's part of the samples in callees, or all if none names it.
    pub fn part_of(&self, callee: &Name) -> f64 {
        let all: u64 = self.callees.values().sum();
        self.callees
            .get(callee)
            .map_or(1.0, |own| *own as f64 / all as f64)
    }
}

type Key = (Name, Option<Name>, Option<u32>);

#[derive(Debug, Default)]
pub struct Profile {
    pub total: u64,
    methods: HashMap<Key, MethodSamples>,
    sites: HashMap<Key, SiteSamples>,
}

fn key(site: &Site, bci: Option<u32>) -> Key {
    // Logs and recordings spell the address of a hidden class differently.
    (site.method.across_runs(), site.signature.clone(), bci)
}

impl Profile {
    pub fn can_rank(&self) -> bool {
        self.total >= MIN_SAMPLES
    }

    /// Takes one sample's frames, the innermost first. It reads no further than it needs to.
    pub fn add(&mut self, mut frames: impl Iterator<Item = (Site, Mode)>) {
        self.total += 1;
        let mut depth = 0;
        let (owner, mode) = loop {
            let Some((site, mode)) = frames.next() else {
                return;
            };
            self.count_site(&site).at_call += u64::from(depth == 0);
            depth += 1;
            if mode != Mode::Inlined {
                break (site, mode);
            }
        };
        if let Some((caller, caller_mode)) = frames.next() {
            let call = self.count_site(&caller);
            call.at_call += u64::from(depth == 1 && owner.bci.is_none_or(|bci| bci == 0));
            if caller_mode != Mode::Interpreted {
                *call.callees.entry(owner.method.clone()).or_default() += 1;
            }
        }
        let method = self.methods.entry(key(&owner, None));
        let method = method.or_insert_with(|| MethodSamples {
            site: Site { bci: None, ..owner },
            interpreted: 0,
            compiled: 0,
        });
        match mode {
            Mode::Interpreted => method.interpreted += 1,
            Mode::Compiled | Mode::Inlined => method.compiled += 1,
        }
    }

    fn count_site(&mut self, site: &Site) -> &mut SiteSamples {
        let entry = self.sites.entry(key(site, site.bci));
        let entry = entry.or_insert_with(|| SiteSamples {
            site: site.clone(),
            samples: 0,
            at_call: 0,
            callees: HashMap::default(),
        });
        entry.samples += 1;
        entry
    }

    pub fn methods(&self) -> impl Iterator<Item = &MethodSamples> {
        self.methods.values()
    }

    pub fn retain_methods(&mut self, wanted: impl Fn(&Name) -> bool) {
        self.methods.retain(|_, method| wanted(&method.site.method));
    }

    pub fn sites(&self) -> impl Iterator<Item = &SiteSamples> {
        self.sites.values()
    }

    pub fn in_method(&self, site: &Site) -> u64 {
        let method = self.methods.get(&key(site, None));
        method.map_or(0, |method| method.interpreted + method.compiled)
    }

    pub fn at(&self, site: &Site) -> Option<&SiteSamples> {
        self.sites.get(&key(site, site.bci))
    }
}
