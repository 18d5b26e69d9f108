/**
 * Sets the agent up. This package and those below it live in a private class loader, with ASM and
 * the agent's own copy of oxcopy. A call runs from the JDK's rewritten method ({@code rewrite})
 * through a class that the agent adds to {@code java.lang} ({@code boot}) to the code that does and
 * counts the work ({@code work}).
 */
@NullMarked
package dev.oxcopy.agent.core;

import org.jspecify.annotations.NullMarked;
