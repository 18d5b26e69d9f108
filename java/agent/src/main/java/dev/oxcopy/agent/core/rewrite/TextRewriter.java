package dev.oxcopy.agent.core.rewrite;

import dev.oxcopy.agent.core.rewrite.Code.Unrecognized;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodNode;

/** Puts the text hooks into one of the JDK's classes. */
public final class TextRewriter {
  /** The name that {@code TextHooks} has in the JVM. */
  public static final String HOOKS = "java/lang/OxcopyText";

  private static final String RESULT = ")Ljava/nio/charset/CoderResult;";
  private static final String DECODE_LOOP = "(Ljava/nio/ByteBuffer;Ljava/nio/CharBuffer;" + RESULT;
  private static final String ENCODE_LOOP = "(Ljava/nio/CharBuffer;Ljava/nio/ByteBuffer;" + RESULT;

  private final ClassReader reader;
  private final Set<Hook> placed = EnumSet.noneOf(Hook.class);

  /** By name and descriptor. */
  private final Map<String, MethodNode> rewritten = new HashMap<>();

  public TextRewriter(byte[] classFile) {
    reader = new ClassReader(classFile);
    for (Hook hook : Hook.values()) {
      if (hook.owner.equals(reader.getClassName())) {
        try {
          for (MethodNode method : place(hook)) {
            rewritten.put(method.name + method.desc, method);
          }
          placed.add(hook);
        } catch (Unrecognized e) {
          // None of this hook's methods is kept.
        }
      }
    }
  }

  /** The hooks whose every site was recognized. */
  public Set<Hook> placed() {
    return placed;
  }

  /** The class with those hooks in it. Its other methods are copied as they are. */
  public byte[] toByteArray() {
    // Frames are computed, as JDK 17 hands over its own classes without any when CDS is off.
    ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_FRAMES);
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public @Nullable MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            MethodNode method = rewritten.get(name + descriptor);
            if (method == null) {
              return super.visitMethod(access, name, descriptor, signature, exceptions);
            }
            method.accept(writer);
            return null;
          }
        },
        0);
    return writer.toByteArray();
  }

  private MethodNode[] place(Hook hook) throws Unrecognized {
    return switch (hook) {
      case GET_BYTES -> {
        MethodNode latin1 = read("encodeUTF8", "(B[BZ)[B");
        MethodNode utf16 = read("encodeUTF8_UTF16", "([BZ)[B");
        TextSites.encodeLatin1(latin1);
        TextSites.encodeUtf16(utf16);
        yield new MethodNode[] {latin1, utf16};
      }
      // Of the two descriptors, the first is that of 21 and 25, and the second that of 17.
      case NEW_STRING ->
          decode(
              "<init>", "(Ljava/nio/charset/Charset;[BII)V", "([BIILjava/nio/charset/Charset;)V");
      case READ_STRING ->
          decode("newStringUTF8NoRepl", "([BIIZ)Ljava/lang/String;", "([BII)Ljava/lang/String;");
      case DECODER -> coder("decode", DECODE_LOOP, "decodeASCII", "uncheckedDecodeASCII");
      case ENCODER -> coder("encode", ENCODE_LOOP, "encodeASCII", "uncheckedEncodeASCII");
    };
  }

  private MethodNode[] decode(String name, String... descriptors) throws Unrecognized {
    MethodNode method = read(name, descriptors);
    TextSites.decode(method);
    return new MethodNode[] {method};
  }

  private MethodNode[] coder(String verb, String descriptor, String... asciiRoutine)
      throws Unrecognized {
    MethodNode arrays = read(verb + "ArrayLoop", descriptor);
    MethodNode buffers = read(verb + "BufferLoop", descriptor);
    TextSites.arrayLoop(arrays, verb + "Arrays", asciiRoutine);
    TextSites.bufferLoop(buffers, verb + "Buffers");
    return new MethodNode[] {arrays, buffers};
  }

  /** The method of this name with the first of the descriptors that the class has. */
  private MethodNode read(String wanted, String... descriptors) throws Unrecognized {
    for (String wantedDescriptor : descriptors) {
      MethodNode[] found = new MethodNode[1];
      reader.accept(
          new ClassVisitor(Opcodes.ASM9) {
            @Override
            public @Nullable MethodVisitor visitMethod(
                int access, String name, String descriptor, String signature, String[] exceptions) {
              if (!name.equals(wanted) || !descriptor.equals(wantedDescriptor)) {
                return null;
              }
              found[0] = new MethodNode(access, name, descriptor, signature, exceptions);
              return found[0];
            }
          },
          ClassReader.SKIP_FRAMES);
      if (found[0] != null) {
        return found[0];
      }
    }
    throw new Unrecognized();
  }
}
