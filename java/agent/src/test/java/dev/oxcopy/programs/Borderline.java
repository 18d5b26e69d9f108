package dev.oxcopy.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/** Text that the hooks take only if they look at more than its length. */
public final class Borderline {
  private Borderline() {}

  public static void main(String[] args) {
    // Of these two, which are as long as each other in UTF-8, only the first is worth a call.
    for (String text : new String[] {"привет".repeat(10), "я" + "a".repeat(118)}) {
      byte[] bytes = text.substring(0, 60).getBytes(UTF_8);
      System.out.println(bytes.length);
      System.out.println(new String(UTF_8.encode(text).array(), 0, 120, UTF_8).equals(text));
    }
    byte[] damaged = UTF_8.encode("привет".repeat(80)).array();
    damaged[0] = (byte) 0xFF;
    damaged[100] = 'x';
    System.out.println(UTF_8.decode(ByteBuffer.wrap(damaged, 0, 960)).toString().hashCode());
  }
}
