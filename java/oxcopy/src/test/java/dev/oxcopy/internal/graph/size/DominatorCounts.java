package dev.oxcopy.internal.graph.size;

import dev.oxcopy.internal.graph.Graphs;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Shows the tests all of a graph's dominator tree, of which the public API gives only the top. */
public final class DominatorCounts {
  private DominatorCounts() {}

  /** How many objects each one retains. The key null stands for all the roots. */
  public static Map<Object, Integer> of(Object[] roots) {
    Graphs.prepare();
    SizeRules rules = new SizeRules(List.of(), List.of(), 0, List.of());
    SizeWalk walk = SizeWalk.over(rules, Long.MAX_VALUE, Long.MAX_VALUE, roots, true);
    Dominators tree = new Dominators(walk.edges, walk.count());
    Map<Object, Integer> retained = new IdentityHashMap<>();
    int[] counts = new int[tree.size];
    for (int at = tree.size - 1; at > 0; at--) {
      counts[tree.dominator[at]] += ++counts[at];
      retained.put(walk.counted(tree.node[at]), counts[at]);
    }
    retained.put(null, counts[0]);
    return retained;
  }
}
