package dev.oxcopy.internal.graph.copy;

import dev.oxcopy.internal.config.Headroom;
import dev.oxcopy.internal.graph.copy.CopyPlan.Custom;
import dev.oxcopy.internal.graph.copy.CopyPlan.Treatment;
import dev.oxcopy.internal.graph.layout.Fields.Use;
import dev.oxcopy.internal.graph.layout.Slot;
import dev.oxcopy.internal.graph.layout.Types;
import dev.oxcopy.internal.graph.layout.WeakTable;
import dev.oxcopy.internal.graph.sharing.ClassCode;
import dev.oxcopy.internal.graph.sharing.Resource;
import dev.oxcopy.internal.graph.sharing.Sharing;
import dev.oxcopy.internal.graph.walk.FieldRule;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a copier shares, nulls and refuses, and its plan for each class that it has met. */
public final class CopyRules {
  /**
   * What becomes of the classes that pass a test: they are shared, or else nulled or custom copied.
   *
   * @param asksForParts whether the copier may have the running copy make the object's parts
   */
  public record ClassRule(
      Predicate<? super Class<?>> test,
      boolean shared,
      @Nullable Custom copier,
      boolean asksForParts) {}

  /** Fields that are shared, or else left null or zero. */
  public record FieldChoice(FieldRule rule, boolean shared) {}

  private final List<ClassRule> classRules;
  private final List<FieldChoice> fieldChoices;
  private final Set<Object> sharedInstances = Collections.newSetFromMap(new IdentityHashMap<>());
  private final WeakTable<CopyPlan> plans = new WeakTable<>();

  /** Whether the user shares anything. */
  final boolean sharesByRule;

  /** Whether these are the rules for a {@link Copy#reference}. */
  final boolean forReference;

  private @Nullable CopyRules referenceRules;

  final boolean asksForParts;

  /** Whether a rule may null or replace the instances of some class. */
  final boolean replaces;

  /** Whether a rule may do that, or null a field. */
  final boolean changes;

  /** Of several rules for one class or field, the last wins. */
  public CopyRules(
      List<ClassRule> classRules, List<FieldChoice> fieldChoices, List<Object> sharedInstances) {
    this(classRules, fieldChoices, sharedInstances, false);
  }

  private CopyRules(
      List<ClassRule> classRules,
      List<FieldChoice> fieldChoices,
      Collection<Object> sharedInstances,
      boolean forReference) {
    this.classRules = List.copyOf(classRules);
    this.fieldChoices = List.copyOf(fieldChoices);
    this.sharedInstances.addAll(sharedInstances);
    this.forReference = forReference;
    boolean replaces = false;
    boolean shares = forReference || !sharedInstances.isEmpty();
    boolean asksForParts = false;
    for (ClassRule rule : classRules) {
      replaces |= !rule.shared();
      shares |= rule.shared();
      asksForParts |= rule.asksForParts();
    }
    boolean changes = replaces;
    for (FieldChoice choice : fieldChoices) {
      shares |= choice.shared();
      changes |= !choice.shared();
    }
    this.changes = changes && !forReference;
    this.asksForParts = asksForParts && !forReference;
    this.replaces = replaces;
    sharesByRule = shares;
  }

  /** These rules, less what changes anything. Threads that race make them twice. */
  CopyRules forReference() {
    CopyRules rules = referenceRules;
    if (rules == null) {
      rules = new CopyRules(classRules, fieldChoices, sharedInstances, true);
      referenceRules = rules;
    }
    return rules;
  }

  CopyPlan plan(Object object) {
    CopyPlan plan = plans.get(object.getClass());
    return plan != null ? plan : plans.keep(object.getClass(), learn(object));
  }

  /** Whether this is one of the commonest keys and values, which need no look at a plan. */
  boolean sharesAtSight(Object object) {
    return !replaces
        && (object instanceof String || object instanceof Integer || object instanceof Long);
  }

  boolean sharesInstance(Object object) {
    return !sharedInstances.isEmpty() && sharedInstances.contains(object);
  }

  private CopyPlan learn(Object sample) {
    if (!fieldChoices.isEmpty()) {
      Headroom.requireForReflection();
    }
    Class<?> type = sample.getClass();
    boolean someShared = false;
    for (Object shared : sharedInstances) {
      someShared |= shared.getClass() == type;
    }
    ClassRule rule = ruleFor(type);
    Treatment given = Sharing.of(type).isTotal() ? Treatment.SHARE : null;
    if (rule != null && (rule.shared() || !forReference)) {
      given =
          rule.shared()
              ? Treatment.SHARE
              : rule.copier() != null ? Treatment.CUSTOM : Treatment.NULLIFY;
    } else if (forReference && given == null) {
      // A reference only has to hash and compare, so it shares what would be much to copy.
      boolean opaque =
          rule != null && !(sample instanceof Comparable) && !ClassCode.overrides(type, "hashCode");
      given = opaque || Resource.of(sample) != null ? Treatment.SHARE : null;
    }
    Custom copier = given == Treatment.CUSTOM ? rule.copier() : null;
    return new CopyPlan(sample, given, copier, slot -> use(type, slot), someShared);
  }

  /**
   * No rule covers an array, since the JDK reaches into some of its own with no bounds check. Nor
   * does one cover the private entries that its maps are made of.
   */
  private @Nullable ClassRule ruleFor(Class<?> type) {
    if (type.isArray() || (Map.Entry.class.isAssignableFrom(type) && !Types.isNameable(type))) {
      return null;
    }
    ClassRule last = null;
    for (ClassRule rule : classRules) {
      last = rule.test().test(type) ? rule : last;
    }
    return last;
  }

  private Use use(Class<?> owner, Slot slot) {

    Class<?> declaring = slot.declaredIn(owner);
    if (!Types.isJdk(declaring)) {
      for (int i = fieldChoices.size() - 1; i >= 0; i--) {
        if ((fieldChoices.get(i).shared() || !forReference)
            && fieldChoices.get(i).rule().picks(owner, slot)) {
          return fieldChoices.get(i).shared() ? Use.KEEP : Use.SKIP;
        }
      }
    } else if (declaring == Reference.class && slot.name().equals("discovered")) {
      return Use.SKIP; // The collector's own list.
    } else if (declaring == ReferenceQueue.class && References.isLock(owner, slot)) {
      return Use.SKIP;
    } else if (declaring == Throwable.class && slot.name().equals("backtrace")) {
      return Use.KEEP; // The JVM's own record, which never changes.
    }
    boolean kept = !slot.isReference() || holdsOnlyShared(slot.typeIn(owner));
    return kept ? Use.KEEP : Use.FOLLOW;
  }

  /** Such a field is copied with no look at its value. */
  private boolean holdsOnlyShared(@Nullable Class<?> fieldType) {
    if (fieldType == null || !(fieldType.isEnum() || Modifier.isFinal(fieldType.getModifiers()))) {
      return false;
    }
    ClassRule rule = ruleFor(fieldType);
    return rule == null ? Sharing.isSharedByJdk(fieldType) : rule.shared();
  }
}
