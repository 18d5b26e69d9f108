package dev.oxcopy.agent.core.replacements.zip;

import dev.oxcopy.agent.core.report.Kind;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import org.jspecify.annotations.Nullable;

/** {@code Inflater}, which gives the same bytes, counts, states and exceptions as the JDK's. */
public final class Inflation extends ZipStreams {
  private @Nullable ByteBuffer packed;

  public Inflation() {
    super("Inflater", Kind.INFLATING, "also GZIPInputStream, ZipFile and the class loader");
  }

  @Override
  List<String> ownNatives() {
    return List.of(
        "init(Z)J",
        "inflateBytesBytes(J[BII[BII)J",
        "inflateBytesBuffer(J[BIIJI)J",
        "inflateBufferBytes(JJI[BII)J",
        "inflateBufferBuffer(JJIJI)J");
  }

  @Override
  public List<Object> answers() {
    if (packed == null) {
      Deflater deflater = new Deflater();
      packed = ZipSamples.deflate(deflater);
      deflater.end();
    }
    ByteBuffer damaged = ByteBuffer.allocate(packed.limit()).put(packed.duplicate()).flip();
    damaged.put(damaged.limit() - 1, (byte) ~damaged.get(damaged.limit() - 1));
    List<Object> answers = new ArrayList<>();
    Inflater inflater = new Inflater();
    for (ByteBuffer input : List.of(packed.duplicate(), damaged, packed.duplicate().limit(60))) {
      for (int room : new int[] {ZipNatives.FEW, 7, ZipSamples.PLAIN.length + 100}) {
        ZipSamples.inflate(inflater, input.duplicate(), room, answers);
        answers.add(List.of(inflater.getBytesRead(), inflater.getBytesWritten()));
        inflater.reset();
      }
    }
    inflater.end();
    return answers;
  }
}
