/** Big copies between arrays, in the classes that {@code copies=} names. */
@NullMarked
package dev.oxcopy.agent.core.replacements.copies;

import org.jspecify.annotations.NullMarked;
