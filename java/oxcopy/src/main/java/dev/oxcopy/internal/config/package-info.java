/**
 * The properties, the machine, and the defaults that follow from it. Nothing here loads the
 * library.
 */
@NullMarked
package dev.oxcopy.internal.config;

import org.jspecify.annotations.NullMarked;
