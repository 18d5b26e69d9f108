/** What every walk of a graph needs: the visited set, paths, and ways to read what is changing. */
@NullMarked
package dev.oxcopy.internal.graph.walk;

import org.jspecify.annotations.NullMarked;
