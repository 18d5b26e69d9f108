/**
 * Templates of the classes that rewritten code calls. They are never loaded under these names:
 * {@link dev.oxcopy.agent.core.BootClasses} renames them into {@code java.lang}, which every class
 * loader can see. So they may refer only to each other and to {@code java.base}.
 */
@NullMarked
package dev.oxcopy.agent.core.boot;

import org.jspecify.annotations.NullMarked;
