package dev.oxcopy.internal.config;

import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Properties;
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

  private static final int MAX_THREADS = 64;

  private static volatile @Nullable Settings current;

  /** Where the routed classes send their calls. */
  public enum Route {
    AUTO,
    NATIVE,
    JDK
  }

  private final @Nullable Properties given;
  private @Nullable String library;
  private @Nullable String tmpdir;
  private @Nullable String kernel;

  private Route route = Route.AUTO;
  private Crossing crossing = Crossing.JNI_BY_PROPERTY;
  private boolean textOnJni;
  private String pins = "auto";
  private OptionalInt threads = OptionalInt.empty();
  private OptionalLong slice = OptionalLong.empty();
  private final Map<Threshold, Long> thresholds = new EnumMap<>(Threshold.class);
  private @Nullable String problem;

  /** Reads these properties, or the system's if there are none. */
  Settings(@Nullable Properties given) {
    this.given = given;
    try {
      library = property(LIBRARY);
      tmpdir = property(TMPDIR);
      kernel = property(KERNEL);
      route = Route.valueOf(choice(ROUTE, "auto", "native", "jdk").toUpperCase(Locale.ROOT));
      boolean forcesJni = choice(CROSSING, "auto", "jni").equals("jni");
      crossing = Crossing.of(forcesJni, Runtime.version().feature());
      pins = choice(PINS, "auto", "never", "always");
      readThreads(property(THREADS));
      readSlice(property(SLICE));
      for (Threshold threshold : Threshold.values()) {
        readThreshold(threshold, property(threshold.property));
      }
    } catch (IllegalArgumentException | SecurityException e) {
      problem = e.getMessage();
      route = Route.JDK;
    }
  }

  /** Those of this JVM. */
  public static Settings current() {
    return current != null ? current : read();
  }

  /**
   * For the agent's own copy of the library, if it sets text up late. Linking a downcall
   * initializes many classes of the JDK, and a heap that fills meanwhile would lose them for good.
   */
  public void keepTextOnJni() {
    textOnJni = true;
  }

  /** Whether UTF-8 and the string methods cross by downcalls. */
  public boolean textUsesDowncalls() {
    return crossing.isDowncall() && !textOnJni;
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

  public Crossing crossing() {
    return crossing;
  }

  /** {@code auto}, {@code never} or {@code always}. Rust holds the rule that this steers. */
  public String pins() {
    return pins;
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
    Long set = thresholds.get(threshold);
    return set != null ? set : unset;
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

  private static synchronized Settings read() {
    if (current == null) {
      Headroom.initializeErrors();
      current = new Settings(null);
    }
    return current;
  }

  private @Nullable String property(String name) {
    return given != null ? given.getProperty(name) : System.getProperty(name);
  }

  /** The first choice is the default. */
  private String choice(String name, String... choices) {
    String text = property(name);
    if (text != null && !List.of(choices).contains(text)) {
      throw bad(name, text, "one of " + String.join(", ", choices));
    }
    return text != null ? text : choices[0];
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
