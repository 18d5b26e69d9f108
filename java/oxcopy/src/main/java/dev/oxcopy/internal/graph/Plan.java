package dev.oxcopy.internal.graph;

import dev.oxcopy.internal.graph.Shape.Use;
import java.util.List;
import java.util.function.Function;

/** What one meter or copier does with the fields of one class. It keeps no class alive. */
class Plan {
  /** Null in a plan for objects that the walk never enters. */
  final Shape shape;

  /** The address of the route in Rust, or 0 for an array. */
  final long route;

  /** The fields whose values {@link ShapeNatives#read} gives, in its order. */
  final Slot[] followed;

  /** Whether an instance leads nowhere. */
  final boolean leaf;

  /** For objects that the walk never enters. */
  Plan() {
    shape = null;
    route = 0;
    followed = new Slot[0];
    leaf = true;
  }

  Plan(Object sample, Function<Slot, Use> use) {
    Class<?> type = sample.getClass();
    shape = Shape.of(sample);
    List<Use> uses = shape.slots().stream().map(use).toList();
    route = type.isArray() ? 0 : shape.route(type, uses);
    followed =
        shape.slots().stream().filter(s -> uses.get(s.index()) == Use.FOLLOW).toArray(Slot[]::new);
    leaf = followed.length == 0 && !(sample instanceof Object[]);
  }
}
