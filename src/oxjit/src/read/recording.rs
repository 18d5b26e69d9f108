//! Reads a flight recording. The `jfrs` crate decodes it, one self-contained chunk at a time.

use std::io::{Cursor, Read};

use foldhash::HashMap;
use jfrs::reader::event::{Accessor, Event};
use jfrs::reader::value_descriptor::{Primitive, ValueDescriptor};
use jfrs::reader::{Chunk, JfrReader};

use super::recorded::{Compiled, Deoptimization, Recorded};
use super::recorded_text;
use super::recorder::Recorder;
use crate::error::ReadError;
use crate::model::{C2, CallSite, Code, Format, Outcome, Site};
use crate::name::{Name, Names};
use crate::profile::Mode;

pub const MAGIC: &[u8] = b"FLR\0";
/// A chunk is held in memory. The JVM starts a new one at 12 MiB by default.
pub const MAX_CHUNK_BYTES: u64 = 1 << 30;
/// The magic number, the version and the chunk's size.
const PREFIX_BYTES: u64 = 16;
pub const HEADER_BYTES: u64 = 68;

pub fn read(mut input: impl Read, recorder: &mut Recorder) -> Result<(), ReadError> {
    recorder.log.format = Format::FlightRecording;
    let mut jvm: Option<Recorded> = None;
    while let Some(mut bytes) = next_chunk(&mut input, recorder)? {
        recorded_text::mend(&mut bytes);
        let damaged = |error: jfrs::reader::Error| ReadError::Recording(error.to_string());
        let Some(chunk) = JfrReader::new(Cursor::new(bytes)).chunks().next() else {
            break;
        };
        let (mut events, chunk) = chunk.map_err(damaged)?;
        // Files may be joined, so a chunk may be another JVM's.
        let mut identity = None;
        let mut offset = None;
        for event in events.events(&chunk) {
            let event = event.map_err(damaged)?;
            advance(&mut offset, &event)?;
            if event.class.name() == "jdk.JVMInformation" {
                identity =
                    number(&event.value(), "pid").zip(number(&event.value(), "jvmStartTime"));
                break;
            }
        }
        if let Some(earlier) = jvm.take_if(|jvm| identity.is_some() && jvm.identity != identity) {
            earlier.finish(recorder);
        }
        let jvm = jvm.get_or_insert_with(|| Recorded::new(identity, chunk.header.start_time_nanos));
        let mut reader = ChunkEvents {
            chunk: &chunk,
            jvm,
            names: &mut recorder.names,
            methods: HashMap::default(),
        };
        offset = None;
        for event in events.events(&chunk) {
            let event = event.map_err(damaged)?;
            advance(&mut offset, &event)?;
            reader.read(&event);
        }
    }
    let cut = || ReadError::Recording("it ends inside its first chunk".to_owned());
    jvm.ok_or_else(cut)?.finish(recorder);
    Ok(())
}

/// An event whose size is damaged would have the decoder read it for ever.
fn advance(offset: &mut Option<u64>, event: &Event) -> Result<(), ReadError> {
    match offset.replace(event.byte_offset) < *offset {
        true => Ok(()),
        false => Err(ReadError::Recording("an event has no size".to_owned())),
    }
}

fn next_chunk(
    input: &mut impl Read,
    recorder: &mut Recorder,
) -> Result<Option<Vec<u8>>, ReadError> {
    let mut bytes = Vec::new();
    input.take(PREFIX_BYTES).read_to_end(&mut bytes)?;
    let Some(size) = bytes
        .last_chunk()
        .filter(|_| bytes.len() as u64 == PREFIX_BYTES)
    else {
        recorder.log.gaps.cut_off |= !bytes.is_empty();
        return Ok(None);
    };
    let size = u64::from_be_bytes(*size);
    if !bytes.starts_with(MAGIC) || !(HEADER_BYTES..=MAX_CHUNK_BYTES).contains(&size) {
        return Err(ReadError::Recording(format!(
            "a chunk has no header, or is over the limit of {} GiB",
            MAX_CHUNK_BYTES >> 30
        )));
    }
    input.take(size - PREFIX_BYTES).read_to_end(&mut bytes)?;
    let whole = bytes.len() as u64 == size;
    recorder.log.gaps.cut_off |= !whole;
    Ok(whole.then_some(bytes))
}

