package dev.oxcopy.bench.agent;

import dev.oxcopy.bench.Table;
import dev.oxcopy.bench.TextFolder;
import java.lang.management.ManagementFactory;
import java.util.List;

/** The same code in a JVM without the agent and in one with it. */
public final class AgentSuite {
  private AgentSuite() {}

  public static List<Table> tables() {
    String russian =
        "text=" + (TextFolder.has("wikipedia-russian") ? "wikipedia-russian" : "russian");
    String english =
        "text=" + (TextFolder.has("wikipedia-english") ? "wikipedia-english" : "ascii");
    return List.of(
        compared(new Table("agent-inflate", "Inflater under the agent", ZipBench.class), "")
            .note(
                "A call reads one whole zlib stream of level 6 with a new Inflater. In gunzip it is"
                    + " a GZIPInputStream with its default buffer, read 8 KiB at a time. In"
                    + " inflate-pairs each call of inflate has room for two bytes.")
            .rows("job=inflate", english, "chars=4k,64k")
            .rows("job=gunzip", english, "chars=256k")
            .rows("job=inflate-pairs", english, "chars=4k"),
        compared(new Table("agent-deflate", "Deflater, with deflate", ZipBench.class), "deflate")
            .note(
                "A call writes one whole zlib stream at the default level with a new Deflater. In"
                    + " deflate-bytes the input comes a byte at a time, and in deflate-flushes 32"
                    + " bytes at a time, each with a sync flush.")
            .rows("job=deflate", english, "chars=4k,64k")
            .rows("job=deflate-bytes,deflate-flushes", english, "chars=4k"),
        compared(
                new Table(
                    "agent-strings",
                    "Long strings, with the option strings",
                    StringMethodsBench.class),
                "strings")
            .note(
                "A call does the job on 16 samples. Replace finds every"
                    + " space, and equalsIgnoreCase compares a text with itself in the other case.")
            .rows("job=toLowerCase,toUpperCase", english + "," + russian.substring(5), "chars=1k")
            .rows("job=equalsIgnoreCase,replace", english, "chars=1k")
            .touchedHeap("256m"),
        compared(
                new Table(
                    "agent-strings-short",
                    "Short strings, with the option strings",
                    StringMethodsBench.class),
                "strings")
            .note(
                "A call does the job on 16 samples. In equalsIgnoreCase-near the two differ"
                    + " within four chars of their start.")
            .rows("job=toLowerCase,equalsIgnoreCase,replace", english, "chars=8,32")
            .rows("job=equalsIgnoreCase-near", english, "chars=1k")
            .touchedHeap("256m"),
        new Table("strings-routed", "The string methods of Intrinsics", StringMethodsBench.class)
            .note(
                "A call does the job on 16 samples. The searches find nothing, but one that ends in"
                    + " -near has its answer within four chars.")
            .peer("run", "JDK")
            .ours("routed", "Intrinsics")
            .rows("job=toLowerCase,equalsIgnoreCase,replace,lastIndexOf", english, "chars=8,1k")
            .rows("job=indexOf", "text=ascii", "chars=16,64k")
            .rows("job=lastIndexOf-near,indexOf-near", english, "chars=16k")
            .touchedHeap("256m")
            .paired(),
        compared(new Table("agent-text", "Libraries under the agent", LibraryBench.class), "")
            .note(
                "Kafka is its string serializer and deserializer, and protobuf a message of one"
                    + " string. The Reader and the Writer stay open. Jackson parses bytes with a"
                    + " decoder of its own, so the agent can't reach it. After each score come the"
                    + " bytes that a call allocates.")
            .rows(
                "job=kafka-write,kafka-read,protobuf-write,protobuf-read,writer,reader,jackson-read",
                russian,
                "chars=2k")
            .touchedHeap("256m")
            .withAllocation(),
        compared(
                new Table(
                    "agent-level", "Text that gains nothing from the agent", LibraryBench.class),
                "")
            .note("In errors, every byte is malformed, and every char is a lone surrogate.")
            .rows("job=kafka-write,kafka-read", "text=ascii", "chars=16")
            .rows("job=kafka-write,kafka-read", russian, "chars=16")
            .rows("job=kafka-read,reader", "text=errors", "chars=2k")
            .touchedHeap("256m"),
        compared(
                new Table("agent-copy", "A heap ByteBuffer's put, with copies=", PutBench.class),
                "copies=java.nio.HeapByteBuffer")
            .rows("size=256m")
            .longer(2));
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

  private static Table compared(Table table, String options) {
    return table.peer("run", "No agent").ours("run", "Agent", flag(options));
  }
}
