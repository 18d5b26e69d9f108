package dev.oxcopy.bench.objects;

import dev.oxcopy.bench.Table;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.github.jamm.MemoryMeter;

/** {@code Sizes} beside jamm and JOL. */
public final class SizesSuite {
  /** The peers are at their best with these. oxcopy is given none. */
  static final String[] OPENS = {
    "--add-opens=java.base/java.lang=ALL-UNNAMED",
    "--add-opens=java.base/java.lang.invoke=ALL-UNNAMED",
    "--add-opens=java.base/java.util=ALL-UNNAMED"
  };

  private SizesSuite() {}

  public static List<Table> tables() {
    List<Table> tables = new ArrayList<>();
    tables.add(
        new Table("sizes-deep", "Sizes.deep", SizesBench.class)
            .note(
                "A HashMap from strings to small objects; the case is its number of objects. jamm"
                    + " has its agent, and both peers have --add-opens. GraphStats is JOL's"
                    + " quickest way. After each score come the bytes that a call allocates.")
            .peer("jamm", "jamm", jammAgent(), OPENS[0], OPENS[2])
            .peer("jolStats", "JOL GraphStats", OPENS)
            .ours("oxcopy", "Sizes")
            .rows("objects=10,1000,40000,1000000")
            .skip((column, row) -> column.method().equals("jolStats") && !row.containsValue("1000"))
            .touchedHeap("1g")
            .withAllocation());
    tables.add(
        new Table("sizes-scale", "Sizes of large graphs", SizesBench.class)
            .note("The same graph, with the bytes that a call allocates.")
            .ours("oxcopy", "Sizes.deep")
            .ours("retainers", "Sizes.retainers")
            .rows("objects=1000000,10000000")
            .touchedHeap("3g")
            .withAllocation());
    tables.add(
        new Table("sizes-weight", "Sizes.weight", WeightBench.class)
            .note(
                "Beside Sizes.deep of a plain value of the same size. The values are an order with"
                    + " three items, a Struct of one entry, and a pooled direct buffer of 1 KiB.")
            .peer("deep", "Sizes.deep")
            .ours("weight", "Sizes.weight")
            .rows("value=dto,protobuf,netty"));
    Table virtual =
        new Table("sizes-virtual", "A virtual thread's yield", VirtualThreadBench.class)
            .note("One thread on one carrier. The size of a Class object takes JVMTI.")
            .peer("untouched", "without oxcopy")
            .ours("walked", "after Sizes.deep and DeepCopy.of")
            .ours("withJvmti", "after Sizes.shallow of a class")
            .longer(2);
    String oneCarrier = "jvm=-Djdk.virtualThreadScheduler.parallelism=1";
    tables.add(Runtime.version().feature() < 21 ? virtual : virtual.rows(oneCarrier));
    return tables;
  }

  private static String jammAgent() {
    try {
      return "-javaagent:"
          + Path.of(MemoryMeter.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }
}
