package dev.oxcopy.agent.core.replacements.zip;

import dev.oxcopy.agent.core.report.Kind;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** {@code Deflater}. It is an option because its bytes, though valid, are not the JDK's. */
public final class Deflation extends ZipStreams {
  public Deflation() {
    super("Deflater", Kind.DEFLATING, "also GZIPOutputStream, ZipOutputStream and PNG");
  }

  @Override
  public String option() {
    return "deflate";
  }

  @Override
  List<String> ownNatives() {
    return List.of(
        "init(IIZ)J",
        "deflateBytesBytes(J[BII[BIIII)J",
        "deflateBytesBuffer(J[BIIJIII)J",
        "deflateBufferBytes(JJI[BIIII)J",
        "deflateBufferBuffer(JJIJIII)J");
  }

  /** The bytes may differ, so the answers are the header and what the bytes inflate to. */
  @Override
  public List<Object> answers() {
    List<Object> answers = new ArrayList<>();
    Deflater deflater = new Deflater();
    for (int stream = 0; stream < 2; stream++) {
      ByteBuffer packed = ZipSamples.deflate(deflater);
      answers.add(List.of(packed.getShort(0), deflater.getAdler(), deflater.finished()));
      Inflater inflater = new Inflater();
      ZipSamples.inflate(inflater, packed, ZipSamples.PLAIN.length + 100, answers);
      inflater.end();
      deflater.reset();
    }
    deflater.end();
    return answers;
  }
}