struct ChunkEvents<'a> {
    chunk: &'a Chunk,
    jvm: &'a mut Recorded,
    names: &'a mut Names,
    /// Methods by their index in this chunk's constant pool.
    methods: HashMap<i64, Site>,
}

impl ChunkEvents<'_> {
    /// Events that lack a field, as when their method was unloaded, are passed over.
    fn read(&mut self, event: &Event) -> Option<()> {
        let value = &event.value();
        let id = || u32::try_from(number(value, "compileId")?).ok();
        match event.class.name().strip_prefix("jdk.")? {
            "ExecutionSample" => {
                let frames = value.get_field("stackTrace")?.get_field("frames")?;
                let mut profile = std::mem::take(&mut self.jvm.jvm.profile);
                let frames = frames.as_iter().into_iter().flatten();
                profile.add(frames.map_while(|frame| self.frame(&frame)));
                self.jvm.jvm.profile = profile;
            }
            "Compilation" => {
                let tier = u8::try_from(number(value, "compileLevel")?).ok();
                let code = Code {
                    osr: number(value, "isOsr")? != 0,
                    ..code(
                        id()?,
                        self.method(value, "method")?,
                        tier.filter(|t| *t <= C2)?,
                    )
                };
                // The JDK spells the field so.
                let succeeded = number(value, "succeded").or(number(value, "succeeded"))? != 0;
                let ticks = number(value, "startTime")?.checked_add(number(value, "duration")?)?;
                self.jvm.compiled.push(Compiled {
                    code,
                    time_ms: self.time_ms(ticks),
                    succeeded,
                });
            }
            "CompilationFailure" => {
                let reason = self.names.get(text(value, "failureMessage")?);
                self.jvm.failures.insert(id()?, reason);
            }
            "CompilerInlining" => {
                let call = self.call(value)?;
                self.jvm.calls.entry(id()?).or_default().push(call);
            }
            "Deoptimization" => self.deoptimization(id()?, value)?,
            "CodeCacheFull" => {
                let first_ms = self.time_ms(number(value, "startTime")?);
                let full = self.jvm.jvm.cache_full.get_or_insert_default();
                full.first_ms = full.first_ms.into_iter().chain(first_ms).min();
            }
            // This counts the times before the recording began, too.
            "CodeCacheStatistics" if number(value, "fullCount")? > 0 => {
                self.jvm.jvm.cache_full.get_or_insert_default();
            }
            "JVMInformation" => {
                let jvm = &mut self.jvm.jvm;
                let flags = text(value, "jvmArguments").unwrap_or("").split_whitespace();
                jvm.flags = flags.map(str::to_owned).collect();
                jvm.command = text(value, "javaArguments").map(Name::from);
                // OpenJDK 64-Bit Server VM (17.0.15+6) for linux-amd64 ...
                jvm.version = text(value, "jvmVersion")?
                    .split(['(', ')'])
                    .nth(1)
                    .map(Name::from);
            }
            "InitialSystemProperty" => {
                let (key, setting) = (text(value, "key")?, text(value, "value")?);
                self.jvm
                    .properties
                    .insert(key.to_owned(), setting.to_owned());
            }
            "ActiveSetting" => {
                let event = self
                    .chunk
                    .metadata
                    .type_pool
                    .get(number(value, "id")?)?
                    .name();
                self.jvm
                    .setting(event, text(value, "name")?, text(value, "value")?);
            }
            _ => {}
        }
        Some(())
    }

    fn deoptimization(&mut self, id: u32, event: &Accessor) -> Option<()> {
        let site = place(self.method(event, "method")?, event, "bci");
        // The event names the method that holds the trap, which may have been inlined.
        let stack = event
            .get_field("stackTrace")
            .and_then(|s| s.get_field("frames"));
        let frames = stack.and_then(Accessor::as_iter).into_iter().flatten();
        let owner = (frames.map_while(|frame| self.frame(&frame)))
            .find(|(_, mode)| *mode != Mode::Inlined)
            .map_or_else(|| site.clone(), |(owner, _)| owner);
        let tier = if text(event, "compiler")? == "c1" {
            3
        } else {
            C2
        };
        let deoptimization = Deoptimization {
            code: code(id, owner, tier),
            time_ms: self.time_ms(number(event, "startTime")?),
            site,
            reason: self.names.get(text(event, "reason")?),
            discards: !matches!(text(event, "action")?, "none" | "maybe_recompile"),
        };
        self.jvm.deoptimized(deoptimization);
        Some(())
    }

    fn call(&mut self, event: &Accessor) -> Option<CallSite> {
        let callee = event.get_field("callee")?;
        let name = self
            .names
            .method(text(&callee, "type")?, text(&callee, "name")?);
        let message = text(event, "message")?;
        Some(CallSite {
            site: place(self.method(event, "caller")?, event, "bci"),
            callee: Site {
                signature: Some(self.names.get(text(&callee, "descriptor")?)),
                ..Site::new(name, None)
            },
            outcome: match number(event, "succeeded")? {
                0 => Outcome::Refused(self.names.get(message)),
                _ if message == "intrinsic" => Outcome::Intrinsic,
                _ => Outcome::Inlined,
            },
            count: None,
            count_here: 0,
            receivers: Box::default(),
        })
    }

    fn frame(&mut self, frame: &Accessor) -> Option<(Site, Mode)> {
        let mode = match text(frame, "type")? {
            "Interpreted" => Mode::Interpreted,
            "Inlined" => Mode::Inlined,
            _ => Mode::Compiled,
        };
        Some((
            place(self.method(frame, "method")?, frame, "bytecodeIndex"),
            mode,
        ))
    }

    fn method(&mut self, owner: &Accessor, field: &str) -> Option<Site> {
        let reference = owner.get_field_raw(field)?;
        let &ValueDescriptor::ConstantPool { constant_index, .. } = reference.value else {
            return None;
        };
        if let Some(known) = self.methods.get(&constant_index) {
            return Some(known.clone());
        }
        let class = hidden_as_in_logs(text(&reference.get_field("type")?, "name")?);
        let site = Site {
            signature: Some(self.names.get(text(&reference, "descriptor")?)),
            ..Site::new(self.names.method(&class, text(&reference, "name")?), None)
        };
        self.methods.insert(constant_index, site.clone());
        Some(site)
    }

    /// Milliseconds since the JVM started or, if the recording does not say when, since it did.
    fn time_ms(&self, ticks: i64) -> Option<u64> {
        let header = &self.chunk.header;
        let ticks = i128::from(ticks) - i128::from(header.start_ticks);
        let in_chunk = (ticks * 1000).checked_div(header.ticks_per_second.into())?;
        let ms = i128::from(header.start_time_nanos / 1_000_000) + in_chunk;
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

fn place(method: Site, value: &Accessor, bci_field: &str) -> Site {
    let field = |name| u32::try_from(number(value, name)?).ok();
    Site {
        bci: field(bci_field),
        line: field("lineNumber").filter(|line| *line > 0),
        ..method
    }
}

fn number(value: &Accessor, field: &str) -> Option<i64> {
    match value.get_field(field)?.value {
        ValueDescriptor::Primitive(Primitive::Long(n)) => Some(*n),
        ValueDescriptor::Primitive(Primitive::Integer(n)) => Some((*n).into()),
        ValueDescriptor::Primitive(Primitive::Short(n)) => Some((*n).into()),
        ValueDescriptor::Primitive(Primitive::Boolean(b)) => Some((*b).into()),
        _ => None,
    }
}

/// A string, or the one string inside a symbol or a named constant.
fn text<'a>(value: &Accessor<'a>, field: &str) -> Option<&'a str> {
    let value = value.get_field(field)?;
    let wrapped = ["string", "description", "compiler", "reason", "action"];
    let inner = wrapped.iter().find_map(|name| value.get_field(name));
    inner.unwrap_or(value).value.try_into().ok()
}
