package dev.oxcopy.bench.copy;

import dev.oxcopy.bench.Size;
import dev.oxcopy.bench.Table;
import java.util.ArrayList;
import java.util.List;

/** {@code Intrinsics} beside the JDK, and beside what a user could write in Java. */
public final class RoutedSuite {
  /**
   * A big copy is called too seldom to reach C2, and only compiled code gets the intrinsic. Not for
   * small calls on strings: C2 would see too thin a profile to inline the JDK's bounds checks.
   */
  static final String[] COMPILE_EARLY = {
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
  private static final String KINDS = "kind=byte,int,double,String";

  private RoutedSuite() {}

  public static List<Table> tables() {
    List<Table> tables = new ArrayList<>(big());
    tables.addAll(conditions());
    tables.addAll(small());
    return tables;
  }

  private static List<Table> big() {
    return List.of(
        new Table("copy-arraycopy", "Intrinsics.arraycopy by size", ArrayCopyBench.class)
            .note("An int[] into another. The slices are System.arraycopy calls of 1 MiB.")
            .peer("jdk", JDK)
            .ours("routed", OURS)
            .ours("routed", "Intrinsics, one thread", "-Doxcopy.threads=1")
            .peer("loop", "loop")
            .peer("slices", "slices")
            .peer("twoThreads", "slices on two threads")
            .rows("size=64k,1m,4m,8m,64m,256m")
            .skip(
                (column, row) ->
                    column
                        .label()
                        .matches(
                            Size.parse(row.get("size")) <= 1 << 20
                                ? ".*(thread|slices).*"
                                : row.get("size").equals("64m") ? "loop" : "loop|slices.*"))
            .jvmArgs(COMPILE_EARLY)
            .chart("size"),
        new Table("copy-copyof", "Intrinsics.copyOf by size", CopyOfBench.class)
            .note("A new int[] like a given one.")
            .peer("jdk", "Arrays.copyOf")
            .ours("routed", OURS)
            .peer("cloned", "clone")
            .peer("loop", "loop")
            .peer("stream", "stream")
            .rows("size=8m,64m")
            .skip((column, row) -> !column.ours() && row.containsValue("64m"))
            .jvmArgs(COMPILE_EARLY)
            .touchedHeap("512m")
            .chart("size"),
        new Table("copy-fresh", "A new array, then arraycopy into it", FreshArrayBench.class)
            .note(
                "C2 skips the zeroing only if System.arraycopy itself follows the allocation. The"
                    + " wrapper is a method that only calls that.")
            .peer("jdk", JDK)
            .ours("routed", OURS)
            .peer("wrapped", "a bare wrapper")
            .ours("range", "Intrinsics.copyOfRange")
            .rows("size=1k,64k,4m")
            .jvmArgs(COMPILE_EARLY)
            .touchedHeap("512m"),
        new Table("copy-getchars", "Intrinsics.getChars of a long string", StringBench.class)
            .note("Sizes are chars.")
            .peer("jdk", "String")
            .ours("routed", OURS)
            .rows("method=getChars", "coder=latin1,utf16", "size=32m")
            .jvmArgs(COMPILE_EARLY),
        new Table("copy-shift", "Intrinsics.arraycopy within one array", ShiftBench.class)
            .note("Each case is a direction, the distance moved and the size.")
            .peer("jdk", JDK)
            .ours("routed", OURS)
            .rows("direction=left,right", "distance=4,64k", "size=64m")
            .jvmArgs(COMPILE_EARLY),
        new Table(
                "copy-stall", "Another thread's worst stall during 1 GiB copies", StallBench.class)
            .note(
                "The score is the longest that an allocating thread stands still in an iteration,"
                    + " so 10x is a tenth of the stall.")
            .peer("jdk", JDK)
            .ours("routed", OURS)
            .peer("slices", "slices")
            .rows("size=1g")
            .scoreBy("worstStall")
            .longer(3)
            .jvmArgs(COMPILE_EARLY)
            .jvmArgs("-Xms3g", "-Xmx3g", "-Xmn16m"));
  }

  private static List<Table> conditions() {
    return List.of(
        new Table("copy-then-read", "A copy, then reading the destination", ArrayCopyBench.class)
            .note(
                "Streaming stores and a worker's stores leave the destination out of the caller's"
                    + " cache.")
            .peer("jdkThenRead", JDK)
            .ours("routedThenRead", OURS)
            .rows("size=4m,8m,64m")
            .jvmArgs(COMPILE_EARLY),
        new Table("copy-busy", "All cores copying", ArrayCopyBench.class)
            .note("One copying Java thread for each core, so that no core is free for a worker.")
            .peer("jdk", JDK)
            .ours("routed", OURS)
            .rows("size=4m,64m")
            .threads(Runtime.getRuntime().availableProcessors())
            .jvmArgs(COMPILE_EARLY),
        new Table(
                "copy-pins",
                "Intrinsics.arraycopy by collector, with pins and without",
                ArrayCopyBench.class)
            .note(
                "Each copy is of 64 MiB. From JDK 22 it is a downcall, and the property changes"
                    + " nothing.")
            .peer("jdk", JDK)
            .ours("routed", OURS)
            .ours("routed", "Intrinsics, pins=always", "-Doxcopy.pins=always")
            .rows("jvm=-XX:+UseG1GC,-XX:+UseParallelGC,-XX:+UseShenandoahGC", "size=64m")
            .jvmArgs(COMPILE_EARLY),
        new Table(
                "copy-safepoint",
                "Time to safepoint on an overloaded machine",
                SafepointBench.class)
            .note(
                "The score is an iteration's longest time to safepoint during 64 MiB copies, so 2x"
                    + " is half the wait. Two other processes want each core, steadily or in"
                    + " bursts, and oxcopy's workers are at nice 19.")
            .peer("jdk", JDK)
            .ours("routed", OURS)
            .rows("load=steady,bursts")
            .scoreBy("worstWait")
            .longer(4)
            .jvmArgs(COMPILE_EARLY)
            .jvmArgs(SafepointBench.FLAG),
        new Table(
                "copy-tiers",
                "The interpreter, each compiler alone, and AVX2",
                ArrayCopyBench.class)
            .note(
                "-Xint is the interpreter, TieredStopAtLevel=1 is C1, and -TieredCompilation is C2."
                    + " UseAVX=2 changes the JDK only on a CPU with AVX-512.")
            .peer("jdk", JDK)
            .ours("routed", OURS)
            .rows("jvm=-Xint,-XX:TieredStopAtLevel=1,-XX:-TieredCompilation", "size=64,64m")
            .rows("jvm=-XX:UseAVX=2", "size=64m")
            .jvmArgs(COMPILE_EARLY)
            .jvmArgs("-XX:+IgnoreUnrecognizedVMOptions"));
  }

  private static List<Table> small() {
    return List.of(
        small("arraycopy", "Arraycopy", JDK)
            .note(
                "These calls stay in the JDK, after one comparison. From 1 MiB they take the way of"
                    + " big copies.")
            .rows(KINDS, "size=8")
            .rows("kind=String", "size=4k,4m"),
        small("copyOf", "CopyOf", "Arrays.copyOf").rows(KINDS, "size=64"),
        small("copyOfRange", "CopyOfRange", "Arrays.copyOfRange").rows(KINDS, "size=256"),
        new Table("small-strings", "Intrinsics on strings", StringBench.class)
            .note("Sizes are chars.")
            .peer("jdk", "String")
            .ours("routed", OURS)
            .paired()
            .rows("method=charAt,codePointAt,getChars", "coder=latin1,utf16", "size=16"));
  }

  private static Table small(String name, String suffix, String peer) {
    return new Table("small-" + name, "Intrinsics." + name + " by kind", KindsBench.class)
        .note("These calls stay in the JDK, so any difference is one comparison and noise.")
        .peer("jdk" + suffix, peer)
        .ours("routed" + suffix, OURS)
        .paired()
        .touchedHeap("512m");
  }
}
