package dev.oxcopy.agent.core.replacements.zip;

import dev.oxcopy.agent.core.profile.Comparison;
import dev.oxcopy.agent.core.profile.Stopwatch;
import dev.oxcopy.agent.core.replacements.Service;
import dev.oxcopy.agent.core.report.Kind;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.Deflater;
import org.jspecify.annotations.Nullable;

/**
 * Profiles inflaters or deflaters. The JDK does all the program's work, and is timed. Now and then
 * one of its streams gets a twin in Rust, which repeats each call and drops the output.
 */
final class Twins {
  private static final long SECOND = 1_000_000_000L;

  /** A twin of an endless stream is given up after this much time in Rust. */
  private static final long LONGEST_LIFE = SECOND / 2;

  /**
   * One stream after another gets a twin until they have taken this long. A twin on its own would
   * find cold caches, and look far slower than Rust is in steady use.
   */
  private static final long BURST = SECOND / 40;

  /** Once there are samples enough, twins take one part in this many of a core. */
  private static final int LONGEST_REST = 100;

  private static final int MOST_ROOM = 64 << 10;

  private record Settings(int level, int strategy, boolean raw) {}

  private final Service service;
  private final Comparison comparison;
  private final boolean inflates;
  private final long born = System.nanoTime();
  private final Map<Long, Settings> streams = new ConcurrentHashMap<>();
  private final byte[] output = new byte[MOST_ROOM];

  /** The JDK's stream that has the twin, or 0. */
  private volatile long original;

  /** When another stream may get the twin, by {@code System.nanoTime}. */
  private volatile long freeAt = born;

  private long twin;

  /** Rust's time in this burst. */
  private long spent;

  Twins(Service service) {
    this.service = service;
    comparison = service.comparison;
    inflates = service.kind == Kind.INFLATING;
  }

  void begin() {
    if (service.isOpen()) {
      Stopwatch.own().start();
    }
  }

  void opened(long stream, int level, int strategy, boolean raw) {
    if (service.isOpen()) {
      long nanos = jdkNanos();
      Settings settings = new Settings(level, strategy, raw);
      streams.put(stream, settings);
      offerTwin(stream, settings, nanos);
    }
  }

  /** Takes the JDK's result, and the arguments of its call. */
  void worked(
      long result,
      long stream,
      byte @Nullable [] in,
      long from,
      int size,
      int room,
      int flush,
      int params) {
    if (!service.isOpen()) {
      return;
    }
    long nanos = jdkNanos();
    Settings settings = params == 0 ? null : streams.get(stream);
    if (settings != null) {
      // Deflater packs a flag, the strategy and the level. They outlast a reset.
      streams.put(stream, new Settings(params >> 3, params >> 1 & 3, settings.raw));
    }
    if (stream == original) {
      int read = (int) (result & Integer.MAX_VALUE);
      int flushIfAll = read == size ? flush : Deflater.NO_FLUSH;
      repeat(stream, nanos, in, from, read, Math.min(room, MOST_ROOM), flushIfAll, params);
    }
  }

  /** After a reset or an end. */
  void finished(long stream, boolean restarts) {
    long nanos = service.isOpen() ? jdkNanos() : 0;
    Settings settings = restarts ? streams.get(stream) : streams.remove(stream);
    if (stream == original) {
      closeTwin(stream, restarts ? 0 : nanos);
    }
    if (restarts && settings != null && service.isOpen()) {
      offerTwin(stream, settings, nanos);
    }
  }

  private long jdkNanos() {
    long nanos = Stopwatch.own().stop();
    if (!service.isTesting()) {
      comparison.addJdk(nanos);
    }
    return nanos;
  }

  private void offerTwin(long stream, Settings settings, long jdkNanos) {
    if (service.isTesting() || System.nanoTime() - freeAt >= 0) {
      openTwin(stream, settings, jdkNanos);
    }
  }

  private synchronized void openTwin(long stream, Settings settings, long jdkNanos) {
    closeTwin(original, 0);
    Stopwatch watch = Stopwatch.own();
    watch.start();
    twin =
        inflates
            ? ZipNatives.openInflater(settings.raw)
            : ZipNatives.openDeflater(settings.level, settings.strategy, settings.raw);
    original = twin == 0 ? 0 : stream;
    compared(jdkNanos, watch.stop());
  }

  private synchronized void repeat(
      long stream,
      long jdkNanos,
      byte @Nullable [] in,
      long from,
      int size,
      int room,
      int flush,
      int params) {
    if (stream != original) {
      return;
    }
    Stopwatch watch = Stopwatch.own();
    watch.start();
    int done = 0;
    long result;
    do {
      result =
          inflates
              ? ZipNatives.inflate(twin, in, from + done, size - done, output, 0, room)
              : ZipNatives.deflate(
                  twin, in, from + done, size - done, output, 0, room, flush, params);
      done += (int) (result & Integer.MAX_VALUE);
    } while (done < size && result << 2 != 0 && result >>> (2 * NativeCalls.COUNT_BITS) == 0);
    long nanos = watch.stop();
    service.meter().count(size);
    // A twin stops short where the stream needs a dictionary, which it is not given.
    if (done == size) {
      compared(jdkNanos, nanos);
    }
    if (done < size || spent > LONGEST_LIFE) {
      closeTwin(stream, 0);
    }
  }

  private synchronized void closeTwin(long stream, long jdkNanos) {
    if (stream == 0 || stream != original) {
      return;
    }
    original = 0;
    Stopwatch watch = Stopwatch.own();
    watch.start();
    ZipNatives.close(twin);
    compared(jdkNanos, watch.stop());
    long now = System.nanoTime();
    freeAt = now;
    if (spent >= BURST) {
      freeAt += spent * Math.min(1 + (now - born) / (2 * SECOND), LONGEST_REST);
      spent = 0;
    }
  }

  /** A stream that has lain unused for a while, as in a pool, loses its twin to the next. */
  private void compared(long jdkNanos, long rustNanos) {
    if (!service.isTesting()) {
      spent += rustNanos;
      freeAt = System.nanoTime() + SECOND / 10;
      comparison.addTwin(jdkNanos, rustNanos);
    }
  }
}
