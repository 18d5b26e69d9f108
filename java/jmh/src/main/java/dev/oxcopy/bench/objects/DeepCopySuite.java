package dev.oxcopy.bench.objects;

import dev.oxcopy.bench.Table;
import java.util.List;

/** {@code DeepCopy} beside Fory and Kryo. */
public final class DeepCopySuite {
  private DeepCopySuite() {}

  public static List<Table> tables() {
    return List.of(
        new Table("deepcopy-graphs", "DeepCopy.of", DeepCopyBench.class)
            .note(
                "All track references. The DTO is an order with a list and three items. The tree"
                    + " has 1,023 nodes. The maps have 10,000 strings as keys, and items or"
                    + " integers as values. The arrays are 300, of 1.3 MB in all. Kryo and Fory"
                    + " have --add-opens, and are reused.")
            .peer("fory", "Fory", SizesSuite.OPENS)
            .peer("kryo", "Kryo", SizesSuite.OPENS)
            .ours("oxcopy", "DeepCopy")
            .rows("graph=dto,tree,map-of-dtos,map-of-values,arrays")
            .skip((column, row) -> column.method().equals("kryo") && !row.containsValue("dto"))
            .touchedHeap("512m"),
        new Table("deepcopy-scale", "DeepCopy.of large graphs", DeepCopyBench.class)
            .note(
                "A list of orders; the case is the number of objects to copy. The bytes that a call"
                    + " allocates include the copy.")
            .ours("oxcopy", "DeepCopy")
            .rows("graph=100000,1000000")
            .touchedHeap("1g")
            .withAllocation());
  }
}
