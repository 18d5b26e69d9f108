/** Stored results, their statistics, and the pages and charts that are made from them. */
@NullMarked
package dev.oxcopy.bench.report;

import org.jspecify.annotations.NullMarked;
