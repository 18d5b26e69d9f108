/**
 * The engine behind {@code Sizes} and {@code DeepCopy}. It is not API.
 *
 * <p>Its packages depend one way: each uses only those before it in the order {@code layout},
 * {@code walk}, {@code sharing}, {@code size}, {@code tables}, {@code copy}. Callers start with
 * {@link dev.oxcopy.internal.graph.Graphs#prepare}.
 *
 * <p>A result depends only on the graph and the rules. The caches hold facts about one class each,
 * and keep no class or object of the application alive.
 */
@NullMarked
package dev.oxcopy.internal.graph;

import org.jspecify.annotations.NullMarked;
