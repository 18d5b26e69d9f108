//! Writes a small flight recording for tests, the same bytes each time.

/// Each type with its fields. `*` marks the key of a constant, and `[` an array.
const TYPES: [(&str, &str); 17] = [
    ("long", ""),
    ("int", ""),
    ("boolean", ""),
    ("java.lang.String", ""),
    ("Symbol", "string:java.lang.String"),
    ("Class", "name:*Symbol"),
    ("Method", "type:*Class name:*Symbol descriptor:*Symbol"),
    (
        "Frame",
        "method:*Method lineNumber:int bytecodeIndex:int type:*Symbol",
    ),
    ("Stack", "truncated:boolean frames:[Frame"),
    (
        "Callee",
        "type:java.lang.String name:java.lang.String descriptor:java.lang.String",
    ),
    (
        "jdk.JVMInformation",
        "pid:long jvmStartTime:long jvmArguments:java.lang.String",
    ),
    ("jdk.ExecutionSample", "stackTrace:*Stack"),
    (
        "jdk.Compilation",
        "startTime:long duration:long compileId:int method:*Method compileLevel:int succeded:boolean isOsr:boolean",
    ),
    (
        "jdk.CompilerInlining",
        "compileId:int caller:*Method callee:Callee succeeded:boolean message:java.lang.String bci:int",
    ),
    (
        "jdk.Deoptimization",
        "startTime:long stackTrace:*Stack compileId:int compiler:*Symbol method:*Method bci:int reason:*Symbol action:*Symbol",
    ),
    (
        "jdk.ActiveSetting",
        "id:long name:java.lang.String value:java.lang.String",
    ),
    ("jdk.CodeCacheFull", "startTime:long"),
];
const SYMBOLS: [&str; 8] = [
    "demo/App",
    "work",
    "größe",
    "()V",
    "JIT compiled",
    "c2",
    "class_check",
    "reinterpret",
];
pub const SAMPLES: u64 = 60;

fn id(name: &str) -> u64 {
    2 + TYPES.iter().position(|(known, _)| *known == name).unwrap() as u64
}

#[derive(Default)]
pub struct Recording {
    pub bytes: Vec<u8>,
    /// Where each count and each size of an event starts.
    pub counts: Vec<usize>,
    varints: bool,
}

impl Recording {
    /// `demo.App::work` is compiled by C2, traps once, and calls `größe` in every sample.
    pub fn new(varints: bool) -> Recording {
        Recording::with_stack_fields(varints, TYPES[8].1)
    }

    /// The same, with metadata that declares other fields for a stack.
    pub fn with_stack_fields(varints: bool, fields: &str) -> Recording {
        let mut out = Recording {
            bytes: vec![0; 68],
            varints,
            ..Recording::default()
        };
        out.events();
        let constants = out.event(1, Recording::constants);
        let metadata = out.event(0, |out| out.metadata(fields));
        let header =
            [out.bytes.len() as u64, constants, metadata, 0, 0, 0, 1000].map(u64::to_be_bytes);
        let header = [
            b"FLR\0\0\x02\0\x01",
            header.as_flattened(),
            &[0, 0, 0, varints.into()],
        ];
        out.bytes[..68].copy_from_slice(&header.concat());
        out
    }

    fn number(&mut self, width: usize, mut number: u64) -> &mut Self {
        if !self.varints {
            self.bytes.extend(&number.to_be_bytes()[8 - width..]);
            return self;
        }
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
        self
    }

    fn longs(&mut self, numbers: &[u64]) -> &mut Self {
        numbers.iter().fold(self, |out, n| out.number(8, *n))
    }

    fn int(&mut self, number: u64) -> &mut Self {
        self.number(4, number)
    }

    fn byte(&mut self, byte: u8) -> &mut Self {
        self.number(1, byte.into())
    }

    fn count(&mut self, count: usize) -> &mut Self {
        self.counts.push(self.bytes.len());
        self.int(count as u64)
    }

    fn text(&mut self, text: &str) -> &mut Self {
        if text.is_ascii() {
            self.byte(3).count(text.len()).bytes.extend(text.bytes());
            return self;
        }
        self.byte(4).count(text.encode_utf16().count());
        text.encode_utf16()
            .fold(self, |out, unit| out.number(2, unit.into()))
    }

