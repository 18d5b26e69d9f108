package dev.oxcopy.desugar;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SUPER;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.H_INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.H_INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.H_NEWINVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** The class of one lambda or method reference. It has no static initializer that could fail. */
final class LambdaClass {
  private static final Type OBJECT = Type.getType(Object.class);

  final ClassNode node = new ClassNode();
  private final InvokeDynamicInsnNode call;
  private final Type self;
  private final Type[] captured;

  /** The class joins {@code nest}, as the lambda's body is a private method there. */
  LambdaClass(String name, InvokeDynamicInsnNode call, ClassNode nest) {
    this.call = call;
    self = Type.getObjectType(name);
    captured = Type.getArgumentTypes(call.desc);
    String[] interfaces = {Type.getReturnType(call.desc).getInternalName()};
    int access = ACC_FINAL | ACC_SUPER | ACC_SYNTHETIC;
    node.visit(nest.version, access, name, null, OBJECT.getInternalName(), interfaces);
    node.visitNestHost(nest.name);
    nest.visitNestMember(name);
    addMaker(addConstructor());
    addFunction((Type) call.bsmArgs[0], (Handle) call.bsmArgs[1], (Type) call.bsmArgs[2]);
  }

  /** What takes the place of the {@code invokedynamic}. */
  MethodInsnNode maker() {
    return new MethodInsnNode(INVOKESTATIC, node.name, "make", call.desc);
  }

  private Method addConstructor() {
    Method constructor = new Method("<init>", Type.VOID_TYPE, captured);
    GeneratorAdapter code = new GeneratorAdapter(ACC_PRIVATE, constructor, null, null, node);
    code.loadThis();
    code.invokeConstructor(OBJECT, new Method("<init>", "()V"));
    for (int i = 0; i < captured.length; i++) {
      node.visitField(ACC_PRIVATE | ACC_FINAL, "value" + i, captured[i].toString(), null, null);
      code.loadThis();
      code.loadArg(i);
      code.putField(self, "value" + i, captured[i]);
    }
    code.returnValue();
    return constructor;
  }

  private void addMaker(Method constructor) {
    Method maker = new Method(maker().name, call.desc);
    GeneratorAdapter code = new GeneratorAdapter(ACC_STATIC, maker, null, null, node);
    code.newInstance(self);
    code.dup();
    code.loadArgs();
    code.invokeConstructor(self, constructor);
    code.returnValue();
  }

  /** The interface's method has the type {@code erased}, and is used here as {@code generic}. */
  private void addFunction(Type erased, Handle body, Type generic) {
    Method function = new Method(call.name, erased.getDescriptor());
    GeneratorAdapter code = new GeneratorAdapter(ACC_PUBLIC, function, null, null, node);
    List<Type> wanted = new ArrayList<>(List.of(Type.getArgumentTypes(body.getDesc())));
    Type result = Type.getReturnType(body.getDesc());
    if (body.getTag() == H_NEWINVOKESPECIAL) {
      result = Type.getObjectType(body.getOwner());
      code.newInstance(result);
      code.dup();
    } else if (body.getTag() != H_INVOKESTATIC) {
      wanted.add(0, Type.getObjectType(body.getOwner()));
    }
    for (int i = 0; i < captured.length; i++) {
      code.loadThis();
      code.getField(self, "value" + i, captured[i]);
    }
    Type[] given = generic.getArgumentTypes();
    for (int i = 0; i < given.length; i++) {
      code.loadArg(i);
      convert(code, erased.getArgumentTypes()[i], given[i]);
      convert(code, given[i], wanted.get(captured.length + i));
    }
    code.visitMethodInsn(
        opcode(body), body.getOwner(), body.getName(), body.getDesc(), body.isInterface());
    if (erased.getReturnType() != Type.VOID_TYPE) {
      convert(code, result, erased.getReturnType());
    }
    code.returnValue();
  }

  private static int opcode(Handle body) {
    return switch (body.getTag()) {
      case H_INVOKESTATIC -> INVOKESTATIC;
      case H_INVOKEVIRTUAL -> INVOKEVIRTUAL;
      case H_INVOKEINTERFACE -> INVOKEINTERFACE;
      default -> INVOKESPECIAL;
    };
  }

  private static void convert(GeneratorAdapter code, Type from, Type to) {
    if (from.equals(to)) {
      return;
    } else if (isPrimitive(from) && isPrimitive(to)) {
      code.cast(from, to);
    } else if (isPrimitive(from)) {
      code.valueOf(from);
    } else if (isPrimitive(to)) {
      Type held = from.equals(Type.getType(Character.class)) ? Type.CHAR_TYPE : to;
      code.unbox(held);
      code.cast(held, to);
    } else {
      code.checkCast(to);
    }
  }

  private static boolean isPrimitive(Type type) {
    return type.getSort() < Type.ARRAY;
  }
}
