package dev.oxcopy.internal.graph;

import dev.oxcopy.internal.graph.CopyPlan.Treatment;
import java.lang.invoke.VarHandle;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Copies a graph. An object is duplicated when it is first met, and its references are set when its
 * turn comes. So every copy exists before anything must point at it, whatever the cycles.
 */
public final class CopyWalk extends Walk<CopyPlan> {
  private final CopyRules rules;
  private final long maxObjects;

  /** By the same numbers as the originals. */
  private final Column copies = new Column();

  /**
   * What custom copiers gave. It outlives an attempt, so that none is called twice for an object.
   */
  private IdentityHashMap<Object, Object> customCopies;

  private boolean shortcutsAllowed;

  /** The numbers of the collections that {@link Shortcuts} made, or null if there are none. */
  private BitSet shortcuts;

  /** Null until there is work for it. */
  private Rehash rehash;

  private long count;
  private Object result;

  private CopyWalk(CopyRules rules, long maxObjects, boolean shortcutsAllowed) {
    this.rules = rules;
    this.maxObjects = maxObjects;
    this.shortcutsAllowed = shortcutsAllowed;
  }

  /**
   * Returns the finished walk. It starts again if it learns too late that it copied a constant, or
   * took a shortcut through a collection whose insides something else holds.
   */
  public static CopyWalk over(CopyRules rules, long maxObjects, Object root) {
    CopyWalk walk = new CopyWalk(rules, Math.min(maxObjects, Visited.MAX), true);
    while (!walk.attempt(root)) {
      CopyWalk next = new CopyWalk(rules, walk.maxObjects, walk.shortcutsAllowed);
      next.customCopies = walk.customCopies;
      walk = next;
    }
    return walk;
  }

  private boolean attempt(Object root) {
    int constants = Constants.found();
    try {
      result = root == null ? null : element(Visited.NONE, 0, root, false);
      drain();
    } catch (Unwind restart) {
      return false;
    }
    if (Constants.found() != constants && copiedAConstant()) {
      return false;
    }
    if (rehash != null) {
      rehash.run();
      result = rehash.current(result);
    }
    // As at the end of a constructor: who sees the copy, even by a race, sees all that it holds.
    VarHandle.releaseFence();
    return true;
  }

  private boolean copiedAConstant() {
    for (int number = 0; number < visited.size(); number++) {
      if (plan(visited.get(number)).shares(visited.get(number))) {
        return true;
      }
    }
    return false;
  }

  public Object result() {
    return result;
  }

  /** From each object that was copied to its copy. */
  public IdentityHashMap<Object, Object> mapping() {
    IdentityHashMap<Object, Object> mapping = new IdentityHashMap<>(visited.size());
    for (int number = 0; number < visited.size(); number++) {
      Object copy = copies.get(number);
      mapping.put(visited.get(number), rehash == null ? copy : rehash.current(copy));
    }
    return mapping;
  }

  Object copyOf(int number) {
    return copies.get(number);
  }

  @Override
  CopyPlan plan(Object object) {
    return rules.plan(object);
  }

  /** What stands for {@code original} in the copy. If it is new, its fields are set later. */
  private Object resolve(int holder, Object original, CopyPlan plan) {
    if (plan.shares(original)) {
      return original;
    }
    if (plan.treatment == Treatment.NULLIFY) {
      return null;
    }
    int found = visited.find(original);
    if (found >= 0) {
      return copies.get(found);
    }
    Object copy = create(holder, original, plan);
    if (++count > maxObjects) {
      String reason = "the graph has more objects than maxObjects(" + maxObjects + ") allows";
      throw new Refusal(original, path(holder, original), reason, null);
    }
    copies.append(visited.add(found, original, holder, plan.leaf), copy);
    return copy;
  }

