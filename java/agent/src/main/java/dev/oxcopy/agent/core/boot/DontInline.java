package dev.oxcopy.agent.core.boot;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * Becomes HotSpot's annotation of this name. The JIT never inlines the method, so the JDK method
 * that calls it stays small.
 */
@Retention(RetentionPolicy.RUNTIME)
@interface DontInline {}
