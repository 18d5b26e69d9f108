package dev.oxcopy.internal.graph.copy;

import java.util.Collections;
import dev.oxcopy.internal.graph.copy.CopyPlan.Treatment;
import dev.oxcopy.internal.graph.layout.Fields;
import dev.oxcopy.internal.graph.layout.Fields.Use;
import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.internal.graph.layout.Slot;
import dev.oxcopy.internal.graph.layout.Types;
import dev.oxcopy.internal.graph.sharing.Immutability;
import dev.oxcopy.internal.graph.sharing.Singletons;
import dev.oxcopy.internal.graph.tables.Copy;
import dev.oxcopy.internal.graph.tables.Findings;
import dev.oxcopy.internal.graph.tables.Repairs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The state of one attempt at a copy, and the answers that follow from it and from the rules. */
abstract class PlannedCopy extends Copy {
  /** A constant that leads to more objects than this may be growing, and is left to the walk. */
private static final int MAX_SEARCHED = 1 << 20;

final CopyRules rules;
  final @Nullable Object root;

  // These are null until there is work for them, which keeps a small copy cheap.
  @Nullable Findings findings;
  @Nullable Repairs repairs;
  @Nullable Snapshots snapshots;
  @Nullable PartCopies parts;
  @Nullable Markers markers;
  private @Nullable Immutables immutables;

/** The parts of constants that lead to nothing which a rule changes. */
private @Nullable Set<Object> unchanged;


  private Singletons.@Nullable Index singletons;

  /** How many objects the copy has, with the insides of collections. */
  long count;

  boolean altered;
  boolean mustRestart;

  /** Whether the copy shares a mutable object that no rule names, such as a singleton. */
  boolean sharesMutable;

  PlannedCopy(CopyRules rules, @Nullable Object root, @Nullable Findings findings) {
    this.rules = rules;
    this.root = root;
    this.findings = findings;
  }

  /** Resolves the root, or a value that will be put where any object fits. */
  abstract @Nullable Object element(int holder, @Nullable Object original);

  final Repairs repairs() {
    repairs = repairs != null ? repairs : new Repairs(this);
    return repairs;
  }

  final CopyPlan plan(Object object) {
    return rules.plan(object);
  }

  final void noteOrder(Object original, CopyPlan plan) {
    if (plan.order != null) {
      plan.order.keepHashes(original, this);
    }
  }

  /** Whether this one object is shared: by a rule, as a singleton, or as it is immutable. */
  final boolean sharesInstance(Object original, CopyPlan plan) {
    if (rules.sharesInstance(original) || sharesSingleton(original, plan)) {
      return true;
    } else if (plan.state == null) {
      return false;
    }
    immutables = immutables != null ? immutables : new Immutables(this);
    return immutables.contains(original, plan);
  }

  /** Whether this is a singleton that no rule would change. */
  final boolean sharesSingleton(Object original, CopyPlan plan) {
    if (plan.singletons == null) {
      return false;
    }
    singletons = singletons != null ? singletons : new Singletons.Index();
    boolean shared =
        plan.singletons.contains(original, original == root, singletons)
            && !leadsToChange(original);
    sharesMutable |= shared;
    return shared;
  }

  /** Whether an object that the walk has not copied is shared as a marker. */
  final boolean isMarker(int holder, Object original, CopyPlan plan) {
    markers = markers != null ? markers : new Markers(this, Set.of());
    if (plan.markers != null) {
      markers.add(plan.markers);
    }
    boolean shared =
        original != root
            && markers.shares(holder, original)
            && !leadsToChange(original);
    sharesMutable |= shared && !Immutability.isToken(original);
    return shared;
  }

  /** A rule that nulls a password must reach it in a constant too, so that constant is copied. */
  private boolean leadsToChange(Object constant) {
    // The JDK compares its constants by identity, whatever is in them.
    if (!rules.changes || Types.isJdk(constant.getClass())) {
      return isChangedByRule(constant);
    }
    unchanged = unchanged != null ? unchanged : identitySet();
    Set<Object> seen = identitySet();
    List<@Nullable Object> coming = new ArrayList<>(List.of(constant));
    for (int i = 0; i < coming.size(); i++) {
      Object object = coming.get(i);
      if (object == null || rules.sharesInstance(object) || unchanged.contains(object) || !seen.add(object)) {
        continue;
      } else if (isChangedByRule(object) || seen.size() > MAX_SEARCHED) {
        return true;
      } else if (object instanceof Object[] array) {
        Collections.addAll(coming, array);
      }
      CopyPlan plan = plan(object);
      for (Slot slot : plan.fields.followed) {
        coming.add(plan.shape.read(object, slot));
      }
    }
    unchanged.addAll(seen);
    return false;
  }

