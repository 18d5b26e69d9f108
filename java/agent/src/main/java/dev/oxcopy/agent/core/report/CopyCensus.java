package dev.oxcopy.agent.core.report;

import java.lang.StackWalker.StackFrame;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Counts big copies by call site. Finding the site costs far less than a copy of a mebibyte. */
public final class CopyCensus {
  /**
   * One call site's copies.
   *
   * @param gainingBytes those in copies that are big enough for Rust on this machine
   */
  public record Row(
      String className, String site, long calls, long bytes, long largest, long gainingBytes) {
    private Row plus(Row other) {
      return new Row(
          className,
          site,
          calls + other.calls,
          bytes + other.bytes,
          Math.max(largest, other.largest),
          gainingBytes + other.gainingBytes);
    }
  }

  private final Map<String, Row> sites = new ConcurrentHashMap<>();
  private final long arraycopyFrom;
  private final long copyOfFrom;

  /** Takes the bytes from which each kind of copy would go to Rust. */
  public CopyCensus(long arraycopyFrom, long copyOfFrom) {
    this.arraycopyFrom = arraycopyFrom;
    this.copyOfFrom = copyOfFrom;
  }

  public void add(boolean newArray, long bytes) {
    StackFrame caller = StackWalker.getInstance().walk(CopyCensus::caller);
    String site =
        caller.getClassName()
            + "."
            + caller.getMethodName()
            + (caller.getLineNumber() > 0 ? ":" + caller.getLineNumber() : "");
    long gaining = bytes >= (newArray ? copyOfFrom : arraycopyFrom) ? bytes : 0;
    sites.merge(site, new Row(caller.getClassName(), site, 1, bytes, bytes, gaining), Row::plus);
  }

  /** The site with the most bytes comes first. */
  public List<Row> rows() {
    return sites.values().stream().sorted(Comparator.comparingLong(Row::bytes).reversed()).toList();
  }

  private static StackFrame caller(Stream<StackFrame> frames) {
    return frames
        .filter(frame -> !frame.getClassName().startsWith("dev.oxcopy.agent.core."))
        .filter(frame -> !frame.getClassName().startsWith("java.lang.Oxcopy"))
        .findFirst()
        .orElseThrow();
  }
}
