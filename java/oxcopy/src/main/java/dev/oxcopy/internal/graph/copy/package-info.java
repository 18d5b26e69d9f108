/** Plans each class, copies a graph, and tries again with what an attempt has found out. */
@NullMarked
package dev.oxcopy.internal.graph.copy;

import org.jspecify.annotations.NullMarked;
