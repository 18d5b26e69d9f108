//! Reads `LogCompilation` XML.
//!
//! The file has two parts. `<tty>` is written as the JVM runs, and holds installed code, traps
//! and invalidations. The compiler threads' `<task>`s are appended at exit, so the log of a killed
//! JVM has none.

use foldhash::HashMap;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::builder::{Evidence, LogBuilder};
use super::decorators::seconds_to_ms;
use super::tag::{self, attributes, number, unescape};
use super::task::Task;
use crate::code::{C2, Site};
use crate::error::{MAX_INLINE_DEPTH, ReadError};
use crate::jvm::Waiting;
use crate::model::{Ban, Format};
use crate::name::Name;

/// Whether `line` shows that this is an XML log, or the later part of one.
pub fn opens_log(line: &str) -> bool {
    const STARTS: [&str; 3] = ["<hotspot_log ", "<nmethod compile_id=", "<task compile_id="];
    STARTS.iter().any(|start| line.contains(start))
}

/// Whether `line` is just one of the frequent tags that no report uses.
fn is_filler(line: &str) -> bool {
    const STARTS: [&str; 11] = [
        "<phase",
        "</phase",
        "<dependency ",
        "<branch ",
        "<loop",
        "<parse_done ",
        "<uncommon_trap bci=",
        "<code_cache ",
        "<observe ",
        "<predicted_call ",
        "<virtual_call ",
    ];
    STARTS.iter().any(|start| line.starts_with(start)) && is_one_tag(line)
}

fn is_one_tag(line: &str) -> bool {
    memchr::memrchr(b'<', line.as_bytes()) == Some(0)
}

/// Where plain text belongs, and what it means there.
#[derive(Clone, Copy, Default, PartialEq)]
enum Section {
    #[default]
    Markup,
    /// The header and the statistics, which the JVM writes as free text.
    Prose,
    Release,
    Arguments,
    Command,
    Properties,
    Tty,
    /// The start of a task that the JVM's exit interrupted, wrapped in CDATA.
    Fragment,
}

/// A trap whose site is on the next line.
struct OpenTrap {
    id: u32,
    thread: u32,
    time_ms: Option<u64>,
    reason: Name,
    may_invalidate: bool,
}

#[derive(Default)]
pub struct XmlReader {
    section: Section,
    opened: bool,
    closed: bool,
    /// The thread that is writing to `<tty>`.
    writer: u32,
    /// For each thread, the last thing it did, if that could explain an invalidation.
    evidence: HashMap<u32, Evidence>,
    trap: Option<OpenTrap>,
    /// Where the latest trap was, with its method as the log spelled it.
    last_site: Option<(String, Site)>,
    /// Only the queue names the loop that an OSR compilation enters.
    queued_loops: HashMap<u32, u32>,
    /// What C2 has been asked for and has not finished.
    waiting: HashMap<u32, Waiting>,
    highest_c1_tier: u8,
    in_c1_thread: bool,
    task: Option<Task>,
}

impl XmlReader {
    /// `ended` is false for a last line that has no line break.
    pub fn read_line(
        &mut self,
        line: &str,
        ended: bool,
        builder: &mut LogBuilder,
    ) -> Result<(), ReadError> {
        if self.section == Section::Fragment && !line.contains("<hotspot_log ") {
            if line.ends_with("</fragment>") {
                self.section = Section::Markup;
            }
            return Ok(());
        }
        // Outside a task, only the first `<jvms>` of a trap is of use.
        let idle = self.task.is_none() && self.trap.is_none();
        if is_filler(line) || idle && line.starts_with("<jvms ") && is_one_tag(line) {
            return Ok(());
        }
        self.read_header(line, builder);
        let mut reader = Reader::from_str(line);
        let config = reader.config_mut();
        config.allow_dangling_amp = true;
        config.allow_unmatched_ends = true;
        config.check_end_names = false;
        let mut foreign = false;
        loop {
            match reader.read_event() {
                Ok(Event::Start(tag) | Event::Empty(tag)) => foreign |= !self.open(&tag, builder),
                Ok(Event::End(tag)) => self.close(tag.name().0),
                Ok(Event::Text(text)) => foreign |= !self.expects(&text, line, builder),
                Ok(Event::Eof) => break,
                Ok(_) => {}
                Err(_) if !ended => break,
                Err(_) => {
                    builder.log.gaps.torn_events += u64::from(line.contains("='"));
                    foreign = true;
                    break;
                }
            }
            if self
                .task
                .as_ref()
                .is_some_and(|task| task.depth() > MAX_INLINE_DEPTH)
            {
                return Err(ReadError::DeepNesting(builder.line));
            }
        }
        builder.log.skipped_lines += u64::from(foreign);
        Ok(())
    }

