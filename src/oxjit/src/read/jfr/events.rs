//! Picks out of each chunk the events that concern the JIT.

use std::io::Read;

use foldhash::HashMap;

use super::chunk::{Chunk, HEADER_BYTES, MAGIC, Value};
use super::cursor::Damage;
use super::jvm_events::{Compiled, Deoptimization, JvmEvents};
use crate::code::{C2, Code, Site};
use crate::error::ReadError;
use crate::model::{CallSite, Format, Outcome};
use crate::name::{Name, Names};
use crate::profile::Mode;
use crate::read::builder::LogBuilder;

/// A chunk is held in memory. The JVM starts a new one at 12 MiB by default.
const MAX_CHUNK_BYTES: u64 = 1 << 30;
/// One long constant can be part of any number of names, so the file's size does not bound them.
const MAX_NAME_BYTES: usize = 256 << 20;
/// The magic number, the version and the chunk's size.
const PREFIX_BYTES: u64 = 16;

pub fn read(mut input: impl Read, builder: &mut LogBuilder) -> Result<(), ReadError> {
    builder.log.format = Format::FlightRecording;
    let mut jvm: Option<JvmEvents> = None;
    let mut offset = 0;
    while let Some(bytes) = next_chunk(&mut input, builder)? {
        let chunk = Chunk::parse(&bytes).map_err(|Damage { at, cause }| {
            ReadError::Recording(format!("{cause}, at byte {}", offset + at))
        })?;
        offset += bytes.len();
        // Files may be joined, so a chunk may be another JVM's.
        let about = chunk
            .events()
            .find(|event| event.type_name() == "jdk.JVMInformation");
        let identity = about.and_then(|jvm| jvm.number("pid").zip(jvm.number("jvmStartTime")));
        if let Some(earlier) = jvm.take_if(|jvm| identity.is_some() && jvm.identity != identity) {
            earlier.finish(builder);
        }
        let mut reader = ChunkEvents {
            chunk: &chunk,
            jvm: jvm.get_or_insert_with(|| JvmEvents::new(identity, chunk.start_nanos)),
            names: &mut builder.names,
            methods: HashMap::default(),
        };
        for event in chunk.events() {
            reader.read(&event);
            if reader.names.bytes() > MAX_NAME_BYTES {
                let limit = MAX_NAME_BYTES >> 20;
                return Err(ReadError::Recording(format!(
                    "its names are over the limit of {limit} MiB"
                )));
            }
        }
    }
    let cut = || ReadError::Recording("it ends inside its first chunk".to_owned());
    jvm.ok_or_else(cut)?.finish(builder);
    Ok(())
}

fn next_chunk(
    input: &mut impl Read,
    builder: &mut LogBuilder,
) -> Result<Option<Vec<u8>>, ReadError> {
    let mut bytes = Vec::new();
    input.take(PREFIX_BYTES).read_to_end(&mut bytes)?;
    let Some(size) = bytes
        .last_chunk()
        .filter(|_| bytes.len() as u64 == PREFIX_BYTES)
    else {
        builder.log.gaps.cut_off |= !bytes.is_empty();
        return Ok(None);
    };
    let size = u64::from_be_bytes(*size);
    if !bytes.starts_with(MAGIC) || !(HEADER_BYTES as u64..=MAX_CHUNK_BYTES).contains(&size) {
        return Err(ReadError::Recording(format!(
            "a chunk has no header, or is over the limit of {} GiB",
            MAX_CHUNK_BYTES >> 30
        )));
    }
    input.take(size - PREFIX_BYTES).read_to_end(&mut bytes)?;
    let whole = bytes.len() as u64 == size;
    builder.log.gaps.cut_off |= !whole;
    Ok(whole.then_some(bytes))
}

struct ChunkEvents<'a> {
    chunk: &'a Chunk<'a>,
    jvm: &'a mut JvmEvents,
    names: &'a mut Names,
    /// Methods by their position in this chunk.
    methods: HashMap<usize, Site>,
}

