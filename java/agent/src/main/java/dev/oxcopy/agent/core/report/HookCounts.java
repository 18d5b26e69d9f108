package dev.oxcopy.agent.core.report;

import org.jspecify.annotations.Nullable;

/**
 * One hook, and the work that went through it. JMX shows the components under these names.
 *
 * @param state {@code live}, or {@code off: } and the reason
 * @param declined how many of the calls were handed back to the JDK
 * @param nanos the time in the hook, estimated from a sample of the calls
 */
public record HookCounts(
    String name, String state, long calls, long declined, long bytes, long nanos) {
  static final String LIVE = "live";

  static boolean isLive(HookCounts hook) {
    return hook.state.equals(LIVE);
  }

  public static HookCounts of(String name, @Nullable String whyOff, Meter meter) {
    String state = whyOff == null ? LIVE : "off: " + whyOff;
    return new HookCounts(
        name, state, meter.calls(), meter.declined(), meter.bytes(), meter.nanos());
  }
}
