package dev.oxcopy.bench.run;

import dev.oxcopy.bench.Table;
import dev.oxcopy.bench.Table.Column;
import dev.oxcopy.bench.report.Result.Timing;
import dev.oxcopy.bench.report.Speed;
import dev.oxcopy.bench.run.ForkFiles.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** Runs one column of one row in a JMH fork. */
final class JmhFork {
  private JmhFork() {}

  static Trace run(
      Table table,
      Column column,
      Map<String, String> parameters,
      Timing timing,
      List<String> flags,
      Path answer)
      throws IOException, RunnerException {
    Path output = Files.createTempFile("jmh", ".txt");
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include("^" + Pattern.quote(table.benchmark.getName() + "." + column.method()) + "$")
            .mode(Mode.AverageTime)
            .timeUnit(TimeUnit.NANOSECONDS)
            .forks(1)
            .threads(table.threads())
            // To JMH every iteration is measured. The profiler ends them long before this count.
            .warmupIterations(0)
            .measurementIterations(10 * Warmup.PATIENCE)
            .measurementTime(TimeValue.milliseconds(timing.millis()))
            .addProfiler(WarmupProfiler.class)
            .shouldFailOnError(true)
            .jvmArgs(flags.toArray(String[]::new))
            .output(output.toString());
    parameters.forEach(options::param);
    if (table.measuresAllocation()) {
      options.addProfiler(GCProfiler.class);
    }
    List<IterationResult> iterations;
    try {
      iterations =
          List.copyOf(
              new Runner(options.build()).runSingle().getAggregatedResult().getIterationResults());
    } catch (RunnerException e) {
      System.err.println(Files.readString(output));
      throw e;
    } finally {
      Files.delete(output);
    }
    Trace trace = ForkFiles.read(answer).get(0);
    int count = trace.scores().size();
    List<IterationResult> measured = iterations.subList(count - timing.iterations(), count);
    return new Trace(
        table.counter() == null
            ? trace.scores()
            : secondary(iterations.subList(0, count), table.counter()),
        trace.levelled(),
        table.measuresAllocation() ? Speed.median(secondary(measured, "gc.alloc.rate.norm")) : null,
        trace.stacks());
  }

  /** JMH leaves out a figure that it could not work out, such as the rate of no allocation. */
  private static List<Double> secondary(List<IterationResult> iterations, String name) {
    return iterations.stream()
        .map(iteration -> iteration.getSecondaryResults().get(name))
        .map(result -> result == null ? 0 : result.getScore())
        .toList();
  }
}
