package dev.oxcopy.programs;

import dev.oxcopy.Oxcopy;
import dev.oxcopy.Utf8;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import org.mockito.Mockito;
import org.mockito.internal.PremainAttach;

/** Has its own oxcopy, uses Mockito, and has Mockito's agent retransform the hooked classes. */
public final class Crowded {
  /** Mocking a final class retransforms it. */
  public static final class Mover {
    public int move(byte[] from, byte[] to) {
      System.arraycopy(from, 0, to, 0, from.length);
      return to[to.length - 1];
    }
  }

  private Crowded() {}

  public static void main(String[] args) throws Exception {
    Mover mock = Mockito.mock(Mover.class);
    Mockito.when(mock.move(null, null)).thenReturn(7);
    Work.check(mock.move(null, null) == 7);
    ZipWork zip = new ZipWork();
    zip.step();
    PremainAttach.getInstrumentation()
        .retransformClasses(
            String.class,
            Inflater.class,
            Deflater.class,
            StandardCharsets.UTF_8.newDecoder().getClass(),
            StandardCharsets.UTF_8.newEncoder().getClass(),
            ByteBuffer.allocate(0).getClass());
    zip.finishAndCheck();
    byte[] big = new byte[4 << 20];
    big[big.length - 1] = 5;
    Work.check(new Mover().move(big, new byte[big.length]) == 5);
    Work.run();
    Work.check(Oxcopy.class.getClassLoader() == Crowded.class.getClassLoader());
    Work.check(Utf8.decode(Utf8.encode(Work.TEXT)).equals(Work.TEXT));
    Work.check(Oxcopy.status().utf8Bytes() > 0);
    System.out.println("done");
  }
}
