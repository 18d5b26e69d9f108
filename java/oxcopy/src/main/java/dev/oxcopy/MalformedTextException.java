package dev.oxcopy;

import java.nio.charset.MalformedInputException;

/**
 * Thrown by the strict methods of {@link Utf8} at the first error: bytes that are not UTF-8, or a
 * lone surrogate. It adds the error's place to the JDK's exception, whose {@link #getInputLength()}
 * is the error's length.
 */
public final class MalformedTextException extends MalformedInputException {
  private static final long serialVersionUID = 1;

  /** The index at which the error starts. */
  private final int offset;

  MalformedTextException(int offset, int length) {
    super(length);
    this.offset = offset;
  }

  /**
   * Returns where the error starts. All text before it is well-formed.
   *
   * @return an index in the array, buffer or sequence that was passed
   */
  public int getOffset() {
    return offset;
  }

  @Override
  public String getMessage() {
    return "Malformed input at offset " + offset + ", length " + getInputLength();
  }
}
