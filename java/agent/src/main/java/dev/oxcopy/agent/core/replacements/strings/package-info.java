/**
 * The methods that loop over a string's chars: case, {@code replace} and searches.
 *
 * <p>Nearly all their calls are short, and the JIT inlines them by their size. So no code is added
 * to {@code String}'s small methods. Their call of the loop goes to a hook with the same
 * parameters, which compares one length and makes that very call.
 *
 * <p>{@code BufferedReader.readLine} is not here: a faster search for a line's end slows short
 * lines, and most of a long one's time goes to copying it.
 */
@NullMarked
package dev.oxcopy.agent.core.replacements.strings;

import org.jspecify.annotations.NullMarked;
