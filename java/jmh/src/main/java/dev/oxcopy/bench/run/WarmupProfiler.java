package dev.oxcopy.bench.run;

import dev.oxcopy.bench.run.ForkFiles.Trace;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;

/**
 * Ends a JMH fork once {@link Warmup} says so. One more iteration follows, which is not scored: it
 * runs the benchmark's tear-down, and its stacks are sampled.
 */
public final class WarmupProfiler implements InternalProfiler {
  private final List<Double> scores = new ArrayList<>();
  private @Nullable Warmup warmup;
  private @Nullable StackSampler sampler;
  private boolean last;

  @Override
  public String getDescription() {
    return "Ends the fork once its scores have levelled off";
  }

  @Override
  public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
    if (warmup == null) {
      warmup = new Warmup(ForkFiles.timing());
    } else if (last && ForkFiles.wantsStacks()) {
      sampler = new StackSampler();
      sampler.start();
    }
  }

  @Override
  public Collection<? extends Result<?>> afterIteration(
      BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
    try {
      if (last) {
        List<List<String>> stacks = sampler == null ? List.of() : sampler.finish();
        ForkFiles.answer(List.of(new Trace(scores, warmup.levelled(), null, stacks)));
      } else if (!result.getRawPrimaryResults().isEmpty()) {
        scores.add(result.getPrimaryResult().getScore());
        last = warmup.isOver(List.of(scores));
        if (last) {
          setCount(iteration, scores.size() + 1);
        }
      }
      return List.of();
    } catch (IOException | InterruptedException | ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** JMH has no way to end a fork early, but it reads this field again before each iteration. */
  private static void setCount(IterationParams iteration, int count)
      throws ReflectiveOperationException {
    Field field =
        Class.forName("org.openjdk.jmh.infra.IterationParamsL2").getDeclaredField("count");
    field.setAccessible(true);
    field.setInt(iteration, count);
  }
}
