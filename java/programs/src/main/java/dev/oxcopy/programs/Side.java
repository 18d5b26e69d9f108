package dev.oxcopy.programs;

/** How a JVM is started: with no agent, with the agent as it comes, or with its option. */
enum Side {
  JDK(""),
  AGENT(""),
  DEFLATE(",deflate");

  final String options;

  Side(String options) {
    this.options = options;
  }
}
