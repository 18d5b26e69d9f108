package dev.oxcopy.internal.graph;

import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** What one meter does with the instances of one class. It keeps no class alive. */
final class SizePlan {
  /** For every class that is left out. */
  static final SizePlan SKIPPED = new SizePlan(Object.class, Fields.NONE, null, null, null, false);

  final Shape shape;
  final Fields fields;

  /** Whether an instance leads nowhere. */
  final boolean leaf;

  /** Null unless the class is a linked collection of {@code java.util.concurrent}. */
  final @Nullable Live live;

  /** Null unless the meter leaves out the class's constants and interned instances. */
  final @Nullable Constants constants;

  final boolean interned;

  /** A user's function that gives an instance's whole size, or null. */
  final @Nullable ToLongFunction<Object> sizer;

  /** Null unless the class is a buffer, and the meter counts what buffers cover. */
  final @Nullable BufferKind buffer;

  /** Whether some instances may be left out, or have a size that is not their shallow one. */
  final boolean special;

  /** See {@link Visited#expect}. It is only a hint, so threads may race to set it. */
  int lastCount;

  SizePlan(
      Class<?> type,
      Fields fields,
      @Nullable Constants constants,
      @Nullable ToLongFunction<Object> sizer,
      @Nullable BufferKind buffer,
      boolean hasBaseline) {
    shape = Shape.ofClass(type);
    this.fields = fields;
    this.constants = constants;
    this.sizer = sizer;
    this.buffer = buffer;
    boolean holds = !fields.leadNowhere() || Object[].class.isAssignableFrom(type);
    leaf = sizer != null || !(holds || buffer != null);
    Live kind = Live.of(type);
    live = kind != null && kind.isLinked() ? kind : null;
    interned = constants != null && Sharing.of(type) == Sharing.INTERNED;
    special = constants != null || sizer != null || hasBaseline;
  }
}
