package dev.oxcopy.agent.core.replacements.zip;

import dev.oxcopy.agent.core.boot.Fallible;
import dev.oxcopy.agent.core.boot.ForceInline;
import dev.oxcopy.agent.core.boot.Hidden;
import dev.oxcopy.agent.core.boot.Hooks;
import dev.oxcopy.agent.core.replacements.Replacement;
import dev.oxcopy.agent.core.replacements.Service;
import dev.oxcopy.agent.core.report.Kind;
import dev.oxcopy.agent.core.rewrite.ClassEdit;
import dev.oxcopy.agent.core.rewrite.Code.Unrecognized;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import org.jspecify.annotations.Nullable;

/**
 * What {@code Inflater} and {@code Deflater} have in common: ten natives that work on the address
 * of a stream. All of the JDK's Java code stays, with its checks, its lock and its cleaner. Only
 * the calls of those natives are rewritten, to go to whichever side opened the stream.
 */
abstract class ZipStreams extends Replacement {
  private final String owner;

  /** The name is that of the class. */
  ZipStreams(String name, Kind kind, String about) {
    super(name, kind, about);
    owner = "java/util/zip/" + name;
  }

  /** The name and descriptor of each native that the other class does not have too. */
  abstract List<String> ownNatives();

  /** The second is what the cleaner runs. */
  @Override
  public final List<String> owners() {
    return List.of(owner, owner + "$" + name + "ZStreamRef");
  }

  @Override
  public final void place(ClassEdit edit) throws Unrecognized {
    calls().rewrite(edit, false);
  }

  /**
   * A stream can't change sides, so in a profile all are the JDK's, and some have {@link Twins}.
   */
  @Override
  public final void placeForProfile(ClassEdit edit, int mark) throws Unrecognized {
    calls().rewrite(edit, true);
  }

  /** A stream stays with the side that opened it, and its size is not known then. */
  @Override
  public final boolean startsIdle() {
    return false;
  }

  private NativeCalls calls() {
    Set<String> natives = new HashSet<>(ownNatives());
    natives.addAll(
        List.of(
            "setDictionary(J[BII)V",
            "setDictionaryBuffer(JJI)V",
            "getAdler(J)I",
            "reset(J)V",
            "end(J)V"));
    return new NativeCalls(owner, natives, hook());
  }

  @Override
  public final Class<?> template() {
    return ZipStreams.class;
  }

  @Override
  public final Class<?> neighbour() {
    return Inflater.class;
  }

  /**
   * Has a static method for each native, by the same name. Only opening a stream can be declined:
   * the JDK could do nothing with one of Rust's.
   */
  @SuppressWarnings("NonFinalStaticField")
  public abstract static class Hook extends Hooks {
    static Hook worker;

    /** The JDK's own streams are aligned, so the lowest bit marks Rust's. */
    @ForceInline
    static boolean owns(long stream) {
      return (stream & 1) != 0;
    }

    @Fallible
    static long init(boolean raw) {
      return worker.openInflater(raw);
    }

    @Fallible
    static long init(int level, int strategy, boolean raw) {
      return worker.openDeflater(level, strategy, raw);
    }

    static long inflateBytesBytes(
        long stream, byte[] in, int from, int size, byte[] out, int at, int room) {
      return worker.inflate(stream, in, from, size, out, at, room);
    }

    static long inflateBytesBuffer(long stream, byte[] in, int from, int size, long at, int room) {
      return worker.inflate(stream, in, from, size, null, at, room);
    }

    static long inflateBufferBytes(long stream, long from, int size, byte[] out, int at, int room) {
      return worker.inflate(stream, null, from, size, out, at, room);
    }

    static long inflateBufferBuffer(long stream, long from, int size, long at, int room) {
      return worker.inflate(stream, null, from, size, null, at, room);
    }

    static long deflateBytesBytes(
        long stream,
        byte[] in,
        int from,
        int size,
        byte[] out,
        int at,
        int room,
        int flush,
        int params) {
      return worker.deflate(stream, in, from, size, out, at, room, flush, params);
    }

    static long deflateBytesBuffer(
        long stream, byte[] in, int from, int size, long at, int room, int flush, int params) {
      return worker.deflate(stream, in, from, size, null, at, room, flush, params);
    }

    static long deflateBufferBytes(
        long stream, long from, int size, byte[] out, int at, int room, int flush, int params) {
      return worker.deflate(stream, null, from, size, out, at, room, flush, params);
    }

    static long deflateBufferBuffer(
        long stream, long from, int size, long at, int room, int flush, int params) {
      return worker.deflate(stream, null, from, size, null, at, room, flush, params);
    }

    @Hidden
    static void setDictionary(long stream, byte[] array, int from, int size) {
      if (!worker.dictionary(stream, array, from, size)) {
        throw new IllegalArgumentException(worker.error(stream));
      }
    }

    @Hidden
    static void setDictionaryBuffer(long stream, long from, int size) {
      if (!worker.dictionary(stream, null, from, size)) {
        throw new IllegalArgumentException(worker.error(stream));
      }
    }

    static int getAdler(long stream) {
      return worker.adler(stream);
    }

    static void reset(long stream) {
      worker.restart(stream);
    }

    static void end(long stream) {
      worker.close(stream);
    }

