//! Turns bytecode indexes into source lines, by reading class files when a report asks for one.

use std::cell::{OnceCell, RefCell};
use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::{fmt, iter};

use cafebabe::attributes::AttributeData;
use cafebabe::bytecode::Opcode;
use cafebabe::{ParseOptions, parse_class, parse_class_with_options};
use foldhash::{HashMap, HashSet};
use jimage_rs::JImage;
use zip::ZipArchive;

use crate::code::{HUGE_METHOD_BYTES, Site};
use crate::name::Name;

/// A larger class file is passed over. Real ones stay under a few MiB.
const MAX_CLASS_BYTES: u64 = 64 << 20;
/// Where a plain jar, a Spring Boot jar and a war keep their classes.
const JAR_FOLDERS: [&str; 3] = ["", "BOOT-INF/classes/", "WEB-INF/classes/"];

#[derive(Default)]
pub struct Sources {
    entries: Vec<Entry>,
    /// The methods of every copy of a class on the path, by the class's name.
    classes: RefCell<HashMap<String, Vec<Vec<Method>>>>,
}

enum Entry {
    Folder(PathBuf),
    /// The names are kept and the file is not, as a class path can have more jars than a process
    /// may hold open.
    Jar(PathBuf, OnceCell<HashSet<String>>),
    Jdk(PathBuf, Vec<String>, OnceCell<Option<JImage>>),
}

struct Method {
    name: String,
    signature: String,
    bytes: usize,
    file: Option<Name>,
    /// Where each line's code starts, as (bytecode index, line).
    lines: Vec<(u32, u32)>,
}

impl fmt::Debug for Sources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} class path entries", self.entries.len())
    }
}

impl Sources {
    /// Adds a folder, a jar, or for `folder/*` every jar in it. Returns whether it exists.
    pub fn add(&mut self, path: &Path) -> bool {
        if let Some(folder) = path.parent().filter(|_| path.ends_with("*")) {
            let Ok(files) = fs::read_dir(Path::new(".").join(folder)) else {
                return false;
            };
            let mut jars: Vec<_> = files.flatten().map(|file| file.path()).collect();
            jars.retain(|jar| {
                jar.extension()
                    .is_some_and(|e| e.eq_ignore_ascii_case("jar"))
            });
            jars.sort();
            for jar in jars {
                self.add(&jar);
            }
        } else if path.is_file() {
            self.entries.push(Entry::Jar(path.into(), OnceCell::new()));
        } else if path.is_dir() || path.as_os_str().is_empty() {
            self.entries.push(Entry::Folder(path.into()));
        } else {
            return false;
        }
        true
    }

    /// Adds the JDK's own classes, if the JDK at `home` is still the release that wrote the log.
    pub fn add_jdk(&mut self, home: &Path, version: &str) -> Option<()> {
        let release = String::from_utf8(read_file(&home.join("release"))?).ok()?;
        let value = |key: &str| {
            let value = release.lines().find_map(|line| line.strip_prefix(key))?;
            Some(value.trim_matches(['=', '"']))
        };
        if version.split(['+', '-']).next() == value("JAVA_VERSION=") {
            let modules = value("MODULES=")?.split(' ').map(str::to_owned).collect();
            let image = home.join("lib/modules");
            self.entries
                .push(Entry::Jdk(image, modules, OnceCell::new()));
        }
        Some(())
    }

    /// `site`, with its file, line and size where a class file has the same method.
    pub fn locate(&self, site: &Site) -> Site {
        let mut site = site.clone();
        self.fill_in(&mut site);
        site
    }

    /// Whether one of these classes has a method that is too long to compile and has a loop.
    pub fn has_huge_loop(&self, classes: &HashSet<&str>) -> bool {
        let mut found = false;
        let mut files: Vec<_> = classes.iter().map(|class| class_file(class)).collect();
        for entry in self.entries.iter().filter(|e| !matches!(e, Entry::Jdk(..))) {
            // A jar is opened once for all its classes. The first copy of a class counts.
            let mut archive = None;
            files.retain(|file| {
                let bytes = entry.read(file, &mut archive);
                found |= bytes.as_deref().is_some_and(has_huge_loop);
                bytes.is_none()
            });
        }
        found
    }

    fn fill_in(&self, site: &mut Site) -> Option<()> {
        let (class, name) = site.method.as_str().split_once("::")?;
        let mut classes = self.classes.borrow_mut();
        let copies = classes.entry(class.to_owned()).or_insert_with(|| {
            let file = class_file(class);
            let found = self
                .entries
                .iter()
                .filter_map(|entry| entry.read(&file, &mut None));
            found.filter_map(|bytes| methods(&bytes)).collect()
        });
        // A method of another size was edited or instrumented, so its lines would be wrong.
        let same = |method: &&Method| {
            method.name == name
                && (site.signature.as_ref()).is_none_or(|s| s.as_str() == method.signature)
                && site
                    .bytes
                    .is_none_or(|bytes| bytes as usize == method.bytes)
        };
        let method = copies.iter().find_map(|methods| {
            let mut overloads = methods.iter().filter(same);
            overloads.next().filter(|_| overloads.next().is_none())
        })?;
        let bci = site.bci.unwrap_or(0);
        let before = method.lines.iter().filter(|(start, _)| *start <= bci);
        let line = before.max().map(|(_, line)| *line);
        // A recording gives lines of its own, and they win over a class file that disagrees.
        if site.bci.is_some() && site.line.is_some_and(|own| Some(own) != line) {
            return None;
        }
        site.line = line.or(site.line);
        site.file = method.file.clone();
        site.bytes = method.bytes.try_into().ok();
        Some(())
    }
}

