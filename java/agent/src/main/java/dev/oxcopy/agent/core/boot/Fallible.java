package dev.oxcopy.agent.core.boot;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * Marks the static method by which a hook calls its worker. If it throws, as at a full heap or
 * stack, it returns null, false or zero instead, and the JDK's own code takes the call.
 *
 * <p>The handler is generated into each such method, because with the stack full a call to a shared
 * one would fail too. The JIT never inlines the method, so the JDK's own stays small.
 */
@Retention(RetentionPolicy.RUNTIME)
public @interface Fallible {}
