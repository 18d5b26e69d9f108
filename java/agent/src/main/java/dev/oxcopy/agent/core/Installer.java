package dev.oxcopy.agent.core;

import dev.oxcopy.agent.Stderr;
import dev.oxcopy.agent.core.replacements.Limits;
import dev.oxcopy.agent.core.replacements.Replacement;
import dev.oxcopy.agent.core.report.Census;
import dev.oxcopy.agent.core.rewrite.ClassEdit;
import dev.oxcopy.agent.core.rewrite.Code.Unrecognized;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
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
final class Installer implements ClassFileTransformer {
  private final BootClasses boot;
  private final Limits limits;
  private final boolean profile;
  private final List<Installed> all = new CopyOnWriteArrayList<>();

  Installer(BootClasses boot, Limits limits, boolean profile) {
    this.boot = boot;
    this.limits = limits;
    this.profile = profile;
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

  /** Defines the hooks, and returns the classes that must be retransformed for them. */
  List<Class<?>> add(List<Replacement> replacements)
      throws IOException, ReflectiveOperationException {
    List<Class<?>> owners = new ArrayList<>();
    for (Replacement replacement : replacements) {
      all.add(new Installed(replacement, boot, limits, profile));
      for (String name : replacement.owners()) {
        try {
          Class<?> owner = Class.forName(name.replace('/', '.'), false, null);
          if (!owners.contains(owner)) {
            owners.add(owner);
          }
        } catch (ClassNotFoundException e) {
          find(replacement).placed(name, false);
        }
      }
    }
    return owners;
  }

  /**
   * Switches on each of these that is in place and passes its test, and says which do not. All are
   * tested first, so that no live hook counts another's samples.
   *
   * @param census null unless this is a profile
   */
  void switchOn(List<Replacement> replacements, @Nullable Census census)
      throws ReflectiveOperationException {
    for (Replacement replacement : replacements) {
      find(replacement).test(profile ? limits.newCensus() : null);
    }
    List<String> off = new ArrayList<>();
    for (Replacement replacement : replacements) {
      Installed installed = find(replacement);
      String why = installed.whyOff();
      if (why == null) {
        installed.switchOn(census);
      } else {
        off.add(replacement.name + " (" + why + ")");
      }
    }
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
      if (each.placed(name, placed.contains(each))) {
        String label = each.replacement.name;
        Stderr.say("the JDK's own code runs for " + label + ", as another agent changed it.");
      }
    }
    return result;
  }

  private byte @Nullable [] rewrite(
      byte[] classFile, List<Installed> wanted, List<Installed> placed) {
    ClassEdit edit = new ClassEdit(classFile);
    for (Installed each : wanted) {
      try {
        each.replacement.place(edit, profile);
        edit.finish(true);
        placed.add(each);
      } catch (Unrecognized e) {
        edit.finish(false);
      }
    }
    return edit.toByteArray();
  }
}
