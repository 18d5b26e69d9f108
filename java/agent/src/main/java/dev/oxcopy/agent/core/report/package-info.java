/** Counts what the agent does, and tells it as text and through JMX. */
@NullMarked
package dev.oxcopy.agent.core.report;

import org.jspecify.annotations.NullMarked;
