/** The programs that are measured, and their data. Nothing here knows of the agent. */
@NullMarked
package dev.oxcopy.programs.apps;

import org.jspecify.annotations.NullMarked;
