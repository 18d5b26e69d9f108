package dev.oxcopy.internal.graph.sharing;

import java.util.List;

/**
 * The types that no general rule places. They go by name, since their modules may be absent. Each
 * is the end of a name, so that it also matches a shaded copy of a library.
 */
final class KnownTypes {
  /** The JVM knows each instance of these, or keeps fields of its own in it. Subclasses too. */
  static final List<String> MANAGED =
      List.of(
          ".java.lang.Class",
          ".java.lang.ClassLoader",
          ".java.lang.ClassValue",
          ".java.lang.Enum",
          ".java.lang.InternalError",
          ".java.lang.Module",
          ".java.lang.ModuleLayer",
          ".java.lang.Package",
          ".java.lang.StackWalker$StackFrame",
          ".jdk.internal.reflect.ConstantPool");

  /** The JDK's own subtypes of these belong to a registry of the JDK. */
  static final List<String> JDK_REGISTERED =
      List.of(
          ".java.lang.ScopedValue",
          ".java.lang.annotation.Annotation",
          ".java.lang.reflect.AnnotatedElement",
          ".java.lang.reflect.Type",
          ".java.nio.charset.Charset",
          ".java.nio.file.FileSystem",
          ".java.security.AccessControlContext",
          ".java.security.CodeSource",
          ".java.security.ProtectionDomain",
          ".java.security.Provider",
          ".java.security.Provider$Service",
          ".java.text.AttributedCharacterIterator$Attribute",
          ".java.time.chrono.Chronology",
          ".java.time.temporal.TemporalField",
          ".java.time.temporal.WeekFields",
          ".java.time.zone.ZoneRules",
          ".java.util.Currency",
          ".java.util.Locale",
          ".java.util.ResourceBundle",
          ".java.util.concurrent.ThreadLocalRandom",
          ".java.util.logging.Level",
          ".java.util.logging.Logger",
          ".sun.util.calendar.CalendarSystem",
          ".sun.util.calendar.Era");

  /** The JDK's own subtypes of these are immutable. */
  static final List<String> JDK_VALUES =
      List.of(
          ".java.io.File",
          ".java.lang.Boolean",
          ".java.lang.Byte",
          ".java.lang.Character",
          ".java.lang.Double",
          ".java.lang.Float",
          ".java.lang.Integer",
          ".java.lang.Long",
          ".java.lang.Runtime$Version",
          ".java.lang.Short",
          ".java.lang.StackTraceElement",
          ".java.lang.String",
          ".java.lang.foreign.MemoryLayout",
          ".java.math.BigDecimal",
          ".java.math.BigInteger",
          ".java.math.MathContext",
          ".java.net.InetAddress",
          ".java.net.SocketAddress",
          ".java.net.URI",
          ".java.net.URL",
          ".java.nio.file.Path",
          ".java.nio.file.PathMatcher",
          ".java.nio.file.attribute.BasicFileAttributes",
          ".java.nio.file.attribute.FileTime",
          ".java.time.Clock",
          ".java.time.ZoneId",
          ".java.time.format.DateTimeFormatter",
          ".java.time.temporal.TemporalAccessor",
          ".java.time.temporal.TemporalAmount",
          ".java.util.UUID",
          ".java.util.regex.Pattern");

  static final List<String> REGISTERED =
      List.of(
          ".util.logging.Logger",
          ".lang.System$Logger",
          ".slf4j.Logger",
          ".slf4j.ILoggerFactory",
          ".slf4j.Marker",
          ".logback.core.Context",
          ".log4j.Logger",
          ".log4j.Category",
          ".log4j.Marker",
          ".log4j.spi.LoggerContext",
          ".commons.logging.Log",
          ".jboss.logging.BasicLogger",
          ".flogger.AbstractLogger",
          ".internal.logging.InternalLogger",
          ".protobuf.Descriptors$GenericDescriptor",
          ".protobuf.Parser",
          ".clojure.lang.Keyword",
          ".clojure.lang.Namespace",
          ".clojure.lang.Var",
          ".groovy.lang.MetaClass",
          ".joda.time.Chronology",
          ".joda.time.DateTimeZone",
          ".netty.util.Constant",
          ".kotlin.reflect.KClass",
          ".scala.Enumeration",
          ".scala.Enumeration$Value",
          ".scala.Symbol");

  static final List<String> POOLS =
      List.of(
          ".java.lang.ThreadGroup",
          ".java.lang.foreign.Arena",
          ".java.lang.ref.Cleaner",
          ".java.util.Timer",
          ".java.util.concurrent.ExecutorService",
          ".javax.sql.DataSource",
          ".arrow.memory.BufferAllocator",
          ".buffer.ByteBufAllocator",
          ".jackson.core.util.RecyclerPool",
          ".pool2.KeyedObjectPool",
          ".pool2.ObjectPool",
          ".util.Recycler",
          ".util.internal.ObjectPool$Handle");

  static final List<String> SCHEMAS =
      List.of(
          ".arrow.vector.types.pojo.Schema",
          ".avro.Schema",
          ".avro.generic.GenericData",
          ".iceberg.Schema",
          ".iceberg.types.Type",
          ".kafka.connect.data.Schema",
          ".parquet.schema.Type",
          ".spark.sql.types.DataType");

  private KnownTypes() {}
}