  private Object create(int holder, Object original, CopyPlan plan) {
    return switch (plan.treatment) {
      case ARRAY -> Shortcuts.array(original);
      case COLLECTION -> collection(holder, original, plan);
      case CUSTOM -> custom(original, plan);
      case REFUSE -> throw resourceRefusal(holder, original, plan.resource);
      default -> duplicate(holder, original, plan);
    };
  }

  private Object duplicate(int holder, Object original, CopyPlan plan) {
    if (plan.cursor) {
      forgoShortcuts();
    }
    if (plan.table != null) {
      rehash().addTable(visited.size(), plan.table);
    }
    if (original instanceof Throwable) {
      // The JVM trusts its backtrace and depth to agree, which they do only under its monitor.
      synchronized (original) {
        return CopyNatives.duplicate(original, plan.route);
      }
    }
    Object copy = CopyNatives.duplicate(original, plan.route);
    if (plan.lock && CopyPlan.isHeld(original, copy)) {
      throw resourceRefusal(holder, original, Resource.HELD_LOCK);
    }
    return copy;
  }

  private Object collection(int holder, Object original, CopyPlan plan) {
    Object copy = shortcutsAllowed ? Shortcuts.collection(original, rules) : null;
    if (copy == null) {
      return duplicate(holder, original, plan);
    }
    shortcuts = shortcuts != null ? shortcuts : new BitSet();
    shortcuts.set(visited.size());
    count += Shortcuts.innerObjects(copy);
    return copy;
  }

  private Object custom(Object original, CopyPlan plan) {
    customCopies = customCopies != null ? customCopies : new IdentityHashMap<>();
    if (!customCopies.containsKey(original)) {
      customCopies.put(original, plan.copier.apply(original));
    }
    return customCopies.get(original);
  }

  /** An iterator, a sublist or an entry needs its collection's very nodes and count of changes. */
  private void forgoShortcuts() {
    shortcutsAllowed = false;
    if (shortcuts != null) {
      throw new Unwind();
    }
  }

  private Rehash rehash() {
    rehash = rehash != null ? rehash : new Rehash(this);
    return rehash;
  }

  /** Reads the copy, which no other thread can change, and replaces the originals in it. */
  @Override
  @SuppressWarnings("unchecked") // Shortcuts made them for any objects.
  boolean visitContents(int number, Object object, CopyPlan plan) {
    if (plan.treatment == Treatment.ARRAY) {
      visitArray(number, (Object[]) copies.get(number), plan.node);
    } else if (plan.treatment != Treatment.COLLECTION
        || shortcuts == null
        || !shortcuts.get(number)) {
      return false;
    } else if (object instanceof ArrayList) {
      List<Object> list = (ArrayList<Object>) copies.get(number);
      for (int i = 0; i < list.size(); i++) {
        list.set(i, element(number, i, list.get(i), false));
      }
    } else {
      ((Map<Object, Object>) copies.get(number)).replaceAll((k, v) -> element(number, 0, v, false));
    }
    return true;
  }

  private void visitArray(int number, Object[] array, boolean buckets) {
    for (int i = 0; i < array.length; i++) {
      if (i % STRIDE == 0) {
        prefetch(array, i, i + Math.min(STRIDE, array.length - i));
      }
      Object original = array[i];
      Object copy = element(number, i, original, buckets);
      if (copy != original) {
        if (copy != null && copy.getClass() != original.getClass()) {
          requireFit(number, original, copy, array.getClass().getComponentType());
        }
        array[i] = copy;
      }
    }
  }

  /** Resolves what is not in a field. A shortcut's collection is never left with a stray. */
  private Object element(int holder, int index, Object original, boolean bucket) {
    if (original == null) {
      return null;
    }
    CopyPlan plan = rules.plan(original);
    Object copy = resolve(holder, original, plan);
    if (plan.node && !bucket) {
      stray(holder, null, index, copy);
    }
    return copy;
  }

  private void stray(int holder, Slot slot, int index, Object copy) {
    if (copy instanceof Map.Entry) {
      forgoShortcuts();
      rehash().addStray(holder, slot, index, copy);
    }
  }

