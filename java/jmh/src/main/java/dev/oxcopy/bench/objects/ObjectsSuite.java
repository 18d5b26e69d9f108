package dev.oxcopy.bench.objects;

import dev.oxcopy.bench.Table;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.github.jamm.MemoryMeter;

/** {@code Sizes} beside jamm and JOL, and {@code DeepCopy} beside Fory and Kryo. */
public final class ObjectsSuite {
  /** The peers are at their best with these. oxcopy is given none. */
  private static final String[] OPENS = {
    "--add-opens=java.base/java.lang=ALL-UNNAMED",
    "--add-opens=java.base/java.lang.invoke=ALL-UNNAMED",
    "--add-opens=java.base/java.util=ALL-UNNAMED"
  };

  private ObjectsSuite() {}

  public static List<Table> tables() {
    List<Table> tables = new ArrayList<>();
    tables.add(
        new Table("sizes-deep", "Sizes.deep", SizesBench.class)
            .note(
                "A HashMap from strings to small objects; the case is its number of objects. jamm"
                    + " has its agent, and the peers have --add-opens.")
            .peer("jamm", "jamm", jammAgent(), OPENS[0], OPENS[2])
            .peer("jolStats", "JOL GraphStats", OPENS)
            .ours("oxcopy", "Sizes")
            .rows("objects=1000")
            .warmups(20)
            .publishedOn(17, 21, 25)
            .skip((column, row) -> column.method().equals("jolStats") && isSpare(row, "1000"))
            .touchedHeap("1g")
            .withAllocation());
    tables.add(
        new Table("sizes-large", "Sizes.deep of a large graph", SizesBench.class)
            .note("A HashMap of so many objects, which outgrows the cache. jamm has its agent.")
            .peer("jamm", "jamm", jammAgent(), OPENS[0], OPENS[2])
            .ours("oxcopy", "Sizes")
            .rows("objects=1000000")
            .touchedHeap("1g")
            .warmups(4)
            .withAllocation());
    tables.add(
        new Table("deepcopy-graphs", "DeepCopy.of", DeepCopyBench.class)
            .note("All track references. The peers have --add-opens, and are reused.")
            .note("dto", "A DTO is an order with a list and three items.")
            .note("tree", "The tree has 1,023 nodes.")
            .note("map", "A map has 10,000 strings as keys.")
            .note("arrays", "The arrays are 300, of 1.3 MB in all.")
            .peer("fory", "Fory", OPENS)
            .peer("kryo", "Kryo", OPENS)
            .ours("oxcopy", "DeepCopy")
            .rows("graph=dto,map-of-values")
            .extraRows("graph=tree,arrays")
            .skip((column, row) -> column.method().equals("kryo") && isSpare(row, "dto"))
            .touchedHeap("512m")
            .warmups(20)
            .publishedOn(17, 21, 25));
    tables.add(
        new Table("sizes-weight", "Sizes.weight", WeightBench.class)
            .note("Beside Sizes.deep of a plain value of the same size.")
            .note("dto", "The DTO is an order with three items.")
            .note("protobuf", "Protobuf is a Struct of one entry.")
            .note("netty", "Netty is a pooled direct buffer of 1 KiB.")
            .peer("deep", "Sizes.deep")
            .ours("weight", "Sizes.weight")
            .rows("value=dto,protobuf,netty")
            .paired());
    Table virtual =
        new Table("sizes-virtual", "A virtual thread's yield", VirtualThreadBench.class)
            .note("One thread on one carrier. The size of a Class object takes JVMTI.")
            .peer("untouched", "without oxcopy")
            .ours("walked", "after Sizes.deep and DeepCopy.of")
            .ours("withJvmti", "after Sizes.shallow of a class");
    String oneCarrier = "jvm=-Djdk.virtualThreadScheduler.parallelism=1";
    tables.add(Runtime.version().feature() < 21 ? virtual : virtual.rows(oneCarrier));
    return tables;
  }

  /** The slower peer runs for one case only, on the newest JDKs. */
  private static boolean isSpare(Map<String, String> row, String onlyCase) {
    return !row.containsValue(onlyCase) || Runtime.version().feature() <= 21;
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
