package dev.oxcopy.internal.graph.sharing;

import dev.oxcopy.internal.graph.layout.WeakTable;
import dev.oxcopy.internal.graph.layout.Types;
import java.util.List;

/**
 * Which classes have instances that belong to no one graph. A copy shares those, and a weight
 * leaves them out. {@link Singletons} has the single instances of which the same is true.
 */
public enum Sharing {
  /** Each instance is a part of the graph that holds it. */
  NONE,
  /** An immutable value of the JDK's. A copy shares it, but it has a weight. */
  VALUE,
  /** A pool of threads, buffers or connections. It has no weight, and a copy seldom succeeds. */
  POOL,
  /** It describes the many values that hold it, and is no part of their weight. It is copied. */
  SCHEMA,
  /** The JVM or a registry owns every instance, as for classes, loggers and descriptors. */
  REGISTERED;

  /**
   * Types whose instances are registered, though no general rule shows it. Each is the end of a
   * name, so that it also matches a shaded copy of the library.
   */
  private static final List<String> REGISTERED_TYPES =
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

  private static final List<String> POOL_TYPES =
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

  private static final List<String> SCHEMA_TYPES =
      List.of(
          ".arrow.vector.types.pojo.Schema",
          ".avro.Schema",
          ".avro.generic.GenericData",
          ".iceberg.Schema",
          ".iceberg.types.Type",
          ".kafka.connect.data.Schema",
          ".parquet.schema.Type",
          ".spark.sql.types.DataType");

  private static final WeakTable<Sharing> CACHE = new WeakTable<>();

  public static Sharing of(Class<?> type) {
    Sharing sharing = CACHE.get(type);
    return sharing != null ? sharing : CACHE.keep(type, find(type));
  }

  /** Whether a copy shares every instance, whatever it holds. */
  public boolean isTotal() {
    return this == VALUE || this == REGISTERED;
  }

  private static Sharing find(Class<?> type) {
    if (type.isArray()) {
      return NONE;
    }
    if (JdkTypes.isRegistered(type)
        || JdkTypes.isStateless(type)
        || Types.isAnyOf(type, REGISTERED_TYPES)) {
      return REGISTERED;
    } else if (JdkTypes.isValue(type)) {
      return VALUE;
    } else if (Types.isAnyOf(type, POOL_TYPES)) {
      return POOL;
    }
    return Types.isAnyOf(type, SCHEMA_TYPES) ? SCHEMA : NONE;
  }
}
