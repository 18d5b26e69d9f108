/**
 * The class shapes and the graph walks behind {@code Sizes} and {@code DeepCopy}. It is not API.
 *
 * <p>Rust unlocks field access once and measures sizes. The walks are Java: they read and write
 * fields by offset through {@code Unlocked}, whose calls the JIT turns into plain loads and stores.
 * Callers load the native library first.
 *
 * <p>No public member of this package hands out an unlocked handle or writes to a caller's object,
 * and no cache in it keeps a class or an object of the application alive.
 */
@NullMarked
package dev.oxcopy.internal.graph;

import org.jspecify.annotations.NullMarked;
