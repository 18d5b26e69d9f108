/**
 * The class shapes and the graph walk behind {@code Sizes} and {@code DeepCopy}. It is not API.
 *
 * <p>Rust finds and accesses the fields. Java keeps the set of visited objects, since it can hash
 * and compare identities without a VM transition. Callers load the native library first.
 */
package dev.oxcopy.internal.graph;
