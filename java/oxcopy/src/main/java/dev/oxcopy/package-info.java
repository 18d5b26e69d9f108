/**
 * The JVM's array, string and object-memory primitives, carried out in Rust.
 *
 * <table class="striped">
 * <caption>Where to start</caption>
 * <tr><th>To<th>Use
 * <tr><td>Copy big arrays faster, without stalling other threads<td>{@link dev.oxcopy.Intrinsics}
 * <tr><td>Encode, decode and validate UTF-8 with SIMD<td>{@link dev.oxcopy.Utf8}
 * <tr><td>Learn what objects take in memory<td>{@link dev.oxcopy.Sizes}
 * <tr><td>Copy a graph of objects<td>{@link dev.oxcopy.DeepCopy}
 * <tr><td>Study HotSpot's checks, with every call made in Rust<td>{@link dev.oxcopy.NativeIntrinsics}
 * <tr><td>See what was loaded and chosen, and why<td>{@link dev.oxcopy.Oxcopy#status()}
 * </table>
 *
 * <p>The native library is inside the jar, and is loaded by the first call that needs it. Call
 * {@link dev.oxcopy.Oxcopy#status()} at start-up to keep that off the path of a request. On JDK 22
 * and later, run with {@code --enable-native-access=ALL-UNNAMED}, or {@code =dev.oxcopy} on the
 * module path. Without the library {@code Intrinsics} and {@code Utf8} use the JDK, and the other
 * classes throw an {@link java.lang.UnsatisfiedLinkError} that says why.
 *
 * <p>Static methods are thread-safe, and nothing here prints. No argument or result is null unless
 * it is marked {@code @Nullable}.
 */
@NullMarked
package dev.oxcopy;

import org.jspecify.annotations.NullMarked;
