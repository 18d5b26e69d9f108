//! The types and methods that one `<task>` has given numbers to.

use foldhash::HashMap;
use quick_xml::events::BytesStart;

use super::tag::{attributes, number, unescape};
use crate::code::{HUGE_METHOD_BYTES, Site};
use crate::name::{Name, Names};

const ACC_NATIVE: u32 = 0x100;

pub struct Method {
    pub name: Name,
    /// Native, and not one of the method-handle linkers, which have no JNI wrapper.
    pub jni: bool,
    pub bytes: Option<u32>,
    /// The numbers of the argument types, and then that of the result.
    types: Option<Box<[u32]>>,
}

#[derive(Default)]
pub struct Symbols {
    /// Whether every method's descriptor may be asked for. Keeping them takes time.
    descriptors: bool,
    classes: HashMap<u32, Name>,
    primitives: HashMap<u32, char>,
    methods: HashMap<u32, Method>,
    /// The methods that are too long to compile, with how often each has run.
    huge: Vec<(u32, u64)>,
}

impl Symbols {
    pub fn new(descriptors: bool) -> Symbols {
        Symbols {
            descriptors,
            ..Symbols::default()
        }
    }

    pub fn define_primitive(&mut self, tag: &BytesStart) -> Option<()> {
        let [id, name] = attributes(tag, ["id", "name"]);
        let letter = match name? {
            "boolean" => 'Z',
            "long" => 'J',
            other => other.chars().next()?.to_ascii_uppercase(),
        };
        self.primitives.insert(number(id)?, letter);
        Some(())
    }

    pub fn define_class(&mut self, tag: &BytesStart, names: &mut Names) -> Option<()> {
        let [id, name] = attributes(tag, ["id", "name"]);
        self.classes
            .insert(number(id)?, names.get(&unescape(name?)));
        Some(())
    }

    pub fn define_method(&mut self, tag: &BytesStart, names: &mut Names) -> Option<()> {
        let keys = ["id", "holder", "name", "flags", "bytes"];
        let [id, holder, name, flags, bytes] = attributes(tag, keys);
        let (id, bytes) = (number(id)?, number(bytes));
        let class = self.classes.get(&number(holder)?)?.as_str();
        let native = number(flags).is_some_and(|flags| flags & ACC_NATIVE != 0);
        let huge = bytes > Some(HUGE_METHOD_BYTES);
        if huge {
            let [runs] = attributes(tag, ["iicount"]);
            self.huge.push((id, number(runs).unwrap_or(0).into()));
        }
        let types = || {
            let [result, arguments] = attributes(tag, ["return", "arguments"]);
            let all = arguments.unwrap_or("").split_whitespace().chain([result?]);
            all.map(|id| id.parse().ok()).collect()
        };
        let method = Method {
            name: names.method(class, &unescape(name?)),
            jni: native && class != "java.lang.invoke.MethodHandle",
            bytes,
            types: (self.descriptors || huge).then(types).flatten(),
        };
        self.methods.insert(id, method);
        Some(())
    }

    pub fn class(&self, id: u32) -> Option<&Name> {
        self.classes.get(&id)
    }

    pub fn method(&self, id: u32) -> Option<&Method> {
        self.methods.get(&id)
    }

    /// The descriptor, such as `(I[B)Ljava/lang/String;`.
    pub fn signature(&self, id: u32) -> Option<String> {
        let (result, arguments) = self.method(id)?.types.as_ref()?.split_last()?;
        let spell = |id: &u32| {
            let Some(class) = self.classes.get(id) else {
                return self.primitives.get(id).map(char::to_string);
            };
            let class = class.as_str().replace('.', "/");
            let is_descriptor = class.starts_with('[') || class.ends_with(';');
            Some(if is_descriptor {
                class
            } else {
                format!("L{class};")
            })
        };
        let arguments: Option<String> = arguments.iter().map(spell).collect();
        Some(format!("({}){}", arguments?, spell(result)?))
    }

    pub fn site(&self, id: u32, bci: Option<u32>, names: &mut Names) -> Option<Site> {
        let method = self.method(id)?;
        Some(Site {
            signature: self.signature(id).map(|text| names.get(&text)),
            bytes: method.bytes,
            ..Site::new(method.name.clone(), bci)
        })
    }

    pub fn huge_methods(&self, names: &mut Names) -> Vec<(Site, u64)> {
        let with_site = |&(id, runs)| Some((self.site(id, None, names)?, runs));
        self.huge.iter().filter_map(with_site).collect()
    }
}
