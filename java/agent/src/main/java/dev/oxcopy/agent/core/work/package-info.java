/** Does and counts the work that reaches a hook, on the application's threads. */
@NullMarked
package dev.oxcopy.agent.core.work;

import org.jspecify.annotations.NullMarked;
