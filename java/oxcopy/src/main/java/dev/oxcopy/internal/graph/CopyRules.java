package dev.oxcopy.internal.graph;

import dev.oxcopy.internal.graph.CopyPlan.Custom;
import dev.oxcopy.internal.graph.CopyPlan.Treatment;
import dev.oxcopy.internal.graph.Fields.Use;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a copier shares, nulls and refuses, and its plan for each class that it has met. */
public final class CopyRules {
  /** How much of a singleton is searched for something that a rule would change. */
  private static final int MAX_SEARCH = 10_000;

  /**
   * The treatment of the classes that pass a test.
   *
   * @param copier null unless the treatment is custom
   * @param asksForParts whether the copier may have the running copy make the object's parts
   */
  public record ClassRule(
      Predicate<? super Class<?>> test,
      Treatment treatment,
      @Nullable Custom copier,
      boolean asksForParts) {}

  /** Fields that are shared, or else left null or zero. */
  public record FieldChoice(FieldRule rule, boolean shared) {}

  private final List<ClassRule> classRules;
  private final List<FieldChoice> fieldChoices;
  private final Set<Object> sharedInstances = Collections.newSetFromMap(new IdentityHashMap<>());
  private final ClassCache<CopyPlan> plans = new ClassCache<>();

  /** Whether a rule can make a copy differ from its original. */
  private final boolean alters;

  final boolean asksForParts;

  /** Whether a rule may null or replace the instances of some class. */
  private final boolean replaces;

  /** Of several rules for one class or field, the last wins. */
  public CopyRules(
      List<ClassRule> classRules, List<FieldChoice> fieldChoices, List<Object> sharedInstances) {
    this.classRules = List.copyOf(classRules);
    this.fieldChoices = List.copyOf(fieldChoices);
    this.sharedInstances.addAll(sharedInstances);
    boolean replaces = false;
    boolean alters = false;
    boolean asksForParts = false;
    for (ClassRule rule : classRules) {
      replaces |= rule.treatment() != Treatment.SHARE;
      asksForParts |= rule.asksForParts();
    }
    for (FieldChoice choice : fieldChoices) {
      alters |= !choice.shared();
    }
    this.alters = alters || replaces;
    this.asksForParts = asksForParts;
    this.replaces = replaces;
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

  /** Whether the copy holds this very object. A root with mutable state is a template. */
  boolean shares(Object object, CopyPlan plan, @Nullable Object root) {
    return plan.treatment == Treatment.SHARE
        || ((plan.hasSharedInstances || plan.interned || isConstant(object, plan))
            && sharesInstance(object, plan, root));
  }

  private static boolean isConstant(Object object, CopyPlan plan) {
    return plan.constants != null && plan.constants.isSingletonOrMarker(object);
  }

  private boolean sharesInstance(Object object, CopyPlan plan, @Nullable Object root) {
    if (sharedInstances.contains(object)) {
      return true;
    }
    boolean canonical =
        isConstant(object, plan)
            ? object != root || plan.constants.isSingleton(object)
            : plan.interned && Immutability.partsIfImmutable(object) != null;
    return canonical && !(alters && wouldAlter(object));
  }

  /** A rule that nulls a password must reach it in a constant too, so that constant is copied. */
  private boolean wouldAlter(Object constant) {
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Object> found = new ArrayList<>(List.of(constant));
    for (int i = 0; i < found.size() && i < MAX_SEARCH; i++) {
      Object part = found.get(i);
      CopyPlan plan = plan(part);
      if (plan.altered || plan.treatment == Treatment.NULLIFY || plan.copier != null) {
        return true;
      }
      boolean immutable =
          part instanceof Object[] ? i > 0 : plan.mayBeSingleton && !isJdksOwn(part, i);
      List<@Nullable Object> held = new ArrayList<>();
      if (immutable && part instanceof Object[] elements) {
        Collections.addAll(held, elements);
      } else if (immutable) {
        for (Slot slot : plan.fields.followed) {
          held.add(plan.shape.read(part, slot));
        }
      }
      held.stream().filter(value -> value != null && seen.add(value)).forEach(found::add);
    }
    return false;
  }

  /**
   * The JDK compares its markers by identity, whatever is in them. Its collections are no markers.
   */
  private static boolean isJdksOwn(Object part, int position) {
    return position == 0
        && JdkTypes.isJdk(part.getClass())
        && !(part instanceof Iterable || part instanceof Map || part instanceof Optional);
  }

  private CopyPlan learn(Object sample) {
    Class<?> type = sample.getClass();
    boolean someShared = false;
    for (Object shared : sharedInstances) {
      someShared |= shared.getClass() == type;
    }
    ClassRule rule = ruleFor(type);
    if (rule != null) {
      return new CopyPlan(rule.treatment(), rule.copier(), null, null, someShared);
    }
    if (Sharing.of(type).isTotal()) {
      return new CopyPlan(Treatment.SHARE, null, null, null, false);
    }
    ConstantSearch.searchFor(type);
    Resource resource = Resource.of(sample);
    if (resource != null) {
      return new CopyPlan(Treatment.REFUSE, null, resource, Constants.of(type), someShared);
    }
    Shape shape = Shape.of(sample);
    return new CopyPlan(sample, slot -> use(type, shape, slot), someShared);
  }

  /**
   * No rule covers an array, since the JDK reaches into some of its own with no bounds check. Nor
   * does one cover the private entries that its maps are made of.
   */
  private @Nullable ClassRule ruleFor(Class<?> type) {
    if (type.isArray() || (Map.Entry.class.isAssignableFrom(type) && !Resource.isNameable(type))) {
      return null;
    }
    ClassRule last = null;
    for (ClassRule rule : classRules) {
      last = rule.test().test(type) ? rule : last;
    }
    return last;
  }

  private Use use(Class<?> owner, Shape shape, Slot slot) {
    Class<?> declaring = slot.declaredIn(owner);
    if (!JdkTypes.isJdk(declaring)) {
      for (int i = fieldChoices.size() - 1; i >= 0; i--) {
        if (fieldChoices.get(i).rule().picks(owner, shape, slot)) {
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
    boolean kept = !slot.isReference() || holdsOnlyShared(new Member(shape, slot).type(owner));
    return kept ? Use.KEEP : Use.FOLLOW;
  }

  /** Such a field is copied with no look at its value. */
  private boolean holdsOnlyShared(@Nullable Class<?> fieldType) {
    if (fieldType == null || !(fieldType.isEnum() || Modifier.isFinal(fieldType.getModifiers()))) {
      return false;
    }
    ClassRule rule = ruleFor(fieldType);
    return rule == null ? JdkTypes.isShared(fieldType) : rule.treatment() == Treatment.SHARE;
  }
}
