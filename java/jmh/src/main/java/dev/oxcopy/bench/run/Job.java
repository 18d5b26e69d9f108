package dev.oxcopy.bench.run;

import dev.oxcopy.bench.report.Result.Timing;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * What one fork is to measure.
 *
 * @param warmups the number of iterations before the first that is recorded
 * @param sampled whether to sample its stacks
 */
record Job(
    Class<?> benchmark,
    List<String> methods,
    Map<String, String> parameters,
    Timing timing,
    int warmups,
    boolean sampled)
    implements Serializable {}
