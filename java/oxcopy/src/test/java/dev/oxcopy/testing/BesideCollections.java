package dev.oxcopy.testing;

import dev.oxcopy.Intrinsics;
import dev.oxcopy.NativeIntrinsics;
import dev.oxcopy.Oxcopy;
import dev.oxcopy.Utf8;
import java.lang.ref.WeakReference;
import java.util.Arrays;

/**
 * Asks for collections while another thread makes big copies, in new arrays that those collections
 * move if they can. Each collection must happen, and each copy be right. Takes how many to ask for,
 * and prints how many were dropped and where the bytes went.
 */
public final class BesideCollections {
  private static volatile boolean stop;
  private static volatile int rounds;

  private BesideCollections() {}

  public static void main(String[] args) throws InterruptedException {
    Oxcopy.status();
    Thread copier = new Thread(BesideCollections::copy);
    copier.setUncaughtExceptionHandler(
        (thread, e) -> {
          e.printStackTrace();
          Runtime.getRuntime().halt(1);
        });
    copier.start();
    int dropped = 0;
    for (int i = 0; i < Integer.parseInt(args[0]) || rounds < 2; i++) {
      WeakReference<Object> garbage = new WeakReference<>(new Object());
      System.gc();
      dropped += garbage.refersTo(null) ? 0 : 1;
      Thread.sleep(3);
    }
    stop = true;
    copier.join();
    String status = Oxcopy.status().toString();
    System.out.print(dropped + " dropped, " + status.substring(status.indexOf("bytes copied")));
  }

  private static void copy() {
    String text = "a".repeat(6 << 20);
    while (!stop) {
      byte[] src = new byte[text.length()];
      byte[] dest = new byte[src.length];
      for (int way = 0; way < 12; way++) {
        Arrays.fill(src, (byte) (way % 3 == 2 ? 'a' : way + 1));
        switch (way % 3) {
          case 0 -> Intrinsics.arraycopy(src, 0, dest, 0, src.length);
          case 1 -> NativeIntrinsics.arraycopy(src, 0, dest, 0, src.length);
          default -> Utf8.encode(text, dest, 0);
        }
        if (!Arrays.equals(src, dest)) {
          throw new AssertionError("a wrong copy, of way " + way);
        }
      }
      rounds++;
    }
  }
}
