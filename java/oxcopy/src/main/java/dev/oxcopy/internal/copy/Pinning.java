package dev.oxcopy.internal.copy;

import dev.oxcopy.internal.config.Machine;
import dev.oxcopy.internal.config.Settings;

/**
 * Whether a big copy that must cross by JNI may pin its arrays in this JVM. It may only where a pin
 * is known to do other threads no harm. docs/api.md has the reasons in full.
 */
enum Pinning {
  /** The collector waits for a pin, and then does all that it was asked to. */
  FREE("in Rust, pinned a slice at a time"),
  /** The collector skips a collection that meets a pin, which {@link PinGuard} makes up for. */
  GUARDED(
      "in Rust, pinned a slice at a time by one caller; in the JDK whenever a skipped collection"
          + " could do harm"),
  SPLITS_HEAP("in the JDK, as a pin would keep this collector from joining up the free heap"),
  STALLS_CODE_CACHE("in the JDK, as a pin could keep this collector from freeing compiled code"),
  UNKNOWN_COLLECTOR("in the JDK, as the collector is unknown, or java.management is missing"),
  CHECKED_JNI("in the JDK, as -Xcheck:jni turns pins into copies"),
  TURNED_OFF("in the JDK, as oxcopy.pins says");

  /** Where such a copy goes, for the status. */
  final String description;

  Pinning(String description) {
    this.description = description;
  }

  static Pinning of(Settings settings, Machine machine, boolean pinsAreReal) {
    if (settings.forbidsPins()) {
      return TURNED_OFF;
    } else if (!pinsAreReal) {
      return CHECKED_JNI;
    }
    int jdk = machine.jdk();
    return switch (machine.collector()) {
      case ZGC -> FREE;
      case SHENANDOAH -> SPLITS_HEAP;
      case G1 -> jdk < 22 ? GUARDED : SPLITS_HEAP;
      case SERIAL, PARALLEL -> jdk < 20 ? GUARDED : jdk < 25 ? STALLS_CODE_CACHE : FREE;
      case OTHER, UNKNOWN -> UNKNOWN_COLLECTOR;
    };
  }

  boolean allowsPins() {
    return this == FREE || this == GUARDED;
  }
}
