package dev.oxcopy.agent.core.report;

import org.jspecify.annotations.Nullable;

/**
 * One hook, and the work that went through it. JMX shows the components under these names.
 *
 * @param state {@code live}, {@code idle}, or {@code off: } and the reason
 * @param declined how many of the calls were handed back to the JDK
 */
public record HookCounts(String name, String state, long calls, long declined, long bytes) {
  static final String IDLE = "idle";

  static boolean isOff(HookCounts hook) {
    return hook.state.startsWith("off");
  }

  public static HookCounts of(String name, @Nullable String whyOff, boolean idle, Meter meter) {
    String state = whyOff != null ? "off: " + whyOff : idle ? IDLE : "live";
    return new HookCounts(name, state, meter.calls(), meter.declined(), meter.bytes());
  }
}
