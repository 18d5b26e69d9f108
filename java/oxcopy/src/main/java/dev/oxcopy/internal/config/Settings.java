package dev.oxcopy.internal.config;

import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@code oxcopy.*} system properties, read once. Reading them loads no native code. */
public final class Settings {
  public static final String LIBRARY = "oxcopy.library";
  public static final String TMPDIR = "oxcopy.tmpdir";
  public static final String KERNEL = "oxcopy.kernel";
  static final String THREADS = "oxcopy.threads";
  static final String ROUTE = "oxcopy.route";
  static final String CROSSING = "oxcopy.crossing";
  static final String PINS = "oxcopy.pins";
  static final String SLICE = "oxcopy.copy.slice";

  public static final Settings CURRENT = new Settings(System::getProperty);

  private static final int MAX_THREADS = 64;

  /** Where the routed classes send their calls. */
  public enum Route {
    AUTO,
    NATIVE,
    JDK
  }

  private @Nullable String library;
  private @Nullable String tmpdir;
  private @Nullable String kernel;

  private Route route = Route.AUTO;
  private boolean forcesJni;
  private boolean forbidsPins;
  private OptionalInt threads = OptionalInt.empty();
  private OptionalLong slice = OptionalLong.empty();
  private final Map<Threshold, Long> thresholds = new EnumMap<>(Threshold.class);
  private @Nullable String problem;

  /** Reads the properties that this function gives. */
  public Settings(UnaryOperator<@Nullable String> properties) {
    try {
      library = properties.apply(LIBRARY);
      tmpdir = properties.apply(TMPDIR);
      kernel = properties.apply(KERNEL);
      readRoute(properties.apply(ROUTE));
      forcesJni = isNotAuto(CROSSING, properties.apply(CROSSING), "jni");
      forbidsPins = isNotAuto(PINS, properties.apply(PINS), "never");
      readThreads(properties.apply(THREADS));
      readSlice(properties.apply(SLICE));
      for (Threshold threshold : Threshold.values()) {
        readThreshold(threshold, properties.apply(threshold.property));
      }
    } catch (IllegalArgumentException | SecurityException e) {
      problem = e.getMessage();
      route = Route.JDK;
    }
  }

  /** What is wrong with a property, or null. The native library is then not loaded. */
  public @Nullable String problem() {
    return problem;
  }

  public @Nullable String library() {
    return library;
  }

  public @Nullable String tmpdir() {
    return tmpdir;
  }

  public @Nullable String kernel() {
    return kernel;
  }

  public Route route() {
    return route;
  }

  boolean forcesJni() {
    return forcesJni;
  }

  /** Whether the routed classes must stay in the JDK rather than pin an array. */
  public boolean forbidsPins() {
    return forbidsPins;
  }

  OptionalInt threads() {
    return threads;
  }

  OptionalLong slice() {
    return slice;
  }

  /** Whether a property sets this threshold. */
  public boolean overrides(Threshold threshold) {
    return thresholds.containsKey(threshold);
  }

  public long get(Threshold threshold, long unset) {
    return thresholds.getOrDefault(threshold, unset);
  }

  public static IllegalArgumentException bad(String property, String value, String choices) {
    return new IllegalArgumentException(property + " is \"" + value + "\" but must be " + choices);
  }

  /** Writes a size as a property takes it. */
  static String formatSize(long size) {
    if (size == Threshold.NEVER) {
      return "never";
    }
    int unit = size == 0 ? 0 : Math.min(Long.numberOfTrailingZeros(size) / 10, 3);
    return (size >> (10 * unit)) + new String[] {"", "k", "m", "g"}[unit];
  }

  /** Reads a size such as {@code 512k}, or gives -1. */
  public static long parseSize(String text) {
    Matcher size = Pattern.compile("([0-9]{1,12})([kmg]?)").matcher(text.toLowerCase(Locale.ROOT));
    if (!size.matches()) {
      return -1;
    }
    int shift = size.group(2).isEmpty() ? 0 : 10 * ("kmg".indexOf(size.group(2)) + 1);
    long number = Long.parseLong(size.group(1));
    return number > Long.MAX_VALUE >> shift ? Threshold.NEVER : number << shift;
  }

  private static boolean isNotAuto(String property, @Nullable String text, String other) {
    if (text != null && !text.equals("auto") && !text.equals(other)) {
      throw bad(property, text, "one of auto, " + other);
    }
    return other.equals(text);
  }

  private void readRoute(@Nullable String text) {
    if (text != null) {
      route =
          switch (text) {
            case "auto" -> Route.AUTO;
            case "native" -> Route.NATIVE;
            case "jdk" -> Route.JDK;
            default -> throw bad(ROUTE, text, "one of auto, native, jdk");
          };
    }
  }

  private void readThreads(@Nullable String text) {
    if (text != null) {
      long count = parseSize(text);
      if (count < 1 || count > MAX_THREADS) {
        throw bad(THREADS, text, "a number from 1 to " + MAX_THREADS);
      }
      threads = OptionalInt.of((int) count);
    }
  }

  private void readSlice(@Nullable String text) {
    if (text != null) {
      long size = parseSize(text);
      if (size < 1 << 10 || size > 1 << 30 || size % (1 << 10) != 0) {
        throw bad(SLICE, text, "a multiple of 1k, from 1k to 1g");
      }
      slice = OptionalLong.of(size);
    }
  }

  private void readThreshold(Threshold threshold, @Nullable String text) {
    if (text != null) {
      long size = text.equals("never") ? Threshold.NEVER : parseSize(text);
      if (size < 0) {
        throw bad(threshold.property, text, "a size such as 4096, 512k, 8m or 1g, or never");
      }
      thresholds.put(threshold, size);
    }
  }
}
