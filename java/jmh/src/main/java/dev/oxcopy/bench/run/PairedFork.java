package dev.oxcopy.bench.run;

import static java.lang.invoke.MethodType.methodType;

import dev.oxcopy.bench.Table;
import dev.oxcopy.bench.Table.Column;
import dev.oxcopy.bench.report.Result.Timing;
import dev.oxcopy.bench.run.ForkFiles.Trace;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Measures all columns of a row in one JVM, for calls of a few nanoseconds.
 *
 * <p>At that scale, where a loop and its arrays happen to lie, and what the machine's neighbours
 * are doing, outweigh a difference of 10%. So each column runs at many call sites, the columns of
 * one site share their data, and they take turns every few microseconds.
 */
public final class PairedFork {
  private static final int SITES = 12;

  /** How long a turn lasts: long enough that reading the clock costs a thousandth of it. */
  private static final double TURN_NANOS = 40_000;

  /** A compiled copy of {@link Site}. */
  interface Loop {
    /** Calls the benchmark method so many times, and returns the nanoseconds that it took. */
    long time(Object state, int calls) throws Throwable;
  }

  private final Object[] states = new Object[SITES];
  private final Loop[][] loops;
  private final int[] calls;

  /** Starts the JVM, and returns a trace for each of {@code columns}. */
  static List<Trace> run(
      Table table,
      List<Column> columns,
      Map<String, String> parameters,
      List<String> flags,
      Path answer)
      throws IOException, InterruptedException {
    if (table.threads() > 1
        || table.counter() != null
        || columns.stream().anyMatch(column -> !column.jvmArgs().isEmpty())) {
      throw new IllegalArgumentException(
          table.id + " is paired, so it can have no threads, counter or flags for one column.");
    }
    List<String> command = new ArrayList<>(flags);
    command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-XX:+UnlockExperimentalVMOptions");
    command.add("-XX:CompileCommand=blackhole," + PairedFork.class.getName() + "::consume");
    command.add("-XX:CompileCommand=dontinline," + Site.class.getName() + "*::time");
    List<String> methods = columns.stream().map(Column::method).toList();
    methods.forEach(method -> command.add("-XX:CompileCommand=inline,*Bench::" + method));
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(PairedFork.class.getName(), table.benchmark.getName()));
    command.add(String.join(",", methods));
    parameters.forEach((name, value) -> command.add(name + "=" + value));
    if (new ProcessBuilder(command).inheritIO().start().waitFor() != 0) {
      throw new IOException("A fork of " + table.id + " failed.");
    }
    return ForkFiles.read(answer);
  }

  /** Takes the benchmark's class, its methods between commas, and {@code name=value} parameters. */
  public static void main(String[] args) throws Throwable {
    Class<?> type = Class.forName(args[0]);
    String[] methods = args[1].split(",", -1);
    Map<String, String> parameters = new HashMap<>();
    for (String argument : Arrays.copyOfRange(args, 2, args.length)) {
      parameters.put(argument.split("=", 2)[0], argument.split("=", 2)[1]);
    }
    Fixtures fixtures = new Fixtures(type, parameters);
    List<Trace> traces = new PairedFork(type, methods, fixtures).measure(ForkFiles.timing());
    for (String method : methods) {
      fixtures.check(method);
    }
    ForkFiles.answer(traces);
  }

  private PairedFork(Class<?> type, String[] methods, Fixtures fixtures) throws Throwable {
    byte[] template;
    try (InputStream in = PairedFork.class.getResourceAsStream("Site.class")) {
      template = in.readAllBytes();
    }
    loops = new Loop[methods.length][SITES];
    calls = new int[methods.length];
    for (int site = 0; site < SITES; site++) {
      states[site] = fixtures.create(methods[0]);
    }
    for (int column = 0; column < methods.length; column++) {
      MethodHandle call = MethodHandles.publicLookup().unreflect(type.getMethod(methods[column]));
      Class<?> result = call.type().returnType().isPrimitive() ? long.class : Object.class;
      call = MethodHandles.explicitCastArguments(call, methodType(result, Object.class));
      for (int site = 0; site < SITES; site++) {
        Class<?> copy =
            MethodHandles.lookup()
                .defineHiddenClassWithClassData(template, call, true)
                .lookupClass();
        loops[column][site] = (Loop) copy.getDeclaredConstructor().newInstance();
      }
    }
  }

  private List<Trace> measure(Timing timing) throws Throwable {
    // Many short turns first, so that each loop is compiled whole and not on the stack.
    Arrays.fill(calls, 4);
    iterate(2 * timing.millis());
    List<List<Double>> scores = new ArrayList<>();
    for (int column = 0; column < loops.length; column++) {
      scores.add(new ArrayList<>());
    }
    Warmup warmup = new Warmup(timing);
    do {
      double[] nanos = iterate(timing.millis());
      for (int column = 0; column < loops.length; column++) {
        scores.get(column).add(nanos[column]);
        calls[column] = (int) Math.max(1, TURN_NANOS / nanos[column]);
      }
    } while (!warmup.isOver(scores));
    List<Trace> traces = new ArrayList<>();
    for (int column = 0; column < loops.length; column++) {
      double bytes = allocation(column);
      traces.add(new Trace(scores.get(column), warmup.levelled(), bytes, stacks(column, timing)));
    }
    return traces;
  }

  /**
   * Each column's time for a call: the mean over all sites, in the median round. A collection or a
   * lost time slice falls on one column by chance, and the median leaves that round out.
   */
  private double[] iterate(int millis) throws Throwable {
    List<double[]> rounds = new ArrayList<>();
    long end = System.nanoTime() + millis * 1_000_000L;
    do {
      rounds.add(round(rounds.size()));
    } while (System.nanoTime() < end);
    double[] medians = new double[loops.length];
    double[] times = new double[rounds.size()];
    for (int column = 0; column < loops.length; column++) {
      for (int round = 0; round < times.length; round++) {
        times[round] = rounds.get(round)[column];
      }
      Arrays.sort(times);
      medians[column] = times[times.length / 2] / SITES / calls[column];
    }
    return medians;
  }

  /** Gives each column one turn at each site, and returns each column's nanoseconds. */
  private double[] round(int number) throws Throwable {
    double[] nanos = new double[loops.length];
    for (int site = 0; site < SITES; site++) {
      // The first column at a site finds its data cold, so each is first as often as the others.
      for (int turn = 0; turn < loops.length; turn++) {
        int column = (turn + number + site) % loops.length;
        nanos[column] += (double) loops[column][site].time(states[site], calls[column]);
      }
    }
    return nanos;
  }

  private double allocation(int column) throws Throwable {
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    loops[column][0].time(states[0], calls[column]);
    return (double) (threads.getCurrentThreadAllocatedBytes() - before) / calls[column];
  }

  private List<List<String>> stacks(int column, Timing timing) throws Throwable {
    if (!ForkFiles.wantsStacks()) {
      return List.of();
    }
    StackSampler sampler = new StackSampler();
    sampler.start();
    for (long spent = 0; spent < timing.millis() * 1_000_000L; ) {
      spent += loops[column][0].time(states[0], 100 * calls[column]);
    }
    return sampler.finish();
  }

  /** The JIT is told that these use their argument, and so keeps the work that gives it. */
  static void consume(Object result) {}

  static void consume(long result) {}
}
