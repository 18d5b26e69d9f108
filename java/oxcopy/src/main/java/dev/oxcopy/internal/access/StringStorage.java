package dev.oxcopy.internal.access;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/** The bytes inside a string, at the price of a field load. Using it needs the native library. */
public final class StringStorage {
  private static final MethodHandle VALUE =
      Unlocked.getter(MethodHandles.lookup(), String.class, "value");
  private static final MethodHandle CODER =
      Unlocked.getter(MethodHandles.lookup(), String.class, "coder");

  private StringStorage() {}

  /** Gives an instance to a part of oxcopy, which must keep it private. */
  public static StringStorage access(MethodHandles.Lookup caller) {
    Unlocked.requireInsider(caller);
    return new StringStorage();
  }

  /** The string's own array, which must never be written or let out. */
  public byte[] value(String s) {
    try {
      return (byte[]) VALUE.invokeExact(s);
    } catch (Throwable e) {
      throw Unlocked.unchecked(e);
    }
  }

  /** Whether {@link #value} has one byte for each char, and not two. */
  public boolean isLatin1(String s) {
    try {
      return (byte) CODER.invokeExact(s) == 0;
    } catch (Throwable e) {
      throw Unlocked.unchecked(e);
    }
  }
}
