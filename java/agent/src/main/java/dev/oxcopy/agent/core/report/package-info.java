/** Tells what the agent did, as text and through JMX. */
@NullMarked
package dev.oxcopy.agent.core.report;

import org.jspecify.annotations.NullMarked;