impl ChunkEvents<'_> {
    /// Events that lack a field, as when their method was unloaded, are passed over.
    fn read(&mut self, value: &Value) -> Option<()> {
        let id = || u32::try_from(value.number("compileId")?).ok();
        match value.type_name().strip_prefix("jdk.")? {
            "ExecutionSample" => {
                let frames = value.field("stackTrace")?.items("frames")?;
                let mut profile = std::mem::take(&mut self.jvm.jvm.profile);
                profile.add(frames.map_while(|frame| self.frame(&frame)));
                self.jvm.jvm.profile = profile;
            }
            "Compilation" => {
                let tier = u8::try_from(value.number("compileLevel")?).ok();
                let code = Code {
                    osr: value.number("isOsr")? != 0,
                    ..code(
                        id()?,
                        self.method(value, "method")?,
                        tier.filter(|t| *t <= C2)?,
                    )
                };
                // The JDK spells the field so.
                let succeeded = value.number("succeded").or(value.number("succeeded"))? != 0;
                let ticks = value
                    .number("startTime")?
                    .checked_add(value.number("duration")?)?;
                self.jvm.compiled.push(Compiled {
                    code,
                    time_ms: self.time_ms(ticks),
                    succeeded,
                });
            }
            "CompilationFailure" => {
                let reason = self.names.get(&value.text("failureMessage")?);
                self.jvm.failures.insert(id()?, reason);
            }
            "CompilerInlining" => {
                let call = self.call(value)?;
                self.jvm.calls.entry(id()?).or_default().push(call);
            }
            "Deoptimization" => self.deoptimization(id()?, value)?,
            "CodeCacheFull" => {
                let first_ms = self.time_ms(value.number("startTime")?);
                let full = self.jvm.jvm.cache_full.get_or_insert_default();
                full.first_ms = full.first_ms.into_iter().chain(first_ms).min();
            }
            // This counts the times before the recording began, too.
            "CodeCacheStatistics" if value.number("fullCount")? > 0 => {
                self.jvm.jvm.cache_full.get_or_insert_default();
            }
            "JVMInformation" => {
                let jvm = &mut self.jvm.jvm;
                let flags = value.text("jvmArguments").unwrap_or_default();
                jvm.flags = flags.split_whitespace().map(str::to_owned).collect();
                jvm.command = value.text("javaArguments").as_deref().map(Name::from);
                // OpenJDK 64-Bit Server VM (17.0.15+6) for linux-amd64 ...
                jvm.version = value
                    .text("jvmVersion")?
                    .split(['(', ')'])
                    .nth(1)
                    .map(Name::from);
            }
            "InitialSystemProperty" => {
                let (key, setting) = (value.text("key")?, value.text("value")?);
                self.jvm
                    .properties
                    .insert(key.into_owned(), setting.into_owned());
            }
            "ActiveSetting" => {
                let event = &self.chunk.types.get(value.number("id")? as u64)?.name;
                self.jvm
                    .setting(event, &value.text("name")?, &value.text("value")?);
            }
            _ => {}
        }
        Some(())
    }

    fn deoptimization(&mut self, id: u32, event: &Value) -> Option<()> {
        let site = place(self.method(event, "method")?, event, "bci");
        // The event names the method that holds the trap, which may have been inlined.
        let stack = event.field("stackTrace");
        let frames = stack
            .and_then(|stack| stack.items("frames"))
            .into_iter()
            .flatten();
        let owner = (frames.map_while(|frame| self.frame(&frame)))
            .find(|(_, mode)| *mode != Mode::Inlined)
            .map_or_else(|| site.clone(), |(owner, _)| owner);
        let tier = if event.text("compiler")? == "c1" {
            3
        } else {
            C2
        };
        let deoptimization = Deoptimization {
            code: code(id, owner, tier),
            time_ms: self.time_ms(event.number("startTime")?),
            site,
            reason: self.names.get(&event.text("reason")?),
            discards: !matches!(&*event.text("action")?, "none" | "maybe_recompile"),
        };
        self.jvm.deoptimized(deoptimization);
        Some(())
    }

    fn call(&mut self, event: &Value) -> Option<CallSite> {
        let callee = event.field("callee")?;
        let name = self
            .names
            .method(&callee.text("type")?, &callee.text("name")?);
        let message = event.text("message")?;
        Some(CallSite {
            site: place(self.method(event, "caller")?, event, "bci"),
            callee: Site {
                signature: Some(self.names.get(&callee.text("descriptor")?)),
                ..Site::new(name, None)
            },
            outcome: match event.number("succeeded")? {
                0 => Outcome::Refused(self.names.get(&message)),
                _ if message == "intrinsic" => Outcome::Intrinsic,
                _ => Outcome::Inlined,
            },
            count: None,
            count_here: 0,
            receivers: Box::default(),
        })
    }

    fn frame(&mut self, frame: &Value) -> Option<(Site, Mode)> {
        let mode = match &*frame.text("type")? {
            "Interpreted" => Mode::Interpreted,
            "Inlined" => Mode::Inlined,
            _ => Mode::Compiled,
        };
        Some((
            place(self.method(frame, "method")?, frame, "bytecodeIndex"),
            mode,
        ))
    }

    fn method(&mut self, owner: &Value, field: &str) -> Option<Site> {
        let method = owner.field(field)?;
        if let Some(known) = self.methods.get(&method.position()) {
            return Some(known.clone());
        }
        // One stack can name any number of methods, and `read` checks only between events.
        (self.names.bytes() <= MAX_NAME_BYTES).then_some(())?;
        let class = hidden_as_in_logs(&method.field("type")?.text("name")?);
        let site = Site {
            signature: Some(self.names.get(&method.text("descriptor")?)),
            ..Site::new(self.names.method(&class, &method.text("name")?), None)
        };
        self.methods.insert(method.position(), site.clone());
        Some(site)
    }

    /// Milliseconds since the JVM started or, if the recording does not say when, since it did.
    fn time_ms(&self, ticks: i64) -> Option<u64> {
        let ticks = i128::from(ticks) - i128::from(self.chunk.start_ticks);
        let in_chunk = (ticks * 1000).checked_div(self.chunk.ticks_per_second.into())?;
        let ms = i128::from(self.chunk.start_nanos / 1_000_000) + in_chunk;
        (ms - i128::from(self.jvm.start_ms)).try_into().ok()
    }
}

/// A recording may write a hidden class as `Host$$Lambda+0x01/1234` or `Host$$Lambda.0x01`.
fn hidden_as_in_logs(class: &str) -> String {
    match class.split_once("+0x").or(class.split_once(".0x")) {
        Some((host, rest)) => format!("{host}/0x{}", rest.split(['/', '.']).next().unwrap_or("")),
        None => class.to_owned(),
    }
}

fn code(id: u32, method: Site, tier: u8) -> Code {
    Code {
        id,
        method: method.method,
        signature: method.signature,
        bytes: None,
        tier,
        osr: false,
        osr_bci: None,
        native_wrapper: false,
    }
}

fn place(method: Site, value: &Value, bci_field: &str) -> Site {
    let field = |name| u32::try_from(value.number(name)?).ok();
    Site {
        bci: field(bci_field),
        line: field("lineNumber").filter(|line| *line > 0),
        ..method
    }
}
