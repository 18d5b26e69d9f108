package dev.oxcopy.agent.core.boot;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Becomes HotSpot's annotation of this name. Stack traces leave the method out. */
@Retention(RetentionPolicy.RUNTIME)
public @interface Hidden {}
