package dev.oxcopy.agent.core.replacements;

import dev.oxcopy.agent.core.report.Kind;
import dev.oxcopy.agent.core.rewrite.ClassEdit;
import dev.oxcopy.agent.core.rewrite.Code.Unrecognized;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One method of the JDK that the agent replaces. To add one, extend this class and name it in
 * {@link Replacements}. It says where it sits, from what size it pays, and on which samples it must
 * equal the JDK. Two nested classes, found by their names, say how it runs:
 *
 * <ul>
 *   <li>{@code Hook} is what the rewritten method calls. It extends {@code Hooks}, and has an
 *       inlined guard, a {@code Fallible} call of its static field {@code worker}, and abstract
 *       methods for that call. It is defined inside {@code java.base}, so it may name nothing else.
 *   <li>{@code Worker} extends {@code Hook}. Its constructor takes a {@link Service}. If that
 *       {@link Service#takes} a call, it has Rust do it, and counts it.
 * </ul>
 *
 * <p>The build renames both, so no other class may name them, and they can't reach a private member
 * of the class round them. A worker is made before {@code main}, and must leave the library alone
 * until it takes a call.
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

  /** The options that a profile should advise for it. */
  public List<String> advisedOptions() {
    return option() == null ? List.of() : List.of(option());
  }

  /** The internal names of the JDK's classes that it goes into. It goes into all or stays off. */
  public abstract List<String> owners();

  /** Puts calls of the hook into one of the {@link #owners}, in whichever form this JDK has it. */
  public abstract void place(ClassEdit owner) throws Unrecognized;

  /** The same for a profile, which times a call until the method that has the hook returns. */
  public void placeForProfile(ClassEdit owner, int mark) throws Unrecognized {
    place(owner);
    owner.markReturns(mark);
  }

  /** Whether to link it only once it has work. If not, that is done before {@code main}. */
  public boolean startsIdle() {
    return true;
  }

  /** Sets up all of the library that the worker needs. Gives why Rust can't serve, or null. */
  public @Nullable String link() {
    return null;
  }

  /** The names of the static methods that it replaces where they are called, and not inside. */
  public List<String> replacedCalls() {
    return List.of();
  }

  /**
   * The sizes from which the guard passes a call on, by the names of the hook's static {@code int}
   * fields. Each is 1 during the self-test, and the largest {@code int} while the hook is off. This
   * is asked once the library is loaded, but before {@link #link}.
   */
  public Map<String, Integer> thresholds() {
    return Map.of();
  }

  /**
   * Calls the JDK's method on samples, and returns all that it saw. The self-test compares the
   * answers with the hook and without. They should take every path of the worker, so that no class
   * is left to be loaded by an application's thread, perhaps inside the loading of another.
   */
  public abstract List<Object> answers() throws Exception;

  /** The class that has the two nested ones. Replacements that share them each get a copy. */
  public Class<?> template() {
    return getClass();
  }

  /** A class of the package that the hook is defined in. Only that package need see its methods. */
  public Class<?> neighbour() {
    return Object.class;
  }

  /** The internal name that the hook has in the JVM. */
  public final String hook() {
    String own = getClass().getName();
    return neighbour().getPackageName().replace('.', '/')
        + "/Oxcopy"
        + own.substring(own.lastIndexOf('.') + 1);
  }

  /** The name of the worker's class. */
  public final String worker() {
    return getClass().getName() + "Worker";
  }
}