  /** Whether a rule has left a field of the copy leading outside it, or has emptied one. */
  final boolean holdsByRule(CopyPlan plan, Object original, Object copy) {
    for (Slot slot : rules.sharesByRule || rules.replaces ? plan.shape.slots() : List.<Slot>of()) {
      Object value =
          slot.isReference() && !slot.isErased() ? plan.shape.read(original, slot) : null;
      if (value != null
          && !isValue(value)
          && (plan(value).isOpaque()
              || rules.sharesInstance(value)
              || (plan(value).state == null && plan(value).singletons == null && plan.shape.read(copy, slot) == value
                  && !Immutability.isToken(value)))) {
        return true;
      }
    }
    return false;
  }

  @Override
  public final @Nullable Object counterpart(Object original) {
    int number = isValue(original) ? -1 : visited.find(original);
    boolean nulled =
        plan(original).treatment == Treatment.NULLIFY && !rules.sharesInstance(original);
    return number >= 0 ? copyOf(number) : nulled ? null : original;
  }

  @Override
  public final long count() {
    return count;
  }

  @Override
  public final Findings findings() {
    findings = findings != null ? findings : new Findings();
    return findings;
  }

  @Override
  protected final boolean isValue(@Nullable Object object) {
    return object != null && (rules.sharesAtSight(object) || plan(object).value);
  }

  @Override
  protected final boolean isChangedByRule(Object original) {
    CopyPlan plan = plan(original);
    return plan.altered || plan.treatment == Treatment.NULLIFY || plan.copier != null;
  }

  @Override
  protected final boolean isAltered() {
    return altered;
  }

  @Override
  protected final boolean sharesMutable() {
    return sharesMutable || rules.sharesByRule;
  }

  @Override
  protected final boolean wasHandedOut(int number) {
    return parts != null && parts.wasHandedOut(number);
  }

  @Override
  protected final Object @Nullable [] contentsTaken(Object original) {
    return snapshots == null ? null : snapshots.contentsTaken(original);
  }

  @Override
  protected final boolean hasChanged(int number) {
    return snapshots().hasChanged(number, true);
  }

  final Snapshots snapshots() {
    snapshots = snapshots != null ? snapshots : new Snapshots(this);
    return snapshots;
  }

  /**
   * The walk does not record the nodes of a {@code HashMap} or the array of an {@code ArrayList}.
   */
  @Override
  protected final boolean isEntered(Object original) {
    CopyPlan plan = plan(original);
    return !plan.isOpaque()
        && (plan.node || original instanceof Object[] || visited.find(original) >= 0);
  }

  @Override
  protected final void forEachHeld(Object original, Visitor visitor, Consumer<Object> picked) {
    CopyPlan plan = plan(original);
    Object[] elements =
        original instanceof Object[] array
            ? array
            : plan.concurrent == null ? null : contentsTaken(original);
    for (int i = 0; elements != null && i < elements.length; i++) {
      Object element = elements[i];
      if (element != null && visitor.visit(elements, null, element)) {
        picked.accept(element);
      }
    }
    Fields fields = plan.concurrent == null ? plan.fields : plan.outerFields;
    for (int i = 0; i < fields.followed.length + (fields.followsReferent ? 1 : 0); i++) {
      Slot slot = i < fields.followed.length ? fields.followed[i] : plan.shape.slot("referent");
      Object value = plan.shape.read(original, slot);
      if (value != null && visitor.visit(original, slot, value)) {
        picked.accept(value);
      }
    }
  }

  @Override
  protected final Fields fieldsOf(Object object) {
    CopyPlan plan = plan(object);
    return plan.copier == null ? plan.fields : new Fields(Shape.of(object), slot -> Use.FOLLOW);
  }

  @Override
  protected final String rootName(Object root) {
    return "root";
  }

  @Override
  protected final String step(Object holder, Object child) {
    String step = super.step(holder, child);
    Object[] contents = contentsTaken(holder);
    if (!step.equals(".?")) {
      return step;
    } else if (holder instanceof ArrayList<?> list) {
      return Shortcuts.step(list, child);
    } else if (holder instanceof HashMap<?, ?> map) {
      return Shortcuts.step(map, child);
    } else if (contents == null) {
      return step;
    }
    int index = indexOf(contents, child);
    return index >= 0 && holder instanceof Map
        ? Shortcuts.entryStep(contents[index & -2], child)
        : indexStep(contents, child);
  }
}
