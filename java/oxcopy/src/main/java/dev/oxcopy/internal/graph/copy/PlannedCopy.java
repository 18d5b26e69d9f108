package dev.oxcopy.internal.graph.copy;

import dev.oxcopy.internal.graph.copy.CopyPlan.Treatment;
import dev.oxcopy.internal.graph.layout.Fields;
import dev.oxcopy.internal.graph.layout.Fields.Use;
import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.internal.graph.layout.Slot;
import dev.oxcopy.internal.graph.tables.Copy;
import dev.oxcopy.internal.graph.tables.Findings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Answers questions about an attempt at a copy, from its rules' plans and what it has recorded. */
abstract class PlannedCopy extends Copy {
  final CopyRules rules;

  // These are null until there is work for them, which keeps a small copy cheap.
  @Nullable Findings findings;
  @Nullable Snapshots snapshots;
  @Nullable PartCopies parts;

  long count;
  boolean altered;

  /** Whether the copy shares a mutable object that no rule names, such as a singleton. */
  boolean sharesMutable;

  PlannedCopy(CopyRules rules, @Nullable Findings findings) {
    this.rules = rules;
    this.findings = findings;
  }

  final CopyPlan plan(Object object) {
    return rules.plan(object);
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
    snapshots = snapshots != null ? snapshots : new Snapshots((CopyWalk) this);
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