    pub fn finish(self, builder: &mut LogBuilder) {
        builder.log.format = Format::LogCompilation;
        builder.log.gaps.cut_off |= !self.closed;
        builder.log.gaps.starts_late |= !self.opened;
        builder.jvm.waiting = self.waiting.into_values().collect();
    }

    /// The header's values are lines of text. The last may have its closing tag on the same line.
    fn read_header(&self, line: &str, builder: &mut LogBuilder) {
        let text = || unescape(line.split('<').next().unwrap_or(line).trim());
        let jvm = &mut builder.jvm;
        match self.section {
            Section::Arguments => jvm
                .flags
                .extend(text().split_whitespace().map(str::to_owned)),
            Section::Command if jvm.command.is_none() => jvm.command = Some((*text()).into()),
            Section::Properties => {
                if let Some((key, value)) = text().split_once('=') {
                    jvm.set_property(key, value);
                }
            }
            _ => {}
        }
    }

    fn expects(&self, text: &str, line: &str, builder: &mut LogBuilder) -> bool {
        let text = text.trim();
        match self.section {
            _ if text.is_empty() => true,
            Section::Release => {
                builder.jvm.version = Some(builder.names.get(text));
                true
            }
            Section::Prose | Section::Fragment => true,
            Section::Arguments | Section::Command | Section::Properties => true,
            // With `PrintCompilation` on as well, its lines are copied here.
            Section::Tty => line.contains("::") || line.contains("TypeProfile"),
            Section::Markup => false,
        }
    }

    /// Returns false if the tag is an event that cannot be read.
    fn open(&mut self, tag: &BytesStart, builder: &mut LogBuilder) -> bool {
        let event = match (tag.name().0, &mut self.task) {
            ("task", _) => self.start_task(tag, builder),
            ("task_done", _) => self.finish_task(tag, builder),
            ("nmethod", _) => self.install(tag, builder),
            ("make_not_entrant", _) => self.invalidate(tag, builder),
            ("make_not_compilable", _) => ban(tag, builder),
            ("hotspot_log", _) => {
                self.start_run(builder);
                let values = attributes(tag, ["process", "time_ms"]);
                [builder.jvm.pid, builder.jvm.started_ms] = values.map(|v| v?.parse().ok());
                Some(())
            }
            ("fragment", _) => {
                builder.log.gaps.fragments += 1;
                (self.section, self.task) = (Section::Fragment, None);
                Some(())
            }
            (_, Some(task)) => task.read(tag, &mut builder.names).or(Some(())),
            (_, None) => self.note(tag, builder).or(Some(())),
        };
        builder.log.gaps.torn_events += u64::from(event.is_none());
        event.is_some()
    }

    fn close(&mut self, name: &str) {
        match name {
            "parse" | "late_inline" => self.task.iter_mut().for_each(|task| task.close(name)),
            "task" => self.task = None,
            "uncommon_trap" => self.trap = None,
            "release" | "args" | "command" | "properties" => self.section = Section::Prose,
            "statistics" => self.section = Section::Tty,
            "tty" | "fragment" => self.section = Section::Markup,
            "hotspot_log" => (self.closed, self.section) = (true, Section::Markup),
            _ => {}
        }
    }

