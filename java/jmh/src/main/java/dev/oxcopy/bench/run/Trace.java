package dev.oxcopy.bench.run;

import java.io.Serializable;
import java.util.List;

/**
 * One column in one fork.
 *
 * @param unrecorded the number of warm-up iterations before the first score
 * @param scores of the last warm-up iterations, and then of the measured ones
 * @param profile the report of JMH's stack profiler, or nothing
 */
record Trace(
    int unrecorded, List<Double> scores, boolean levelled, double allocatedBytes, String profile)
    implements Serializable {}
