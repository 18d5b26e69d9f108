/**
 * What the replacements' hooks are written with. {@link dev.oxcopy.agent.core.BootClasses} renames
 * each of these, so none is ever loaded under the name that it has here.
 */
@NullMarked
package dev.oxcopy.agent.core.boot;

import org.jspecify.annotations.NullMarked;
