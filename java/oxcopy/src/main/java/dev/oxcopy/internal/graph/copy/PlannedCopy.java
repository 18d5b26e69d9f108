package dev.oxcopy.internal.graph.copy;

import dev.oxcopy.internal.graph.copy.CopyPlan.Treatment;
import dev.oxcopy.internal.graph.layout.Fields;
import dev.oxcopy.internal.graph.layout.Fields.Use;
import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.internal.graph.layout.Slot;
import dev.oxcopy.internal.graph.sharing.Immutability;
import dev.oxcopy.internal.graph.tables.Copy;
import dev.oxcopy.internal.graph.tables.Findings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The state of one attempt at a copy, and the answers that follow from it and from the rules. */
abstract class PlannedCopy extends Copy {
  final CopyRules rules;
  final @Nullable Object root;

  // These are null until there is work for them, which keeps a small copy cheap.
  @Nullable Snapshots snapshots;
  @Nullable PartCopies parts;
  @Nullable SharedObjects shared;

  PlannedCopy(CopyRules rules, @Nullable Object root, @Nullable Findings findings) {
    this.rules = rules;
    this.root = root;
    this.findings = findings;
    sharesMutable = rules.sharesByRule;
  }

  /** Resolves the root, or a value that will be put where any object fits. */
  abstract @Nullable Object element(int holder, @Nullable Object original);

  final SharedObjects shared() {
    shared = shared != null ? shared : new SharedObjects(this);
    return shared;
  }

  final CopyPlan plan(Object object) {
    return rules.plan(object);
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
              || (plan(value).state == null
                  && plan(value).singletons == null
                  && plan.shape.read(copy, slot) == value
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
  protected final boolean isValue(@Nullable Object object) {
    return object != null && (rules.sharesAtSight(object) || plan(object).value);
  }

  @Override
  protected final boolean isChangedByRule(Object original) {
    CopyPlan plan = plan(original);
    return plan.altered || plan.treatment == Treatment.NULLIFY || plan.copier != null;
  }

  @Override
  protected final boolean wasHandedOut(int number) {
    return parts != null && parts.handedOut.get(number);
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
