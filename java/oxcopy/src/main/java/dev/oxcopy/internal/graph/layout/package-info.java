/**
 * The shapes of classes, and access to their fields. No other package has raw offsets or {@code
 * Unsafe}.
 */
@NullMarked
package dev.oxcopy.internal.graph.layout;

import org.jspecify.annotations.NullMarked;
