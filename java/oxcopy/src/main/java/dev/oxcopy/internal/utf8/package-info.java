/** Chooses the JDK or Rust for each text, and takes it there in slices. */
@NullMarked
package dev.oxcopy.internal.utf8;

import org.jspecify.annotations.NullMarked;
