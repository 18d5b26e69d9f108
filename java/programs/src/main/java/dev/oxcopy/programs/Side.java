package dev.oxcopy.programs;

/** How a JVM is started: with no agent, with the agent as it comes, or with one of its options. */
enum Side {
  JDK(""),
  AGENT(""),
  DEFLATE(",deflate"),

  /** This one's speed is not measured. It predicts that of the two before it. */
  PROFILE(",profile");

  final String options;

  Side(String options) {
    this.options = options;
  }
}
