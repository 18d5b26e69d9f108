package dev.oxcopy.agent.core.rewrite;

/** The places where the agent takes text from the JDK. Each goes in whole or not at all. */
public enum Hook {
  GET_BYTES("String.getBytes", "java/lang/String", "getBytesFrom"),
  NEW_STRING("new String", "java/lang/String", "newStringFrom"),
  READ_STRING("Files.readString", "java/lang/String", "readStringFrom"),
  DECODER("CharsetDecoder", "sun/nio/cs/UTF_8$Decoder", "decoderFrom"),
  ENCODER("CharsetEncoder", "sun/nio/cs/UTF_8$Encoder", "encoderFrom");

  /** The name in reports. */
  public final String label;

  /** The internal name of the class that holds the hook. */
  public final String owner;

  /** The field of {@code TextHooks} that holds the hook's threshold. */
  public final String threshold;

  Hook(String label, String owner, String threshold) {
    this.label = label;
    this.owner = owner;
    this.threshold = threshold;
  }

  public boolean encodes() {
    return this == GET_BYTES || this == ENCODER;
  }
}
