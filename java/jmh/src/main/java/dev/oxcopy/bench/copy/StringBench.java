package dev.oxcopy.bench.copy;

import dev.oxcopy.Intrinsics;
import dev.oxcopy.NativeIntrinsics;
import dev.oxcopy.bench.Check;
import dev.oxcopy.bench.Size;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntSupplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Reads chars from a string. The index moves on, so that no call can be hoisted. */
@State(Scope.Thread)
public class StringBench {
  @Param("charAt")
  public String method;

  @Param("latin1")
  public String coder;

  /** In chars; a power of two. */
  @Param("16")
  public String size;

  private String text;
  private char[] chars;
  private int mask;
  private int index;
  private boolean wholeString;
  private boolean codePoints;

  @Setup
  public void setUp() {
    chars = new char[Size.parse(size)];
    for (int i = 0; i < chars.length; i++) {
      chars[i] = (char) ((coder.equals("latin1") ? 'À' : '가') + i % 60);
    }
    text = new String(chars);
    mask = Math.min(chars.length, 1024) - 1;
    wholeString = method.equals("getChars");
    codePoints = method.equals("codePointAt");
  }

  @TearDown
  public void check() {
    for (IntSupplier read : List.<IntSupplier>of(this::jdk, this::routed, this::rust)) {
      Arrays.fill(chars, '\0');
      int result = read.getAsInt();
      Check.that(wholeString ? text.equals(new String(chars)) : result == text.charAt(index));
    }
  }

  @Benchmark
  public int jdk() {
    if (wholeString) {
      text.getChars(0, chars.length, chars, 0);
      return 0;
    }
    index = (index + 1) & mask;
    return codePoints ? text.codePointAt(index) : text.charAt(index);
  }

  @Benchmark
  public int routed() {
    if (wholeString) {
      Intrinsics.getChars(text, 0, chars.length, chars, 0);
      return 0;
    }
    index = (index + 1) & mask;
    return codePoints ? Intrinsics.codePointAt(text, index) : Intrinsics.charAt(text, index);
  }

  @Benchmark
  public int rust() {
    if (wholeString) {
      NativeIntrinsics.getChars(text, 0, chars.length, chars, 0);
      return 0;
    }
    index = (index + 1) & mask;
    return codePoints
        ? NativeIntrinsics.codePointAt(text, index)
        : NativeIntrinsics.charAt(text, index);
  }
}
