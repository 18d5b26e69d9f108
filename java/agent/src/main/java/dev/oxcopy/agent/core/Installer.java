package dev.oxcopy.agent.core;

import dev.oxcopy.agent.Stderr;
import dev.oxcopy.agent.core.profile.Comparison;
import dev.oxcopy.agent.core.profile.Timeline;
import dev.oxcopy.agent.core.replacements.Replacement;
import dev.oxcopy.agent.core.replacements.Replacements;
import dev.oxcopy.agent.core.rewrite.ClassEdit;
import dev.oxcopy.agent.core.rewrite.Code.Unrecognized;
import java.io.IOException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Puts the replacements into the JDK's classes, tests them and switches them on. It stays
 * registered as a transformer, or another agent's retransformation would erase the hooks.
 */
final class Installer implements Transformer {
  private final BootClasses boot;
  private final Linker linker;
  private final @Nullable Timeline timeline;
  private final List<Installed> all = new CopyOnWriteArrayList<>();

  /** Those that have been defined, but not yet switched on. */
  private final List<Installed> added = new ArrayList<>();

  /** The timeline is null unless this is a profile. */
  Installer(BootClasses boot, Linker linker, @Nullable Timeline timeline) {
    this.boot = boot;
    this.linker = linker;
    this.timeline = timeline;
  }

  /** Null if it was never added. */
  @Nullable Installed find(Replacement replacement) {
    for (Installed each : all) {
      if (each.replacement.equals(replacement)) {
        return each;
      }
    }
    return null;
  }

  /** Defines the hooks that are new, and returns the classes to retransform, each once. */
  List<Class<?>> add(List<Replacement> wanted) throws IOException, ReflectiveOperationException {
    for (Replacement replacement : wanted) {
      if (find(replacement) == null) {
        Comparison comparison =
            timeline == null ? null : timeline.comparison(Replacements.ALL.indexOf(replacement));
        Installed installed = new Installed(replacement, boot, linker, comparison);
        all.add(installed);
        added.add(installed);
      }
    }
    List<Class<?>> owners = new ArrayList<>();
    for (Installed each : added) {
      for (String name : each.replacement.owners()) {
        try {
          Class<?> owner = Class.forName(name.replace('/', '.'), false, null);
          if (!owners.contains(owner)) {
            owners.add(owner);
          }
        } catch (ClassNotFoundException e) {
          each.placed(name, Installed.UNKNOWN_CODE);
        }
      }
    }
    return owners;
  }

  @Override
  public void refused(Class<?> owner, Throwable cause) {
    String name = owner.getName().replace('.', '/');
    for (Installed each : added) {
      if (each.replacement.owners().contains(name)) {
        each.placed(name, Installed.REFUSED);
      }
    }
  }

  /** Switches the new hooks on and the unwanted ones off, and says which can't serve. */
  void switchOn(List<Replacement> wanted, boolean linkNow) {
    for (Installed each : added) {
      each.switchOn(each.replacement.thresholds());
    }
    for (Installed each : all) {
      if (!wanted.contains(each.replacement)) {
        each.switchOff();
      } else if (each.isIdle() && (linkNow || !each.replacement.startsIdle())) {
        linker.submit(each);
        if (!added.contains(each)) {
          added.add(each);
        }
      }
    }
    linker.awaitAll();
    List<String> off = new ArrayList<>();
    for (Installed each : added) {
      if (each.whyOff() != null) {
        off.add(each.replacement.name + " (" + each.whyOff() + ")");
      }
    }
    added.clear();
    if (!off.isEmpty()) {
      Stderr.say("the JDK's own code runs for " + String.join(", ", off) + ".");
    }
  }

  /** The hook for each method that is replaced where it is called, by the method's name. */
  Map<String, String> hooksByCall() {
    Map<String, String> hooks = new HashMap<>();
    for (Installed each : all) {
      for (String call : each.isOn() ? each.replacement.replacedCalls() : List.<String>of()) {
        hooks.put(call, each.replacement.hook());
      }
    }
    return hooks;
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] classFile) {
    if (redefined == null || loader != null || name == null) {
      return null;
    }
    List<Installed> wanted = new ArrayList<>();
    for (Installed each : all) {
      if (each.replacement.owners().contains(name)) {
        wanted.add(each);
      }
    }
    List<Installed> placed = new ArrayList<>();
    byte[] result = null;
    try {
      result = wanted.isEmpty() ? null : rewrite(classFile, wanted, placed);
    } catch (RuntimeException unreadable) {
      // Such as a class file that is newer than ASM.
      placed.clear();
    }
    for (Installed each : wanted) {
      if (each.placed(name, placed.contains(each) ? null : Installed.UNKNOWN_CODE)) {
        String label = each.replacement.name;
        Stderr.say("the JDK's own code runs for " + label + ", as another agent changed it.");
      }
    }
    return result;
  }

  private static byte @Nullable [] rewrite(
      byte[] classFile, List<Installed> wanted, List<Installed> placed) {
    ClassEdit edit = new ClassEdit(classFile);
    for (Installed each : wanted) {
      try {
        if (each.comparison == null) {
          each.replacement.place(edit);
        } else {
          each.replacement.placeForProfile(edit, each.comparison.mark());
        }
        edit.finish(true);
        placed.add(each);
      } catch (Unrecognized e) {
        edit.finish(false);
      }
    }
    return edit.toByteArray();
  }
}
