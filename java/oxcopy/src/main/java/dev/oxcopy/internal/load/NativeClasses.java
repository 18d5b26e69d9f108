package dev.oxcopy.internal.load;

import java.util.ArrayList;
import java.util.List;

/**
 * The classes that declare native methods. Each has a {@code natives!} block in {@code
 * src/bridge/natives}, and is paired with it by the names and descriptors of its methods.
 *
 * <p>Registration initializes each class, so none may have a static initializer that uses {@link
 * Library} or calls a native.
 */
final class NativeClasses {
  /**
   * Names rather than class literals, so that the classes can be package-private and a minimized
   * jar can drop those that it never reaches. Keep each name one whole literal: that is what
   * shading tools rewrite when they relocate a class.
   */
  private static final String[] NAMES = {
    "dev.oxcopy.internal.load.ControlNatives",
    "dev.oxcopy.internal.access.AccessNatives",
    "dev.oxcopy.internal.copy.ArrayNatives",
    "dev.oxcopy.internal.copy.StringNatives",
    "dev.oxcopy.internal.utf8.Utf8Natives",
    "dev.oxcopy.internal.graph.layout.GraphNatives",
    "dev.oxcopy.agent.core.replacements.zip.ZipNatives", // In the agent's jar alone.
  };

  private NativeClasses() {}

  /** Those of the classes that are in this jar. */
  static Class<?>[] present() {
    List<Class<?>> classes = new ArrayList<>();
    for (String name : NAMES) {
      try {
        classes.add(Class.forName(name, false, NativeClasses.class.getClassLoader()));
      } catch (ClassNotFoundException minimizedAway) {
        // No class that is left refers to it.
      }
    }
    if (!classes.contains(ControlNatives.class)) {
      throw new UnsatisfiedLinkError(
          "oxcopy's classes were renamed, but the strings that name them were not;"
              + " let the shading or obfuscating tool rewrite string constants");
    }
    return classes.toArray(new Class<?>[0]);
  }
}
