/** Sizes, weights and retainers. */
@NullMarked
package dev.oxcopy.internal.graph.size;

import org.jspecify.annotations.NullMarked;
