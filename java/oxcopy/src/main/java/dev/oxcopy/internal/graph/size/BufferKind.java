package dev.oxcopy.internal.graph.size;

import dev.oxcopy.internal.graph.layout.WeakTable;
import dev.oxcopy.internal.graph.layout.Geometry;
import dev.oxcopy.internal.graph.layout.Handles;
import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.internal.graph.layout.Slot;
import dev.oxcopy.internal.graph.layout.Types;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How to find the memory that the instances of one class of buffer cover. It keeps no class alive.
 */
abstract class BufferKind {
  /** The fields of the JDK's buffers and segments that lead to memory which is not theirs alone. */
  private static final Set<String> BACKING =
      Set.of("hb", "bb", "att", "segment", "fd", "base", "scope", "session", "unmapper");

  private static final VarHandle ADDRESS = Handles.field(Buffer.class, "address");
  private static final WeakTable<Nio> NIO = new WeakTable<>();

  /** Takes the memory that a buffer covers. */
  interface Sink {
    /** The buffer covers all of this array. */
    void wholeArray(int owner, Object array);

    Regions regions();
  }

  /** Tells the sink what the buffer numbered {@code owner} covers. */
  abstract void locate(Object buffer, int owner, Sink sink);

  /** Whether a walk that calls {@link #locate} also follows this field. */
  boolean follows(Class<?> type, Slot slot) {
    return !(Types.isJdk(slot.declaredIn(type)) && BACKING.contains(slot.name()));
  }

  /** The kind of the class, or null if it is no buffer. */
  static @Nullable BufferKind of(Class<?> type) {
    if (Buffer.class.isAssignableFrom(type)) {
      return nio(type);
    } else if (Types.isJdk(type)) {
      boolean segment = Types.isAnyOf(type, List.of(".foreign.AbstractMemorySegmentImpl"));
      return segment ? new Segment(type) : null;
    }
    return Netty.byteBuf(type) != null ? new Netty() : null;
  }

  private static Nio nio(Class<?> type) {
    Nio kind = NIO.get(type);
    return kind != null ? kind : NIO.keep(type, new Nio(type));
  }

  private static @Nullable VarHandle optional(Class<?> type, String name) {
    return Shape.ofClass(type).slot(name) == null ? null : Handles.field(type, name);
  }

  private static @Nullable Object get(@Nullable VarHandle field, Object holder) {
    return field == null ? null : (Object) field.get(holder);
  }

  private static void inArray(Object array, long offset, long length, int owner, Sink sink) {
    int width = Geometry.get().width(array.getClass().getComponentType().descriptorString());
    if (length == (long) Array.getLength(array) * width) {
      sink.wholeArray(owner, array);
    } else {
      sink.regions().addInArray(owner, array, offset, length);
    }
  }

  /** A {@code java.nio} buffer. In the heap, its address counts from the start of its array. */
  private static final class Nio extends BufferKind {

    private final int width;
    private final @Nullable VarHandle array;
    private final @Nullable VarHandle viewed;
    private final @Nullable VarHandle attachment;
    private final @Nullable VarHandle file;
    private final @Nullable VarHandle segment;

    Nio(Class<?> type) {

      width = widthOf(type);
      array = optional(type, "hb");
      viewed = optional(type, "bb");
      attachment = optional(type, "att");
      file = optional(type, "fd");
      segment = optional(type, "segment");
    }

    private static int widthOf(Class<?> type) {
      if (ByteBuffer.class.isAssignableFrom(type)) {
        return 1;
      } else if (CharBuffer.class.isAssignableFrom(type)
          || ShortBuffer.class.isAssignableFrom(type)) {
        return 2;
      }
      return LongBuffer.class.isAssignableFrom(type) || DoubleBuffer.class.isAssignableFrom(type)
          ? 8
          : 4;
    }

    @Override
    void locate(Object object, int owner, Sink sink) {
      Buffer buffer = (Buffer) object;
      long start = (long) ADDRESS.get(buffer);
      long length = (long) buffer.capacity() * width;
      if (buffer.isDirect()) {
        sink.regions().addOffHeap(owner, start, length, isMapped(buffer));
        return;
      }
      Object bytes = get(viewed, buffer);
      Object backing = bytes == null ? get(array, buffer) : get(nio(bytes.getClass()).array, bytes);
      if (backing != null) { // A buffer over a CharSequence has none.
        inArray(backing, start, length, owner, sink);
      }
    }

    /** A view or a slice knows only the buffer that it was made from. */
    private static boolean isMapped(Buffer buffer) {
      Object at = buffer;
      while (at instanceof Buffer) {
        Nio kind = nio(at.getClass());
        if (get(kind.file, at) != null || Segment.isMapped(get(kind.segment, at))) {
          return true;
        }
        at = get(kind.viewed != null ? kind.viewed : kind.attachment, at);
      }
      return false;
    }
  }

  /** A {@code MemorySegment}, final or incubating. */
  private static final class Segment extends BufferKind {
    private final VarHandle length;
    private final VarHandle start;
    private final @Nullable VarHandle array;

    Segment(Class<?> type) {
      length = Handles.field(type, "length");
      array = optional(type, "base");
      start = Handles.field(type, array == null ? "min" : "offset");
    }

    static boolean isMapped(@Nullable Object segment) {
      return segment != null && segment.getClass().getName().endsWith(".MappedMemorySegmentImpl");
    }

    @Override
    void locate(Object segment, int owner, Sink sink) {
      Object backing = get(array, segment);
      if (backing != null) {
        inArray(backing, (long) start.get(segment), (long) length.get(segment), owner, sink);
      } else {
        sink.regions()
            .addOffHeap(
                owner, (long) start.get(segment), (long) length.get(segment), isMapped(segment));
      }
    }
  }

  /**
   * A {@code ByteBuf} of Netty's, shaded or not. Its fields lead into its pool and differ by
   * version, so it is asked for NIO views of its memory instead.
   */
  private static final class Netty extends BufferKind {
    /** {@code refCnt}, {@code capacity} and {@code nioBuffers}. They are found again after a GC. */
    private WeakReference<Method[]> methods = new WeakReference<>(null);

    static @Nullable Class<?> byteBuf(Class<?> type) {
      for (Class<?> at = type; at != null; at = at.getSuperclass()) {
        if (at.getName().endsWith(".buffer.ByteBuf") && at.getName().contains("netty")) {
          return at;
        }
      }
      return null;
    }

    @Override
    boolean follows(Class<?> type, Slot slot) {
      return false;
    }

    @Override
    void locate(Object buffer, int owner, Sink sink) {
      try {
        Method[] known = methods(buffer.getClass());
        if ((int) known[0].invoke(buffer) > 0) {
          for (ByteBuffer view :
              (ByteBuffer[]) known[2].invoke(buffer, 0, known[1].invoke(buffer))) {
            nio(view.getClass()).locate(view, owner, sink);
          }
        }
      } catch (ReflectiveOperationException e) {
        Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
        // Another thread may have released it just now, and it then covers nothing.
        if (!cause.getClass().getName().endsWith(".IllegalReferenceCountException")) {
          throw Handles.unchecked(cause);
        }
      }
    }

    private Method[] methods(Class<?> type) throws NoSuchMethodException {
      Method[] known = methods.get();
      if (known == null) {
        Class<?> api = byteBuf(type);
        known =
            new Method[] {
              api.getMethod("refCnt"),
              api.getMethod("capacity"),
              api.getMethod("nioBuffers", int.class, int.class)
            };
        methods = new WeakReference<>(known);
      }
      return known;
    }
  }
}
