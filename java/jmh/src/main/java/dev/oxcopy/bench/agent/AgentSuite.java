package dev.oxcopy.bench.agent;

import dev.oxcopy.bench.Table;
import dev.oxcopy.bench.TextFolder;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.Stream;

/** The same code in a JVM without the agent and in one with it. */
public final class AgentSuite {
  private static final String BATCH = "A call does the job on 16 samples.";

  private final String russian = "text=" + TextFolder.nameOr("wikipedia-russian", "russian");
  private final String english = "text=" + TextFolder.nameOr("wikipedia-english", "ascii");

  private AgentSuite() {}

  public static List<Table> tables() {
    AgentSuite suite = new AgentSuite();
    return Stream.of(suite.zip(), suite.strings(), suite.libraries())
        .flatMap(List::stream)
        .toList();
  }

  private List<Table> zip() {
    return List.of(
        compared("agent-inflate", "Inflater under the agent", ZipBench.class, "")
            .note("A call reads one whole zlib stream of level 6 with a new Inflater.")
            .note("gunzip", "In gunzip it is a default GZIPInputStream, read 8 KiB at a time.")
            .note("pairs", "In inflate-pairs each call of inflate has room for two bytes.")
            .rows("job=inflate", english, "chars=64k")
            .rows("job=inflate-pairs", english, "chars=4k")
            .extraRows("job=gunzip", english, "chars=256k")
            .publishedOn(17, 21, 25),
        compared("agent-deflate", "Deflater, with deflate", ZipBench.class, "deflate")
            .note("A call writes one whole zlib stream at the default level with a new Deflater.")
            .note("bytes", "In deflate-bytes the input comes a byte at a time.")
            .note("flushes", "In deflate-flushes each 32 bytes have a sync flush.")
            .rows("job=deflate", english, "chars=64k")
            .rows("job=deflate-bytes", english, "chars=4k")
            .extraRows("job=deflate-flushes", english, "chars=4k")
            .publishedOn(17, 21, 25));
  }

  private List<Table> strings() {
    return List.of(
        compared(
                "agent-strings",
                "Long strings, with the option strings",
                StringMethodsBench.class,
                "strings")
            .note(BATCH)
            .note("replace", "Replace finds every space.")
            .note("equals", "equalsIgnoreCase compares a text with itself in the other case.")
            .rows("job=toLowerCase,equalsIgnoreCase,replace", english, "chars=1k")
            .extraRows("job=toUpperCase", russian, "chars=1k")
            .touchedHeap("256m")
            .publishedOn(17, 21, 25),
        compared(
                "agent-strings-short",
                "Short strings, with the option strings",
                StringMethodsBench.class,
                "strings")
            .note(BATCH)
            .note("near", "In equalsIgnoreCase-near the two differ within four chars.")
            .rows("job=equalsIgnoreCase,replace", english, "chars=8")
            .extraRows("job=toLowerCase", english, "chars=8")
            .extraRows("job=equalsIgnoreCase-near", english, "chars=1k")
            .touchedHeap("256m")
            .publishedOn(17, 21, 25),
        new Table("strings-routed", "The string methods of Intrinsics", StringMethodsBench.class)
            .note(BATCH)
            .note("ndexOf ", "The searches find nothing.")
            .note("near", "A job that ends in -near has its answer within four chars.")
            .peer("run", "JDK")
            .ours("routed", "Intrinsics")
            .rows("job=toLowerCase,equalsIgnoreCase,replace,lastIndexOf", english, "chars=8,1k")
            .rows("job=indexOf", "text=ascii", "chars=16,64k")
            .rows("job=lastIndexOf-near,indexOf-near", english, "chars=16k")
            .touchedHeap("256m")
            .paired());
  }

  private List<Table> libraries() {
    return List.of(
        compared("agent-text", "Libraries under the agent", LibraryBench.class, "")
            .note("kafka", "Kafka is its string serializer or deserializer.")
            .note("protobuf", "A protobuf message holds one string.")
            .note("reader", "The Reader stays open.")
            .note("jackson", "Jackson has a decoder of its own, which the agent can't reach.")
            .rows("job=kafka-write,protobuf-read", russian, "chars=2k")
            .extraRows("job=reader,jackson-read", russian, "chars=2k")
            .touchedHeap("256m")
            .warmups(15)
            .withAllocation()
            .publishedOn(17, 21, 25),
        compared("agent-short-text", "Short text and ASCII under the agent", LibraryBench.class, "")
            .note("The job is Kafka's string serializer or deserializer.")
            .rows("job=kafka-write,kafka-read", "text=ascii", "chars=16")
            .rows("job=kafka-read", "text=ascii", "chars=2k")
            .touchedHeap("256m"),
        compared(
                "agent-copy",
                "A heap ByteBuffer's put, with copies=",
                PutBench.class,
                "copies=java.nio.HeapByteBuffer")
            .rows("size=256m"));
  }

  /** The flag that starts the agent, whose jar the build names in a property. */
  static String flag(String options) {
    return "-javaagent:"
        + System.getProperty("bench.agent")
        + (options.isEmpty() ? "" : "=" + options);
  }

  /** Fails a fork that was given the agent, if the agent did not get as far as this hook. */
  static void requireHook(String name) throws ClassNotFoundException {
    if (ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .anyMatch(flag -> flag.startsWith("-javaagent:"))) {
      Class.forName(name);
    }
  }

  private static Table compared(String id, String title, Class<?> benchmark, String options) {
    return new Table(id, title, benchmark)
        .peer("run", "No agent")
        .ours("run", "Agent", flag(options));
  }
}
