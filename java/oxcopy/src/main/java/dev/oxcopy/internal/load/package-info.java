/** Finds, loads and starts the native library. See docs/packaging.md. */
@NullMarked
package dev.oxcopy.internal.load;

import org.jspecify.annotations.NullMarked;
