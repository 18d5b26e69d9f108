package dev.oxcopy.internal.graph;

import dev.oxcopy.internal.graph.copy.CopyRules;
import dev.oxcopy.internal.graph.copy.CopyWalk;
import dev.oxcopy.internal.graph.layout.Handles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Hashtable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Copies a small graph, so that the JDK links and initializes what a copy uses of it while there is
 * room: lambdas, each kind of handle, and the reading of class files.
 */
final class Rehearsal {
  private final List<Object> parts = new ArrayList<>();

  private Rehearsal() {}

  @SuppressWarnings("JdkObsolete") // Its handles are of a kind of their own.
  static void run() {
    Rehearsal graph = new Rehearsal();
    Map<Object, Object> map = new Hashtable<>(Map.of(graph.parts.toArray(), 1));
    Collections.addAll(graph.parts, map, new HashMap<>(map), new ConcurrentHashMap<>(map));
    Handles.get(new LinkedHashMap<>(), "accessOrder"); // No field above is a boolean.
    CopyWalk.over(new CopyRules(List.of(), List.of(), List.of()), Long.MAX_VALUE, graph);
  }
}
