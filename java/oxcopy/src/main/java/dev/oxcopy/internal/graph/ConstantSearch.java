package dev.oxcopy.internal.graph;

import dev.oxcopy.internal.graph.ClassCode.StaticField;
import dev.oxcopy.internal.graph.Constants.Kind;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@link Constants} that may turn up in a graph.
 *
 * <p>When a walk meets a class, this reads the static fields of its supertypes, of every loaded
 * class in their packages, and of the classes whose fields their code compares with {@code ==}. For
 * a class of the JDK it reads only its superclasses and the classes that those are nested in.
 *
 * <p>Any class at all may hold an immutable constant, such as a plain {@code Object} that marks a
 * missing value. So once a copy has met what could be one, {@link #widen} has the search skim every
 * class of the application's loaders too.
 *
 * <p>It initializes no class. One that is not initialized yet waits in a queue until {@link
 * #refresh} finds that it is. No lock is held during reflection, which may load classes; threads
 * that race do the same work twice.
 */
final class ConstantSearch {
  /** A longer static array is taken for data, and not for a table of canonical instances. */
  private static final int MAX_TABLE = 4096;

  /**
   * The JVM counts a class when its initializer starts. So after the count changes, this many more
   * calls look at the queue, in case the initializer was still running on another thread.
   */
  private static final int SECOND_LOOKS = 16;

  private static final Field[] UNREADABLE = {};
  private static final Member DEFINED = Member.of(ClassLoader.class, "classes");
  private static final ClassCache<Boolean> MET = new ClassCache<>();
  private static final ClassCache<Boolean> READ = new ClassCache<>();
  private static final Queue<Waiting> WAITING = new ConcurrentLinkedQueue<>();

  /** Guarded by itself. */
  private static final List<Watch> WATCHES = new ArrayList<>();

  /** The loaders whose classes are all skimmed, as are those of their parents. */
  private static final WeakSet WIDENED = new WeakSet();

  private static volatile boolean wide;
  private static volatile int watchedPackages;

  /** The count of initialized classes when the queue was last read. A new package resets it. */
  private static volatile long seenCount = Counters.UNKNOWN;

  private static volatile int looksLeft;
  private static volatile boolean markersWait;

  /** A class to read once it is initialized: all of it, or the one field that is a marker. */
  private static final class Waiting extends WeakReference<Class<?>> {
    final @Nullable String marker;

    /** Whether it is in none of the searched packages, and is only to be skimmed. */
    final boolean far;

    Waiting(Class<?> type, @Nullable String marker, boolean far) {
      super(type);
      this.marker = marker;
      this.far = far;
    }
  }

  /** The packages that are searched in one loader, and how many of its classes were looked at. */
  private static final class Watch extends WeakReference<ClassLoader> {
    final Set<String> packages = new HashSet<>();
    boolean whole;
    int seen;

    Watch(ClassLoader loader) {
      super(loader);
    }
  }

  private ConstantSearch() {}

  /** Finds the constants that an instance of this class may be, hold or compare with. */
  static void searchFor(Class<?> type) {
    if (type.isArray() || MET.get(type) != null) {
      return;
    }
    if (type.getSuperclass() != null) {
      searchFor(type.getSuperclass());
    }
    if (JdkTypes.isJdk(type)) {
      readWhenReady(type, null);
      readWhenReady(type.getNestHost(), null);
    } else {
      for (Class<?> implemented : type.getInterfaces()) {
        if (!JdkTypes.isJdk(implemented)) {
          searchFor(implemented);
        }
      }
      if (!type.isInterface()) {
        Shape.ofClass(type); // Opens JVMTI if reflection fails on the class, for `reflectable`.
      }
      readWhenReady(type, null);
      watchPackageOf(type);
      for (StaticField field : ClassCode.of(type).compared()) {
        addMarker(type, field);
      }
      SoleInstance sole = SoleInstance.of(type);
      if (sole != null) {
        Constants.addSole(type, sole);
      }
    }
    MET.keep(type, true);
  }

  /** Extends the search to all the classes of the loaders in use. Call {@link #refresh} next. */
  static void widen() {
    if (!wide) {
      synchronized (WATCHES) {
        for (Watch watch : List.copyOf(WATCHES)) {
          watchWhole(watch.get());
        }
        watchWhole(ClassLoader.getSystemClassLoader());
        watchWhole(ConstantSearch.class.getClassLoader());
        wide = true;
      }
    }
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    if (context != null && !WIDENED.contains(context)) {
      synchronized (WATCHES) {
        watchWhole(context);
      }
    }
  }

  private static void watchWhole(@Nullable ClassLoader loader) {
    if (loader == null || loader == ClassLoader.getPlatformClassLoader()) {
      return;
    }
    watchWhole(loader.getParent());
    Watch watch = watchOf(loader);
    if (!watch.whole) {
      watch.whole = true;
      for (Class<?> type : definedBy(loader, 0).subList(0, watch.seen)) {
        WAITING.add(new Waiting(type, null, true));
      }
      noteMoreToRead();
      WIDENED.add(loader);
    }
  }

  /** Whether a field that some code compares with is in a class that is not initialized yet. */
  static boolean markersWait() {
    return markersWait;
  }

  /** Reads the classes that were loaded or initialized since the last call. */
  static void refresh() {
    long count = Counters.initializedClasses();
    if (count != seenCount || count == Counters.UNKNOWN) {
      int packages = watchedPackages;
      readWaiting();
      synchronized (WATCHES) {
        looksLeft = SECOND_LOOKS;
        seenCount = packages == watchedPackages ? count : Counters.UNKNOWN;
      }
    } else if (looksLeft > 0) {
      readWaiting();
      synchronized (WATCHES) {
        looksLeft = looksLeft - 1;
      }
    }
  }

  private static void readWaiting() {
    queueNewlyLoaded();
    boolean markers = false;
    for (var queue = WAITING.iterator(); queue.hasNext(); ) {
      Waiting waiting = queue.next();
      Class<?> type = waiting.get();
      if (type != null && Unlocked.isUninitialized(type)) {
        markers |= waiting.marker != null;
      } else {
        if (type != null && waiting.far) {
          skim(type);
        } else if (type != null) {
          read(type, waiting.marker);
        }
        queue.remove();
      }
    }
    markersWait = markers;
  }

  private static void queueNewlyLoaded() {
    synchronized (WATCHES) {
      WATCHES.removeIf(watch -> watch.refersTo(null));
      for (Watch watch : WATCHES) {
        ClassLoader loader = watch.get();
        List<Class<?>> loaded = loader == null ? List.of() : definedBy(loader, watch.seen);
        watch.seen += loaded.size();
        for (Class<?> type : loaded) {
          boolean near = watch.packages.contains(type.getPackageName());
          if (near || watch.whole) {
            WAITING.add(new Waiting(type, null, !near));
          }
        }
      }
    }
  }

  private static void watchPackageOf(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    if (loader == null) {
      readWhenReady(type.getNestHost(), null); // The boot loader keeps no list of its classes.
      return;
    }
    String name = type.getPackageName();
    synchronized (WATCHES) {
      if (wide) {
        watchWhole(loader);
      }
      Watch watch = watchOf(loader);
      if (watch.packages.add(name)) {
        for (Class<?> other : definedBy(loader, 0).subList(0, watch.seen)) {
          if (other.getPackageName().equals(name)) {
            WAITING.add(new Waiting(other, null, false));
          }
        }
        noteMoreToRead();
      }
    }
    if (Counters.initializedClasses() != seenCount || seenCount == Counters.UNKNOWN) {
      refresh();
    }
  }

  private static void noteMoreToRead() {
    synchronized (WATCHES) {
      watchedPackages = watchedPackages + 1;
      seenCount = Counters.UNKNOWN;
    }
  }

  private static Watch watchOf(ClassLoader loader) {
    for (Watch watch : WATCHES) {
      if (watch.refersTo(loader)) {
        return watch;
      }
    }
    Watch watch = new Watch(loader);
    WATCHES.add(watch);
    return watch;
  }

  /** The classes that a loader has defined, in that order, less the first {@code skipped}. */
  @SuppressWarnings("unchecked") // That is the field's type.
  private static List<Class<?>> definedBy(ClassLoader loader, int skipped) {
    List<Class<?>> classes = (List<Class<?>>) DEFINED.get(loader);
    synchronized (classes) {
      return skipped == classes.size()
          ? List.of()
          : new ArrayList<>(classes.subList(skipped, classes.size()));
    }
  }

  /** The field may be one that the named class inherits. */
  private static void addMarker(Class<?> user, StaticField field) {
    try {
      Class<?> owner = Class.forName(field.owner(), false, user.getClassLoader());
      if (!owner.isEnum() && !JdkTypes.isJdk(owner)) {
        for (Class<?> type : JdkTypes.supertypes(owner)) {
          if (!JdkTypes.isJdk(type) && declares(type, field.name())) {
            readWhenReady(type, field.name());
            return;
          }
        }
      }
    } catch (ClassNotFoundException | LinkageError absent) {
      // Then the code that compares with it can't run either.
    }
  }

  private static boolean declares(Class<?> type, String name) {
    return staticFields(type).stream().anyMatch(field -> field.getName().equals(name));
  }

  private static void readWhenReady(Class<?> type, @Nullable String marker) {
    if (!Unlocked.isUninitialized(type)) {
      read(type, marker);
    } else {
      WAITING.add(new Waiting(type, marker, false));
      markersWait = markersWait || marker != null;
    }
  }

  private static void read(Class<?> holder, @Nullable String marker) {
    if (marker == null && READ.get(holder) != null) {
      return;
    }
    Field[] fields = reflectable(holder);
    for (Field field : statics(fields)) {
      boolean wanted = marker == null || field.getName().equals(marker);
      // Before 2.13, Scala's singletons are in a field that is not final.
      if (wanted && (Modifier.isFinal(field.getModifiers()) || isScalaObject(field))) {
        Object value = valueOf(field);
        if (value != null && marker != null) {
          Constants.add(value, Kind.MARKER);
        } else if (value != null) {
          classify(field, value);
        }
      }
    }
    if (marker == null && fields != UNREADABLE) {
      READ.keep(holder, true);
    }
  }

  private static @Nullable Object valueOf(Field field) {
    return Unlocked.getReference(Unlocked.staticBase(field), Unlocked.staticOffset(field));
  }

  /** Notes a class's constants, but puts off looking into those of classes outside the JDK. */
  private static void skim(Class<?> holder) {
    for (Field field : READ.get(holder) != null ? List.<Field>of() : staticFields(holder)) {
      Object value = Modifier.isFinal(field.getModifiers()) ? valueOf(field) : null;
      if (value instanceof Object[] table && table.length > 0 && table.length <= MAX_TABLE) {
        for (Object element : table) {
          note(element);
        }
      } else {
        note(value);
      }
    }
  }

  private static void note(@Nullable Object value) {
    if (value == null || value instanceof String || value instanceof Enum) {
      return;
    }
    Class<?> type = value.getClass();
    if (!type.isArray() && !JdkTypes.isJdk(type)) {
      Constants.addUnjudged(value);
    } else if (!Sharing.of(type).isTotal()) {
      addByState(value);
    }
  }

  /** Gives a constant its kind, whatever field it is in. */
  static void judge(Object constant) {
    if (Sharing.resolvesToCanonical(constant.getClass())) {
      Constants.add(constant, Kind.SINGLETON);
    } else {
      addByState(constant);
    }
  }

  private static void classify(Field field, Object value) {
    if (JdkTypes.isJdk(field.getDeclaringClass())
        || isScalaObject(field)
        || isKotlinObject(field)) {
      Constants.add(value, Kind.SINGLETON);
      return;
    }
    judge(value);
    if (value instanceof Object[] table && table.length <= MAX_TABLE) {
      for (Object element : table) {
        if (element != null) {
          addByState(element);
        }
      }
    }
  }

  private static void addByState(Object value) {
    List<Object> parts = Immutability.partsIfImmutable(value);
    if (parts == null) {
      Constants.add(value, Kind.MUTABLE);
    } else {
      for (Object part : parts) {
        Constants.add(part, Kind.SINGLETON);
      }
    }
  }

  private static boolean isScalaObject(Field field) {
    return field.getName().equals("MODULE$") && field.getType() == field.getDeclaringClass();
  }

  private static boolean isKotlinObject(Field field) {
    Class<?> type = field.getDeclaringClass();
    return field.getName().equals("INSTANCE")
        && field.getType() == type
        && Sharing.hasAnnotationNamed(type, "kotlin.Metadata");
  }

  /** The static reference fields whose types can be loaded. */
  static List<Field> staticFields(Class<?> type) {
    return statics(reflectable(type));
  }

  private static List<Field> statics(Field[] declared) {
    List<Field> fields = new ArrayList<>();
    for (Field field : declared) {
      if (Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive()) {
        fields.add(field);
      }
    }
    return fields;
  }

  /**
   * Reflection fails on a class if the type of one field is missing. JVMTI does not, but a class
   * that only shares a package with one in the graph is not worth opening it for.
   */
  private static Field[] reflectable(Class<?> type) {
    try {
      return Unlocked.declaredFields(type);
    } catch (LinkageError fieldTypeMissing) {
      if (!GraphNatives.hasJvmti() || Unlocked.isUninitialized(type)) {
        return UNREADABLE;
      }
      List<Field> fields = new ArrayList<>();
      for (int i = 0, count = GraphNatives.fieldCount(type); i < count; i++) {
        if (GraphNatives.reflectField(type, i) instanceof Field field) {
          fields.add(field);
        }
      }
      return fields.toArray(new Field[0]);
    }
  }
}
