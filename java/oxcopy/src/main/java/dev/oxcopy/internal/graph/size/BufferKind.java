package dev.oxcopy.internal.graph.size;

import dev.oxcopy.internal.graph.layout.Handles;
import dev.oxcopy.internal.graph.layout.Slot;
import dev.oxcopy.internal.graph.layout.Types;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** The kinds of buffer, and how to find the memory that each covers. */
enum BufferKind {
  /** A {@code java.nio} buffer. In the heap, its address counts from the start of its array. */
  NIO,
  /** A {@code MemorySegment}, final or incubating. */
  SEGMENT,
  /**
   * A {@code ByteBuf} of Netty's, shaded or not. Its fields lead into its pool and differ by
   * version, so it is asked for NIO views of its memory instead.
   */
  NETTY;

  /** The fields of the JDK's buffers and segments that lead to memory which is not theirs alone. */
  private static final Set<String> BACKING =
      Set.of("hb", "bb", "att", "segment", "fd", "base", "scope", "session", "unmapper");

  private static final VarHandle ADDRESS = Handles.field(Buffer.class, "address");

  /** Looking them up takes longer than a weight does. They are found again after a GC. */
  private static final Map<Class<?>, WeakReference<Method[]>> NETTY_METHODS =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** The kind of the class, or null if it is no buffer. */
  static @Nullable BufferKind of(Class<?> type) {
    if (Buffer.class.isAssignableFrom(type)) {
      return NIO;
    } else if (Types.isJdk(type)) {
      return Types.isAnyOf(type, List.of(".foreign.AbstractMemorySegmentImpl")) ? SEGMENT : null;
    }
    return byteBuf(type) != null ? NETTY : null;
  }

  private static @Nullable Class<?> byteBuf(@Nullable Class<?> type) {
    return type == null
            || (type.getName().endsWith(".buffer.ByteBuf") && type.getName().contains("netty"))
        ? type
        : byteBuf(type.getSuperclass());
  }

  /** Whether a walk that calls {@link #locate} also follows this field. */
  boolean follows(Class<?> type, Slot slot) {
    return this != NETTY && !(slot.isJdkIn(type) && BACKING.contains(slot.name()));
  }

  /** Tells the walk what the buffer numbered {@code owner} covers. */
  void locate(Object object, int owner, SizeWalk walk) {
    if (object instanceof Buffer buffer) {
      long start = (long) ADDRESS.get(buffer);
      long length = (long) buffer.capacity() * widthOf(buffer);
      Object bytes = buffer.isDirect() ? null : Handles.getIfAny(buffer, "bb");
      Object array = buffer.isDirect() ? null : Handles.get(bytes != null ? bytes : buffer, "hb");
      if (buffer.isDirect() || array != null) { // A buffer over a CharSequence has neither.
        walk.cover(owner, array, start, length, array == null && isMapped(buffer));
      }
    } else if (this == SEGMENT) {
      Object array = Handles.getIfAny(object, "base");
      long start = (long) Handles.get(object, array == null ? "min" : "offset");
      walk.cover(owner, array, start, (long) Handles.get(object, "length"), isMapped(object));
    } else {
      for (ByteBuffer view : nioViews(object)) {
        locate(view, owner, walk);
      }
    }
  }

  private static int widthOf(Buffer buffer) {
    if (buffer instanceof ByteBuffer) {
      return 1;
    } else if (buffer instanceof CharBuffer || buffer instanceof ShortBuffer) {
      return 2;
    }
    return buffer instanceof LongBuffer || buffer instanceof DoubleBuffer ? 8 : 4;
  }

  /** A view or a slice knows only the buffer or segment that it was made from. */
  private static boolean isMapped(@Nullable Object memory) {
    if (!(memory instanceof Buffer)) {
      return memory != null && memory.getClass().getName().endsWith(".MappedMemorySegmentImpl");
    }
    return Handles.getIfAny(memory, "fd") != null
        || isMapped(Handles.get(memory, "segment"))
        || isMapped(Handles.getIfAny(memory, "bb"))
        || isMapped(Handles.getIfAny(memory, "att"));
  }

  private static ByteBuffer[] nioViews(Object buffer) {
    try {
      WeakReference<Method[]> known = NETTY_METHODS.get(buffer.getClass());
      Method[] methods = known == null ? null : known.get();
      if (methods == null) {
        Class<?> api = byteBuf(buffer.getClass());
        methods =
            new Method[] {
              api.getMethod("refCnt"),
              api.getMethod("capacity"),
              api.getMethod("nioBuffers", int.class, int.class)
            };
        NETTY_METHODS.put(buffer.getClass(), new WeakReference<>(methods));
      }
      if ((int) methods[0].invoke(buffer) > 0) {
        return (ByteBuffer[]) methods[2].invoke(buffer, 0, methods[1].invoke(buffer));
      }
    } catch (ReflectiveOperationException e) {
      Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
      // Another thread may have released it just now, and it then covers nothing.
      if (!cause.getClass().getName().endsWith(".IllegalReferenceCountException")) {
        throw Handles.unchecked(cause);
      }
    }
    return new ByteBuffer[0];
  }
}
