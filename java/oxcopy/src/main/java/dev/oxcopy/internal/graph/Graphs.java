package dev.oxcopy.internal.graph;

import dev.oxcopy.internal.config.Headroom;
import dev.oxcopy.internal.graph.copy.CopyRules;
import dev.oxcopy.internal.graph.copy.CopyWalk;
import dev.oxcopy.internal.graph.layout.Handles;
import dev.oxcopy.internal.load.Library;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Hashtable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Sets the graph packages up. A class whose static initializer runs out of stack or heap is lost
 * for good, so all of them are run here, at a time when there is room. This class has none.
 */
public final class Graphs {
  private static volatile boolean prepared;

  /** Why this JVM is refused, or null. */
  private static volatile @Nullable String unsupported;

  private static final class SetUp implements Runnable {
    @Override
    public void run() {
      setUp();
    }
  }

  private record Sample(List<Object> parts) {}

  private Graphs() {}

  /**
   * Comes first in every public call. If it throws for want of room, the next call tries again.
   *
   * @throws UnsatisfiedLinkError if there is no native library
   * @throws UnsupportedOperationException if this JVM does not lay objects out as expected
   */
  public static void prepare() {
    if (!prepared) {
      Headroom.lendStack(new SetUp());
      setUp();
    }
  }

  private static void setUp() {
    if (prepared) {
      return;
    }
    Library.require();
    Headroom.require();
    if (unsupported == null) {
      try {
        loadClasses();
        initializeClasses();
        rehearse();
        prepared = true;
        return;
      } catch (ExceptionInInitializerError e) {
        unsupported = String.valueOf(e.getCause().getMessage());
      }
    }
    throw new UnsupportedOperationException(unsupported);
  }

  /**
   * Copies a small graph, so that the JDK links and initializes what a copy uses of it while there
   * is room: its own lambdas, each kind of handle, and the reading of class files.
   */
  @SuppressWarnings("JdkObsolete") // Its handles are of a kind of their own.
  private static void rehearse() {
    Map<Object, Object> map = new Hashtable<>(Map.of(new Object[0], 1));
    List<Object> parts = List.of(map, new HashMap<>(map), new ConcurrentHashMap<>(map));
    // Filling an ArrayDeque links a lambda of the JDK's.
    Object graph = new Sample(new ArrayList<>(new ArrayDeque<>(parts)));
    Handles.get(new LinkedHashMap<>(), "accessOrder"); // No field above is a boolean.
    CopyWalk.over(new CopyRules(List.of(), List.of(), List.of()), Long.MAX_VALUE, graph);
  }

  /** The static initializers use these, and an error from the class loader must not reach one. */
  private static void loadClasses() {
    String[] names = {
      "dev.oxcopy.internal.graph.layout.Declared",
      "dev.oxcopy.internal.graph.layout.Geometry",
      "dev.oxcopy.internal.graph.layout.LayoutCheck",
      "dev.oxcopy.internal.graph.layout.LayoutCheck$Probe",
      "dev.oxcopy.internal.graph.layout.Shape$Lambda1",
      "dev.oxcopy.internal.graph.layout.Slot",
      "dev.oxcopy.internal.graph.layout.Types",
      "dev.oxcopy.internal.graph.layout.WeakTable",
      "dev.oxcopy.internal.graph.layout.WeakTable$Entry",
    };
    find(names, false);
  }

  /** These have static initializers. */
  private static void initializeClasses() {
    String[] names = {
      "java.lang.Byte$ByteCache",
      "java.lang.Character$CharacterCache",
      "java.lang.Long$LongCache",
      "java.lang.Short$ShortCache",
      "java.util.Arrays$LegacyMergeSort",
      "java.util.Collections$EmptyIterator",
      "java.util.ComparableTimSort",
      "java.util.StringJoiner",
      "java.util.TimSort",
      "dev.oxcopy.Layout$Kind",
      "dev.oxcopy.Layout$1",
      "dev.oxcopy.internal.graph.layout.Handles",
      "dev.oxcopy.internal.graph.layout.Shape",
      "dev.oxcopy.internal.graph.layout.Memory",
      "dev.oxcopy.internal.graph.layout.Fields$Use",
      "dev.oxcopy.internal.graph.layout.IdentityHashes",
      "dev.oxcopy.internal.graph.walk.ConcurrentKind",
      "dev.oxcopy.internal.graph.walk.ConcurrentKind$1",
      "dev.oxcopy.internal.graph.sharing.ClassCode",
      "dev.oxcopy.internal.graph.sharing.ClassCode$Kind",
      "dev.oxcopy.internal.graph.sharing.Constants",
      "dev.oxcopy.internal.graph.sharing.KnownTypes",
      "dev.oxcopy.internal.graph.sharing.Resource",
      "dev.oxcopy.internal.graph.sharing.Sharing",
      "dev.oxcopy.internal.graph.sharing.Singletons",
      "dev.oxcopy.internal.graph.size.BufferKind",
      "dev.oxcopy.internal.graph.tables.ConcurrentNodes",
      "dev.oxcopy.internal.graph.tables.Faults$Extent",
      "dev.oxcopy.internal.graph.tables.HeldFunctions",
      "dev.oxcopy.internal.graph.tables.JdkTable",
      "dev.oxcopy.internal.graph.tables.KeyUse",
      "dev.oxcopy.internal.graph.tables.LibraryTables",
      "dev.oxcopy.internal.graph.tables.SortedKeys",
      "dev.oxcopy.internal.graph.copy.CopyPlan",
      "dev.oxcopy.internal.graph.copy.CopyPlan$Treatment",
      "dev.oxcopy.internal.graph.copy.References",
      "dev.oxcopy.internal.graph.copy.Shortcuts",
      "dev.oxcopy.internal.graph.copy.Shortcuts$Outcome",
    };
    find(names, true);
  }

  /** Each name is one whole literal, which shading rewrites. */
  private static void find(String[] names, boolean initialize) {
    for (String name : names) {
      try {
        Class.forName(name, initialize, Graphs.class.getClassLoader());
      } catch (ClassNotFoundException minimizedAway) {
        // No class that is left refers to it, the compiler had no need to make it, or this JDK
        // lacks it.
      }
    }
  }
}
