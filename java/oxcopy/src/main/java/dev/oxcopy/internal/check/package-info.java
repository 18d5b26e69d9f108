/** The command {@code java -jar oxcopy.jar}, which checks a machine. See docs/packaging.md. */
@NullMarked
package dev.oxcopy.internal.check;

import org.jspecify.annotations.NullMarked;
