package dev.oxcopy.agent.core.replacements;

import dev.oxcopy.agent.core.report.Kind;
import dev.oxcopy.agent.core.rewrite.ClassEdit;
import dev.oxcopy.agent.core.rewrite.Code.Unrecognized;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/**
 * One method of the JDK that the agent replaces. To add one, extend this class and name it in
 * {@link Replacements}. It says where it sits, from what size it pays, and on which samples it must
 * equal the JDK. Three nested classes, found by their names, say how it runs:
 *
 * <ul>
 *   <li>{@code Hook} is what the rewritten method calls. It extends {@code Hooks}, and has an
 *       inlined guard, a {@code Fallible} call of its static field {@code worker}, and abstract
 *       methods for that call. It is defined inside {@code java.base}, so it may name nothing else.
 *   <li>{@code Worker} extends {@code Hook}. It measures the call, and has Rust do it.
 *   <li>{@code Profiler} takes the worker's place in a profile, and has the JDK do the call.
 * </ul>
 *
 * <p>The last two have a constructor that takes a {@link Service}, and decline unless that is open.
 * All three are renamed as they are defined, so no other class may name them, and they can't reach
 * a private member of the class round them.
 */
public abstract class Replacement {
  /** The name in reports and in {@code without=}. */
  public final String name;

  public final Kind kind;

  /** What it serves, in a few words for {@code help}. */
  public final String about;

  protected Replacement(String name, Kind kind, String about) {
    this.name = name;
    this.kind = kind;
    this.about = about;
  }

  /** The option that switches it on, or null if it is on by default. */
  public @Nullable String option() {
    return null;
  }

  /** The internal names of the JDK's classes that it goes into. It goes into all or stays off. */
  public abstract List<String> owners();

  /** Puts calls of the hook into one of the {@link #owners}, in whichever form this JDK has it. */
  public abstract void place(ClassEdit owner, boolean profile) throws Unrecognized;

  /** The names of the static methods that it replaces where they are called, and not inside. */
  public List<String> replacedCalls() {
    return List.of();
  }

  /**
   * The sizes from which the guard passes a call on, by the names of the hook's static {@code int}
   * fields. Each is 1 during the self-test, and the largest {@code int} while the hook is off.
   */
  public Map<String, Integer> thresholds(Limits limits, boolean profile) {
    return Map.of();
  }

  /**
   * Calls the JDK's method on samples, and returns all that it saw. The self-test compares the
   * answers with the hook and without. They should take every path of the worker, so that no class
   * is left to be loaded by an application's thread, perhaps inside the loading of another.
   */
  public abstract List<Object> answers(boolean profile) throws Exception;

  /** The class that has the three nested ones. Replacements that share them each get a copy. */
  public Class<?> template() {
    return getClass();
  }

  /** False if the worker serves a profile too, and there is no nested {@code Profiler}. */
  public boolean hasProfiler() {
    return true;
  }

  /** A class of the package that the hook is defined in. Only that package need see its methods. */
  public Class<?> neighbour() {
    return Object.class;
  }

  /** The internal name that the hook has in the JVM. */
  public final String hook() {
    String neighbour = Type.getInternalName(neighbour());
    String own = Type.getInternalName(getClass());
    return neighbour.substring(0, neighbour.lastIndexOf('/'))
        + "/Oxcopy"
        + own.substring(own.lastIndexOf('/') + 1);
  }
}
