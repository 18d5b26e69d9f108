package dev.oxcopy.internal.graph.size;

import dev.oxcopy.internal.graph.layout.Fields;
import dev.oxcopy.internal.graph.layout.Fields.Use;
import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.internal.graph.layout.Types;
import dev.oxcopy.internal.graph.sharing.Constants;
import dev.oxcopy.internal.graph.sharing.Sharing;
import dev.oxcopy.internal.graph.sharing.Singletons;
import dev.oxcopy.internal.graph.walk.ConcurrentKind;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** What one meter does with the instances of one class. It keeps no class alive. */
final class SizePlan {
  final Shape shape;
  final Fields fields;

  /** Whether no instance is counted. */
  final boolean skipped;

  /** Whether an instance leads nowhere. */
  final boolean leaf;

  /** Null unless the class is a linked collection of {@code java.util.concurrent}. */
  final @Nullable ConcurrentKind linked;

  /** A user's function that gives an instance's whole size, or null. */
  final @Nullable ToLongFunction<Object> sizer;

  /** Null unless the class is a buffer, and the meter counts what buffers cover. */
  final @Nullable BufferKind buffer;

  /** Whether the instances that everyone shares are left out. The next three tell which. */
  final boolean skipsShared;

  final boolean schema;
  final @Nullable Singletons singletons;
  final @Nullable Constants instances;

  /** The constants that are left out where an instance holds them, or null. */
  final @Nullable Constants held;

  /** See {@link Visited#expect}. It is only a hint, so threads may race to set it. */
  int lastCount;

  /** {@code fields} is null for a class that is left out. */
  SizePlan(
      Class<?> type,
      @Nullable Fields fields,
      boolean skipsShared,
      @Nullable ToLongFunction<Object> sizer,
      @Nullable BufferKind buffer) {
    skipped = fields == null;
    shape = Shape.ofClass(skipped ? Object.class : type);
    this.fields = skipped ? new Fields(shape, slot -> Use.SKIP) : fields;
    this.skipsShared = skipsShared;
    this.sizer = sizer;
    this.buffer = buffer;
    boolean holds = !this.fields.leadNowhere() || Object[].class.isAssignableFrom(type);
    leaf = sizer != null || !(holds || buffer != null);
    ConcurrentKind kind = ConcurrentKind.of(type);
    linked = kind != null && kind.isLinked() ? kind : null;
    schema = skipsShared && Sharing.of(type) == Sharing.SCHEMA;
    singletons = skipsShared && !Types.isJdk(type) ? Singletons.of(type) : null;
    instances = skipsShared ? Constants.instancesOf(type) : null;
    held = skipsShared && holds && type != String.class ? Constants.namedBy(type) : null;
  }
}
