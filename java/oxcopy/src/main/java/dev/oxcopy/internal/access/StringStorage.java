package dev.oxcopy.internal.access;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/**
 * The bytes inside a string. It is a record, whose fields the JIT takes for constants: through a
 * constant instance a call costs a field load.
 */
public record StringStorage(MethodHandle valueField, MethodHandle coderField) {
  /** Gives an instance to a part of oxcopy, which must keep it private. It needs the library. */
  public static StringStorage access(MethodHandles.Lookup caller) {
    return new StringStorage(
        Unlocked.getter(caller, String.class, "value"),
        Unlocked.getter(caller, String.class, "coder"));
  }

  /** The string's own array, which must never be written or let out. */
  public byte[] value(String s) {
    try {
      return (byte[]) valueField.invokeExact(s);
    } catch (Throwable e) {
      throw Unlocked.unchecked(e);
    }
  }

  /** Whether {@link #value} has one byte for each char, and not two. */
  public boolean isLatin1(String s) {
    try {
      return (byte) coderField.invokeExact(s) == 0;
    } catch (Throwable e) {
      throw Unlocked.unchecked(e);
    }
  }
}