  @Override
  void visitFields(int number, CopyPlan plan, Object[] values, int from) {
    Slot[] slots = plan.followed;
    for (int i = 0; i < slots.length; i++) {
      if (values[from + i] != null) {
        values[from + i] = field(number, plan, slots[i], values[from + i]);
      }
    }
    Object copy = copies.get(number);
    if (plan.reference && values[from] != null) {
      CopyNatives.constructReference(copy, values[from]); // The referent is the first field.
      values[from] = null;
    }
    for (int i = 0, left = slots.length; left > 0; i += 4, left -= 4) {
      Object a = values[from + i];
      Object b = left > 1 ? values[from + i + 1] : null;
      Object c = left > 2 ? values[from + i + 2] : null;
      Object d = left > 3 ? values[from + i + 3] : null;
      if (a != null || b != null || c != null || d != null) {
        CopyNatives.link(copy, plan.route, i, a, b, c, d);
      }
    }
  }

  /** The result fits the field: it has the class of a value that was in it, or it was checked. */
  private Object field(int number, CopyPlan holderPlan, Slot slot, Object original) {
    CopyPlan plan = rules.plan(original);
    Object copy = resolve(number, original, plan);
    if (plan.shape == null && copy != original) {
      requireReplaceable(number, new Member(holderPlan.shape, slot), original, copy);
    } else if (plan.node && !holderPlan.linksNodes(slot)) {
      stray(number, slot, 0, copy);
    } else if (plan.table != null) {
      rehash().addHolder(number, plan.table, copy);
    }
    return copy;
  }

  private void requireReplaceable(int number, Member field, Object original, Object replacement) {
    Object holder = visited.get(number);
    if (holder instanceof Buffer) {
      // It would go on using the old one's offsets, with no bounds check.
      throw refusal(number, "what is inside a buffer can't be replaced", null);
    }
    if (field.slot().descriptor().equals("Ljava/lang/Class;")
        && JdkTypes.isJdk(field.slot().declaredIn(holder.getClass()))) {
      // A field updater, for one, writes at a raw offset in any instance of that class.
      throw refusal(number, "a class that the JDK checks types against can't be replaced", null);
    }
    if (replacement != null && replacement.getClass() != original.getClass()) {
      Class<?> type = field.type(holder.getClass());
      requireFit(number, original, replacement, type != null ? type : original.getClass());
    }
  }

  private void requireFit(int holder, Object original, Object replacement, Class<?> type) {
    if (!type.isInstance(replacement)) {
      throw new ClassCastException(
          "a copier gave a "
              + replacement.getClass().getTypeName()
              + " for "
              + path(holder, original)
              + ", which holds a "
              + type.getTypeName());
    }
  }

  Refusal refusal(int number, String reason, Throwable cause) {
    return new Refusal(visited.get(number), path(number), reason, cause);
  }

  /** The path leads to the resource, and the advice names what owns it. */
  private Refusal resourceRefusal(int holder, Object original, Resource resource) {
    Class<?> owner = original.getClass();
    for (int at = holder;
        resource.part() && !Resource.isNameable(owner) && at != Visited.NONE;
        at = visited.parent(at)) {
      Class<?> above = visited.get(at).getClass();
      owner = Resource.isNameable(above) && !above.isArray() ? above : owner;
    }
    String reason = resource.reason() + ". " + Resource.advice(owner);
    return new Refusal(original, path(holder, original), reason, null);
  }

  @Override
  boolean tracks(Object value) {
    return rules.plan(value).shape != null;
  }

  @Override
  String rootName(Object root) {
    return "root";
  }

  @Override
  String step(Object holder, Object child) {
    String step = super.step(holder, child);
    boolean skippedInsides = step.equals(".?") && plan(holder).treatment == Treatment.COLLECTION;
    return skippedInsides ? Shortcuts.step(holder, child) : step;
  }
}
