/** {@code Inflater} and {@code Deflater}, on zlib-rs. See docs/zip.md. */
@NullMarked
package dev.oxcopy.agent.core.replacements.zip;

import org.jspecify.annotations.NullMarked;
