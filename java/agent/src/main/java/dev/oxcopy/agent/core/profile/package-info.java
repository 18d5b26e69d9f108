/**
 * The profile. It times the JDK and Rust on the program's own calls, and sets what Rust saves
 * against the program's CPU time.
 */
@NullMarked
package dev.oxcopy.agent.core.profile;

import org.jspecify.annotations.NullMarked;
