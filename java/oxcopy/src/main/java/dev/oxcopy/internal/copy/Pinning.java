package dev.oxcopy.internal.copy;

import dev.oxcopy.internal.config.Machine;
import dev.oxcopy.internal.config.Settings;
import dev.oxcopy.internal.load.ControlNatives;
import dev.oxcopy.internal.load.Library;

/** Whether the routed classes may pin arrays in this JVM. */
public enum Pinning {
  FREE("in Rust, a slice at a time"),
  GUARDED("in Rust, one caller at a time; in the JDK for a while after a pin meets a collection"),
  NO_LIBRARY("in the JDK, as there is no native library"),
  CHECKED_JNI("in the JDK, as -Xcheck:jni turns pins into copies"),
  UNWATCHED("in the JDK, as safe pins on this JDK need the java.management module"),
  FORCED_JDK("in the JDK, as oxcopy.route says"),
  FORCED_NATIVE("in Rust with no regard for the collector, as oxcopy.route says");

  public final String description;

  Pinning(String description) {
    this.description = description;
  }

  static Pinning current() {
    Machine machine = Library.TUNING.machine;
    if (!Library.AVAILABLE) {
      return NO_LIBRARY;
    } else if (Settings.CURRENT.route() != Settings.Route.AUTO) {
      return Settings.CURRENT.route() == Settings.Route.JDK ? FORCED_JDK : FORCED_NATIVE;
    } else if (!ControlNatives.pinsArrays()) {
      return CHECKED_JNI;
    } else if (!machine.pinsStarveAllocation()) {
      return FREE;
    }
    return machine.collector() == Machine.Collector.UNKNOWN ? UNWATCHED : GUARDED;
  }
}
