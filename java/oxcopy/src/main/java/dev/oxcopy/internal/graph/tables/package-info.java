/** Checks that the collections in a copy work, and rebuilds or refuses those that do not. */
@NullMarked
package dev.oxcopy.internal.graph.tables;

import org.jspecify.annotations.NullMarked;
