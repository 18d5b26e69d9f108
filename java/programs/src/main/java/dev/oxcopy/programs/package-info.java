/**
 * Measures whole programs without the agent and with it. {@link dev.oxcopy.programs.Trial} has the
 * method, and the package {@code apps} has the programs.
 */
@NullMarked
package dev.oxcopy.programs;

import org.jspecify.annotations.NullMarked;
