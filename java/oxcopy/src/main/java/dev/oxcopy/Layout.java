package dev.oxcopy;

import static dev.oxcopy.internal.graph.size.Figures.padded;

import dev.oxcopy.internal.graph.layout.Geometry;
import dev.oxcopy.internal.graph.layout.Shape;
import dev.oxcopy.internal.graph.layout.Slot;
import java.lang.constant.ClassDesc;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Where an object's bytes go. It is immutable, and {@link #toString} gives it as a table.
 *
 * <pre>{@code
 * System.out.println(Sizes.layout(HashMap.class));
 * }</pre>
 */
public final class Layout {
  private final Class<?> type;
  private final long size;
  private final boolean measured;
  private final List<Part> parts;

  /** What some bytes are for. */
  public enum Kind {
    /** The mark word and the class pointer. */
    HEADER,
    /** An array's length. */
    LENGTH,
    /** An instance field. */
    FIELD,
    /** All of an array's elements. */
    ELEMENTS,
    /** Bytes between other parts. In a few JDK classes the JVM keeps fields of its own there. */
    GAP,
    /** Bytes after the last other part. The same holds of them. */
    PADDING
  }

  /**
   * A run of bytes.
   *
   * @param kind what the bytes are for
   * @param offset their distance from the start of the object
   * @param size how many there are
   * @param name a field's name, and otherwise empty
   * @param typeName the simple name of a field's or an element's type, and otherwise empty
   * @param declaringClass the class that declares a field, and otherwise the layout's own
   */
  public record Part(
      Kind kind, long offset, long size, String name, String typeName, Class<?> declaringClass) {}

  /** Adds the header to {@code contents}, and whatever lies between and after them. */
  private Layout(Class<?> type, List<Part> contents, long leastSize, boolean measured) {
    this.type = type;
    this.measured = measured;
    List<Part> all = new ArrayList<>();
    long end = Geometry.get().headerSize();
    all.add(plain(type, Kind.HEADER, 0, end));
    List<Part> inOrder = new ArrayList<>(contents);
    inOrder.sort((a, b) -> Long.compare(a.offset, b.offset));
    for (Part part : inOrder) {
      if (part.offset() > end) {
        all.add(plain(type, Kind.GAP, end, part.offset() - end));
      }
      all.add(part);
      end = part.offset() + part.size();
    }
    size = Math.max(leastSize, Geometry.get().align(end));
    if (size > end) {
      all.add(plain(type, Kind.PADDING, end, size - end));
    }
    parts = List.copyOf(all);
  }

  static Layout ofInstance(Object instance) {
    Class<?> type = instance.getClass();
    if (type.isArray()) {
      return ofArray(type, Array.getLength(instance));
    }
    Shape shape = Shape.of(instance);
    return new Layout(type, fields(type, shape), shape.sizeOf(instance), true);
  }

  /** A class that can't be weighed is at least as big as its nearest superclass that can. */
  static Layout ofClass(Class<?> type) {
    Shape shape = Shape.ofClass(type);
    long own = shape.sizeWithNoInstance(type);
    long least = own;
    for (Class<?> at = type.getSuperclass(); least == 0 && at != null; at = at.getSuperclass()) {
      least = Shape.ofClass(at).sizeWithNoInstance(at);
    }
    return new Layout(type, fields(type, shape), least, own != 0);
  }

  static Layout ofArray(Class<?> type, int length) {
    Geometry geometry = Geometry.get();
    Class<?> element = type.getComponentType();
    long base = geometry.base(element.descriptorString());
    long bytes = (long) length * geometry.width(element.descriptorString());
    List<Part> contents =
        List.of(
            plain(type, Kind.LENGTH, geometry.headerSize(), Integer.BYTES),
            new Part(Kind.ELEMENTS, base, bytes, "", element.getSimpleName(), type));
    return new Layout(type, contents, 0, true);
  }

  private static List<Part> fields(Class<?> type, Shape shape) {
    List<Part> fields = new ArrayList<>();
    for (Slot slot : shape.slots()) {
      int width = Geometry.get().width(slot.descriptor());
      String typeName = ClassDesc.ofDescriptor(slot.descriptor()).displayName();
      fields.add(
          new Part(Kind.FIELD, slot.offset(), width, slot.name(), typeName, slot.declaredIn(type)));
    }
    return fields;
  }

  private static Part plain(Class<?> type, Kind kind, long offset, long size) {
    return new Part(kind, offset, size, "", "", type);
  }

  /** {@return the class that this is the layout of} */
  public Class<?> type() {
    return type;
  }

  /** {@return the bytes of one object} */
  public long size() {
    return size;
  }

  /**
   * {@return whether the JVM gave the size} Otherwise the class is abstract, not yet initialized,
   * finalizable or of varying size, and the size is where its fields end, rounded up. That is too
   * low only where the JVM adds hidden fields or {@code @Contended} padding at the end.
   */
  public boolean isMeasured() {
    return measured;
  }

  /** {@return the parts by offset} They cover each byte once. */
  public List<Part> parts() {
    return parts;
  }

  /** {@return the bytes in gaps and padding} */
  public long unusedBytes() {
    long unused = 0;
    for (Part part : parts) {
      unused += part.kind == Kind.GAP || part.kind == Kind.PADDING ? part.size : 0;
    }
    return unused;
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(type.getTypeName());
    text.append(": ").append(size).append(measured ? " bytes" : " bytes, computed from its fields");
    text.append("\n offset    size");
    for (Part part : parts) {
      text.append("\n" + padded(part.offset, 7) + " " + padded(part.size, 7) + "  " + label(part));
    }
    return text.toString();
  }

  private String label(Part part) {
    Class<?> declaring = part.declaringClass();
    String from = declaring == type ? "" : ", from " + declaring.getName();
    return switch (part.kind()) {
      case FIELD -> part.typeName() + " " + part.name() + from;
      case ELEMENTS -> part.typeName() + " elements";
      default -> "(" + part.kind().name().toLowerCase(Locale.ROOT) + ")";
    };
  }
}
