//! The JDK methods that C2 normally replaces with special code, on x86-64 and AArch64.
//!
//! A log does not mark a call as a candidate, so this list does. It is shorter than the set of
//! methods annotated `@IntrinsicCandidate`: many of those, such as `StringBuilder.append`, are only
//! hints to other optimizations, and some have no intrinsic on one of the JDKs or CPUs.

use crate::name::Name;

/// A class, its candidates, and the flag that the JVM turns off when the CPU lacks the instructions.
/// A name may be followed by the start of a descriptor, to choose among overloads.
#[rustfmt::skip]
const CANDIDATES: &[(&str, &[&str], Option<&str>)] = &[
    ("java.lang.System", &["arraycopy"], Some("InlineArrayCopy")),
    ("java.lang.System", &["identityHashCode", "nanoTime", "currentTimeMillis"], Some("InlineNatives")),
    ("java.lang.Object", &["getClass"], Some("InlineNatives")),
    ("java.lang.Thread", &["currentThread"], Some("InlineNatives")),
    ("java.lang.Class", &["isInstance", "isAssignableFrom"], Some("InlineClassNatives")),
    ("java.lang.Math", &["sqrt", "sin", "cos", "tan", "log", "log10", "exp", "pow", "min(II", "max(II"], Some("InlineMathNatives")),
    ("java.lang.Math", &["fma"], Some("UseFMA")),
    ("java.lang.Math", &["multiplyHigh", "addExact", "subtractExact", "multiplyExact(II", "multiplyExact(JJ"], None),
    ("java.lang.Integer", &["bitCount"], Some("UsePopCountInstruction")),
    ("java.lang.Long", &["bitCount"], Some("UsePopCountInstruction")),
    ("java.lang.Integer", &["numberOfLeadingZeros", "numberOfTrailingZeros", "reverseBytes"], None),
    ("java.lang.Long", &["numberOfLeadingZeros", "numberOfTrailingZeros", "reverseBytes"], None),
    ("java.lang.Float", &["floatToRawIntBits", "intBitsToFloat"], None),
    ("java.lang.Double", &["doubleToRawLongBits", "longBitsToDouble"], None),
    ("java.lang.StringLatin1", &["equals", "compareTo([B[B)", "indexOf([B[B)", "inflate"], None),
    ("java.lang.StringUTF16", &["compareTo([B[B)", "indexOf([B[B)", "compress([CI[BII", "compress([BI[BII"], None),
    ("java.lang.StringCoding", &["countPositives", "implEncodeISOArray"], None),
    ("java.util.Arrays", &["equals([B[B)", "equals([C[C)"], None),
    ("java.util.Arrays", &["copyOf([Ljava/lang/Object;ILjava/lang/Class;", "copyOfRange([Ljava/lang/Object;IILjava/lang/Class;"], Some("InlineArrayCopy")),
    ("java.util.Base64$Encoder", &["encodeBlock"], Some("UseBASE64Intrinsics")),
    ("java.util.zip.CRC32", &["update(II)I", "updateBytes0", "updateByteBuffer0"], Some("UseCRC32Intrinsics")),
    ("java.util.zip.CRC32C", &["updateBytes", "updateDirectByteBuffer"], Some("UseCRC32CIntrinsics")),
    ("java.util.zip.Adler32", &["updateBytes", "updateByteBuffer"], Some("UseAdler32Intrinsics")),
    ("java.math.BigInteger", &["implMultiplyToLen"], Some("UseMultiplyToLenIntrinsic")),
    ("java.math.BigInteger", &["implSquareToLen"], Some("UseSquareToLenIntrinsic")),
    ("java.math.BigInteger", &["implMontgomeryMultiply"], Some("UseMontgomeryMultiplyIntrinsic")),
    ("java.math.BigInteger", &["implMontgomerySquare"], Some("UseMontgomerySquareIntrinsic")),
    ("com.sun.crypto.provider.AESCrypt", &["implEncryptBlock", "implDecryptBlock"], Some("UseAESIntrinsics")),
    ("com.sun.crypto.provider.GHASH", &["processBlocks([BII[J[J"], Some("UseGHASHIntrinsics")),
    ("sun.security.provider.MD5", &["implCompress0"], Some("UseMD5Intrinsics")),
    ("sun.security.provider.SHA", &["implCompress0"], Some("UseSHA1Intrinsics")),
    ("sun.security.provider.SHA2", &["implCompress0"], Some("UseSHA256Intrinsics")),
    ("sun.security.provider.SHA5", &["implCompress0"], Some("UseSHA512Intrinsics")),
];

#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub flag: Option<&'static str>,
}

/// `signature` is asked for only when overloads must be told apart.
pub fn candidate(method: &Name, signature: impl Fn() -> Option<Name>) -> Option<Candidate> {
    let (class, name) = method.as_str().split_once("::")?;
    let fits = |entry: &&str| match entry.strip_prefix(name) {
        Some("") => true,
        Some(start) if start.starts_with('(') => {
            signature().is_some_and(|signature| signature.as_str().starts_with(start))
        }
        _ => false,
    };
    let mut rows = CANDIDATES.iter();
    let row = rows.find(|(owner, names, _)| *owner == class && names.iter().any(fits))?;
    Some(Candidate { flag: row.2 })
}
