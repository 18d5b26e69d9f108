package dev.oxcopy.bench.copy;

import dev.oxcopy.bench.Table;
import java.util.List;
import java.util.stream.Stream;

/** {@code Intrinsics} beside the JDK, and beside what a user could write in Java. */
public final class RoutedSuite {
  /**
   * A big copy is called too seldom to reach C2, and only compiled code gets the intrinsic. Not for
   * small calls on strings: C2 would see too thin a profile to inline the JDK's bounds checks.
   */
  private static final String[] COMPILE_EARLY = {
    "-XX:CompileCommand=quiet",
    "-XX:CompileCommand=CompileThresholdScaling,dev.oxcopy.bench.*::*,0.001",
    "-XX:CompileCommand=CompileThresholdScaling,*Intrinsics::*,0.001",
    "-XX:CompileCommand=CompileThresholdScaling,dev.oxcopy.internal.copy.CopyRouter::*,0.001",
    "-XX:CompileCommand=CompileThresholdScaling,dev.oxcopy.internal.copy.LargeCopies::*,0.001",
    "-XX:CompileCommand=CompileThresholdScaling,dev.oxcopy.internal.copy.Slices::*,0.001",
    "-XX:CompileCommand=inline,dev.oxcopy.Intrinsics::*",
    "-XX:CompileCommand=inline,java.util.Arrays::copyOf",
    "-XX:CompileCommand=inline,java.lang.String*::getChars"
  };

  private static final String JDK = "System.arraycopy";
  private static final String OURS = "Intrinsics";

  private RoutedSuite() {}

  public static List<Table> tables() {
    return Stream.of(conditions(), big(), small()).flatMap(List::stream).toList();
  }

  private static List<Table> big() {
    return List.of(
        big("copy-arraycopy", "Intrinsics.arraycopy by size", ArrayCopyBench.class, JDK)
            .note("An int[] into another.")
            .ours("routed", "Intrinsics, one thread", "-Doxcopy.threads=1")
            .peer("loop", "loop")
            .peer("twoThreads", "1 MiB slices on two threads")
            .rows("size=64k,4m,64m,256m")
            .skip(
                (column, row) ->
                    !column.label().equals(OURS)
                        && !(row.containsValue("64m") && Runtime.version().feature() > 21))
            .publishedOn(17, 21, 25),
        big("copy-pins", "Intrinsics.arraycopy by collector", ArrayCopyBench.class, JDK)
            .note("Each copy is of 64 MiB.")
            .ours("routed", "Intrinsics, pins=always", "-Doxcopy.pins=always")
            .rows("jvm=-XX:+UseParallelGC,-XX:+UseShenandoahGC", "size=64m")
            .skip(
                (column, row) ->
                    !column.label().equals(OURS)
                        && row.get("jvm").contains("Parallel")
                        && Runtime.version().feature() > 17)
            .publishedOn(17, 21),
        big("copy-copyof", "Intrinsics.copyOf", CopyOfBench.class, "Arrays.copyOf")
            .note("A new int[] like a given one.")
            .rows("size=8m,64m")
            .touchedHeap("512m"),
        compiledEarly("copy-fresh", "A new array, then arraycopy into it", CopyOfBench.class)
            .peer("jdkIntoNew", JDK)
            .ours("routedIntoNew", OURS)
            .note("C2 skips the zeroing only if System.arraycopy itself follows the allocation.")
            .ours("range", "Intrinsics.copyOfRange")
            .rows("size=1k,4m")
            .skip((column, row) -> column.method().equals("range") && row.containsValue("1k"))
            .touchedHeap("512m"),
        big("copy-getchars", "Intrinsics.getChars of a long string", StringBench.class, "String")
            .note("Sizes are chars.")
            .rows("method=getChars", "coder=latin1", "size=32m"));
  }

  private static List<Table> conditions() {
    return List.of(
        big("copy-stall", "Another thread's worst stall during 1 GiB copies", StallBench.class, JDK)
            .note(
                "The time is the longest that an allocating thread stands still in an iteration,"
                    + " so 10x is a tenth of the stall.")
            .peer("slices", "1 MiB slices")
            .rows("size=1g")
            .scoreBy("worstStall")
            .longer(3)
            .warmups(7)
            .jvmArgs("-Xms3g", "-Xmx3g", "-Xmn16m"),
        big(
                "copy-safepoint",
                "Time to safepoint on an overloaded machine",
                SafepointBench.class,
                JDK)
            .note(
                "The time is an iteration's longest time to safepoint during 64 MiB copies, so 2x"
                    + " is half the wait. Two other processes want each core, in bursts, and"
                    + " oxcopy's workers are at nice 19.")
            .rows("load=bursts")
            .scoreBy("worstWait")
            .longer(4)
            .warmups(7)
            .jvmArgs(SafepointBench.FLAG),
        big("copy-busy", "All cores copying", ArrayCopyBench.class, JDK)
            .note("One copying Java thread for each core, so that no core is free for a worker.")
            .rows("size=4m,64m")
            .threads(Runtime.getRuntime().availableProcessors()),
        compiledEarly(
                "copy-then-read", "A copy, then reading the destination", ArrayCopyBench.class)
            .note("A worker's stores leave the destination out of the caller's cache.")
            .peer("jdkThenRead", JDK)
            .ours("routedThenRead", OURS)
            .rows("size=4m"));
  }

  private static List<Table> small() {
    return List.of(
        small("arraycopy", "Arraycopy", JDK)
            .note("4m", "From 1 MiB, references are copied in slices.")
            .rows("kind=byte,double,String", "size=8")
            .rows("kind=String", "size=4m"),
        small("copyOf", "CopyOf", "Arrays.copyOf").rows("kind=int,String", "size=64"),
        small("copyOfRange", "CopyOfRange", "Arrays.copyOfRange").rows("kind=byte", "size=256"),
        new Table("small-strings", "Intrinsics on strings", StringBench.class)
            .note("Sizes are chars.")
            .peer("jdk", "String")
            .ours("routed", OURS)
            .paired()
            .rows("method=charAt,codePointAt,getChars", "coder=utf16", "size=16"));
  }

  /** JMH's own stubs are then compiled too, which takes about a dozen iterations. */
  static Table compiledEarly(String id, String title, Class<?> benchmark) {
    return new Table(id, title, benchmark).jvmArgs(COMPILE_EARLY).warmups(13);
  }

  private static Table big(String id, String title, Class<?> benchmark, String peer) {
    return compiledEarly(id, title, benchmark).peer("jdk", peer).ours("routed", OURS);
  }

  private static Table small(String name, String suffix, String peer) {
    return new Table("small-" + name, "Intrinsics." + name + " by kind", KindsBench.class)
        .note("Small calls stay in the JDK, after one comparison.")
        .peer("jdk" + suffix, peer)
        .ours("routed" + suffix, OURS)
        .paired()
        .touchedHeap("512m");
  }
}
