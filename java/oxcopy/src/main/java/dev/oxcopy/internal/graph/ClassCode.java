package dev.oxcopy.internal.graph;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the methods of one class do that a copy must allow for, read from its class file.
 *
 * <p>It looks for short byte patterns and decodes no instruction. An operand that happens to match
 * must also be the index of a fitting constant, which is rare, and only makes a copy more careful.
 *
 * @param compared the static fields that are compared with {@code ==}
 * @param hashes whether it takes the hash of an object for some use other than its own {@code
 *     hashCode}, as a hash table does
 * @param hashesByIdentity whether a hash that it takes may ignore an override of {@code hashCode}
 * @param hashCalls by the name of each constructor and each method that may work out a hash, its
 *     calls of such methods other than {@code hashCode()}. They return an {@code int} or a {@code
 *     long}, or are static and take any object.
 * @param closed whether it has constructors, and all that its source declares are private
 */
record ClassCode(
    Set<StaticField> compared,
    boolean hashes,
    boolean hashesByIdentity,
    Map<String, Set<Call>> hashCalls,
    boolean closed) {
  /** A method, by the binary name of the class through which it is reached. */
  record Call(String owner, String name, boolean mayBeStrategy) {}

  /** A static field, by the binary name of the class through which it is reached. */
  record StaticField(String owner, String name) {}

  /**
   * One place that makes an instance of some class.
   *
   * @param stored the static fields that its method initializes, or both reads and writes
   */
  record Maker(Set<String> stored) {}

  private static final ClassCache<ClassCode> CACHE = new ClassCache<>();
  private static final ClassCode NOTHING = new ClassCode(Set.of(), false, false, Map.of(), false);

  /** A class with no file to read, such as a lambda or a proxy, is taken to do none of this. */
  static ClassCode of(Class<?> type) {
    ClassCode code = CACHE.get(type);
    if (code == null) {
      Reader reader = read(type, null);
      code = CACHE.keep(type, reader == null ? NOTHING : reader.code());
    }
    return code;
  }

  @SuppressWarnings("ReferenceEquality") // A class that was read may equal it.
  boolean isUnread() {
    return this == NOTHING;
  }

  /** The places in the code of {@code holder} that make a {@code made}. */
  static List<Maker> makers(Class<?> holder, Class<?> made) {
    Reader reader = read(holder, made.getName().replace('.', '/'));
    return reader == null ? List.of() : reader.makers;
  }

  private static @Nullable Reader read(Class<?> type, @Nullable String made) {
    if (type.isHidden() || type.isArray()) {
      return null;
    }
    String file = type.getName().replace('.', '/') + ".class";
    try (InputStream in = type.getModule().getResourceAsStream(file)) {
      return in == null ? null : new Reader(in.readAllBytes(), made).read();
    } catch (IOException | RuntimeException unreadable) {
      return null;
    }
  }

  /** Goes through a class file once. The numbers are those of the JVM specification. */
  private static final class Reader {
    private static final int UTF8 = 1;
    private static final int LONG = 5;
    private static final int DOUBLE = 6;
    private static final int CLASS = 7;
    private static final int FIELD = 9;
    private static final int METHOD = 10;
    private static final int INTERFACE_METHOD = 11;
    private static final int HANDLE = 15;

    /** The kind of handle that {@code Type::new} is. */
    private static final int CONSTRUCTS = 8;

    /** The bytes that follow each tag in the constant pool. A text's length comes on top. */
    private static final int[] SIZES = {
      0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2
    };

    private static final int ALOAD = 0x19;
    private static final int ALOAD_0 = 0x2A;
    private static final int ALOAD_3 = 0x2D;
    private static final int IF_ACMPEQ = 0xA5;
    private static final int IF_ACMPNE = 0xA6;
    private static final int GETSTATIC = 0xB2;
    private static final int PUTSTATIC = 0xB3;
    private static final int GETFIELD = 0xB4;
    private static final int INVOKEVIRTUAL = 0xB6;
    private static final int INVOKESPECIAL = 0xB7;
    private static final int INVOKESTATIC = 0xB8;
    private static final int INVOKEINTERFACE = 0xB9;
    private static final int NEW = 0xBB;
    private static final int SYNTHETIC = 0x1000;
    private static final String LAMBDA = "lambda$";

    private final ByteBuffer file;

    /** Where each constant's tag is. */
    private final int[] constants;

    private final Set<StaticField> compared = new HashSet<>();
    private final Map<String, Set<Call>> hashCalls = new HashMap<>();
    private boolean hashes;
    private boolean hashesByIdentity;
    private boolean privateConstructor;
    private boolean otherConstructor;

    /** The internal name of the class whose makers are sought, or null. */
    private final @Nullable String made;

    final List<Maker> makers = new ArrayList<>();

    Reader(byte[] bytes, @Nullable String made) {
      this.made = made;
      file = ByteBuffer.wrap(bytes);
      constants = new int[u2(8)];
    }

    Reader read() {
      int at = 10;
      for (int i = 1; i < constants.length; i++) {
        int tag = u1(at);
        constants[i] = at;
        at += 1 + SIZES[tag] + (tag == UTF8 ? u2(at + 1) : 0);
        i += tag == LONG || tag == DOUBLE ? 1 : 0;
      }
      at += 8 + 2 * u2(at + 6); // The flags, the class, its superclass and its interfaces.
      members(members(at));
      for (int i = 1; i < constants.length; i++) {
        int target = is(i, HANDLE) ? u2(constants[i] + 2) : 0;
        if (target != 0 && u1(constants[i] + 1) == CONSTRUCTS && owner(target).equals(made)) {
          makers.add(new Maker(Set.of()));
        } else if (is(target, METHOD) && name(target).equals("identityHashCode")) {
          hashCalls.values().forEach(calls -> note(calls, target, true)); // Any of them may use it.
        }
      }
      return this;
    }

    ClassCode code() {
      boolean closed = privateConstructor && !otherConstructor;
      return new ClassCode(Set.copyOf(compared), hashes, hashesByIdentity, hashCalls, closed);
    }

    /** Reads the table of fields or of methods, and returns where it ends. */
    private int members(int start) {
      int at = start + 2;
      for (int left = u2(start); left > 0; left--) {
        int member = at;
        at += 8;
        for (int attributes = u2(member + 6); attributes > 0; attributes--) {
          if (text(u2(at)).equals("Code")) {
            scan(u2(member), text(u2(member + 2)), callsOf(member), at + 14, file.getInt(at + 10));
          }
          at += 6 + file.getInt(at + 2);
        }
      }
      return at;
    }

    /** Where a method's calls are noted, or null. A lambda's count as those of its method. */
    private @Nullable Set<Call> callsOf(int member) {
      String name = text(u2(member + 2));
      if (!name.equals("<init>") && !mayHash(text(u2(member + 4)), Modifier.isStatic(u2(member)))) {
        return null;
      }
      int end = name.lastIndexOf('$');
      boolean lambda = name.startsWith(LAMBDA) && end > LAMBDA.length();
      String method = lambda ? name.substring(LAMBDA.length(), end) : name;
      return hashCalls.computeIfAbsent(method, key -> new HashSet<>());
    }

    private static boolean mayHash(String descriptor, boolean isStatic) {
      return descriptor.endsWith(")I")
          || descriptor.endsWith(")J")
          || (isStatic && takesAnyObject(descriptor));
    }

    private static boolean takesAnyObject(String descriptor) {
      return descriptor.lastIndexOf("Ljava/lang/Object;", descriptor.indexOf(')')) >= 0;
    }

    private void note(Set<Call> calls, int callee, boolean isStatic) {
      String descriptor = text(u2(nameAndType(callee) + 3));
      if (mayHash(descriptor, isStatic)
          && !(descriptor.equals("()I") && name(callee).equals("hashCode"))) {
        String owner = owner(callee).replace('/', '.');
        calls.add(new Call(owner, name(callee), !isStatic && takesAnyObject(descriptor)));
      }
    }

    private void scan(int flags, String method, @Nullable Set<Call> calls, int code, int length) {
      if (method.equals("<init>") && (flags & SYNTHETIC) == 0) {
        privateConstructor |= Modifier.isPrivate(flags);
        otherConstructor |= !Modifier.isPrivate(flags);
      }
      if (made != null) {
        findMakers(method, code, length);
      }
      // An entry point or a lambda may compare a template with its copy; that makes it no marker.
      boolean servesInstances =
          !Modifier.isStatic(flags) || (flags & (Modifier.PUBLIC | SYNTHETIC)) == 0;
      for (int at = code; at + 3 < code + length; at++) {
        int opcode = u1(at);
        if (opcode == GETSTATIC && servesInstances && is(u2(at + 1), FIELD) && compares(at + 3)) {
          compared.add(new StaticField(owner(u2(at + 1)).replace('/', '.'), name(u2(at + 1))));
        } else if (opcode >= INVOKEVIRTUAL
            && opcode <= INVOKEINTERFACE
            && (is(u2(at + 1), METHOD) || is(u2(at + 1), INTERFACE_METHOD))) {
          call(method, opcode, u2(at + 1));
          if (calls != null) {
            note(calls, u2(at + 1), opcode == INVOKESTATIC);
          }
        }
      }
    }

    private void findMakers(String method, int code, int length) {
      Set<String> read = new HashSet<>();
      Set<String> stored = new HashSet<>();
      int places = 0;
      for (int at = code; at + 3 < code + length; at++) {
        int operand = u2(at + 1);
        if (u1(at) == NEW && is(operand, CLASS)) {
          places += text(u2(constants[operand] + 1)).equals(made) ? 1 : 0;
        } else if ((u1(at) == GETSTATIC || u1(at) == PUTSTATIC) && is(operand, FIELD)) {
          (u1(at) == GETSTATIC ? read : stored).add(name(operand));
        }
      }
      if (!method.equals("<clinit>")) {
        stored.retainAll(read);
      }
      makers.addAll(Collections.nCopies(places, new Maker(stored)));
    }

    /** Whether a comparison comes next, or after loading a variable or one of its fields. */
    private boolean compares(int start) {
      int at = start;
      at += u1(at) == ALOAD ? 2 : u1(at) >= ALOAD_0 && u1(at) <= ALOAD_3 ? 1 : 0;
      at += at > start && u1(at) == GETFIELD ? 3 : 0;
      return u1(at) == IF_ACMPEQ || u1(at) == IF_ACMPNE;
    }

    private void call(String caller, int opcode, int callee) {
      String name = name(callee).toLowerCase(Locale.ROOT);
      if (!name.contains("hash")) {
        return;
      }
      String descriptor = text(u2(nameAndType(callee) + 3));
      String owner = owner(callee);
      boolean ofArgument = descriptor.contains("Ljava/lang/Object;");
      boolean ofReceiver = descriptor.equals("()I") && !owner.equals("java/lang/String");
      if (!(ofArgument || ofReceiver) || !(descriptor.endsWith("I") || descriptor.endsWith("J"))) {
        return;
      }
      hashes |=
          !caller.equals("hashCode") && !caller.equals("toString") && !caller.equals("equals");
      hashesByIdentity |=
          name.contains("identity")
              || (opcode == INVOKESPECIAL && owner.equals("java/lang/Object"))
              || (ofArgument && opcode != INVOKESTATIC); // A strategy, which may be of any kind.
    }

    private boolean is(int index, int tag) {
      return index < constants.length && constants[index] != 0 && u1(constants[index]) == tag;
    }

    private String owner(int member) {
      return text(u2(constants[u2(constants[member] + 1)] + 1));
    }

    private String name(int member) {
      return text(u2(nameAndType(member) + 1));
    }

    private int nameAndType(int member) {
      return constants[u2(constants[member] + 3)];
    }

    private String text(int index) {
      int at = constants[index];
      return new String(file.array(), at + 3, u2(at + 1), StandardCharsets.UTF_8);
    }

    private int u1(int at) {
      return Byte.toUnsignedInt(file.get(at));
    }

    private int u2(int at) {
      return file.getChar(at);
    }
  }
}
