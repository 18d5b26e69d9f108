package dev.oxcopy.internal.graph.sharing;

import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.internal.graph.layout.Types;
import java.util.Set;

/** Which of the JDK's classes a copy shares. They go by name, since their modules may be absent. */
public final class JdkTypes {
  /** The JVM knows each instance of these, or keeps fields of its own in it. Subclasses too. */
  private static final Set<String> MANAGED =
      Set.of(
          "java.lang.Class",
          "java.lang.ClassLoader",
          "java.lang.ClassValue",
          "java.lang.Enum",
          "java.lang.InternalError",
          "java.lang.Module",
          "java.lang.ModuleLayer",
          "java.lang.Package",
          "java.lang.StackWalker$StackFrame",
          "jdk.internal.reflect.ConstantPool");

  /** The JDK's own subtypes of these belong to a registry of the JDK. */
  private static final Set<String> REGISTERED =
      Set.of(
          "java.lang.ScopedValue",
          "java.lang.annotation.Annotation",
          "java.lang.reflect.AnnotatedElement",
          "java.lang.reflect.Type",
          "java.nio.charset.Charset",
          "java.nio.file.FileSystem",
          "java.security.AccessControlContext",
          "java.security.CodeSource",
          "java.security.ProtectionDomain",
          "java.security.Provider",
          "java.security.Provider$Service",
          "java.text.AttributedCharacterIterator$Attribute",
          "java.time.chrono.Chronology",
          "java.time.temporal.TemporalField",
          "java.time.temporal.WeekFields",
          "java.time.zone.ZoneRules",
          "java.util.Currency",
          "java.util.Locale",
          "java.util.ResourceBundle",
          "java.util.concurrent.ThreadLocalRandom",
          "java.util.logging.Level",
          "java.util.logging.Logger",
          "sun.util.calendar.CalendarSystem",
          "sun.util.calendar.Era");

  /** The JDK's own subtypes of these are immutable. */
  private static final Set<String> VALUES =
      Set.of(
          "java.io.File",
          "java.lang.Boolean",
          "java.lang.Byte",
          "java.lang.Character",
          "java.lang.Double",
          "java.lang.Float",
          "java.lang.Integer",
          "java.lang.Long",
          "java.lang.Runtime$Version",
          "java.lang.Short",
          "java.lang.StackTraceElement",
          "java.lang.String",
          "java.lang.foreign.MemoryLayout",
          "java.math.BigDecimal",
          "java.math.BigInteger",
          "java.math.MathContext",
          "java.net.InetAddress",
          "java.net.SocketAddress",
          "java.net.URI",
          "java.net.URL",
          "java.nio.file.Path",
          "java.nio.file.PathMatcher",
          "java.nio.file.attribute.BasicFileAttributes",
          "java.nio.file.attribute.FileTime",
          "java.time.Clock",
          "java.time.ZoneId",
          "java.time.format.DateTimeFormatter",
          "java.time.temporal.TemporalAccessor",
          "java.time.temporal.TemporalAmount",
          "java.util.UUID",
          "java.util.regex.Pattern");

  private JdkTypes() {}

  /** Whether the JVM manages the class's instances, or they are values or registered. */
  public static boolean isShared(Class<?> type) {
    return isRegistered(type) || isValue(type);
  }

  /** Whether the JVM or a registry of the JDK owns the class's instances. */
  static boolean isRegistered(Class<?> type) {
    Class<?> base = Types.base(type);
    return !type.isArray()
        && (base.getPackageName().equals("java.lang.invoke")
            || isAnyOf(base, MANAGED)
            || (base == type && isAnyOf(type, REGISTERED)));
  }

  /** Whether the class is one of the JDK's immutable values. */
  static boolean isValue(Class<?> type) {
    return !type.isArray() && Types.isJdk(type) && isAnyOf(type, VALUES);
  }

  private static boolean isAnyOf(Class<?> type, Set<String> names) {
    for (Class<?> above : Types.supertypes(type)) {
      if (names.contains(above.getName())) {
        return true;
      }
    }
    return false;
  }

  /** Whether this is a lambda that captures nothing, or a JDK object with no state to copy. */
  static boolean isStateless(Class<?> type) {
    return (type.isHidden() || Types.isJdk(type))
        && type != Object.class
        && Shape.ofClass(type).slots().isEmpty();
  }
}
