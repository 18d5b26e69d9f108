/**
 * The agent's entry points, and the only classes that its jar adds to the class path. They run
 * before {@code main}, so they use no lambda and load as little as they can.
 */
@NullMarked
package dev.oxcopy.agent;

import org.jspecify.annotations.NullMarked;
