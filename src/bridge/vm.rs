//! HotSpot's flags and constants, from the tables that it exports for debuggers.
//!
//! Asking `java.management` would initialize classes that are the application's to set up, the
//! security properties among them. Reading these tables runs no Java code and changes nothing.

use std::ffi::{CStr, CString, c_char, c_void};

#[cfg(windows)]
use windows_sys::Win32::System::LibraryLoader as loader;

use super::env::Env;

/// The JVM's own shared library.
pub struct Vm(Library);

impl Vm {
    /// `None` if the system can't find the library that the JNI functions lie in.
    pub fn find(env: &Env<'_>) -> Option<Self> {
        // SAFETY: the environment points to its table of functions.
        Library::holding(unsafe { (**env.raw()).v1_6.GetVersion } as *const c_void).map(Self)
    }

    /// Whether there is a `bool` flag of this name, and it is on.
    pub fn is_set(&self, flag: &CStr) -> bool {
        // SAFETY: a flag's value is at least a byte, and those asked for never change.
        self.flag(flag).is_some_and(|value| unsafe { *value } != 0)
    }

    /// The value of a flag, which must be of type `size_t`.
    pub fn size(&self, flag: &CStr) -> Option<usize> {
        // SAFETY: the flags asked for are of that type, and never change.
        self.flag(flag).map(|value| unsafe { *value.cast() })
    }

    pub fn constant(&self, name: &CStr) -> Option<i32> {
        // SAFETY: the table holds an `int32_t` in that column.
        unsafe { self.look_up("IntConstant", &[("Name", name)], "Value") }
    }

    fn flag(&self, name: &CStr) -> Option<*const u8> {
        let field = |name| [("TypeName", c"JVMFlag"), ("FieldName", name)];
        // SAFETY: the columns hold addresses and 64-bit numbers. `flags` is an array of `numFlags`
        // structs, each with a pointer to its name, which is null in the last, and one to its value.
        unsafe {
            let flags = *self.look_up::<*const *const u8>("Struct", &field(c"flags"), "Address")?;
            let count = *self.look_up::<*const usize>("Struct", &field(c"numFlags"), "Address")?;
            let name_at = self.look_up::<u64>("Struct", &field(c"_name"), "Offset")? as usize;
            let value_at = self.look_up::<u64>("Struct", &field(c"_addr"), "Offset")? as usize;
            let size = self.look_up::<u64>("Type", &[("TypeName", c"JVMFlag")], "Size")? as usize;
            let mut all = (0..count).map(|index| flags.add(index * size));
            let flag = all.find(|flag| text(flag.add(name_at)) == Some(name))?;
            Some(*flag.add(value_at).cast::<*const u8>()).filter(|value| !value.is_null())
        }
    }

    /// Reads a column of the row of `table` whose text columns match `keys`.
    ///
    /// # Safety
    /// The column holds a `T`, and the first key's column is the one that is null after the last row.
    unsafe fn look_up<T: Copy>(
        &self,
        table: &str,
        keys: &[(&str, &CStr)],
        column: &str,
    ) -> Option<T> {
        let symbol = |suffix: &str| {
            self.0
                .symbol(&CString::new(format!("gHotSpotVM{table}{suffix}")).ok()?)
        };
        // SAFETY: HotSpot exports each table as a pointer, and its geometry as 64-bit numbers.
        unsafe {
            let number = |suffix: &str| Some(*symbol(suffix)?.cast::<u64>() as usize);
            let offset = |column: &str| number(&format!("Entry{column}Offset"));
            let keys: Option<Vec<_>> = keys
                .iter()
                .map(|&(key, value)| Some((offset(key)?, value)))
                .collect();
            let (keys, stride) = (keys?, number("EntryArrayStride")?);
            let first = *symbol("s")?.cast::<*const u8>();
            let row = (0..)
                .map(|index| first.add(index * stride))
                .take_while(|row| text(row.add(keys[0].0)).is_some())
                .find(|row| {
                    keys.iter()
                        .all(|&(at, value)| text(row.add(at)) == Some(value))
                })?;
            Some(*row.add(offset(column)?).cast::<T>())
        }
    }
}

/// # Safety
/// `cell` holds null or the address of a C string that lasts as long as the JVM.
unsafe fn text(cell: *const u8) -> Option<&'static CStr> {
    // SAFETY: the caller's promise.
    unsafe {
        let chars = *cell.cast::<*const c_char>();
        (!chars.is_null()).then(|| CStr::from_ptr(chars))
    }
}

/// A shared library that was loaded already.
struct Library(*mut c_void);

#[cfg(unix)]
impl Library {
    fn holding(address: *const c_void) -> Option<Self> {
        // SAFETY: an all-zero `Dl_info` is valid, and a successful `dladdr` names a loaded file.
        unsafe {
            let mut info = std::mem::zeroed();
            (libc::dladdr(address, &mut info) != 0).then_some(())?;
            let handle = libc::dlopen(info.dli_fname, libc::RTLD_LAZY | libc::RTLD_NOLOAD);
            (!handle.is_null()).then(|| Self(handle))
        }
    }

    fn symbol(&self, name: &CStr) -> Option<*const c_void> {
        // SAFETY: the handle is open.
        Some(unsafe { libc::dlsym(self.0, name.as_ptr()) }.cast_const()).filter(|at| !at.is_null())
    }
}

#[cfg(unix)]
impl Drop for Library {
    fn drop(&mut self) {
        // SAFETY: this undoes one `dlopen`, and the JVM's own keeps the library loaded.
        unsafe { libc::dlclose(self.0) };
    }
}

#[cfg(windows)]
impl Library {
    fn holding(address: *const c_void) -> Option<Self> {
        let flags = loader::GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS
            | loader::GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
        let mut module = std::ptr::null_mut();
        // SAFETY: with these flags the name is an address, which is not read.
        let found = unsafe { loader::GetModuleHandleExW(flags, address.cast(), &mut module) };
        (found != 0).then_some(Self(module))
    }

    fn symbol(&self, name: &CStr) -> Option<*const c_void> {
        // SAFETY: the JVM keeps its own library loaded.
        unsafe { loader::GetProcAddress(self.0, name.as_ptr().cast()) }.map(|at| at as _)
    }
}
