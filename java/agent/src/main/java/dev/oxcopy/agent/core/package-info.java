/**
 * Sets the agent up. This package and those below it live in a private class loader, with ASM and
 * the agent's own copy of oxcopy. Each step is a loop over the list in {@code replacements}: define
 * the hook, rewrite the JDK's method to call it, test it, switch it on and report on it.
 */
@NullMarked
package dev.oxcopy.agent.core;

import org.jspecify.annotations.NullMarked;