    /// Returns where the event starts. Its size is padded to four bytes, as HotSpot may do.
    fn event(&mut self, type_id: u64, fields: impl FnOnce(&mut Self) -> &mut Self) -> u64 {
        let start = self.bytes.len();
        self.counts.push(start);
        self.bytes.extend([0; 4]);
        let size = (fields(self.longs(&[type_id])).bytes.len() - start) as u32;
        self.bytes[start..start + 4].copy_from_slice(&match self.varints {
            true => [size as u8 | 0x80, (size >> 7) as u8 | 0x80, 0x80, 0],
            false => size.to_be_bytes(),
        });
        start as u64
    }

    fn events(&mut self) {
        let inlining = id("jdk.CompilerInlining");
        self.event(id("jdk.JVMInformation"), |e| {
            e.longs(&[7, 0]).text("-Xbatch")
        });
        self.event(id("jdk.ActiveSetting"), |e| {
            e.longs(&[inlining]).text("enabled").text("true")
        });
        self.event(id("jdk.Compilation"), |e| {
            e.longs(&[5, 2]).int(9).longs(&[1]).int(4).byte(1).byte(0)
        });
        self.event(inlining, |e| {
            e.int(9)
                .longs(&[1])
                .text("demo/App")
                .text("größe")
                .text("()V");
            e.byte(0).text("hot method too big").int(3)
        });
        self.event(id("jdk.Deoptimization"), |e| {
            e.longs(&[20, 0])
                .int(9)
                .longs(&[5, 1])
                .int(3)
                .longs(&[6, 7])
        });
        self.event(id("jdk.CodeCacheFull"), |e| e.longs(&[30]));
        for _ in 0..SAMPLES {
            self.event(id("jdk.ExecutionSample"), |e| e.longs(&[0]));
        }
    }

    fn constants(&mut self) -> &mut Self {
        self.longs(&[0, 0, 0]).byte(0).count(4);
        self.longs(&[id("Symbol")]).count(SYMBOLS.len());
        for (key, symbol) in (0..).zip(SYMBOLS) {
            self.longs(&[key]).text(symbol);
        }
        self.longs(&[id("Class")]).count(1).longs(&[0, 0]);
        self.longs(&[id("Method")])
            .count(2)
            .longs(&[1, 0, 1, 3, 2, 0, 2, 3]);
        self.longs(&[id("Stack")])
            .count(1)
            .longs(&[0])
            .byte(0)
            .count(2);
        self.longs(&[2]).int(20).int(0).longs(&[4]);
        self.longs(&[1]).int(10).int(3).longs(&[4])
    }

    fn metadata(&mut self, stack_fields: &str) -> &mut Self {
        // Each element's name and attributes, and its number of children, in the order of the file.
        let mut elements = vec![("root".to_owned(), 1), ("metadata".to_owned(), TYPES.len())];
        for (name, fields) in TYPES {
            let fields = if name == "Stack" {
                stack_fields
            } else {
                fields
            }
            .split_whitespace();
            elements.push((
                format!("class name {name} id {}", id(name)),
                fields.clone().count(),
            ));
            for (name, of) in fields.filter_map(|field| field.split_once(':')) {
                let (pooled, array) = (of.starts_with('*'), u8::from(of.starts_with('[')));
                let of = id(of.trim_start_matches(['*', '[']));
                elements.push((
                    format!("field name {name} class {of} constantPool {pooled} dimension {array}"),
                    0,
                ));
            }
        }
        let mut strings: Vec<_> = elements
            .iter()
            .flat_map(|(words, _)| words.split(' '))
            .collect();
        strings.sort();
        strings.dedup();
        self.longs(&[0, 0, 0]).count(strings.len());
        for string in &strings {
            self.text(string);
        }
        for (words, children) in &elements {
            let words: Vec<_> = words
                .split(' ')
                .map(|word| strings.binary_search(&word).unwrap() as u64)
                .collect();
            self.int(words[0]).count(words.len() / 2);
            words[1..]
                .iter()
                .fold(&mut *self, |out, word| out.int(*word))
                .count(*children);
        }
        self
    }
}
