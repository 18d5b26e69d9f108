/** Chooses the JDK or Rust for each copy of an array or a string, and takes it there in slices. */
@NullMarked
package dev.oxcopy.internal.copy;

import org.jspecify.annotations.NullMarked;
