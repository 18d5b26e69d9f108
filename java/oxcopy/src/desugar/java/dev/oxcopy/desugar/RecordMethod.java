package dev.oxcopy.desugar;

import static org.objectweb.asm.Opcodes.F_NEW;

import java.util.List;
import java.util.Objects;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.RecordComponentNode;

/**
 * Writes out a record's {@code equals}, {@code hashCode} or {@code toString}, as the JDK has it.
 */
final class RecordMethod {
  private static final Type OBJECTS = Type.getType(Objects.class);
  private static final Type STRING = Type.getType(String.class);
  private static final Method CONCAT = Method.getMethod("String concat(String)");

  private final Type record;
  private final List<RecordComponentNode> components;
  private final GeneratorAdapter code;

  private RecordMethod(ClassNode type, MethodNode method) {
    record = Type.getObjectType(type.name);
    components = Objects.requireNonNullElse(type.recordComponents, List.of());
    code = new GeneratorAdapter(method, method.access, method.name, method.desc);
  }

  static void fill(ClassNode type, MethodNode method) {
    method.instructions.clear();
    method.localVariables = null;
    RecordMethod writer = new RecordMethod(type, method);
    switch (method.name) {
      case "equals" -> writer.writeEquals();
      case "hashCode" -> writer.writeHashCode();
      default -> writer.writeToString(type.name.replaceFirst(".*[/$]", ""));
    }
    writer.code.returnValue();
  }

  private void writeEquals() {
    Label differs = new Label();
    code.loadArg(0);
    code.instanceOf(record);
    code.ifZCmp(GeneratorAdapter.EQ, differs);
    for (RecordComponentNode component : components) {
      code.loadThis();
      read(component);
      code.loadArg(0);
      code.checkCast(record);
      read(component);
      code.invokeStatic(OBJECTS, Method.getMethod("boolean equals(Object, Object)"));
      code.ifZCmp(GeneratorAdapter.EQ, differs);
    }
    code.push(true);
    code.returnValue();
    code.mark(differs);
    code.visitFrame(F_NEW, 0, new Object[0], 0, new Object[0]);
    code.push(false);
  }

  private void writeHashCode() {
    code.push(0);
    for (RecordComponentNode component : components) {
      code.push(31);
      code.math(GeneratorAdapter.MUL, Type.INT_TYPE);
      code.loadThis();
      read(component);
      code.invokeStatic(OBJECTS, Method.getMethod("int hashCode(Object)"));
      code.math(GeneratorAdapter.ADD, Type.INT_TYPE);
    }
  }

  private void writeToString(String name) {
    code.push(name + "[");
    String separator = "";
    for (RecordComponentNode component : components) {
      code.push(separator + component.name + "=");
      code.invokeVirtual(STRING, CONCAT);
      code.loadThis();
      read(component);
      code.invokeStatic(STRING, Method.getMethod("String valueOf(Object)"));
      code.invokeVirtual(STRING, CONCAT);
      separator = ", ";
    }
    code.push("]");
    code.invokeVirtual(STRING, CONCAT);
  }

  /** Replaces the record on the stack with a component, boxed. */
  private void read(RecordComponentNode component) {
    Type type = Type.getType(component.descriptor);
    code.getField(record, component.name, type);
    code.valueOf(type);
  }
}
