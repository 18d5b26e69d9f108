package dev.oxcopy.internal.graph;

import org.jspecify.annotations.Nullable;

/** What one meter does with the instances of one class. It keeps no class alive. */
final class SizePlan {
  /** For every class that is left out. */
  static final SizePlan SKIPPED = new SizePlan();

  final Shape shape;
  final Fields fields;

  /** Whether an instance leads nowhere. */
  final boolean leaf;

  /** Null unless the class is a linked collection of {@code java.util.concurrent}. */
  final @Nullable Live live;

  private SizePlan() {
    shape = Shape.ofClass(Object.class);
    fields = Fields.NONE;
    leaf = true;
    live = null;
  }

  SizePlan(Class<?> type, Fields fields) {
    shape = Shape.ofClass(type);
    this.fields = fields;
    leaf = fields.leadNowhere() && !Object[].class.isAssignableFrom(type);
    Live kind = Live.of(type);
    live = kind != null && kind.isLinked() ? kind : null;
  }
}
