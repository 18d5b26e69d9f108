package dev.oxcopy.agent.core.report;

/** The replacements whose work the report adds up, and gives one piece of advice on. */
public enum Kind {
  TEXT("Text", "long text"),
  STRINGS("Strings", "case and searches"),
  INFLATING("Inflating", "inflating"),
  DEFLATING("Deflating", "deflating"),
  COPIES("Copies", "big copies");

  final String title;

  /** What the time goes to, in the middle of a sentence. */
  final String work;

  Kind(String title, String work) {
    this.title = title;
    this.work = work;
  }
}
