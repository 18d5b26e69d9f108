/** Bytecode in, bytecode out: recognizes the JDK's methods and puts the hooks in. */
@NullMarked
package dev.oxcopy.agent.core.rewrite;

import org.jspecify.annotations.NullMarked;
