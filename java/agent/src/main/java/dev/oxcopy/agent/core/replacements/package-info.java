/**
 * One class for each JDK method that the agent replaces. {@link
 * dev.oxcopy.agent.core.replacements.Replacement} says how to write one.
 */
@NullMarked
package dev.oxcopy.agent.core.replacements;

import org.jspecify.annotations.NullMarked;