    @Hidden
    static DataFormatException inflateFailure(long stream) {
      return new DataFormatException(worker.error(stream));
    }

    /** Only a change of level after the end gets here. The words are zlib's. */
    @Hidden
    static InternalError deflateFailure() {
      return new InternalError("stream error");
    }

    // In a profile the first of these comes before each of the JDK's natives, and another after it.

    @Fallible
    static void before() {
      worker.begin();
    }

    @Fallible
    static void opened(long stream, int level, int strategy, boolean raw) {
      worker.afterOpen(stream, level, strategy, raw);
    }

    @Fallible
    static void worked(
        long result, long stream, byte[] in, long from, int size, int room, int flush, int params) {
      worker.afterWork(result, stream, in, from, size, room, flush, params);
    }

    @Fallible
    static void finished(long stream, boolean restarts) {
      worker.afterFinish(stream, restarts);
    }

    protected abstract void begin();

    protected abstract void afterOpen(long stream, int level, int strategy, boolean raw);

    protected abstract void afterWork(
        long result,
        long stream,
        byte @Nullable [] in,
        long from,
        int size,
        int room,
        int flush,
        int params);

    protected abstract void afterFinish(long stream, boolean restarts);

    protected abstract long openInflater(boolean raw);

    protected abstract long openDeflater(int level, int strategy, boolean raw);

    protected abstract long inflate(
        long stream,
        byte @Nullable [] in,
        long from,
        int size,
        byte @Nullable [] out,
        long at,
        int room);

    protected abstract long deflate(
        long stream,
        byte @Nullable [] in,
        long from,
        int size,
        byte @Nullable [] out,
        long at,
        int room,
        int flush,
        int params);

    protected abstract boolean dictionary(
        long stream, byte @Nullable [] array, long from, int size);

    protected abstract @Nullable String error(long stream);

    protected abstract int adler(long stream);

    protected abstract void restart(long stream);

    protected abstract void close(long stream);
  }

  /** It counts plain bytes: an inflater's output, and a deflater's input. */
  static final class Worker extends Hook {
    private final Service service;

    /** Null unless this is a profile. */
    private final @Nullable Twins twins;

    Worker(Service service) {
      this.service = service;
      twins = service.comparison == null ? null : new Twins(service);
    }

    @Override
    protected long openInflater(boolean raw) {
      return service.isOpen() ? ZipNatives.openInflater(raw) : 0;
    }

    /** At level 0 the JDK only copies, which it does with fewer steps. */
    @Override
    protected long openDeflater(int level, int strategy, boolean raw) {
      return service.isOpen() && level != Deflater.NO_COMPRESSION
          ? ZipNatives.openDeflater(level, strategy, raw)
          : 0;
    }

    @Override
    protected long inflate(
        long stream,
        byte @Nullable [] in,
        long from,
        int size,
        byte @Nullable [] out,
        long at,
        int room) {
      long result;
      if (room <= ZipNatives.FEW && size <= ZipNatives.FEW_INPUT && out != null) {
        // No call may come between the native and these stores, as it could overflow the stack.
        long packed = ZipNatives.inflateFew(stream, in, from, size, room);
        result = packed & ~ZipNatives.FEW_BITS;
        int made = (int) (result >>> NativeCalls.COUNT_BITS & Integer.MAX_VALUE);
        for (int i = 0; i < made; i++) {
          out[(int) at + i] = (byte) (packed >>> (i == 0 ? 23 : 26 + 8 * i));
        }
      } else {
        result = ZipNatives.inflate(stream, in, from, size, out, at, room);
      }
      try {
        service.meter().count(result >>> NativeCalls.COUNT_BITS & Integer.MAX_VALUE);
      } catch (StackOverflowError e) {
        // The stream has moved on, so the result must get back whatever becomes of the count.
      }
      return result;
    }

    @Override
    protected long deflate(
        long stream,
        byte @Nullable [] in,
        long from,
        int size,
        byte @Nullable [] out,
        long at,
        int room,
        int flush,
        int params) {
      long result = ZipNatives.deflate(stream, in, from, size, out, at, room, flush, params);
      try {
        service.meter().count(result & Integer.MAX_VALUE);
      } catch (StackOverflowError e) {
        // As above.
      }
      return result;
    }

    @Override
    protected void begin() {
      twins.begin();
    }

    @Override
    protected void afterOpen(long stream, int level, int strategy, boolean raw) {
      twins.opened(stream, level, strategy, raw);
    }

    @Override
    protected void afterWork(
        long result,
        long stream,
        byte @Nullable [] in,
        long from,
        int size,
        int room,
        int flush,
        int params) {
      twins.worked(result, stream, in, from, size, room, flush, params);
    }

    @Override
    protected void afterFinish(long stream, boolean restarts) {
      twins.finished(stream, restarts);
    }

    @Override
    protected boolean dictionary(long stream, byte @Nullable [] array, long from, int size) {
      return ZipNatives.setDictionary(stream, array, from, size);
    }

    @Override
    protected @Nullable String error(long stream) {
      return ZipNatives.error(stream);
    }

    @Override
    protected int adler(long stream) {
      return ZipNatives.adler(stream);
    }

    @Override
    protected void restart(long stream) {
      ZipNatives.reset(stream);
    }

    @Override
    protected void close(long stream) {
      ZipNatives.close(stream);
    }
  }
}
