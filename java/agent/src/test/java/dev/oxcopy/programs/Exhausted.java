package dev.oxcopy.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.util.Arrays;

/** Works at the very end of the stack or the heap. Each result that comes back must be right. */
public final class Exhausted {
  private static final byte[] BYTES = Work.TEXT.getBytes(UTF_8);
  private static final char[] CHARS = Work.TEXT.toCharArray();
  private static final ByteBuffer SRC = ByteBuffer.wrap(BYTES);
  private static final CharBuffer MIDDLE = CharBuffer.allocate(CHARS.length);
  private static final ByteBuffer DST = ByteBuffer.allocateDirect(BYTES.length);
  private static final CharsetDecoder DECODER = UTF_8.newDecoder();
  private static final CharsetEncoder ENCODER = UTF_8.newEncoder();
  private static final long[] FROM = new long[1 << 19];
  private static final long[] TO = new long[FROM.length];
  private static final ZipWork ZIP = new ZipWork();

  private static Object[] ballast;
  private static int rightResults;
  private static boolean wrong;

  private Exhausted() {}

  public static void main(String[] args) throws Exception {
    strings();
    withoutAllocation();
    ZIP.step();
    if (args[0].equals("stack")) {
      rightResults = 0;
      descend();
    } else {
      fillHeap();
    }
    Work.check(!wrong);
    ZIP.finishAndCheck();
    Work.run();
    System.out.println("done");
  }

  private static void descend() {
    try {
      descend();
    } catch (StackOverflowError e) {
      // The way back up tries each depth.
    }
    if (rightResults < 600) {
      ZIP.step();
      strings();
      withoutAllocation();
    }
  }

  /** The coders, the copy and zip need no memory in the JDK, so they must not fail here either. */
  private static void fillHeap() throws InterruptedException {
    Thread fresh =
        new Thread(
            () -> {
              for (int size = 1 << 16; size > 0; size /= 16) {
                try {
                  while (true) {
                    Object[] link = new Object[size];
                    link[0] = ballast;
                    ballast = link;
                  }
                } catch (OutOfMemoryError full) {
                  // Smaller pieces fill the gaps.
                }
              }
              withoutAllocation();
              ZIP.step();
              ZIP.step();
              try {
                strings();
              } catch (OutOfMemoryError expected) {
                rightResults = -1;
              }
              ballast = null;
            });
    fresh.start();
    fresh.join();
    Work.check(rightResults == -1);
  }

  private static void strings() {
    note(Arrays.equals(Work.TEXT.getBytes(UTF_8), BYTES));
    note(new String(BYTES, UTF_8).equals(Work.TEXT));
  }

  private static void withoutAllocation() {
    DECODER.reset().decode(SRC.clear(), MIDDLE.clear(), true);
    note(Arrays.equals(MIDDLE.array(), CHARS) && !SRC.hasRemaining() && !MIDDLE.hasRemaining());
    ENCODER.reset().encode(MIDDLE.flip(), DST.clear(), true);
    note(DST.flip().equals(SRC.clear()));
    FROM[0] = FROM[FROM.length - 1] = FROM[0] + 1;
    System.arraycopy(FROM, 0, TO, 0, FROM.length);
    note(TO[0] == FROM[0] && TO[TO.length - 1] == FROM[0]);
  }

  private static void note(boolean right) {
    wrong |= !right;
    rightResults++;
  }
}
