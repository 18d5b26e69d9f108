package dev.oxcopy.bench.run;

import dev.oxcopy.bench.Table;
import dev.oxcopy.bench.report.Speed;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.CompilerProfiler;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.profile.StackProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs one column of one row in a JMH fork. */
final class JmhFork {
  /** A sample stops the JVM, so samples are few. */
  private static final int SAMPLE_MILLIS = 20;

  private JmhFork() {}

  static Trace run(Table table, Job job, List<String> flags) throws RunnerException {
    TimeValue time = TimeValue.milliseconds(job.timing().millis());
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include(
                "^" + Pattern.quote(job.benchmark().getName() + "." + job.methods().get(0)) + "$")
            .mode(Mode.AverageTime)
            .timeUnit(TimeUnit.NANOSECONDS)
            .forks(1)
            .threads(table.threads())
            .warmupIterations(job.warmups())
            .warmupTime(time)
            // JMH keeps no warm-up score, so the last warm-up iterations are run as measured ones.
            .measurementIterations(job.timing().warmups() + job.timing().iterations())
            .measurementTime(time)
            .addProfiler(CompilerProfiler.class)
            .shouldFailOnError(true)
            .jvmArgs(flags.toArray(String[]::new));
    job.parameters().forEach(options::param);
    if (table.measuresAllocation()) {
      options.addProfiler(GCProfiler.class);
    }
    // A table that scores by a counter measures stalls, which a sample's safepoint would add to.
    boolean sampled = job.sampled() && table.counter() == null;
    if (sampled) {
      options.addProfiler(StackProfiler.class, Stacks.options(SAMPLE_MILLIS));
    }
    RunResult result = run(options);
    Collection<IterationResult> iterations = result.getAggregatedResult().getIterationResults();
    List<Double> times = iterations.stream().map(i -> i.getPrimaryResult().getScore()).toList();
    List<Double> scores = table.counter() == null ? times : secondary(iterations, table.counter());
    // The last iteration also runs the check of the result, whose code the JIT then compiles.
    List<Double> compileMillis = secondary(iterations, "compiler.time.profiled");
    double compiling = 0;
    double elapsed = 0;
    for (int i = 0; i < times.size() - 1; i++) {
      compiling += compileMillis.get(i);
      // An iteration lasts for at least one call.
      elapsed += Math.max(times.get(i) / 1e6, job.timing().millis());
    }
    return new Trace(
        job.warmups(),
        scores,
        Warmup.isLevel(job.timing(), scores, compiling / elapsed),
        Speed.median(secondary(iterations, "gc.alloc.rate.norm")),
        sampled ? result.getSecondaryResults().get("stack").extendedInfo() : "");
  }

  /** Shows JMH's output only if the fork fails. */
  private static RunResult run(ChainedOptionsBuilder options) throws RunnerException {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    PrintStream out = new PrintStream(output, true, StandardCharsets.UTF_8);
    try {
      return new Runner(
              options.build(), OutputFormatFactory.createFormatInstance(out, VerboseMode.NORMAL))
          .runSingle();
    } catch (RunnerException e) {
      System.err.println(output.toString(StandardCharsets.UTF_8));
      throw e;
    }
  }

  /** JMH leaves out a figure that it could not work out, such as the rate of no allocation. */
  private static List<Double> secondary(Collection<IterationResult> iterations, String name) {
    return iterations.stream()
        .map(iteration -> iteration.getSecondaryResults().get(name))
        .map(result -> result == null ? 0 : result.getScore())
        .toList();
  }
}
