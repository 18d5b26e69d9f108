package dev.oxcopy.bench.run;

import static java.lang.invoke.MethodType.methodType;

import dev.oxcopy.bench.Table;
import dev.oxcopy.bench.report.Result.Timing;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.openjdk.jmh.profile.StackProfiler;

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

  /** Starts the JVM, and returns a trace for each of the job's methods. */
  static List<Trace> run(Table table, Job job, List<String> flags)
      throws IOException, InterruptedException {
    if (table.threads() > 1
        || table.counter() != null
        || table.columns().stream().anyMatch(column -> !column.jvmArgs().isEmpty())) {
      throw new IllegalArgumentException(
          table.id + " is paired, so it can have no threads, counter or flags for one column.");
    }
    List<String> command = new ArrayList<>(flags);
    command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-XX:+UnlockExperimentalVMOptions");
    command.add("-XX:CompileCommand=blackhole," + PairedFork.class.getName() + "::consume");
    command.add("-XX:CompileCommand=dontinline," + Site.class.getName() + "*::time");
    job.methods().forEach(method -> command.add("-XX:CompileCommand=inline,*Bench::" + method));
    Path file = Files.createTempFile("fork", ".bin");
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(PairedFork.class.getName(), file.toString()));
    try {
      write(file, job);
      if (new ProcessBuilder(command).inheritIO().start().waitFor() != 0) {
        throw new IOException("A fork of " + table.id + " failed.");
      }
      return List.of((Trace[]) read(file));
    } finally {
      Files.delete(file);
    }
  }

  /** Takes a file that holds a {@link Job}, and puts the traces in its place. */
  public static void main(String[] args) throws Throwable {
    Job job = (Job) read(Path.of(args[0]));
    Fixtures fixtures = new Fixtures(job.benchmark(), job.parameters());
    String[] methods = job.methods().toArray(String[]::new);
    List<Trace> traces = new PairedFork(job.benchmark(), methods, fixtures).measure(job);
    for (String method : methods) {
      fixtures.check(method);
    }
    write(Path.of(args[0]), traces.toArray(Trace[]::new));
  }

  private static void write(Path file, Object value) throws IOException {
    try (ObjectOutputStream out = new ObjectOutputStream(Files.newOutputStream(file))) {
      out.writeObject(value);
    }
  }

  @SuppressWarnings("BanSerializableRead") // We wrote it, in a file that is only ours.
  private static Object read(Path file) throws IOException {
    try (ObjectInputStream in = new ObjectInputStream(Files.newInputStream(file))) {
      return in.readObject();
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
  }

  private PairedFork(Class<?> type, String[] methods, Fixtures fixtures) throws Throwable {
    byte[] template;
    try (InputStream in = PairedFork.class.getResourceAsStream("Site.class")) {
      template = in.readAllBytes();
    }
    loops = new Loop[methods.length][SITES];
    calls = new int[methods.length];
    for (int site = 0; site < SITES; site++) {
      states[site] = fixtures.create();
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

  private List<Trace> measure(Job job) throws Throwable {
    Timing timing = job.timing();
    // Many short turns first, so that each loop is compiled whole and not on the stack.
    Arrays.fill(calls, 4);
    iterate(2 * timing.millis());
    int unrecorded = 0;
    int recorded = timing.warmups() + timing.iterations();
    CompilationMXBean jit = ManagementFactory.getCompilationMXBean();
    while (true) {
      long compiled = jit.getTotalCompilationTime();
      long start = System.nanoTime();
      List<List<Double>> scores = scores(recorded, timing.millis());
      double compiling =
          (jit.getTotalCompilationTime() - compiled) * 1e6 / (double) (System.nanoTime() - start);
      boolean level = scores.stream().allMatch(own -> Warmup.isLevel(timing, own, compiling));
      if (unrecorded > 0 && (level || unrecorded >= Warmup.LONGEST)) {
        List<Trace> traces = new ArrayList<>();
        for (int i = 0; i < loops.length; i++) {
          String profile = job.sampled() ? profile(i, timing.millis()) : "";
          traces.add(new Trace(unrecorded, scores.get(i), level, allocation(i), profile));
        }
        return traces;
      }
      unrecorded += recorded;
    }
  }

  /** Each column's scores in so many iterations. */
  private List<List<Double>> scores(int iterations, int millis) throws Throwable {
    List<List<Double>> scores = new ArrayList<>();
    Arrays.stream(loops).forEach(column -> scores.add(new ArrayList<>()));
    for (int i = 0; i < iterations; i++) {
      double[] nanos = iterate(millis);
      for (int column = 0; column < loops.length; column++) {
        scores.get(column).add(nanos[column]);
        calls[column] = (int) Math.max(1, TURN_NANOS / nanos[column]);
      }
    }
    return scores;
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

  private String profile(int column, int millis) throws Throwable {
    StackProfiler profiler = new StackProfiler(Stacks.options(1));
    profiler.beforeIteration(null, null);
    for (long spent = 0; spent < millis * 1_000_000L; ) {
      spent += loops[column][0].time(states[0], 100 * calls[column]);
    }
    return profiler.afterIteration(null, null, null).iterator().next().extendedInfo();
  }

  /** The JIT is told that these use their argument, and so keeps the work that gives it. */
  static void consume(Object result) {}

  static void consume(long result) {}
}