    fn start_run(&mut self, builder: &mut LogBuilder) {
        if !builder.run_is_empty() {
            std::mem::take(self).finish(builder);
            builder.start_next_run();
        }
        (*self, builder.jvm) = Default::default();
        (self.opened, self.section) = (true, Section::Prose);
    }

    /// Takes in a tag that gives context to later events.
    fn note(&mut self, tag: &BytesStart, builder: &mut LogBuilder) -> Option<()> {
        match tag.name().0 {
            "release" => self.section = Section::Release,
            "args" => self.section = Section::Arguments,
            "command" => self.section = Section::Command,
            "properties" => self.section = Section::Properties,
            "statistics" => self.section = Section::Prose,
            "code_cache_full" => builder.cache_full(stamp(tag)),
            "tty_done" => builder.jvm.end_ms = stamp(tag),
            "tty" => self.section = Section::Tty,
            "writer" => self.writer = number(attributes(tag, ["thread"])[0])?,
            "start_compile_thread" => {
                self.in_c1_thread = attributes(tag, ["name"])[0]?.starts_with("C1");
            }
            "task_queued" => {
                self.evidence.remove(&self.writer);
                let [id, bci, level] = attributes(tag, ["compile_id", "osr_bci", "level"]);
                // The level is left out for the highest tier in use.
                if level.is_none_or(|level| level == "4") {
                    let (code, since) = tag::code(tag, false, 1, builder)?;
                    let since_ms = since.and_then(seconds_to_ms).unwrap_or(0);
                    self.waiting.insert(code.id, Waiting { code, since_ms });
                }
                self.queued_loops.insert(number(id)?, number(bci)?);
            }
            "dependency_failed" => {
                let [kind] = attributes(tag, ["type"]);
                let reason = builder.names.get(&format!("dependency failed: {}", kind?));
                self.evidence
                    .insert(self.writer, Evidence::BrokenDependency(reason));
            }
            "uncommon_trap" => {
                let [thread, reason, action, id, stamp] =
                    attributes(tag, ["thread", "reason", "action", "compile_id", "stamp"]);
                self.trap = Some(OpenTrap {
                    id: number(id)?,
                    thread: number(thread)?,
                    time_ms: stamp.and_then(seconds_to_ms),
                    reason: builder.names.get(&unescape(reason?)),
                    may_invalidate: action != Some("none"),
                });
            }
            "jvms" => self.place_trap(tag, builder)?,
            _ => {}
        }
        Some(())
    }

    /// The first `<jvms>` under a trap is its site; later ones are the callers it was inlined in.
    fn place_trap(&mut self, tag: &BytesStart, builder: &mut LogBuilder) -> Option<()> {
        let trap = self.trap.take()?;
        // A site that traps without end can fill gigabytes, so its name is not looked up each time.
        let [bci, method] = attributes(tag, ["bci", "method"]);
        let site = match &self.last_site {
            Some((name, site)) if method == Some(name) && number(bci) == site.bci => site.clone(),
            _ => {
                let site = tag::site(tag, &mut builder.names)?;
                self.last_site = Some((method?.to_owned(), site.clone()));
                site
            }
        };
        let OpenTrap { id, reason, .. } = trap;
        builder.trapped(id, trap.time_ms, site.clone(), reason.clone());
        match trap.may_invalidate {
            true => self
                .evidence
                .insert(trap.thread, Evidence::Trap { id, site, reason }),
            false => self.evidence.remove(&trap.thread),
        };
        Some(())
    }

    fn install(&mut self, tag: &BytesStart, builder: &mut LogBuilder) -> Option<()> {
        let (mut code, stamp) = tag::code(tag, false, 1, builder)?;
        self.waiting.remove(&code.id);
        code.osr_bci = self.queued_loops.remove(&code.id);
        if code.tier < C2 {
            self.highest_c1_tier = self.highest_c1_tier.max(code.tier);
        }
        self.evidence.remove(&self.writer);
        let (id, is_c2) = (code.id, code.tier == C2);
        builder.compiled(code, stamp.and_then(seconds_to_ms));
        if is_c2 {
            let [start, end] = attributes(tag, ["insts_offset", "stub_offset"]).map(number);
            builder.compilation(id)?.machine_bytes = end
                .zip(start)
                .and_then(|(end, start)| end.checked_sub(start));
        }
        Some(())
    }

