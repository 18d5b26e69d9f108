/** Unmodified libraries and programs, run with and without the agent. */
@NullMarked
package dev.oxcopy.bench.agent;

import org.jspecify.annotations.NullMarked;
