/**
 * UTF-8. Where the JDK has a fast scan for ASCII, the hook comes after that scan has failed. Each
 * hook may decline, and the JDK's code then carries on.
 */
@NullMarked
package dev.oxcopy.agent.core.replacements.text;

import org.jspecify.annotations.NullMarked;
