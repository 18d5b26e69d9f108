package dev.oxcopy.agent.core.boot;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Becomes HotSpot's annotation of this name. The JIT always inlines the method. */
@Retention(RetentionPolicy.RUNTIME)
public @interface ForceInline {}
