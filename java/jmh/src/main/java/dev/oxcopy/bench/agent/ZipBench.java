package dev.oxcopy.bench.agent;

import dev.oxcopy.bench.Check;
import dev.oxcopy.bench.utf8.Texts;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Whole streams of {@code java.util.zip}, in calls of several sizes. */
@State(Scope.Thread)
public class ZipBench extends Texts {
  private static final int READ = 8 << 10;

  @Param("inflate")
  public String job;

  private byte[][] packed;
  private byte[] out;
  private int turn;

  /** The tables that inflate leave {@code Deflater} alone, so both sides read the same bytes. */
  @Override
  public void makeSamples() throws IOException {
    super.makeSamples();
    packed = new byte[bytes().length][];
    int longest = 0;
    for (int i = 0; i < packed.length; i++) {
      ByteArrayOutputStream sink = new ByteArrayOutputStream();
      try (OutputStream stream =
          job.equals("gunzip") ? new GZIPOutputStream(sink) : new DeflaterOutputStream(sink)) {
        stream.write(bytes()[i]);
      }
      packed[i] = sink.toByteArray();
      longest = Math.max(longest, bytes()[i].length);
    }
    out = new byte[2 * longest + READ];
  }

  /** Returns the number of bytes written. */
  @Benchmark
  public int run() throws IOException, DataFormatException {
    turn = (turn + 1) % packed.length;
    return switch (job) {
      case "inflate" -> inflate(bytes()[turn].length);
      case "inflate-pairs" -> inflate(2);
      case "gunzip" -> gunzip();
      case "deflate" -> deflate(bytes()[turn].length, Deflater.NO_FLUSH);
      case "deflate-bytes" -> deflate(1, Deflater.NO_FLUSH);
      case "deflate-flushes" -> deflate(32, Deflater.SYNC_FLUSH);
      default -> throw new IllegalArgumentException(job);
    };
  }

  @TearDown
  public void checkResult() throws IOException, DataFormatException, ClassNotFoundException {
    boolean deflates = job.startsWith("deflate");
    AgentSuite.requireHook("java.util.zip.Oxcopy" + (deflates ? "Deflation" : "Inflation"));
    byte[] result = Arrays.copyOf(out, run());
    if (deflates) {
      try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(result))) {
        result = in.readAllBytes();
      }
    }
    Check.that(Arrays.equals(result, bytes()[turn]));
  }

  private int inflate(int room) throws DataFormatException {
    Inflater inflater = new Inflater();
    inflater.setInput(packed[turn]);
    int made = 0;
    while (!inflater.finished()) {
      made += inflater.inflate(out, made, room);
    }
    inflater.end();
    return made;
  }

  private int gunzip() throws IOException {
    int made = 0;
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed[turn]))) {
      for (int count; (count = in.read(out, made, READ)) >= 0; ) {
        made += count;
      }
    }
    return made;
  }

  private int deflate(int piece, int flush) {
    byte[] plain = bytes()[turn];
    Deflater deflater = new Deflater();
    int made = 0;
    for (int at = 0; at < plain.length; at += piece) {
      deflater.setInput(plain, at, Math.min(piece, plain.length - at));
      made += deflater.deflate(out, made, out.length - made, flush);
    }
    deflater.finish();
    made += deflater.deflate(out, made, out.length - made);
    deflater.end();
    return made;
  }
}