    fn invalidate(&mut self, tag: &BytesStart, builder: &mut LogBuilder) -> Option<()> {
        let [thread, id, reason, zombie, stamp] =
            attributes(tag, ["thread", "compile_id", "reason", "zombie", "stamp"]);
        if zombie.is_some() {
            return Some(());
        }
        let code = builder.compilation(number(id)?)?.code.clone();
        let evidence = number(thread).and_then(|thread| self.evidence.get(&thread));
        let evidence = evidence.filter(|evidence| match evidence {
            Evidence::Trap { id, .. } => *id == code.id,
            Evidence::BrokenDependency(_) => true,
        });
        let (time_ms, reason) = (stamp.and_then(seconds_to_ms), reason.map(unescape));
        builder.invalidated(code, time_ms, reason.as_deref(), evidence.cloned());
        Some(())
    }

    fn start_task(&mut self, tag: &BytesStart, builder: &mut LogBuilder) -> Option<()> {
        let c1_tier = self.highest_c1_tier.max(1);
        let code = tag::code(tag, self.in_c1_thread, c1_tier, builder);
        self.task = code.map(|(code, _)| {
            let wants_tree = builder.wants_tree(&code.method);
            Task::new(code, wants_tree)
        });
        self.task.as_ref().map(drop)
    }

    fn finish_task(&mut self, tag: &BytesStart, builder: &mut LogBuilder) -> Option<()> {
        let task = self.task.take()?;
        let [success, stamp] = attributes(tag, ["success", "stamp"]);
        let (code, time_ms) = (task.code.clone(), stamp.and_then(seconds_to_ms));
        let (id, tier) = (code.id, code.tier);
        self.waiting.remove(&id);
        match (success?, &task.failure) {
            ("0", Some(reason)) if reason.as_str() == "stale task" => builder.log.stale_tasks += 1,
            ("0", reason) => {
                let reason = reason.clone().unwrap_or_else(|| "no reason given".into());
                builder.failed(code, time_ms, reason);
            }
            _ => {
                // Code installed while the JVM was exiting has no `<nmethod>`.
                if builder.compilation(id).is_none() {
                    builder.compiled(code, time_ms);
                }
                let wants_tree = task.wants_tree;
                let (decisions, names) = (task.finish(), &mut builder.names);
                for (method, runs) in decisions.huge_methods(names) {
                    let most = builder.jvm.huge.entry(method).or_default();
                    *most = runs.max(*most);
                }
                let costly = (tier == C2).then(|| decisions.costly(names));
                let tree = wants_tree.then(|| decisions.tree(names));
                let compilation = builder.compilation(id)?;
                compilation.calls = Some(decisions.totals());
                (compilation.costly, compilation.tree) = (costly.unwrap_or_default(), tree);
            }
        }
        Some(())
    }
}

fn stamp(tag: &BytesStart) -> Option<u64> {
    attributes(tag, ["stamp"])[0].and_then(seconds_to_ms)
}

fn ban(tag: &BytesStart, builder: &mut LogBuilder) -> Option<()> {
    let [osr, level, reason, calls, loops] =
        attributes(tag, ["osr", "level", "reason", "count", "backedge_count"]);
    let ban = Ban {
        site: tag::site(tag, &mut builder.names)?,
        at: builder.moment(stamp(tag)),
        // A negative level stands for all of them.
        tier: level?.parse().ok().filter(|tier| *tier <= C2),
        osr: osr == Some("1"),
        reason: builder.names.get(&unescape(reason.unwrap_or(""))),
        count: number(calls).max(number(loops)).map(u64::from),
    };
    builder.log.bans.push(ban);
    Some(())
}
