/**
 * Lets compiled Java reach strings and Rust with no JNI call. Only the other internals may use it.
 */
@NullMarked
package dev.oxcopy.internal.access;

import org.jspecify.annotations.NullMarked;