impl Entry {
    /// `archive` keeps a jar open for the next call.
    fn read(
        &self,
        file: &str,
        archive: &mut Option<ZipArchive<BufReader<File>>>,
    ) -> Option<Vec<u8>> {
        match self {
            // A name from a damaged log must not lead out of the folder.
            Entry::Folder(_) if Path::new(file).has_root() => None,
            Entry::Folder(folder) => read_file(&folder.join(file)),
            Entry::Jar(jar, names) => {
                let open = || ZipArchive::new(BufReader::new(File::open(jar).ok()?)).ok();
                let names = names.get_or_init(|| {
                    let archive = open();
                    let names = archive.iter().flat_map(|a| a.file_names().flatten());
                    names.map(String::from).collect()
                });
                let mut paths = JAR_FOLDERS.iter().map(|folder| format!("{folder}{file}"));
                let path = paths.find(|path| names.contains(path))?;
                *archive = archive.take().or_else(open);
                read_all(archive.as_mut()?.by_name(&path).ok()?)
            }
            Entry::Jdk(path, modules, image) => {
                let open = || path.is_file().then(|| JImage::open(path).ok())?;
                let image = image.get_or_init(open).as_ref()?;
                let find = |module| image.find_resource(&format!("/{module}/{file}")).ok()?;
                modules.iter().find_map(find).map(Vec::from)
            }
        }
    }
}

fn class_file(class: &str) -> String {
    class.replace('.', "/") + ".class"
}

fn read_file(path: &Path) -> Option<Vec<u8>> {
    read_all(path.is_file().then(|| File::open(path).ok())??)
}

fn read_all(input: impl Read) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(MAX_CLASS_BYTES).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

fn methods(class_file: &[u8]) -> Option<Vec<Method>> {
    let mut options = ParseOptions::default();
    let class = parse_class_with_options(class_file, options.parse_bytecode(false)).ok()?;
    let file = class.attributes.iter().find_map(|a| match &a.data {
        AttributeData::SourceFile(name) => Some(Name::from(name.as_ref())),
        _ => None,
    });
    let all = class.methods.iter();
    let all = all.flat_map(|method| iter::repeat(method).zip(&method.attributes));
    let with_code = all.filter_map(|(method, attribute)| {
        let AttributeData::Code(code) = &attribute.data else {
            return None;
        };
        let lines = code.attributes.iter().flat_map(|a| match &a.data {
            AttributeData::LineNumberTable(table) => table.as_slice(),
            _ => &[],
        });
        Some(Method {
            name: method.name.to_string(),
            signature: method.descriptor.to_string(),
            bytes: code.code.len(),
            file: file.clone(),
            lines: (lines.map(|l| (l.start_pc.into(), l.line_number.into()))).collect(),
        })
    });
    Some(with_code.collect())
}

fn has_huge_loop(class_file: &[u8]) -> bool {
    let limit = HUGE_METHOD_BYTES as usize;
    // Decoding bytecode is the slow part, and few classes need it.
    let has_huge = class_file.len() > limit
        && methods(class_file).is_some_and(|all| all.iter().any(|method| method.bytes > limit));
    let Some(class) = has_huge.then(|| parse_class(class_file).ok()).flatten() else {
        return false;
    };
    let is_huge_loop = |data: &AttributeData| match data {
        AttributeData::Code(code) if code.code.len() > limit => {
            let mut opcodes = code.bytecode.iter().flat_map(|bytecode| &bytecode.opcodes);
            opcodes.any(|(_, opcode)| jumps_back(opcode))
        }
        _ => false,
    };
    let methods = class
        .methods
        .iter()
        .filter(|method| method.name != "<clinit>");
    methods
        .flat_map(|method| &method.attributes)
        .any(|a| is_huge_loop(&a.data))
}

#[rustfmt::skip]
fn jumps_back(opcode: &Opcode) -> bool {
    use Opcode::*;
    matches!(
        opcode,
        Goto(by) | Ifeq(by) | Ifne(by) | Iflt(by) | Ifge(by) | Ifgt(by) | Ifle(by) | Ifnull(by)
        | Ifnonnull(by) | IfAcmpeq(by) | IfAcmpne(by) | IfIcmpeq(by) | IfIcmpne(by) | IfIcmplt(by)
        | IfIcmpge(by) | IfIcmpgt(by) | IfIcmple(by) if *by < 0
    )
}
